//! The block of one function, with each instruction as its row lists the operands.

use super::Writer;
use super::declarations::alignment_code;
use super::numbering::location;
use crate::bitstream::encode_signed;
use crate::generated::bitcode::{BlockCode, SymbolCode};
use crate::generated::instructions::{BodyCode, OperandKindRef, Stored};
use crate::model::{EXPLICIT_ALLOCATION, FOR_ARGUMENTS};
use crate::{ArithmeticFlags, BinaryOperator, FunctionId, Instruction, Opcode, Operand, Type, TypeId, Value};

/// What an instruction's earlier operands say about its later ones.
#[derive(Default)]
struct Carried {
    /// Bits for the next number.
    shared: u64,
    /// How many arguments have their types from the callee.
    implied: usize,
}

impl Writer<'_> {
    pub(super) fn body(&mut self, id: FunctionId) {
        let (module, function) = (self.module, &self.module[id]);
        let mark = self.numbering.enter(module, id);
        self.enter(BlockCode::FUNCTION);
        self.record(BodyCode::DECLARE_BLOCKS.0, [function.blocks.len() as u64]);
        self.constants(mark.constants);
        if self.numbering.metadata.order.len() > mark.metadata {
            self.enter(BlockCode::METADATA);
            self.metadata_records(mark.metadata);
            self.emitter.end();
        }
        let (mut here, mut last_location) = (mark.first_instruction, None);
        let (mut named, mut attached) = (Vec::from_iter(function.arguments().map(Value::from)), Vec::new());
        for (instruction, index) in function.instructions().zip(0..) {
            let placed = &module.instructions[instruction.index()];
            if !placed.name.is_empty() {
                named.push(instruction.into());
            }
            if !placed.attachments.is_empty() || placed.location.is_some() {
                attached.push((instruction, index));
            }
            self.instruction(&module[instruction], here);
            here += u32::from(module.type_of(instruction) != TypeId::VOID);
            match location(module, instruction) {
                None => {}
                same if same == last_location => self.record(BodyCode::SAME_LOCATION.0, []),
                new @ Some((line, column, scope, inlined_at)) => {
                    self.operands.extend([line, column].map(u64::from));
                    self.push_metadata(&[Some(scope), inlined_at]);
                    self.flush(BodyCode::LOCATION.0);
                    last_location = new;
                }
            }
        }
        self.symbols(named.into_iter(), (0..).zip(function.blocks.iter().map(|block| module.text(block.name).0)));
        self.attachments(id, &attached);
        self.use_lists(id);
        self.emitter.end();
        self.numbering.leave(&mark);
    }

    fn use_lists(&mut self, function: FunctionId) {
        let blocks = self.module[function].blocks.iter().zip(0u32..);
        let mut ordered = blocks.filter(|(block, _)| !block.use_order.is_empty()).peekable();
        if ordered.peek().is_some() {
            self.enter(BlockCode::USE_LISTS);
            for (block, number) in ordered {
                self.operands.extend(block.use_order.iter().chain([&number]).map(|&place| u64::from(place)));
                self.flush(SymbolCode::BASIC_BLOCK.0);
            }
            self.emitter.end();
        }
    }

    /// `here` is the number that its result has, or would have.
    fn instruction(&mut self, instruction: &Instruction, here: u32) {
        // With a known variant, the compiler turns the row into straight code. That pays for the commonest.
        match instruction {
            Instruction::Call { .. } => self.unrolled(instruction, Opcode::CALL, here),
            Instruction::Binary { .. } => self.unrolled(instruction, Opcode::BINARY, here),
            Instruction::ExtractValue { .. } => self.unrolled(instruction, Opcode::EXTRACT_VALUE, here),
            _ => {
                let mut carried = Carried::default();
                instruction.operands().for_each(|operand| self.operand(instruction, operand, here, &mut carried));
            }
        }
        self.flush(instruction.code().record().unwrap_or(instruction.code().0));
    }

    #[inline(always)]
    fn unrolled(&mut self, instruction: &Instruction, code: Opcode, here: u32) {
        let mut carried = Carried::default();
        macro_rules! operands {
            ($($index:literal)*) => {$(
                if let Some(operand) = code.operands().get($index).zip(instruction.operand($index)) {
                    self.operand(instruction, operand, here, &mut carried);
                }
            )*};
        }
        operands!(0 1 2 3 4);
        debug_assert!(code.operands().len() <= 5);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn operand(
        &mut self,
        instruction: &Instruction,
        (row, operand): (&Operand, OperandKindRef<'_>),
        here: u32,
        carried: &mut Carried,
    ) {
        use OperandKindRef as Is;
        let (module, code) = (self.module, instruction.code());
        match operand {
            Is::Value(&value) => match row.stored {
                None => self.push_any(value, here),
                Some(Stored::ABSOLUTE) => self.push_absolute(value),
                Some(Stored::CALLEE) => {
                    let signature = module[module.type_of(value)].pointee().unwrap_or_default();
                    if let Type::Function { parameters, .. } = &module[signature] {
                        carried.implied = parameters.len();
                    }
                    self.push(self.numbering.type_number(signature));
                    self.push_any(value, here);
                }
                Some(stored) => {
                    if stored == Stored::AFTER_TYPE {
                        self.push(self.type_operand(value));
                    }
                    self.push(self.numbering.relative(value, here));
                }
            },
            Is::OptionalValue(value) => value.iter().for_each(|&value| self.push_any(value, here)),
            Is::Values(values) => {
                let ((implied, rest), numbering) =
                    (values.split_at(carried.implied.min(values.len())), &self.numbering);
                self.operands.extend(implied.iter().map(|&value| match value {
                    Value::Label(block) => block.index() as u64,
                    _ => numbering.relative(value, here).into(),
                }));
                rest.iter().for_each(|&value| self.push_any(value, here));
            }
            Is::Type(&ty) => self.push(self.numbering.type_number(ty)),
            Is::Block(block) => self.push(block.index() as u64),
            Is::Blocks(blocks) => self.operands.extend(blocks.iter().map(|block| block.index() as u64)),
            Is::Cases(cases) => {
                for case in cases {
                    self.operands.extend([self.number(case.value).into(), case.target.index() as u64]);
                }
            }
            Is::Incoming(incoming) => {
                for input in incoming {
                    let distance = self.numbering.relative(input.value, here) as i32;
                    self.operands.extend([encode_signed(distance.into()), input.block.index() as u64]);
                }
            }
            Is::Clauses(clauses) => {
                self.push(clauses.len() as u64);
                for &clause in clauses {
                    self.push(matches!(module[module.type_of(clause)], Type::Array { .. }));
                    self.push_any(clause, here);
                }
            }
            Is::Indices(indices) => self.operands.extend(indices.iter().map(|&index| u64::from(index))),
            Is::Flag(&flag) if row.stored == Some(Stored::SHARED) => {
                carried.shared = if flag { FOR_ARGUMENTS } else { 0 }
            }
            Is::Flag(&flag) => self.push(flag != (row.stored == Some(Stored::INVERTED))),
            Is::Alignment(&bytes) if code == Opcode::ALLOCATE => {
                self.push(alignment_code(bytes) | carried.shared | EXPLICIT_ALLOCATION)
            }
            Is::Alignment(&bytes) => self.push(alignment_code(bytes)),
            Is::Arithmetic(&flags) => self.push_flags(instruction, flags),
            Is::BinaryOperator(operator) => self.push(operator.0 % BinaryOperator::FLOAT_BIT),
            Is::CastOperator(operator) => self.push(operator.0),
            Is::AtomicOperator(operator) => self.push(operator.0),
            Is::Predicate(predicate) => self.push(predicate.0),
            Is::Ordering(ordering) => self.push(ordering.0),
            Is::Attributes(&list) => self.push(self.numbering.attribute_number(list)),
            Is::Tail(tail) => carried.shared = tail.0.into(),
            Is::Convention(convention) => {
                let (shift, explicit) = code.convention_layout();
                self.push(u64::from(convention.0) << shift | explicit | carried.shared);
            }
        }
    }

    /// The flags that an instruction takes, unless it has none of them.
    pub(super) fn push_flags(&mut self, instruction: &Instruction, flags: ArithmeticFlags) {
        self.operands.extend(Some(flags.encode(instruction.allowed_flags())).filter(|&stored| stored != 0));
    }

    fn type_operand(&self, value: Value) -> u64 {
        self.numbering.type_number(self.module.type_of(value)).into()
    }

    /// How far back a value is, and its type if it is defined later.
    #[inline(always)]
    fn push_any(&mut self, value: Value, here: u32) {
        let number = self.number(value);
        self.push(here.wrapping_sub(number));
        if number >= here {
            self.push(self.type_operand(value));
        }
    }
}
