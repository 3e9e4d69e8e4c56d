//! Instructions, as the templates of their rows spell them, and the blocks that hold them.

use super::text::Text;
use crate::generated::instructions::{Operand, OperandKindRef, Style};
use crate::{
    ArithmeticFlags, AttachmentKind, AttributesId, BlockId, Convention, FunctionId, Instruction, InstructionId,
};
use crate::{Place, Tail, Type, TypeId, Value};
use dxschema_runtime::operand::Piece;

/// The column at which a block's predecessors are listed.
const PREDECESSORS_COLUMN: usize = 50;

impl Text<'_> {
    pub fn body(&mut self, function: FunctionId) {
        let module = self.module;
        let jumps = module.jumps(function);
        let mut rest = &jumps[..];
        for id in module[function].block_ids() {
            let own = rest.split_off(..rest.iter().take_while(|(target, _)| *target == id).count()).unwrap_or_default();
            self.block_heading(function, id, own);
            for &instruction in &module[function][id].instructions {
                self.put("  ");
                self.instruction_line(instruction);
                self.put("\n");
            }
        }
    }

    fn block_heading(&mut self, function: FunctionId, id: BlockId, jumps: &[(BlockId, BlockId)]) {
        let (name, is_entry) = (self.module[function][id].name, id == BlockId::default());
        if !name.is_empty() {
            self.put("\n");
            self.name("", self.module.text(name).0);
            self.put(":");
        } else if !jumps.is_empty() {
            self.slot("\n; <label>:", self.numbers.blocks[function.index()].get(id.index()));
        }
        if !is_entry {
            let column = self.out.iter().rev().take(PREDECESSORS_COLUMN).take_while(|&&byte| byte != b'\n').count();
            self.out.extend(std::iter::repeat_n(b' ', (PREDECESSORS_COLUMN - column).max(1)));
            self.put(if jumps.is_empty() { "; No predecessors!" } else { "; preds = " });
            self.list(jumps, |text, &(_, source)| text.block(source));
        }
        self.put("\n");
    }

    pub fn instruction_line(&mut self, id: InstructionId) {
        let placed = &self.module.instructions[id.index()];
        if placed.ty != TypeId::VOID {
            self.value(id.into());
            self.put(" = ");
        }
        self.template(&placed.instruction, placed.instruction.code().listing());
        if let Some(node) = placed.location {
            self.attachment(", ", AttachmentKind::DEBUG, node);
        }
        placed.attachments.iter().for_each(|attachment| self.attachment(", ", attachment.kind, attachment.node));
        self.comments(placed);
    }

    pub fn template(&mut self, instruction: &Instruction, pieces: &[Piece<Style>]) {
        let operands = instruction.code().operands();
        for piece in pieces {
            match *piece {
                Piece::Text(text) => self.put(text),
                Piece::Operand(index, style) => {
                    if let Some(operand) = instruction.operand(index) {
                        self.operand(instruction, &operands[index], operand, style);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn operand(&mut self, instruction: &Instruction, row: &Operand, operand: OperandKindRef<'_>, style: Option<Style>) {
        use OperandKindRef as Is;
        match operand {
            Is::Value(&value) => match style {
                Some(Style::TYPED) => self.typed(value),
                Some(Style::CALLEE) => self.callee(value),
                Some(Style::COUNT)
                    if self.module.type_of(value) == TypeId::I32 && self.module.signed(value) == Some(1) => {}
                Some(Style::COUNT) => self.after_comma(value),
                _ => self.value(value),
            },
            Is::OptionalValue(None) => self.put("void"),
            Is::OptionalValue(&Some(value)) => self.typed(value),
            Is::Values(values) => match *instruction {
                Instruction::Call { attributes, tail, .. } => self.arguments(values, attributes, tail),
                Instruction::Invoke { attributes, .. } => self.arguments(values, attributes, Tail::NO),
                _ => values.iter().for_each(|&value| self.after_comma(value)),
            },
            Is::Type(&ty) => self.ty(ty),
            Is::Block(&block) if style == Some(Style::BARE) => self.block(block),
            Is::Block(&block) => self.typed(Value::Label(block)),
            Is::Blocks(blocks) => self.list(blocks, |text, &block| text.typed(Value::Label(block))),
            Is::Cases(cases) => cases.iter().for_each(|case| {
                self.put("\n    ");
                self.list([case.value, Value::Label(case.target)], Self::typed);
            }),
            Is::Incoming(incoming) => self.list(incoming, |text, input| {
                text.put("[ ");
                text.list([input.value, Value::Label(input.block)], Self::value);
                text.put(" ]");
            }),
            Is::Clauses(clauses) => clauses.iter().for_each(|&clause| {
                let is_filter = matches!(self.module[self.module.type_of(clause)], Type::Array { .. });
                self.put(if is_filter { "\n          filter " } else { "\n          catch " });
                self.typed(clause);
            }),
            Is::Indices(indices) => indices.iter().for_each(|&index| self.slot(", ", Some(index))),
            Is::Flag(false) | Is::Alignment(0) => {}
            Is::Flag(true) if row.keyword.is_some_and(|word| word.starts_with('\n')) => {
                self.put(row.keyword.unwrap_or_default())
            }
            Is::Flag(true) => self.word_after(row.keyword),
            Is::Alignment(&bytes) => self.slot(", align ", Some(bytes)),
            Is::Arithmetic(flags) if flags.contains(ArithmeticFlags::FAST) => self.put(" fast"),
            Is::Arithmetic(flags) if flags.is_empty() => {}
            Is::Arithmetic(flags) => flags.iter().for_each(|flag| self.word_after(flag.keyword_name())),
            Is::BinaryOperator(_) | Is::CastOperator(_) => self.put(instruction.mnemonic()),
            Is::Predicate(_) if style == Some(Style::FAMILY) => self.put(instruction.mnemonic()),
            Is::Predicate(predicate) => {
                self.put(predicate.float_name().or(predicate.integer_name()).unwrap_or("unknown"))
            }
            Is::AtomicOperator(operator) => self.put(operator.keyword_name().unwrap_or("unknown")),
            Is::Ordering(ordering) => self.put(ordering.keyword_name().unwrap_or("<bad ordering 0>")),
            Is::Attributes(&list) if list == AttributesId::default() => {}
            Is::Attributes(&list) if style == Some(Style::RESULT) => {
                self.attributes(self.module[list].at(Place::RESULT), false)
            }
            Is::Attributes(&list) => self.group_number(list),
            Is::Convention(&convention) => self.convention(convention),
            Is::Tail(tail) => self.word_before(tail.keyword_name()),
        }
    }

    fn after_comma(&mut self, value: Value) {
        self.put(", ");
        self.typed(value);
    }

    /// A space and the convention, unless it is the usual one.
    #[inline]
    pub fn convention(&mut self, convention: Convention) {
        if convention != Convention::C {
            match convention.keyword_name() {
                None => self.slot(" cc", Some(convention.0)),
                word => self.word_after(word),
            }
        }
    }

    pub fn group_number(&mut self, list: AttributesId) {
        if let slot @ Some(_) = self.numbers.groups.get(list.index()) {
            self.slot(" #", slot);
        }
    }

    fn callee(&mut self, callee: Value) {
        let signature = self.module[self.module.type_of(callee)].pointee().unwrap_or_default();
        self.ty(match self.module[signature] {
            Type::Function { variadic: false, result, .. } => result,
            _ => signature,
        });
        self.put(" ");
        self.value(callee);
    }

    fn arguments(&mut self, arguments: &[Value], list: AttributesId, tail: Tail) {
        let module = self.module;
        let has_attributes = module[list].all().first().is_some_and(|(place, _)| *place != Place::FUNCTION);
        self.list(arguments.iter().enumerate(), |text, (index, &argument)| {
            text.ty(module.type_of(argument));
            if has_attributes {
                text.attributes(module[list].at(Place::parameter(index)), false);
            }
            text.put(" ");
            text.value(argument);
        });
        let is_variadic =
            |function: FunctionId| matches!(module[module[function].ty()], Type::Function { variadic: true, .. });
        if tail == Tail::MUST && self.function.is_some_and(is_variadic) {
            self.put(", ...");
        }
    }
}
