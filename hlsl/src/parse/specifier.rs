//! Reads the type at the start of a declaration, with the keywords around it.

use dxschema::cbuffer::{Numeric, Order, Scalar, Shape};

use super::Parser;
use super::cursor::{Cursor, Path};
use crate::preprocess::Item;
use crate::scopes::{ScopeId, Symbol};
use crate::{Element, Error, Modifier, Normalized, Result, Span, Type, builtin};

/// What the declarators of one declaration share.
pub struct Specifier<'a> {
    /// A fault here matters only if a variable of this type does.
    pub ty: Result<Type>,
    /// The scope of the struct or enum that `ty` is.
    pub inside: Option<ScopeId>,
    pub keywords: Keywords<'a>,
}

#[derive(Default)]
pub struct Keywords<'a> {
    pub is_typedef: bool,
    pub is_const: bool,
    /// `static` or `groupshared`, which keep a variable out of every buffer.
    pub storage: Option<&'a Item<'a>>,
    pub modifiers: Vec<(Modifier, Span)>,
    order: Option<Order>,
    normalized: Option<Normalized>,
    is_unsigned: bool,
    first_doubt: Option<Error>,
}

/// A type, and its scope if it has one.
pub type Named = (Result<Type>, Option<ScopeId>);

impl<'a> Keywords<'a> {
    fn read(&mut self, cursor: &mut Cursor<'a>) {
        while let Some(item) = cursor.rest().first() {
            // Some of these words, such as `sample`, are also fine names for a variable.
            let is_a_name = !cursor.is_word(1) && cursor.ahead(1) != "::";
            let mut modifier = |modifier| {
                if self.modifiers.iter().all(|(earlier, _)| *earlier != modifier) {
                    self.modifiers.push((modifier, item.span));
                }
            };
            match &*item.text {
                _ if is_a_name => return,
                "linear" => modifier(Modifier::Linear),
                "nointerpolation" => modifier(Modifier::NoInterpolation),
                "noperspective" => modifier(Modifier::NoPerspective),
                "centroid" => modifier(Modifier::Centroid),
                "sample" => modifier(Modifier::Sample),
                "center" => modifier(Modifier::Center),
                "precise" => modifier(Modifier::Precise),
                "typedef" => self.is_typedef = true,
                "const" => self.is_const = true,
                "static" | "groupshared" => self.storage = Some(item),
                "row_major" => self.order = Some(Order::RowMajor),
                "column_major" => self.order = Some(Order::ColumnMajor),
                "snorm" => self.normalized = Some(Normalized::Signed),
                "unorm" => self.normalized = Some(Normalized::Unsigned),
                "unsigned" if cursor.ahead(1).contains("int") && (cursor.is_word(2) || cursor.ahead(1) == "int") => {
                    self.is_unsigned = true;
                }
                "uniform" | "extern" | "shared" | "volatile" | "inline" | "export" | "typename"
                | "globallycoherent" | "reordercoherent" => {}
                _ => return,
            }
            self.first_doubt = self.first_doubt.take().or_else(|| item.doubt.as_deref().cloned());
            cursor.skip();
        }
    }
}

impl<'a> Parser<'a> {
    pub(super) fn specifier(&mut self, cursor: &mut Cursor<'a>) -> Result<Specifier<'a>> {
        let mut keywords = Keywords::default();
        keywords.read(cursor);
        let (start, span) = (cursor.at, cursor.span());
        let (ty, inside) = match cursor.peek() {
            "struct" | "class" | "interface" => self.structure(cursor)?,
            "enum" => self.enumeration(cursor)?,
            _ => self.named_type(cursor)?,
        };
        keywords.read(cursor);
        let ty = ty.and_then(|ty| self.qualify(ty, &keywords, start, span));
        let is_object = ty.as_ref().is_ok_and(|ty| matches!(ty.element, Element::Object));
        let ty = keywords.first_doubt.take().filter(|_| !is_object).map_or(ty, Err);
        Ok(Specifier { ty, inside, keywords })
    }

    fn qualify(&self, mut ty: Type, keywords: &Keywords<'_>, position: usize, span: Span) -> Result<Type> {
        let misplaced = |message| Err(Error::new(span, message));
        match &mut ty.element {
            Element::Numeric(Numeric { shape: Shape::Matrix { order, .. }, .. }) => {
                let pragmas = &self.source.matrix_orders;
                let pragma = pragmas[..pragmas.partition_point(|(at, _)| *at <= position)].last();
                let pragma = pragma.filter(|_| !ty.has_order).map(|(_, order)| order.clone());
                if let Some(stated) = keywords.order.map(Ok).or(pragma) {
                    (*order, ty.has_order) = (stated?, true);
                }
            }
            _ if keywords.order.is_some() => return misplaced("only a matrix can be `row_major` or `column_major`"),
            _ => {}
        }
        if keywords.normalized.is_some() {
            if !matches!(ty.element, Element::Numeric(numeric) if numeric.scalar.is_float()) {
                return misplaced("only a floating-point type can be `snorm` or `unorm`");
            }
            ty.normalized = keywords.normalized;
        }
        if let (true, Element::Numeric(Numeric { scalar, .. })) = (keywords.is_unsigned, &mut ty.element) {
            *scalar = match *scalar {
                Scalar::Int => Scalar::Uint,
                Scalar::Int16 => Scalar::Uint16,
                Scalar::Int64 => Scalar::Uint64,
                Scalar::Min16Int => Scalar::Min16Uint,
                other => other,
            };
        }
        Ok(ty)
    }

    /// Reads the name of a type, with any template arguments.
    pub(super) fn named_type(&mut self, cursor: &mut Cursor<'a>) -> Result<Named> {
        let start = cursor.at;
        if !cursor.is_word(0) && cursor.peek() != "::" {
            return Err(cursor.expected("a declaration"));
        }
        let Path { words, span } = cursor.path()?;
        let mut arguments = *cursor;
        cursor.skip_angles()?;
        let has_arguments = arguments.take("<");
        let found = self.scopes.find(self.scope, &words);
        let inside = found.and_then(|entry| entry.inside);
        let ty = match (found.map(|entry| &entry.symbol), words.as_slice()) {
            (Some(Symbol::Type(ty)), _) => ty.clone(),
            (_, ["unsigned"]) => Ok(Element::Numeric(Numeric::scalar(Scalar::Uint)).into()),
            (_, &[name @ ("vector" | "matrix")]) => {
                let arguments = has_arguments.then_some(arguments);
                self.inside(self.scope, "", span, |parser| parser.vector_or_matrix(name == "matrix", arguments))?
            }
            (_, ["ConstantBuffer" | "TextureBuffer"]) if has_arguments => {
                let content = self.inside(self.scope, "", span, |parser| parser.specifier(&mut arguments))??;
                content.ty.and_then(|ty| match ty.element {
                    Element::Struct(_) if ty.dimensions.is_empty() && !ty.is_view => Ok(Type { is_view: true, ..ty }),
                    _ => Err(Error::new(span, format!("the argument of `{}` must be a struct", words[0]))),
                })
            }
            (_, words) => {
                let predefined =
                    if let [name] | ["" | "vk", name] = words { builtin::find(name, span, self.rules) } else { None };
                match predefined {
                    Some(ty) => ty,
                    None if cursor.peek() == "(" => return Err(self.undeclared("macro", words, span)),
                    None => Err(self.undeclared("type", words, span)),
                }
            }
        };
        // An object takes no room, whichever branch of a condition declares it.
        let is_object = ty.as_ref().is_ok_and(|ty| matches!(ty.element, Element::Object));
        let is_certain = if is_object { Ok(()) } else { cursor.check_certain(start..cursor.at) };
        Ok((is_certain.and(ty), inside))
    }

    /// `vector<T, N>` or `matrix<T, R, C>`, where the defaults are `float` and 4.
    fn vector_or_matrix(&mut self, is_matrix: bool, arguments: Option<Cursor<'a>>) -> Result<Type> {
        let (mut ty, mut lengths) = (Type::from(Element::Numeric(Numeric::scalar(Scalar::Float))), [4; 2]);
        let mut scalar = Scalar::Float;
        if let Some(mut cursor) = arguments.filter(|cursor| cursor.peek() != ">") {
            let span = cursor.span();
            ty = self.specifier(&mut cursor)?.ty?;
            scalar = ty.as_scalar().ok_or_else(|| Error::new(span, "the components must be scalars"))?;
            for length in &mut lengths[..1 + usize::from(is_matrix)] {
                if cursor.take(",") {
                    let span = cursor.span();
                    *length = match self.constant(cursor.until(&[",", ">", ">>"]))?.value {
                        value @ 1..=4 => value as u8,
                        value => return Err(Error::new(span, format!("expected 1 to 4 components, found {value}"))),
                    };
                }
            }
            if !matches!(cursor.peek(), ">" | ">>") {
                return Err(cursor.expected("`>`"));
            }
        }
        let matrix = Numeric::matrix(scalar, lengths[0], lengths[1], self.rules.default_order);
        ty.element = Element::Numeric(if is_matrix { matrix } else { Numeric::vector(scalar, lengths[0]) });
        Ok(ty)
    }
}
