//! Reads the type at the start of a declaration, with the keywords around it.

use std::ops::Range;
use std::sync::Arc;

use dxschema_layout::cbuffer::{Numeric, Order, Scalar, Shape};

use super::cursor::{Cursor, Path};
use super::{Parser, constants_view, undeclared};
use crate::item::Item;
use crate::scopes::{Entry, ScopeId, Symbol};
use crate::{Element, Error, Modifier, Normalized, Result, Span, Type, builtin};

/// The longest vector of shader model 6.9. One of more than 255 components is described as an array.
const MAX_VECTOR_LENGTH: u32 = 1024;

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
    /// `static`, which keeps a variable out of every buffer.
    pub static_word: Option<&'a Item<'a>>,
    /// `groupshared`, which keeps it out of `$Globals`. DXC leaves it its room in a `cbuffer` or `tbuffer`.
    pub group_shared: Option<&'a Item<'a>>,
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
                "static" => self.static_word = Some(item),
                "groupshared" => self.group_shared = Some(item),
                "row_major" => self.order = Some(Order::RowMajor),
                "column_major" => self.order = Some(Order::ColumnMajor),
                "snorm" => self.normalized = Some(Normalized::Signed),
                "unorm" => self.normalized = Some(Normalized::Unsigned),
                "unsigned" if is_signed_type(cursor) => self.is_unsigned = true,
                "uniform" | "extern" | "shared" | "volatile" | "inline" | "export" | "typename"
                | "globallycoherent" | "reordercoherent" => {}
                _ => return,
            }
            self.first_doubt = self.first_doubt.take().or_else(|| item.doubt.as_deref().cloned());
            cursor.skip();
        }
    }
}

/// Whether the word after `unsigned` is a type, and not the name of a variable.
fn is_signed_type(cursor: &Cursor<'_>) -> bool {
    cursor.is_word(2) || cursor.ahead(2) == "<" || cursor.ahead(1) == "int"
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
        let words = start..cursor.at;
        keywords.read(cursor);
        let ty = ty.and_then(|ty| self.qualify(ty, &keywords, words, span));
        let is_object = ty.as_ref().is_ok_and(|ty| matches!(ty.element, Element::Object));
        let ty = keywords.first_doubt.take().filter(|_| !is_object).map_or(ty, Err);
        Ok(Specifier { ty, inside, keywords })
    }

    fn qualify(&self, mut ty: Type, keywords: &Keywords<'_>, words: Range<usize>, span: Span) -> Result<Type> {
        let misplaced = |message| Err(Error::new(span, message));
        match &mut ty.element {
            Element::Numeric(Numeric { shape: Shape::Matrix { order, .. }, .. }) => {
                let pragmas = &self.source.matrix_orders;
                let pragma = pragmas[..pragmas.partition_point(|(at, _)| *at <= words.start)].last();
                // DXC applies the pragma before it knows that a template's parameters make a matrix.
                let is_dependent =
                    || self.source.items[words].iter().any(|word| self.is_template_parameter(&word.text));
                let pragma = pragma.filter(|_| !ty.has_order && !is_dependent()).map(|(_, order)| order.clone());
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

    /// Reads a template argument that is a type.
    pub(super) fn type_argument(&mut self, mut cursor: Cursor<'a>) -> Result<Type> {
        self.inside(self.scope, "", cursor.span(), |parser| {
            let element = parser.specifier(&mut cursor)?.ty;
            let mut ty = parser.with_dimensions(element, &mut cursor)?;
            // DXC forgets an argument's `row_major`, and any `#pragma pack_matrix`.
            if let Element::Numeric(Numeric { shape: Shape::Matrix { order, .. }, .. }) = &mut ty.element {
                (*order, ty.has_order) = (parser.rules.default_order, true);
            }
            cursor.finish(">").map(|()| ty)
        })?
    }

    /// Reads the name of a type, with any template arguments.
    pub(super) fn named_type(&mut self, cursor: &mut Cursor<'a>) -> Result<Named> {
        let start = cursor.at;
        if !cursor.is_word(0) && cursor.peek() != "::" {
            return Err(cursor.expected("a declaration"));
        }
        let (path, arguments) = (cursor.path()?, cursor.angles()?);
        let (ty, inside) = match self.symbol(&path, arguments.as_deref(), cursor)? {
            Some((Symbol::Type(ty), inside)) => (ty, inside),
            _ => match self.predefined(&path, arguments.as_deref()) {
                Some(ty) => (ty, None),
                None if cursor.peek() == "(" => return Err(undeclared("macro", &path.words, path.span)),
                None => (Err(undeclared("type", &path.words, path.span)), None),
            },
        };
        // An object takes no room, whichever branch of a condition declares it.
        let is_object = ty.as_ref().is_ok_and(|ty| matches!(ty.element, Element::Object));
        let is_certain = if is_object { Ok(()) } else { cursor.check_certain(start..cursor.at) };
        Ok((is_certain.and(ty), inside))
    }

    /// What the source declares as `path`. A template is instantiated, and any `::NAME` after it is read.
    pub(super) fn symbol(
        &mut self,
        path: &Path<'a>,
        arguments: Option<&[Cursor<'a>]>,
        cursor: &mut Cursor<'a>,
    ) -> Result<Option<(Symbol, Option<ScopeId>)>> {
        let own = |entry: &Entry| (entry.symbol.clone(), entry.inside);
        let (mut found, mut arguments) =
            (self.scopes.find(self.scope, &path.words).map(own), arguments.map(<[_]>::to_vec));
        let mut is_instance = false;
        loop {
            if let Some((Symbol::Template(template), _)) = found {
                let (ty, inside) = self.instantiate(template, arguments.as_deref(), path.span);
                (found, is_instance) = (Some((Symbol::Type(ty), inside)), true);
            }
            if !is_instance || !cursor.take("::") {
                return Ok(found);
            }
            cursor.take("template");
            let name = cursor.word()?;
            if !matches!(found, Some((Symbol::Type(Err(_)), _))) {
                let member = found.and_then(|(_, inside)| self.scopes.member(inside?, &name.text)).map(own);
                let missing = || (Symbol::Type(Err(undeclared("member", &[&name.text], name.span))), None);
                found = Some(member.unwrap_or_else(missing));
            }
            if matches!(found, Some((Symbol::Template(_), _))) {
                arguments = cursor.angles()?;
            }
        }
    }

    fn predefined(&mut self, path: &Path<'a>, arguments: Option<&[Cursor<'a>]>) -> Option<Result<Type>> {
        let ([name] | ["" | "vk", name]) = path.words[..] else { return None };
        let span = path.span;
        Some(match (name, arguments.unwrap_or_default()) {
            ("unsigned", _) => Ok(Element::Numeric(Numeric::scalar(Scalar::Uint)).into()),
            ("vector" | "matrix", arguments) => self.vector_or_matrix(name == "matrix", arguments),
            ("ConstantBuffer" | "TextureBuffer", &[content]) => self.type_argument(content).and_then(|ty| {
                let resource = Some(constants_view(name == "TextureBuffer"));
                match ty.element {
                    Element::Struct(_) if ty.dimensions.is_empty() && !ty.is_view => {
                        Ok(Type { is_view: true, resource, ..ty })
                    }
                    _ => Err(Error::new(span, format!("the argument of `{name}` must be a struct"))),
                }
            }),
            (_, &[content]) if name.ends_with("StructuredBuffer") => {
                let buffer = builtin::find(name, span, self.rules)?;
                let content = self.type_argument(content).and_then(|ty| match ty.resource {
                    None => Ok(ty),
                    Some(_) => Err(Error::new(span, "a structured buffer cannot hold an object")),
                });
                buffer.map(|buffer| Type { content: Some(Arc::new(content)), ..buffer })
            }
            _ => builtin::find(name, span, self.rules).or_else(|| self.predefined_struct(name, span))?,
        })
    }

    /// `vector<T, N>` or `matrix<T, R, C>`, where the defaults are `float` and 4.
    fn vector_or_matrix(&mut self, is_matrix: bool, arguments: &[Cursor<'a>]) -> Result<Type> {
        let (mut ty, mut scalar) = (Type::from(Element::Numeric(Numeric::scalar(Scalar::Float))), Scalar::Float);
        if let Some(&component) = arguments.first() {
            ty = self.type_argument(component)?;
            scalar = ty.as_scalar().ok_or_else(|| Error::new(component.span(), "the components must be scalars"))?;
        }
        let (mut sides, longest) = ([4; 2], if is_matrix { 4 } else { MAX_VECTOR_LENGTH });
        for (at, argument) in arguments.iter().skip(1).enumerate() {
            let side = sides[..1 + usize::from(is_matrix)].get_mut(at).ok_or_else(|| argument.expected("`>`"))?;
            let length = self.constant(*argument)?.value;
            let error = |most| Error::new(argument.span(), format!("expected 1 to {most} components, found {length}"));
            *side =
                u32::try_from(length).ok().filter(|side| (1..=longest).contains(side)).ok_or_else(|| error(longest))?;
            if *side > 4 {
                ty.is_long_vector = true;
                ty.only_structured = Some(error(4).with_help("only a structured buffer can hold a longer vector"));
            }
        }
        ty.element = Element::Numeric(match sides.map(|side| side as u8) {
            [rows, columns] if is_matrix => Numeric::matrix(scalar, rows, columns, self.rules.default_order),
            [length, _] if u32::from(length) == sides[0] => Numeric::vector(scalar, length),
            _ => {
                ty.dimensions.push(sides[0]);
                Numeric::scalar(scalar)
            }
        });
        Ok(ty)
    }
}
