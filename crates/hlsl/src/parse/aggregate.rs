//! Reads the definitions of structs and enums.

use std::sync::Arc;

use dxschema_layout::cbuffer::{Numeric, Scalar};

use super::cursor::Cursor;
use super::specifier::Named;
use super::{Body, Owner, Parser};
use crate::declarations::Enumeration;
use crate::number::{Number, Width};
use crate::scopes::{self, ScopeId, Symbol};
use crate::{Base, Element, Error, Field, MAX_NESTING, Result, Span, Struct, Type, builtin};

impl<'a> Parser<'a> {
    /// Reads `struct NAME : BASES { ... }`, or `struct NAME` as a reference to one.
    pub(super) fn structure(&mut self, cursor: &mut Cursor<'a>) -> Result<Named> {
        let (start, keyword) = (cursor.at, cursor.span());
        cursor.skip();
        let mut is_payload = false;
        while let Ok(attribute) = cursor.enter("[") {
            is_payload |= attribute.peek().eq_ignore_ascii_case("raypayload");
        }
        if !matches!(cursor.peek(), "{" | ":") && !matches!(cursor.ahead(1), "{" | ":") {
            return self.named_type(cursor);
        }
        let (mut name, span) = cursor.word().map_or(("", keyword), |word| (&word.text, word.span));
        let is_named = !name.is_empty();
        // `typedef struct { ... } NAME;` names the struct.
        if !is_named && start > 0 && self.source.items[start - 1].text == "typedef" {
            let mut after = *cursor;
            after.skip_declaration();
            name = after.word().map_or("", |word| &word.text);
        }
        let (ty, inside) = self.struct_body(cursor, start, name, span)?;
        self.records.extend(is_payload.then(|| (span, ty.clone())));
        if is_named {
            self.scopes.declare(self.scope, name, span, Symbol::Type(ty.clone()), inside);
        }
        if !name.is_empty() {
            self.struct_names.push(format!("{}{name}", self.prefix));
        }
        Ok((ty, inside))
    }

    /// Reads `: BASES { ... }`, of a definition that begins at `start`.
    pub(super) fn struct_body(
        &mut self,
        cursor: &mut Cursor<'a>,
        start: usize,
        name: &str,
        span: Span,
    ) -> Result<Named> {
        let scope = self.scopes.open(self.scope);
        let mut bases = Vec::new();
        while cursor.take(if bases.is_empty() { ":" } else { "," }) {
            bases.push(self.base(cursor, scope)?);
        }
        let is_certain = cursor.check_certain(start..cursor.at);
        let (content, mut body) = (cursor.enter("{")?, Body::new(Owner::Struct));
        let is_read = self.inside(scope, name, span, |parser| parser.declarations(content, &mut body));
        let name = [if self.options.compiled_names && !name.is_empty() { &self.prefix } else { "" }, name].concat();
        let ty =
            is_certain.and(is_read).and_then(|()| define(&name, span, bases.into_iter().collect::<Result<_>>()?, body));
        Ok((ty, Some(scope)))
    }

    /// A struct that HLSL declares itself. It is defined where it is first used.
    pub(super) fn predefined_struct(&mut self, name: &str, span: Span) -> Option<Result<Type>> {
        let (_, members) = builtin::STRUCTS.iter().find(|(known, _)| *known == name)?;
        let mut body = Body::new(Owner::Struct);
        body.fields.extend(members.iter().map(|&(name, length)| {
            let numeric =
                if length == 1 { Numeric::scalar(Scalar::Float) } else { Numeric::vector(Scalar::Float, length) };
            Field::new(name, span, Element::Numeric(numeric).into())
        }));
        let ty = define(name, span, Vec::new(), body);
        self.scopes.declare(scopes::FILE, name, span, Symbol::Type(ty.clone()), None);
        Some(ty)
    }

    fn base(&mut self, cursor: &mut Cursor<'a>, derived: ScopeId) -> Result<Result<Base>> {
        while cursor.take("public") || cursor.take("protected") || cursor.take("private") {}
        let span = cursor.span();
        let (ty, inside) = self.named_type(cursor)?;
        let imported = inside.map_or(Ok(()), |inside| self.scopes.import(derived, inside, span));
        Ok(imported.and(ty).and_then(|ty| match ty.element {
            Element::Struct(structure) if ty.dimensions.is_empty() && !ty.is_view => Ok(Base { structure, span }),
            _ => Err(Error::new(span, "a base must be a struct")),
        }))
    }

    /// Reads `enum class NAME : TYPE { ... }`, or `enum NAME` as a reference to one.
    pub(super) fn enumeration(&mut self, cursor: &mut Cursor<'a>) -> Result<Named> {
        let (start, keyword) = (cursor.at, cursor.span());
        cursor.skip();
        let is_scoped = cursor.take("class") || cursor.take("struct");
        if !matches!(cursor.peek(), "{" | ":") && !matches!(cursor.ahead(1), "{" | ":") {
            return self.named_type(cursor);
        }
        let (name, span) = cursor.word().map_or(("", keyword), |word| (&word.text, word.span));
        let mut ty = Ok(Element::Numeric(Numeric::scalar(Scalar::Int)).into());
        if cursor.take(":") {
            ty = self.inside(self.scope, "", span, |parser| parser.specifier(cursor))??.ty;
        }
        let scalar = cursor.check_certain(start..cursor.at).and(ty.clone()).map(|ty: Type| ty.as_scalar());
        let not_integer = || Error::new(span, "the type of an enum must be an integer");
        let width = scalar.clone().and_then(|scalar| scalar.and_then(Width::of).ok_or_else(not_integer));
        let (outer, scope) = (self.scope, self.scopes.open(self.scope));
        let Ok(content) = cursor.enter("{") else { return Ok((ty, None)) };
        let also_in = (!is_scoped).then_some(outer);
        let enumerators = self.inside(scope, name, span, |parser| parser.enumerators(content, &width, also_in))??;
        if let (Ok(Some(scalar)), Ok(width)) = (scalar.clone(), &width) {
            // `typedef enum { ... } NAME;` names the enum.
            let is_aliased = name.is_empty() && cursor.at(start).behind() == "typedef" && cursor.is_word(0);
            let name = if is_aliased { cursor.peek() } else { name };
            if name.is_empty() {
                for (name, value) in &enumerators {
                    self.publish(name, Numeric::scalar(scalar), &[], &[width.wrap(*value).into()]);
                }
            } else if self.parameter_scopes.is_empty() {
                let name = format!("{}{name}", self.prefix);
                self.enumerations.push(Enumeration { name, scalar: scalar.native(), is_scoped, enumerators });
            }
        }
        let ty = width.and(scalar).and_then(|scalar| match scalar.map(Scalar::size) {
            Some(4) => ty,
            // DXC aligns these unlike their underlying types.
            _ => {
                let only_structured =
                    Some(Error::new(span, "only an enum of 32 bits can be laid out in a constant buffer"));
                ty.map(|ty| Type { only_structured, ..ty })
            }
        });
        if !name.is_empty() {
            self.scopes.declare(outer, name, span, Symbol::Type(ty.clone()), Some(scope));
        }
        Ok((ty, Some(scope)))
    }

    /// Declares the enumerators, and gives those whose values are known.
    fn enumerators(
        &mut self,
        mut cursor: Cursor<'a>,
        width: &Result<Width>,
        also_in: Option<ScopeId>,
    ) -> Result<Vec<(String, i128)>> {
        let (mut next, mut known) = (Ok(0), Vec::new());
        while !cursor.is_done() {
            let (start, name) = (cursor.at, cursor.word()?);
            let value =
                if cursor.take("=") { self.constant(cursor.until(&[","])).map(|value| value.value) } else { next };
            let value = cursor.check_certain(start..start + 1).and(value);
            let value = value.and_then(|value| Ok(width.clone()?.wrap(value)));
            next = value.clone().map(|value| value.value + 1);
            known.extend(value.iter().map(|value| (name.text.to_string(), value.value)));
            if value.is_err() {
                self.leave_out(&name.text);
            }
            for scope in also_in.into_iter().chain([self.scope]) {
                self.scopes.declare(
                    scope,
                    &name.text,
                    name.span,
                    Symbol::Constant(value.clone().map(Number::from)),
                    None,
                );
            }
            cursor.take(",");
        }
        Ok(known)
    }
}

fn define(name: &str, span: Span, bases: Vec<Base>, body: Body) -> Result<Type> {
    let (fields, assumption) = body.finish()?;
    let inherited = || bases.iter().map(|base| &base.structure);
    let nested = fields.iter().filter_map(|field| field.ty.inner_struct());
    let depth = 1 + nested.chain(inherited()).map(|inner| inner.depth).max().unwrap_or(0);
    if depth > MAX_NESTING {
        return Err(Error::too_deep(span, "structs"));
    }
    let counts = inherited().map(|base| base.scalar_count).chain(fields.iter().map(|field| field.ty.scalar_count()));
    let (name, scalar_count) = (name.to_owned(), counts.fold(0, u64::saturating_add));
    let has_resources = inherited().any(|base| base.has_resources) || fields.iter().any(|own| own.ty.has_resources());
    let has_data = inherited().any(|base| base.has_data) || fields.iter().any(|own| own.ty.has_data());
    let structure = Struct { name, span, bases, fields, depth, scalar_count, has_resources, has_data, assumption };
    Ok(Element::Struct(Arc::new(structure)).into())
}
