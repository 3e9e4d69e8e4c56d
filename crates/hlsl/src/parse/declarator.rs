//! Reads what follows a type: names, array sizes and initializers.

use super::annotations::Annotations;
use super::cursor::Cursor;
use super::specifier::Specifier;
use super::{Body, Owner, Parser, constants_view};
use crate::number::Width;
use crate::scopes::Symbol;
use crate::syntax::{BufferDeclaration, ResourceDeclaration};
use crate::{Element, Error, Field, MAX_NESTING, Result, Span, Type};

/// One name of a declaration, with all that belongs to it.
struct Declarator<'a> {
    name: &'a str,
    span: Span,
    /// Without the first dimension, if that is `[]`.
    ty: Result<Type>,
    /// Where `[]` is.
    open_length: Option<Span>,
    annotations: Annotations,
    /// The doubt about its annotations.
    is_certain: Result<()>,
    initializer: Option<Cursor<'a>>,
}

impl<'a> Parser<'a> {
    /// Reads a declaration of variables, types or a function.
    pub(super) fn variables(&mut self, cursor: &mut Cursor<'a>, body: &mut Body) -> Result<()> {
        // Unknown words before a function are attributes or its return type, and neither matters.
        if cursor.peek() == "operator" || defines_function(*cursor) {
            self.function(cursor);
            return Ok(());
        }
        let (start, span) = (cursor.at, cursor.span());
        let is_anonymous = matches!(cursor.peek(), "struct" | "class") && cursor.ahead(1) == "{";
        let specifier = self.specifier(cursor)?;
        if cursor.peek() == ";" && is_anonymous && body.owner == Owner::Struct {
            return Err(Error::new(span, "a struct without a name must declare a member"));
        }
        // A lone word is most likely a macro from elsewhere, which could declare anything.
        if cursor.at == start + 1 && cursor.peek() == ";" {
            return specifier.ty.map(drop);
        }
        while !cursor.take(";") {
            let mut after_name = *cursor;
            if after_name.path().is_ok_and(|path| path.words.contains(&"operator") || after_name.peek() == "(") {
                self.function(cursor);
                break;
            }
            self.declarator(cursor, &specifier, body)?;
            if cursor.peek() != ";" && !cursor.take(",") {
                // Two words in a row come from a macro that is not known, more often than from a missing semicolon.
                return specifier.ty.and(Err(cursor.expected("`;`")));
            }
        }
        Ok(())
    }

    fn declarator(&mut self, cursor: &mut Cursor<'a>, specifier: &Specifier<'a>, body: &mut Body) -> Result<()> {
        let (start, span, first) = (cursor.at, cursor.span(), cursor.rest().first());
        let is_unnamed = cursor.peek() == ":" && body.owner == Owner::Struct;
        let words = if is_unnamed { vec![""] } else { cursor.path()?.words };
        let name = words[words.len() - 1];
        let has_certain_name = cursor.check_certain(start..cursor.at);
        let open_length = (cursor.peek() == "[" && cursor.ahead(1) == "]").then(|| cursor.span());
        if open_length.is_some() {
            cursor.skip();
        }
        let ty = has_certain_name.clone().and(self.with_dimensions(specifier.ty.clone(), cursor));
        let annotations_start = cursor.at;
        let annotations = self.annotations(cursor, body.owner)?;
        let is_certain = cursor.check_certain(annotations_start..cursor.at);
        // Effect files have annotations in angle brackets and blocks of sampler state.
        cursor.angles()?;
        cursor.take("{");
        let initializer = cursor.take("=").then(|| initializer(cursor));
        let declarator = Declarator { name, span, ty, open_length, annotations, is_certain, initializer };

        let keywords = &specifier.keywords;
        if keywords.is_typedef {
            let ty = self.complete_type(&declarator);
            self.scopes.declare(self.scope, name, span, Symbol::Type(ty), specifier.inside);
            return Ok(());
        }
        // A qualified name defines a static member that its struct has declared.
        if let [owner @ .., _, _] = &words[..] {
            let owner = self.scopes.find(self.scope, &words[..=owner.len()]).and_then(|entry| entry.inside);
            let initializer = initializer.filter(|_| keywords.is_const);
            let ty = self.complete_type(&declarator);
            let value = self.value(&words.join("::"), span, ty, initializer);
            owner.into_iter().zip(value).for_each(|(owner, value)| self.scopes.define(owner, name, value));
            return Ok(());
        }
        if let Some(storage) = keywords.static_word.or(keywords.group_shared.filter(|_| body.owner != Owner::Buffer)) {
            let doubt = storage.doubt.as_ref().filter(|_| first.is_some_and(|first| first.doubt != storage.doubt));
            body.note(doubt.map_or(Ok(()), |doubt| Err(Error::clone(doubt))));
            let ty = self.complete_type(&declarator);
            self.note_variable(name, &ty);
            let value = self.value(name, span, ty, initializer.filter(|_| keywords.is_const));
            self.scopes.declare(
                self.scope,
                name,
                span,
                value.unwrap_or_else(|error| Symbol::Constant(Err(error))),
                None,
            );
            return Ok(());
        }
        if body.owner != Owner::Struct {
            if keywords.is_const {
                let error =
                    Error::new(span, format!("`{name}` is not `static`, so its value is only known at run time"));
                self.scopes.declare(self.scope, name, span, Symbol::Constant(Err(error)), None);
            }
            match &specifier.ty {
                Ok(ty) if ty.is_view => {
                    body.note(self.resource(&declarator));
                    self.resources_inside(name, span, &ty.element.clone().into(), &Annotations::default());
                    let fields = vec![Field::new(name, span, ty.element.clone().into())];
                    let is_texture = ty.resource == Some(constants_view(true));
                    let buffer = BufferDeclaration { name: name.to_owned(), fields, is_texture, assumption: None };
                    self.buffers.push(has_certain_name.map(|()| buffer));
                    return Ok(());
                }
                Ok(ty) if matches!(ty.element, Element::Object) => {
                    body.note(self.resource(&declarator));
                    // Only a structured buffer takes room, and only in a `cbuffer`.
                    if body.owner == Owner::Globals || ty.content.is_none() {
                        return Ok(());
                    }
                }
                Err(_) if declarator.annotations.has_object_register() => {
                    return self.resource(&declarator);
                }
                _ => {
                    check_registers(&declarator, body.owner)?;
                    if let (Ok(ty), Ok(())) = (&declarator.ty, &declarator.is_certain) {
                        self.resources_inside(name, span, ty, &declarator.annotations);
                    }
                }
            }
        }
        let field = self.field(declarator, body.owner);
        let added = field.map(|field| body.fields.push(Field { modifiers: keywords.modifiers.clone(), ..field }));
        body.note(added);
        Ok(())
    }

    fn field(&mut self, declarator: Declarator<'a>, owner: Owner) -> Result<Field> {
        let mut ty = declarator.is_certain.clone().and(self.complete_type(&declarator))?;
        let Declarator { name, span, annotations: Annotations { semantic, bit_width, placement, .. }, .. } = declarator;
        if std::mem::take(&mut ty.is_view) {
            ty.element = Element::Object;
        }
        let (bit_width, placement) = (bit_width.transpose()?, placement.transpose()?);
        if bit_width.is_some() && ty.as_scalar().and_then(Width::of).is_none() {
            return Err(Error::new(span, "a bit field must be an integer"));
        }
        match (bit_width, name.is_empty()) {
            (Some(0), false) => return Err(Error::new(span, "a bit field with a name needs at least one bit")),
            (None, true) => return Err(Error::new(span, "this member needs a name")),
            _ => {}
        }
        let name = if owner == Owner::Struct { name.to_owned() } else { format!("{}{name}", self.prefix) };
        Ok(Field { semantic, bit_width, placement, ..Field::new(&name, span, ty) })
    }

    /// Records a variable that is bound to a register. It fails only if DXC would refuse that register.
    fn resource(&mut self, declarator: &Declarator<'a>) -> Result<()> {
        let Declarator { name, span, annotations, .. } = declarator;
        match declarator.is_certain.clone().and(declarator.ty.clone()) {
            Ok(Type { resource: Some(view), dimensions, content, .. }) => {
                let count = dimensions.iter().fold(1, |count: u32, &length| count.saturating_mul(length));
                let count = declarator.open_length.is_none().then_some(count);
                let resource = ResourceDeclaration { count, content, ..ResourceDeclaration::new(name, *span, view) };
                self.resources.push(resource.at(annotations));
                self.resources.last().cloned().transpose().map(drop)
            }
            other => {
                self.resources.extend(other.err().map(Err));
                Ok(())
            }
        }
    }

    /// The declarator's type, where `[]` has the length of the initializer.
    fn complete_type(&mut self, declarator: &Declarator<'a>) -> Result<Type> {
        let mut ty = declarator.ty.clone()?;
        if let Some(brackets) = declarator.open_length {
            let length = match declarator.initializer {
                Some(initializer) => self.initialized_length(&ty, initializer)?,
                None if ty.content.is_some() => 0,
                None => return Err(Error::new(brackets, "this array needs a length")),
            };
            ty.dimensions.insert(0, length);
        }
        Ok(ty)
    }

    /// Reads any `[N]` and makes `element` an array of them.
    pub(super) fn with_dimensions(&mut self, element: Result<Type>, cursor: &mut Cursor<'a>) -> Result<Type> {
        let (span, mut lengths) = (cursor.span(), Vec::new());
        while cursor.peek() == "[" {
            let (start, content) = (cursor.at, cursor.enter("[")?);
            lengths.push(cursor.check_certain(start..cursor.at).and_then(|()| self.array_length(content)));
        }
        let mut ty = element?;
        ty.dimensions = lengths.into_iter().chain(ty.dimensions.into_iter().map(Ok)).collect::<Result<_>>()?;
        if ty.dimensions.len() > MAX_NESTING { Err(Error::too_deep(span, "arrays")) } else { Ok(ty) }
    }

    fn array_length(&mut self, content: Cursor<'a>) -> Result<u32> {
        if content.is_done() {
            return Err(Error::new(content.span(), "this array needs a length"));
        }
        let length = self.constant(content)?.value;
        let invalid = |_| Error::new(content.span(), format!("an array cannot have {length} elements"));
        u32::try_from(length).map_err(invalid)
    }
}

/// Fails on a register that a constant cannot have.
fn check_registers(declarator: &Declarator<'_>, owner: Owner) -> Result<()> {
    let is_numeric = declarator.ty.as_ref().is_ok_and(|ty| matches!(ty.element, Element::Numeric(_)));
    declarator.annotations.registers.iter().try_for_each(|register| match register.letter() {
        _ if owner == Owner::Globals && register.space.is_some() => {
            Err(Error::new(register.span, "a loose constant cannot have a register space"))
        }
        Some('t' | 'u' | 's') if is_numeric => {
            Err(Error::new(register.span, "a constant needs a `c`, `b` or `i` register"))
        }
        _ => Ok(()),
    })
}

/// Steps over an initializer. A comma ends it only before another declarator, since `vector<int, 2>(0, 0)` has one.
fn initializer<'a>(cursor: &mut Cursor<'a>) -> Cursor<'a> {
    let first = cursor.until(&[",", ";"]);
    while cursor.peek() == "," && !(cursor.is_word(1) && matches!(cursor.ahead(2), "=" | "," | ";" | "[" | ":")) {
        cursor.skip();
        cursor.until(&[",", ";"]);
    }
    first
}

/// Whether a declaration ends in `TYPE NAME(...) { ... }`, so that it declares no data.
fn defines_function(mut cursor: Cursor<'_>) -> bool {
    let (mut header, mut has_parameters) = (cursor.until(&[";", "{"]), false);
    while !header.is_done() {
        if matches!(header.peek(), "struct" | "class" | "cbuffer" | "tbuffer") {
            return false;
        }
        has_parameters |= (header.is_word(0) || header.peek() == ">") && header.is_word(1) && header.ahead(2) == "(";
        header.skip();
    }
    has_parameters && cursor.peek() == "{"
}
