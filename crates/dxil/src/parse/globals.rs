//! Global variables, aliases, comdats and the heads of functions.

use foldhash::HashMap;

use super::attributes::{Collected, Owner};
use super::lexer::{Kind, Name, Token};
use super::tokens::similar_name;
use super::{ParseError, Parser, Result, mistake};
use crate::{Alias, AliasId, Comdat, Constant, Convention, DllStorage, FunctionId, Linkage, Place, Selection, Symbol};
use crate::{ThreadLocal, Type, TypeId, Value, Visibility};

#[derive(Default)]
pub(super) struct GlobalNames<'t> {
    named: HashMap<Name<'t>, Named<'t>>,
    /// How many have no name.
    numbered: u32,
    /// Each with its first use, until it is defined.
    comdats: HashMap<Vec<u8>, (u32, Option<Token<'t>>)>,
    /// What stood in for each alias that was used before its definition.
    aliases: HashMap<Value, Value>,
}

struct Named<'t> {
    value: Value,
    /// Its definition, or until then its first use.
    token: Token<'t>,
    is_defined: bool,
    /// The first use with another type than the first. The definition tells which is wrong.
    rival: Option<(Token<'t>, TypeId)>,
}

/// Whether a global variable without a name starts with this word.
pub(super) fn starts_global(word: &str) -> bool {
    matches!(word, "global" | "constant" | "addrspace" | "thread_local")
        || Linkage::from_keyword_name(word).is_some()
        || Visibility::from_keyword_name(word).is_some()
        || DllStorage::from_keyword_name(word).is_some()
}

impl<'t> Parser<'t> {
    /// The global that a token names, if it has been seen.
    pub(super) fn known_global(&self, token: Token<'t>) -> Option<Value> {
        self.globals.named.get(&token.name()).map(|named| named.value)
    }

    /// A use of a global with this type.
    pub(super) fn global(&mut self, token: Token<'t>, ty: TypeId) -> Result<Value> {
        let Some(named) = self.globals.named.get_mut(&token.name()) else {
            let value = self.new_global(ty).ok_or_else(|| {
                mistake!(
                    token.span(),
                    "`{}` is an address, so it cannot have type `{}`",
                    token.shown(),
                    self.type_text(ty)
                )
            })?;
            self.globals.named.insert(token.name(), Named { value, token, is_defined: false, rival: None });
            return Ok(value);
        };
        match self.module.type_of(named.value) {
            own if own == ty => Ok(named.value),
            own if named.is_defined => {
                let definition = named.token.start;
                Err(self.wrong_use(token, ty, own, definition))
            }
            _ => {
                named.rival.get_or_insert((token, ty));
                Ok(self.module.add_constant(ty, Constant::Undef))
            }
        }
    }

    fn new_global(&mut self, pointer: TypeId) -> Option<Value> {
        let Type::Pointer { pointee, address_space } = self.module[pointer] else { return None };
        Some(match self.module[pointee] {
            Type::Function { .. } => self.module.new_function(pointee, pointer).into(),
            _ => self.module.new_global(pointee, address_space, pointer).into(),
        })
    }

    #[cold]
    pub(super) fn wrong_use(&self, token: Token<'_>, used: TypeId, defined: TypeId, definition: usize) -> ParseError {
        let (name, used, defined) = (token.shown(), self.type_text(used), self.type_text(defined));
        let line = dxschema_diagnostic::line_at(self.source, definition);
        mistake!(token.span(), "`{name}` is used as `{used}`, but line {line} defines it as `{defined}`")
    }

    /// Defines a name, or the next number. Returns what earlier uses refer to, or else what `new` makes.
    fn define_global(
        &mut self,
        token: Token<'t>,
        ty: TypeId,
        new: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Result<Value> {
        let name = match Some(token).filter(|token| token.kind == Kind::Global).map(|token| token.name()) {
            Some(Name::Text(text)) if !text.is_empty() => Name::Text(text),
            Some(Name::Number(number)) if number != self.globals.numbered => {
                return Err(mistake!(token.span(), "the next global without a name is `@{}`", self.globals.numbered));
            }
            _ => {
                self.globals.numbered += 1;
                Name::Number(self.globals.numbered - 1)
            }
        };
        let value = match self.globals.named.get(&name) {
            Some(earlier) if earlier.is_defined => return Err(self.redefinition(token, earlier.token.start)),
            Some(earlier) => {
                let first = (earlier.token, self.module.type_of(earlier.value));
                if let Some((wrong, used)) = [first].into_iter().chain(earlier.rival).find(|&(_, used)| used != ty) {
                    return Err(self.wrong_use(wrong, used, ty, token.start));
                }
                earlier.value
            }
            None => new(self).ok_or_else(|| mistake!(token.span(), "this must be an address"))?,
        };
        if let Name::Text(text) = &name {
            self.module.set_name(value, text);
        }
        self.globals.named.insert(name, Named { value, token, is_defined: true, rival: None });
        Ok(value)
    }

    /// The words before a global's kind or type, and whether they give a linkage.
    fn symbol(&mut self) -> Result<(Symbol, bool)> {
        let (start, linkage) = (self.token.start, self.accept_known(Linkage::from_keyword_name));
        let symbol = Symbol {
            linkage: linkage.unwrap_or_default(),
            visibility: self.accept_known(Visibility::from_keyword_name).unwrap_or_default(),
            dll_storage: self.accept_known(DllStorage::from_keyword_name).unwrap_or_default(),
            ..Symbol::default()
        };
        if symbol.linkage.is_local() && symbol.visibility != Visibility::DEFAULT {
            return Err(mistake!(self.since(start), "what only its own module sees cannot be hidden or protected"));
        }
        Ok((symbol, linkage.is_some()))
    }

    pub(super) fn global_definition(&mut self, name: Option<Token<'t>>) -> Result<()> {
        let token = name.unwrap_or(self.token);
        let (mut symbol, has_linkage) = self.symbol()?;
        if self.accept_word("thread_local") {
            let model = |parser: &mut Self| {
                parser.choice("a model of thread-local storage", ThreadLocal::values(), ThreadLocal::keyword_name)
            };
            symbol.thread_local =
                if self.sees(b'(') { self.in_parentheses(model)? } else { ThreadLocal::GENERAL_DYNAMIC };
        }
        symbol.unnamed_address = self.accept_word("unnamed_addr");
        if self.accept_word("alias") {
            return self.alias(token, symbol);
        }
        let (address_space, externally_initialized) =
            (self.address_space()?, self.accept_word("externally_initialized"));
        let is_constant = self.accept_word("constant");
        if !is_constant && !self.accept_word("global") {
            return Err(self.unexpected("`global` or `constant`"));
        }
        let ty = self.stored_type()?;
        let is_declaration = has_linkage && matches!(symbol.linkage, Linkage::EXTERNAL | Linkage::EXTERNAL_WEAK);
        let initializer = if is_declaration { None } else { Some(self.constant(ty)?) };
        let pointer = self.module.pointer_type(ty, address_space);
        let Value::Global(id) = self.define_global(token, pointer, |parser| parser.new_global(pointer))? else {
            return Ok(());
        };
        symbol.name = self.module[id].symbol.name;
        while self.accept(b',') {
            if !self.placement(&mut symbol)? {
                return Err(self.unexpected("`align`, `section` or `comdat`"));
            }
        }
        let global = &mut self.module[id];
        (global.symbol, global.initializer) = (symbol, initializer);
        (global.is_constant, global.externally_initialized) = (is_constant, externally_initialized);
        self.module.global_order.push(id);
        Ok(())
    }

    fn alias(&mut self, token: Token<'t>, mut symbol: Symbol) -> Result<()> {
        let target = if self.opcode().is_some() { self.expression()? } else { self.typed_constant()? };
        let (ty, alias) = (self.module.type_of(target), Value::from(AliasId::new(self.module.aliases.len())));
        self.module.aliases.push(Alias { symbol, target, ty });
        let earlier = self.define_global(token, ty, |parser| parser.module[ty].is_pointer().then_some(alias))?;
        if earlier != alias {
            self.globals.aliases.insert(earlier, alias);
            let name = self.module.name(earlier).0.to_vec();
            symbol.name = self.module.add_name(name);
            self.module.give_name(alias, symbol.name);
        }
        Ok(())
    }

    /// A section, comdat or alignment, if one comes next.
    fn placement(&mut self, symbol: &mut Symbol) -> Result<bool> {
        let word = self.token;
        if self.accept_word("align") {
            symbol.alignment = self.alignment()?;
        } else if self.accept_word("section") {
            let name = self.string()?;
            symbol.section = self.module.add_name(name);
        } else if self.accept_word("comdat") {
            let token = self
                .sees(b'(')
                .then(|| self.in_parentheses(|parser| parser.take(Kind::Comdat, "a comdat")))
                .transpose()?;
            let name =
                token.map_or_else(|| self.module.text(symbol.name).0.to_vec(), |token| token.bytes().into_owned());
            symbol.comdat = Some(self.comdat(name, token.unwrap_or(word)).0);
        }
        Ok(self.token.start != word.start)
    }

    fn comdat(&mut self, name: Vec<u8>, token: Token<'t>) -> &mut (u32, Option<Token<'t>>) {
        self.globals.comdats.entry(name).or_insert_with_key(|name| {
            let name = self.module.add_name(name);
            self.module.comdats.push(Comdat { name, selection: Selection::ANY });
            (self.module.comdats.len() as u32 - 1, Some(token))
        })
    }

    pub(super) fn comdat_definition(&mut self) -> Result<()> {
        let token = self.advance();
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        let selection = self.choice("a way to select among comdats", Selection::values(), Selection::keyword_name)?;
        let (index, first_use) = self.comdat(token.bytes().into_owned(), token);
        let (index, is_new) = (*index as usize, first_use.take().is_some());
        self.module.comdats[index].selection = selection;
        if is_new { Ok(()) } else { Err(mistake!(token.span(), "`{}` is already defined", token.shown())) }
    }

    pub(super) fn convention(&mut self) -> Result<Convention> {
        let word = if self.token.kind == Kind::Word { self.token.text } else { "" };
        let (span, number) = match word.strip_prefix("cc") {
            Some("") => (self.advance().span(), self.integer("a calling convention")?),
            Some(digits) if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                (self.advance().span(), digits.parse().unwrap_or(u32::MAX))
            }
            _ if matches!(word, "" | "i32" | "float" | "void") => return Ok(Convention::C),
            _ => return Ok(self.accept_known(Convention::from_keyword_name).unwrap_or_default()),
        };
        if number > Convention::MAX {
            Err(mistake!(span, "the highest calling convention is {}", Convention::MAX))
        } else {
            Ok(Convention(number))
        }
    }

    pub(super) fn function(&mut self) -> Result<()> {
        let (has_body, start) = (self.advance().text == "define", self.token.start);
        let (mut symbol, _) = self.symbol()?;
        let is_allowed = match symbol.linkage {
            Linkage::EXTERNAL => true,
            Linkage::APPENDING | Linkage::COMMON => false,
            linkage => has_body != (linkage == Linkage::EXTERNAL_WEAK),
        };
        if !is_allowed {
            let what = if has_body { "definition" } else { "declaration" };
            return Err(mistake!(self.since(start), "the {what} of a function cannot have this linkage"));
        }
        let (convention, mut attributes) = (self.convention()?, Collected::default());
        self.attributes(Place::RESULT, &mut attributes)?;
        let (start, result) = (self.token.start, self.type_or_void()?);
        self.check_result(result, start)?;
        let (token, mut parameters, mut names) =
            (self.take(Kind::Global, "the function's name")?, Vec::new(), Vec::new());
        let variadic = self.parameters(|parser, ty| {
            parser.attributes(Place::parameter(parameters.len()), &mut attributes)?;
            names.extend((parser.token.kind == Kind::Local).then(|| (parameters.len(), parser.advance())));
            parameters.push(ty);
            Ok(())
        })?;
        let ty = self.add_type(Type::Function { variadic, result, parameters }, start)?;
        let pointer = self.module.pointer_type(ty, 0);
        let Value::Function(id) = self.define_global(token, pointer, |parser| parser.new_global(pointer))? else {
            return Ok(());
        };
        self.module.function_order.push(id);
        symbol.name = self.module[id].symbol.name;
        symbol.unnamed_address = self.accept_word("unnamed_addr");
        self.attributes(Place::FUNCTION, &mut attributes)?;
        while self.placement(&mut symbol)? {}
        let list = self.attribute_list(attributes.own);
        self.await_groups(Owner::Function(id), attributes.groups);
        let function = &mut self.module[id];
        (function.symbol, function.convention, function.attributes) = (symbol, convention, list);
        self.function_extras(id)?;
        if has_body { self.body(id, &names) } else { Ok(()) }
    }

    fn function_extras(&mut self, id: FunctionId) -> Result<()> {
        if self.accept_word("gc") {
            let name = self.string()?;
            self.module[id].collector = self.module.add_name(name);
        }
        let mut constant = |word| self.accept_word(word).then(|| self.typed_constant()).transpose();
        let constants = (constant("prefix")?, constant("prologue")?, constant("personality")?);
        let function = &mut self.module[id];
        (function.prefix, function.prologue, function.personality) = constants;
        Ok(())
    }

    pub(super) fn finish_globals(&mut self) -> Result<()> {
        let GlobalNames { named, comdats, aliases, .. } = &self.globals;
        let undefined = named.values().filter(|named| !named.is_defined).map(|named| named.token);
        if let Some(token) =
            undefined.chain(comdats.values().filter_map(|(_, first_use)| *first_use)).min_by_key(|token| token.start)
        {
            let help = similar_name(token, named.iter().filter(|(_, named)| named.is_defined).map(|(name, _)| name));
            let declaration = match self.known_global(token) {
                Some(Value::Function(id)) => Some(self.declaration_text(token, id)),
                _ => None,
            };
            let help = match (help, declaration) {
                (Some(similar), Some(declaration)) => Some(format!("{similar} If not, add `{declaration}`")),
                (similar, declaration) => similar.or(declaration.map(|declaration| format!("add `{declaration}`"))),
            };
            return Err(mistake!(token.span(), "`{}` is never defined or declared", token.shown()).with_help(help));
        }
        if !aliases.is_empty() {
            self.module.map_values(|value| aliases.get(&value).copied().unwrap_or(value));
        }
        Ok(())
    }

    fn declaration_text(&self, token: Token<'_>, id: FunctionId) -> String {
        let (result, parameters) = self.module.signature(id);
        let parameters: Vec<_> = parameters.iter().take(32).map(|&ty| self.type_text(ty)).collect();
        format!("declare {} {}({})", self.type_text(result), token.shown(), parameters.join(", "))
    }
}
