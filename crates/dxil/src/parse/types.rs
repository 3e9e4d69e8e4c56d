//! Types, and the definitions of named ones.

use dxschema_diagnostic::did_you_mean;
use foldhash::HashMap;

use super::lexer::{Kind, Name, Token};
use super::tokens::similar_name;
use super::{Parser, Result, mistake};
use crate::{MAX_NESTING, Type, TypeCode, TypeId};

#[derive(Default)]
pub(super) struct TypeNames<'t> {
    named: HashMap<Name<'t>, Named<'t>>,
    /// How deep each type nests, where a named structure counts as nothing.
    depths: Vec<u8>,
}

struct Named<'t> {
    ty: TypeId,
    /// Its definition, or until then its first use.
    token: Token<'t>,
    is_defined: bool,
}

/// The digits of a word such as `i32`.
fn integer_width(word: &str) -> Option<&str> {
    word.strip_prefix('i').filter(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

impl<'t> Parser<'t> {
    /// A type that a value can have.
    #[inline]
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        let start = self.token.start;
        match self.type_or_void()? {
            TypeId::VOID => Err(mistake!(self.since(start), "only the result of a function can be `void`")),
            ty => Ok(ty),
        }
    }

    pub(super) fn type_or_void(&mut self) -> Result<TypeId> {
        let start = self.token.start;
        let mut ty = match (self.token.kind, self.token.text) {
            (Kind::Word, "i32") => (self.advance(), TypeId::I32).1,
            (Kind::Word, "float") => (self.advance(), TypeId::FLOAT).1,
            (Kind::Word, _) => self.word_type()?,
            (Kind::Local, _) => self.named_type(),
            (Kind::Punctuation(b'{' | b'[' | b'<'), _) => {
                let ty = self.nested(Self::bracketed_type)?;
                self.add_type(ty, start)?
            }
            _ => return Err(self.unexpected("a type")),
        };
        loop {
            let outer = match self.token.kind {
                Kind::Punctuation(b'(') => self.nested(|parser| parser.function_type(ty, start))?,
                Kind::Punctuation(b'*') => self.pointer_type(ty, start)?,
                Kind::Word if self.token.text == "addrspace" => self.pointer_type(ty, start)?,
                _ => return Ok(ty),
            };
            ty = self.add_type(outer, start)?;
        }
    }

    pub(super) fn add_type(&mut self, ty: Type, start: usize) -> Result<TypeId> {
        let depths = &mut self.types.depths;
        let depth = ty
            .parts()
            .map(|part| depths.get(part.index()).copied().unwrap_or(0))
            .max()
            .map_or(0, |deepest| deepest + 1);
        let id = self.module.add_type(ty);
        depths.resize(self.module.types.len(), 0);
        depths[id.index()] = depth;
        if usize::from(depth) > MAX_NESTING {
            return Err(mistake!(Limit: self.since(start), "this type nests deeper than the limit of {MAX_NESTING}"));
        }
        Ok(id)
    }

    fn word_type(&mut self) -> Result<TypeId> {
        let token = self.token;
        let ty = match integer_width(token.text).map(str::parse) {
            Some(Ok(bits @ 1..=Type::MAX_BITS)) => Type::Integer { bits },
            Some(_) => return Err(mistake!(token.span(), "an integer has from 1 to {} bits", Type::MAX_BITS)),
            None => TypeCode::from_keyword_name(token.text).and_then(Type::new).ok_or_else(|| {
                let words = TypeCode::values().iter().filter_map(|code| code.keyword_name());
                self.unexpected("a type").with_help(did_you_mean(token.text, words))
            })?,
        };
        self.advance();
        Ok(self.module.add_type(ty))
    }

    fn named_type(&mut self) -> TypeId {
        let (token, module) = (self.advance(), &mut self.module);
        let named = self.types.named.entry(token.name()).or_insert_with_key(|name| {
            let name = if let Name::Text(text) = name { module.add_name(text) } else { Default::default() };
            Named { ty: module.add_type(Type::Opaque { name: Some(name) }), token, is_defined: false }
        });
        named.ty
    }

    fn bracketed_type(&mut self) -> Result<Type> {
        let is_vector = self.sees(b'<');
        if self.sees(b'{') || is_vector && self.peek().kind == Kind::Punctuation(b'{') {
            return self.struct_type();
        }
        let start = self.advance().start;
        let length = self.integer::<u64>("the number of elements")?;
        self.expect_word("x")?;
        let element = self.stored_type()?;
        self.expect(if is_vector { b'>' } else { b']' })?;
        let scalar = &self.module[element];
        match u32::try_from(length) {
            _ if !is_vector => Ok(Type::Array { length, element }),
            Ok(length @ 1..) if scalar.bits().is_some() || scalar.is_pointer() => Ok(Type::Vector { length, element }),
            _ => Err(mistake!(self.since(start), "a vector has from 1 to {} integers, floats or pointers", u32::MAX)),
        }
    }

    /// A type that memory can hold.
    pub(super) fn stored_type(&mut self) -> Result<TypeId> {
        let (start, ty) = (self.token.start, self.ty()?);
        if self.module[ty].is_storable() {
            Ok(ty)
        } else {
            Err(mistake!(self.since(start), "memory cannot hold this type"))
        }
    }

    fn struct_type(&mut self) -> Result<Type> {
        let (packed, mut members) = (self.accept(b'<'), Vec::new());
        self.expect(b'{')?;
        self.list(b'}', |parser| parser.stored_type().map(|member| members.push(member)))?;
        if packed {
            self.expect(b'>')?;
        }
        Ok(Type::Struct { name: None, packed, members })
    }

    /// `addrspace(N)`, or nothing for 0.
    pub(super) fn address_space(&mut self) -> Result<u32> {
        if self.accept_word("addrspace") {
            self.in_parentheses(|parser| parser.integer("an address space"))
        } else {
            Ok(0)
        }
    }

    fn pointer_type(&mut self, pointee: TypeId, start: usize) -> Result<Type> {
        let address_space = self.address_space()?;
        self.expect(b'*')?;
        if !self.module[pointee].is_pointee() {
            return Err(mistake!(self.since(start), "nothing can point to this type").with_help("use `i8*`".to_owned()));
        }
        Ok(Type::Pointer { pointee, address_space })
    }

    fn function_type(&mut self, result: TypeId, start: usize) -> Result<Type> {
        self.check_result(result, start)?;
        let mut parameters = Vec::new();
        let variadic = self.parameters(|_, ty| {
            parameters.push(ty);
            Ok(())
        })?;
        Ok(Type::Function { variadic, result, parameters })
    }

    pub(super) fn check_result(&self, result: TypeId, start: usize) -> Result<()> {
        let is_valid = result == TypeId::VOID || self.module[result].is_storable();
        if is_valid { Ok(()) } else { Err(mistake!(self.since(start), "a function cannot return this type")) }
    }

    /// A list in parentheses. `rest` parses what follows each type. Says whether the list ends in `...`.
    pub(super) fn parameters(&mut self, mut rest: impl FnMut(&mut Self, TypeId) -> Result<()>) -> Result<bool> {
        let mut variadic = false;
        self.expect(b'(')?;
        self.list(b')', |parser| {
            if parser.token.kind == Kind::Ellipsis {
                variadic = true;
                parser.advance();
                return if parser.sees(b')') { Ok(()) } else { Err(parser.unexpected("`)` after `...`")) };
            }
            let (start, ty) = (parser.token.start, parser.ty()?);
            if !parser.module[ty].is_first_class() {
                return Err(mistake!(parser.since(start), "a function is passed as a pointer to it"));
            }
            rest(parser, ty)
        })?;
        Ok(variadic)
    }

    pub(super) fn type_definition(&mut self) -> Result<()> {
        let token = self.token;
        let earlier = self.types.named.get(&token.name()).map(|named| (named.is_defined, named.token.start));
        if let Some((true, start)) = earlier {
            return Err(self.redefinition(token, start));
        }
        let mut ty = self.named_type();
        self.expect(b'=')?;
        self.expect_word("type")?;
        if self.sees(b'{') || self.sees(b'<') && self.peek().kind == Kind::Punctuation(b'{') {
            let mut body = self.struct_type()?;
            if let Type::Struct { name, .. } = &mut body {
                *name = self.module[ty].name();
            }
            *self.module.types.unshared_mut(ty.index()) = body;
        } else if !self.accept_word("opaque") {
            // Any other type only gets a second name, which cannot be used before this.
            self.types.named.remove(&token.name());
            ty = self.ty()?;
            if earlier.is_some() || self.types.named.contains_key(&token.name()) {
                return Err(mistake!(token.span(), "only a structure may be used before its definition"));
            }
        }
        self.types.named.insert(token.name(), Named { ty, token, is_defined: true });
        Ok(())
    }

    pub(super) fn redefinition(&self, token: Token<'_>, earlier: usize) -> super::ParseError {
        let line = dxschema_diagnostic::line_at(self.source, earlier);
        mistake!(token.span(), "`{}` is already defined on line {line}", token.shown())
    }

    pub(super) fn finish_types(&self) -> Result<()> {
        let named = &self.types.named;
        if let Some(Named { token, .. }) =
            named.values().filter(|named| !named.is_defined).min_by_key(|named| named.token.start)
        {
            let help = similar_name(*token, named.iter().filter(|(_, named)| named.is_defined).map(|(name, _)| name));
            return Err(mistake!(token.span(), "the type `{}` is never defined", token.shown()).with_help(help));
        }
        let Some(ty) = self.module.too_deep_type() else { return Ok(()) };
        let span =
            named.values().filter(|named| named.ty == ty).map(|named| named.token.span()).min_by_key(|span| span.start);
        let (span, ty) = (span.unwrap_or(self.token.span()), self.type_text(ty));
        Err(mistake!(span, "`{ty}` contains itself, or nests deeper than the limit of {MAX_NESTING}"))
    }
}
