//! One instruction, as the template of its row spells it.

use std::sync::LazyLock;

use dxschema_runtime::operand::Piece;
use foldhash::HashMap;

use super::attributes::{Collected, call_attributes};
use super::lexer::{Kind, Token};
use super::{Parser, Result, mistake};
use crate::generated::instructions::{Operand, OperandKindMut, Style};
use crate::{ArithmeticFlags, AtomicOperator, BinaryOperator, BlockId, Case, CastOperator, Constant, Incoming};
use crate::{Instruction, Opcode, Ordering, Place, Predicate, Tail, Type, TypeId, Value};

/// For each word that an instruction can start with, the rows that it may be. A second word tells a row from the last.
type Rows = HashMap<&'static str, Vec<(Option<&'static str>, Opcode)>>;

static ROWS: LazyLock<Rows> = LazyLock::new(|| {
    let mut rows = Rows::default();
    for &code in Opcode::values() {
        let second = if let [Piece::Text(text), ..] = code.listing() { text.split_whitespace().nth(1) } else { None };
        let words: Vec<_> = match code {
            Opcode::BINARY => BinaryOperator::values().iter().map(|operator| operator.keyword_name()).collect(),
            Opcode::CAST => CastOperator::values().iter().map(|operator| operator.keyword_name()).collect(),
            Opcode::COMPARE => vec![Some("icmp"), Some("fcmp")],
            Opcode::CALL => Tail::values().iter().map(|tail| tail.keyword_name().or(code.mnemonic())).collect(),
            _ => vec![code.mnemonic()],
        };
        for word in words.into_iter().flatten() {
            let same = rows.entry(word).or_default();
            same.insert(if second.is_some() { 0 } else { same.len() }, (second, code));
        }
    }
    rows
});

/// The words that an instruction can start with.
pub(super) fn first_words() -> impl Iterator<Item = &'static str> {
    ROWS.keys().copied()
}

/// A callee, whose type is only known after its arguments.
enum Callee<'t> {
    Token(Token<'t>),
    Assembly(Constant),
    Expression(Value, usize),
}

/// What the operands that have been parsed say about those that follow.
#[derive(Default)]
struct Context<'t> {
    /// The type that was given last.
    ty: TypeId,
    is_float_comparison: bool,
    attributes: Collected,
    /// With the type before it.
    callee: Option<(Callee<'t>, TypeId)>,
}

impl<'t> Parser<'t> {
    /// The row of the instruction that starts at the next token.
    pub(super) fn opcode(&self) -> Option<Opcode> {
        let rows = ROWS.get(self.token.text).filter(|_| self.token.kind == Kind::Word)?;
        rows.iter().find(|(second, _)| second.is_none_or(|word| self.peek().is(word))).map(|&(_, code)| code)
    }

    /// Parses a template of the row, and returns the instruction with its type.
    pub(super) fn instruction(&mut self, code: Opcode, pieces: &[Piece<Style>]) -> Result<(Instruction, TypeId)> {
        let (mut instruction, mut context) = (Instruction::new(code).unwrap_or_default(), Context::default());
        let start = self.token.start;
        for piece in pieces {
            match *piece {
                Piece::Text(text) => self.template_text(text)?,
                Piece::Operand(index, style) => {
                    if let Some(slot) = instruction.operand_mut(index) {
                        self.operand(&code.operands()[index], style, slot, &mut context)?;
                    }
                }
            }
        }
        if let Some((callee, ty)) = context.callee {
            self.finish_call(&mut instruction, callee, ty, start)?;
            let list = self.attribute_list(context.attributes.own);
            call_attributes(&mut instruction).into_iter().for_each(|attributes| *attributes = list);
            self.groups.of_last_call = context.attributes.groups;
        }
        let ty = self.module.result_type(&instruction).and_then(|ty| self.check(&instruction).map(|()| ty));
        let ty = ty.map_err(|error| mistake!(self.since(start), "{}", crate::print::explain(&self.module, &error)))?;
        Ok((instruction, ty))
    }

    /// The words and punctuation of a template.
    #[inline]
    fn template_text(&mut self, mut text: &str) -> Result<()> {
        while let Some(&first) = text.as_bytes().first() {
            let length = text.bytes().take_while(|&byte| byte.is_ascii_alphabetic() || byte == b'_').count();
            match first {
                b' ' | b'\n' => {}
                _ if length > 0 => self.expect_word(&text[..length])?,
                _ => self.expect(first)?,
            }
            text = &text[length.max(1)..];
        }
        Ok(())
    }

    /// Takes a comma if the token after it is as `test` wants.
    fn comma_before(&mut self, test: impl FnOnce(Token<'t>) -> bool) -> bool {
        self.sees(b',') && test(self.peek()) && self.accept(b',')
    }

    /// Takes a comma if an operand follows it, and not an alignment or attachment.
    fn comma_before_operand(&mut self) -> bool {
        self.comma_before(|next| next.kind != Kind::MetadataName && !next.is("align"))
    }

    fn typed_label(&mut self) -> Result<BlockId> {
        self.expect_word("label")?;
        self.label()
    }

    fn operand(
        &mut self,
        row: &Operand,
        style: Option<Style>,
        slot: OperandKindMut<'_>,
        context: &mut Context<'t>,
    ) -> Result<()> {
        use OperandKindMut as Slot;
        match slot {
            Slot::Value(value) => match style {
                None => *value = self.value(context.ty)?,
                Some(Style::CALLEE) => context.callee = Some(self.callee()?),
                Some(Style::COUNT) if !self.comma_before_operand() => *value = self.module.add_integer(TypeId::I32, 1),
                _ => {
                    context.ty = self.ty()?;
                    *value = self.value(context.ty)?;
                }
            },
            Slot::OptionalValue(value) => {
                *value =
                    Some(self.type_or_void()?).filter(|&ty| ty != TypeId::VOID).map(|ty| self.value(ty)).transpose()?
            }
            Slot::Values(values) if context.callee.is_some() => self.arguments(values, &mut context.attributes)?,
            Slot::Values(values) => {
                while self.comma_before_operand() {
                    values.push(self.typed_value()?);
                }
            }
            Slot::Type(ty) => {
                context.ty = self.ty()?;
                *ty = context.ty;
            }
            Slot::Block(block) => *block = if style == Some(Style::BARE) { self.label()? } else { self.typed_label()? },
            Slot::Indices(indices) => {
                while self.comma_before_operand() {
                    indices.push(self.integer("an index")?);
                }
            }
            Slot::Flag(flag) => *flag = self.accept_word(row.keyword.unwrap_or_default().trim_ascii_start()),
            Slot::Alignment(bytes) => {
                if self.comma_before(|next| next.is("align")) {
                    self.advance();
                    *bytes = self.alignment()?;
                }
            }
            Slot::Arithmetic(flags) => {
                while let Some(flag) = self.accept_known(ArithmeticFlags::from_keyword_name) {
                    *flags = (*flags | flag).with_implied();
                }
            }
            Slot::BinaryOperator(operator) => {
                *operator = self.accept_known(BinaryOperator::from_keyword_name).unwrap_or_default()
            }
            Slot::CastOperator(operator) => {
                *operator = self.accept_known(CastOperator::from_keyword_name).unwrap_or_default()
            }
            Slot::Predicate(_) if style == Some(Style::FAMILY) => {
                context.is_float_comparison = self.advance().text == "fcmp"
            }
            Slot::Predicate(predicate) => {
                let spell = if context.is_float_comparison { Predicate::float_name } else { Predicate::integer_name };
                *predicate = self.choice("a predicate for this comparison", Predicate::values(), spell)?;
            }
            Slot::Attributes(_) => {
                self.attributes(
                    if style == Some(Style::RESULT) { Place::RESULT } else { Place::FUNCTION },
                    &mut context.attributes,
                )?;
            }
            Slot::Convention(convention) => *convention = self.convention()?,
            Slot::Tail(tail) => *tail = self.accept_known(Tail::from_keyword_name).unwrap_or_default(),
            other => self.rarer_operand(other, context.ty)?,
        }
        Ok(())
    }

    fn rarer_operand(&mut self, slot: OperandKindMut<'_>, ty: TypeId) -> Result<()> {
        use OperandKindMut as Slot;
        match slot {
            Slot::Blocks(blocks) => {
                while !self.sees(b']') && (blocks.is_empty() || self.accept(b',')) {
                    blocks.push(self.typed_label()?);
                }
            }
            Slot::Cases(cases) => {
                while !self.sees(b']') {
                    let value = self.typed_constant()?;
                    self.expect(b',')?;
                    cases.push(Case { value, target: self.typed_label()? });
                }
            }
            Slot::Incoming(incoming) => {
                while incoming.is_empty() || self.comma_before_operand() {
                    self.expect(b'[')?;
                    let value = self.value(ty)?;
                    self.expect(b',')?;
                    incoming.push(Incoming { value, block: self.label()? });
                    self.expect(b']')?;
                }
            }
            Slot::Clauses(clauses) => {
                while self.accept_word("catch") || self.accept_word("filter") {
                    clauses.push(self.typed_constant()?);
                }
            }
            Slot::AtomicOperator(operator) => {
                *operator = self.choice("an atomic operator", AtomicOperator::values(), AtomicOperator::keyword_name)?
            }
            Slot::Ordering(ordering) => {
                *ordering = self.choice("an ordering", Ordering::values(), Ordering::keyword_name)?
            }
            _ => {}
        }
        Ok(())
    }

    fn callee(&mut self) -> Result<(Callee<'t>, TypeId)> {
        let (ty, start) = (self.type_or_void()?, self.token.start);
        let callee = match (self.token.kind, self.token.text) {
            (Kind::Global | Kind::Local, _) | (Kind::Word, "undef" | "null") => Callee::Token(self.advance()),
            (Kind::Word, "asm") => Callee::Assembly(self.assembly()?),
            _ => Callee::Expression(self.expression()?, start),
        };
        Ok((callee, ty))
    }

    fn arguments(&mut self, values: &mut Vec<Value>, attributes: &mut Collected) -> Result<()> {
        values.reserve(8);
        while !self.sees(b')') && (values.is_empty() || self.accept(b',')) {
            // A call that must be a tail call passes its own variadic arguments on.
            if self.token.kind == Kind::Ellipsis {
                self.advance();
                break;
            }
            let ty = self.ty()?;
            self.attributes(Place::parameter(values.len()), attributes)?;
            values.push(self.value(ty)?);
        }
        Ok(())
    }

    /// `given` is the type before the callee: its signature, or else its result.
    fn finish_call(
        &mut self,
        instruction: &mut Instruction,
        found: Callee<'t>,
        given: TypeId,
        start: usize,
    ) -> Result<()> {
        let (Instruction::Call { callee, arguments, .. } | Instruction::Invoke { callee, arguments, .. }) = instruction
        else {
            return Ok(());
        };
        let module = &self.module;
        let types = || arguments.iter().map(|&argument| module.type_of(argument));
        if let Callee::Token(token @ Token { kind: Kind::Global, .. }) = found
            && let Some(known) = self.known_global(token)
            && let Ok((result, parameters, false)) = module.callee_signature(known)
            && result == given
            && types().eq(parameters.iter().copied())
        {
            *callee = known;
            return Ok(());
        }
        let mut signature = given;
        if !matches!(module[given], Type::Function { .. }) {
            self.check_result(given, start)?;
            signature =
                self.add_type(Type::Function { variadic: false, result: given, parameters: types().collect() }, start)?;
        }
        let pointer = self.module.pointer_type(signature, 0);
        *callee = match found {
            Callee::Token(token) => self.one_token_value(token, pointer)?,
            Callee::Assembly(assembly) => self.module.add_constant(pointer, assembly),
            Callee::Expression(value, start) => self.fitted(value, pointer, start)?,
        };
        Ok(())
    }
}
