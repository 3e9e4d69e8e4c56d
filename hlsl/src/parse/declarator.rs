//! Reads what follows a type: names, array sizes, annotations and initializers.

use dxschema::cbuffer::ROW_SIZE;

use super::cursor::Cursor;
use super::specifier::Specifier;
use super::{Body, Owner, Parser};
use crate::expression::{Integer, Width};
use crate::scopes::Symbol;
use crate::syntax::BufferDeclaration;
use crate::{Element, Error, Field, MAX_NESTING, Result, Semantic, Span, Type};

/// What follows the colons after a name.
#[derive(Default)]
struct Annotations {
    semantic: Option<Semantic>,
    bit_width: Option<Result<u32>>,
    packoffset: Option<Result<u32>>,
    /// A register that shows the variable to be a texture, buffer or sampler.
    has_object_register: bool,
}

impl<'a> Parser<'a> {
    /// Reads a declaration of variables, types or a function.
    pub(super) fn variables(&mut self, cursor: &mut Cursor<'a>, body: &mut Body) -> Result<()> {
        if cursor.peek() == "operator" {
            cursor.skip_declaration();
            return Ok(());
        }
        let (start, span) = (cursor.at, cursor.span());
        let is_anonymous = matches!(cursor.peek(), "struct" | "class") && cursor.ahead(1) == "{";
        let (whole, specifier) = (*cursor, self.specifier(cursor));
        // Unknown words before a function are attributes or its return type, and neither matters.
        if !specifier.as_ref().is_ok_and(|specifier| specifier.ty.is_ok()) && defines_function(whole) {
            cursor.skip_declaration();
            return Ok(());
        }
        let specifier = specifier?;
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
                cursor.skip_declaration();
                break;
            }
            self.declarator(cursor, &specifier, body)?;
            if cursor.peek() != ";" && !cursor.take(",") {
                // Two words in a row come from a macro that is not known, more often than from a missing semicolon.
                return specifier.ty.and(Err(cursor.expected("`;`")));
            }
        }
        if body.owner != Owner::Globals && specifier.inside.is_none() && self.source.items[cursor.at - 1].text == ";" {
            body.note(self.check_no_include(start, cursor.at - 1));
        }
        Ok(())
    }

    fn declarator(&mut self, cursor: &mut Cursor<'a>, specifier: &Specifier<'a>, body: &mut Body) -> Result<()> {
        let (start, span, first) = (cursor.at, cursor.span(), cursor.rest().first());
        let is_unnamed = cursor.peek() == ":" && body.owner == Owner::Struct;
        let words = if is_unnamed { vec![""] } else { cursor.path()?.words };
        let name = words[words.len() - 1];
        let is_certain = cursor.check_certain(start..cursor.at);
        let ty = is_certain.clone().and(self.with_dimensions(specifier.ty.clone(), cursor));
        let annotations_start = cursor.at;
        let annotations = self.annotations(cursor, body.owner)?;
        let has_certain_annotations = cursor.check_certain(annotations_start..cursor.at);
        // Effect files have annotations in angle brackets and blocks of sampler state.
        cursor.skip_angles()?;
        cursor.take("{");
        let initializer = cursor.take("=").then(|| initializer(cursor));

        let keywords = &specifier.keywords;
        if keywords.is_typedef {
            self.scopes.declare(self.scope, name, span, Symbol::Type(ty), specifier.inside);
            return Ok(());
        }
        if let Some(storage) = keywords.storage {
            let doubt = storage.doubt.as_ref().filter(|_| first.is_some_and(|first| first.doubt != storage.doubt));
            body.note(doubt.map_or(Ok(()), |doubt| Err(Error::clone(doubt))));
            // A qualified name defines a member that its struct has declared.
            if words.len() == 1 {
                let value = ty.and_then(|ty| self.value(name, span, &ty, initializer.filter(|_| keywords.is_const)));
                self.scopes.declare(self.scope, name, span, Symbol::Constant(value), None);
            }
            return Ok(());
        }
        if keywords.is_const && body.owner != Owner::Struct {
            let error = Error::new(span, format!("`{name}` is not `static`, so its value is only known at run time"));
            self.scopes.declare(self.scope, name, span, Symbol::Constant(Err(error)), None);
        }
        let is_object = specifier.ty.as_ref().is_ok_and(|ty| matches!(ty.element, Element::Object));
        let is_view = specifier.ty.as_ref().is_ok_and(|ty| ty.is_view);
        let field = |ty, name| Field {
            name,
            span,
            ty,
            modifiers: keywords.modifiers.clone(),
            semantic: None,
            bit_width: None,
            packoffset: None,
        };
        if body.owner != Owner::Struct && is_view {
            let content = is_certain.and(specifier.ty.clone()).map(|ty| field(ty.element.into(), name.to_owned()));
            self.buffers
                .push(content.map(|content| BufferDeclaration { name: name.to_owned(), fields: vec![content] }));
            return Ok(());
        }
        let is_foreign_object = specifier.ty.is_err() && annotations.has_object_register;
        if body.owner != Owner::Struct && (is_object || is_foreign_object) {
            return Ok(());
        }
        let name = if body.owner == Owner::Struct { name.to_owned() } else { format!("{}{name}", self.prefix) };
        let added = has_certain_annotations.and(ty).and_then(|mut ty| {
            if std::mem::take(&mut ty.is_view) {
                ty.element = Element::Object;
            }
            let Annotations { semantic, bit_width, packoffset, .. } = annotations;
            let (bit_width, packoffset) = (bit_width.transpose()?, packoffset.transpose()?);
            if bit_width.is_some() && ty.as_scalar().and_then(Width::of).is_none() {
                return Err(Error::new(span, "a bit field must be an integer"));
            }
            match (bit_width, is_unnamed) {
                (Some(0), false) => return Err(Error::new(span, "a bit field with a name needs at least one bit")),
                (None, true) => return Err(Error::new(span, "this member needs a name")),
                _ => {}
            }
            body.fields.push(Field { semantic, bit_width, packoffset, ..field(ty, name) });
            Ok(())
        });
        body.note(added);
        Ok(())
    }

    /// The value of a `static const`.
    fn value(&self, name: &str, span: Span, ty: &Type, initializer: Option<Cursor<'a>>) -> Result<Integer> {
        let Some((width, mut initializer)) = ty.as_scalar().and_then(Width::of).zip(initializer) else {
            return Err(Error::new(span, format!("`{name}` is used as an integer constant, but is not one")));
        };
        let expression = if initializer.peek() == "{" { initializer.enter("{")? } else { initializer };
        Ok(width.wrap(self.constant(expression)?.value))
    }

    /// Reads any `[N]` and makes `element` an array of them.
    pub(super) fn with_dimensions(&self, element: Result<Type>, cursor: &mut Cursor<'a>) -> Result<Type> {
        let (span, mut lengths) = (cursor.span(), Vec::new());
        while cursor.peek() == "[" {
            let (start, content) = (cursor.at, cursor.enter("[")?);
            lengths.push(cursor.check_certain(start..cursor.at).and_then(|()| self.array_length(content)));
        }
        let mut ty = element?;
        ty.dimensions = lengths.into_iter().chain(ty.dimensions.into_iter().map(Ok)).collect::<Result<_>>()?;
        if ty.dimensions.len() > MAX_NESTING { Err(Error::too_deep(span, "arrays")) } else { Ok(ty) }
    }

    fn array_length(&self, content: Cursor<'a>) -> Result<u32> {
        if content.is_done() {
            return Err(Error::new(content.span(), "this array needs a length"));
        }
        let length = self.constant(content)?.value;
        let invalid = || Error::new(content.span(), format!("an array cannot have {length} elements"));
        u32::try_from(length).ok().filter(|&length| length > 0).ok_or_else(invalid)
    }

    fn annotations(&self, cursor: &mut Cursor<'a>, owner: Owner) -> Result<Annotations> {
        let mut found = Annotations::default();
        while cursor.take(":") {
            let span = cursor.span();
            if let (keyword @ ("packoffset" | "register" | "read" | "write"), "(") = (cursor.peek(), cursor.ahead(1)) {
                cursor.skip();
                let mut content = cursor.enter("(")?;
                // DXC does not look at the profile in `register(ps_5_0, c1)`.
                if content.ahead(1) == "," && !content.ahead(2).starts_with("space") {
                    content.at += 2;
                }
                match keyword {
                    "packoffset" if owner == Owner::Buffer => found.packoffset = Some(packoffset(content)),
                    "packoffset" => {
                        return Err(Error::new(span, "only a member of a `cbuffer` may have a `packoffset`"));
                    }
                    "register" if owner == Owner::Struct => {
                        return Err(Error::new(span, "a member of a struct cannot have a `register`"));
                    }
                    "register" => match content.peek().to_ascii_lowercase().as_bytes() {
                        [b'c', b'0'..=b'9', ..] if owner == Owner::Globals => {
                            found.packoffset = Some(packoffset(content))
                        }
                        [b't' | b'u' | b's', b'0'..=b'9', ..] => found.has_object_register = true,
                        _ => {}
                    },
                    // The stages that may use a member of a ray payload.
                    _ => {}
                }
            } else if is_semantic(cursor) {
                found.semantic = Some(Semantic { text: cursor.word()?.text.to_string(), span });
            } else {
                let width = self.constant(cursor.until(&[":", ",", ";", "="]));
                let invalid = |_| Error::new(span, "this is no width for a bit field");
                found.bit_width = Some(width.and_then(|width| u32::try_from(width.value).map_err(invalid)));
            }
        }
        Ok(found)
    }
}

/// As in DXC, a lone name is a semantic even if a constant has that name; a bit field needs `: (NAME)`.
fn is_semantic(cursor: &Cursor<'_>) -> bool {
    cursor.is_word(0) && (cursor.is_word(1) || matches!(cursor.ahead(1), "" | ":" | "," | ";" | "=" | "<" | "{"))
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

/// Reads `c2.z` as a number of bytes.
fn packoffset(content: Cursor<'_>) -> Result<u32> {
    let words: Vec<&str> = content.rest().iter().map(|item| &*item.text).collect();
    let (row, component) = match words[..] {
        [row] => (row, "x"),
        [row, ".", component] => (row, component),
        _ => ("", ""),
    };
    let digits = row.strip_prefix(['c', 'C']).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_digit()));
    let component = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|known| *known == component);
    let (Some(digits), Some(component)) = (digits, component) else {
        return Err(Error::new(content.span(), "expected a register such as `c2` or `c2.z`"));
    };
    // A row too large to count is refused later, as past the end of the buffer.
    let row = if digits.is_empty() { 0 } else { digits.parse().unwrap_or(u32::MAX) };
    Ok(row.saturating_mul(ROW_SIZE).saturating_add(component as u32 % 4 * 4))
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
