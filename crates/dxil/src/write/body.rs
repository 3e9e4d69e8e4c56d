//! The block of one function, with each instruction as its row lists the operands.

use super::declarations::alignment_code;
use super::numbering::location;
use super::{Result, WriteError, Writer};
use crate::bitstream::encode_signed;
use crate::generated::bitcode::{BlockCode, SymbolCode};
use crate::generated::instructions::{BodyCode, OperandKindRef, Stored};
use crate::model::{EXPLICIT_ALLOCATION, FOR_ARGUMENTS};
use crate::{ArithmeticFlags, BinaryOperator, FunctionId, Instruction, Opcode, Type, TypeId, Value};

impl Writer<'_> {
    pub(super) fn body(&mut self, id: FunctionId) -> Result<()> {
        let (module, function) = (self.module, &self.module[id]);
        self.check_blocks(id)?;
        let mark = self.numbering.enter(module, id);
        self.enter(BlockCode::FUNCTION);
        self.record(BodyCode::DECLARE_BLOCKS.0, [function.blocks.len() as u64]);
        self.constants(mark.constants)?;
        if self.numbering.metadata.order.len() > mark.metadata {
            self.enter(BlockCode::METADATA);
            self.metadata_records(mark.metadata)?;
            self.emitter.end();
        }
        let (mut here, mut last_location) = (mark.first_instruction, None);
        for instruction in function.instructions() {
            self.instruction(&module[instruction], here)?;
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
        let values = function.arguments().map(Value::from).chain(function.instructions().map(Value::from));
        self.symbols(values, (0..).zip(function.blocks.iter().map(|block| module.text(block.name).0)))?;
        self.attachments(id)?;
        self.use_lists(id);
        self.emitter.end();
        self.numbering.leave(module, id, &mark);
        Ok(())
    }

    /// Bitcode ends a block at its terminator, so only the last blocks may lack one.
    fn check_blocks(&self, id: FunctionId) -> Result<()> {
        let (module, mut is_open) = (self.module, false);
        for (index, block) in module[id].blocks.iter().enumerate() {
            let Some((last, others)) = block.instructions.split_last() else {
                is_open = true;
                continue;
            };
            if is_open || others.iter().any(|&other| module[other].ends_block()) {
                let (name, index) = (module.name(id), index - usize::from(is_open));
                return Err(WriteError::new(format!("block {index} of `{name}` must have one terminator, at its end")));
            }
            is_open = !module[*last].ends_block();
        }
        Ok(())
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
    fn instruction(&mut self, instruction: &Instruction, here: u32) -> Result<()> {
        use OperandKindRef as Is;
        let (module, code) = (self.module, instruction.code());
        let (mut shared, mut implied) = (0, 0);
        for (row, operand) in instruction.operands() {
            match operand {
                Is::Value(&value) => match row.stored {
                    None => self.push_any(value, here)?,
                    Some(Stored::ABSOLUTE) => self.push_absolute(value)?,
                    Some(Stored::CALLEE) => {
                        let signature = module[module.type_of(value)].pointee().unwrap_or_default();
                        implied = module
                            .callee_signature(module.type_of(value))
                            .map_or(0, |(_, parameters, _)| parameters.len());
                        self.push(self.numbering.type_number(signature));
                        self.push_any(value, here)?;
                    }
                    Some(stored) => {
                        if stored == Stored::AFTER_TYPE {
                            self.push(self.type_operand(value));
                        }
                        self.push(self.relative(value, here)?);
                    }
                },
                Is::OptionalValue(value) => value.iter().try_for_each(|&value| self.push_any(value, here))?,
                Is::Values(values) => {
                    for (index, &value) in values.iter().enumerate() {
                        match value {
                            Value::Label(block) if index < implied => self.push(block.index() as u64),
                            _ if index < implied => self.push(self.relative(value, here)?),
                            _ => self.push_any(value, here)?,
                        }
                    }
                }
                Is::Type(&ty) => self.push(self.numbering.type_number(ty)),
                Is::Block(block) => self.push(block.index() as u64),
                Is::Blocks(blocks) => self.operands.extend(blocks.iter().map(|block| block.index() as u64)),
                Is::Cases(cases) => {
                    for case in cases {
                        self.operands.extend([self.number(case.value)?.into(), case.target.index() as u64]);
                    }
                }
                Is::Incoming(incoming) => {
                    for input in incoming {
                        let distance = self.relative(input.value, here)? as i32;
                        self.operands.extend([encode_signed(distance.into()), input.block.index() as u64]);
                    }
                }
                Is::Clauses(clauses) => {
                    self.push(clauses.len() as u64);
                    for &clause in clauses {
                        self.push(matches!(module[module.type_of(clause)], Type::Array { .. }));
                        self.push_any(clause, here)?;
                    }
                }
                Is::Indices(indices) => self.operands.extend(indices.iter().map(|&index| u64::from(index))),
                Is::Flag(&flag) if row.stored == Some(Stored::SHARED) => shared = if flag { FOR_ARGUMENTS } else { 0 },
                Is::Flag(&flag) => self.push(flag != (row.stored == Some(Stored::INVERTED))),
                Is::Alignment(&bytes) if code == Opcode::ALLOCATE => {
                    self.push(alignment_code(bytes) | shared | EXPLICIT_ALLOCATION)
                }
                Is::Alignment(&bytes) => self.push(alignment_code(bytes)),
                Is::Arithmetic(&flags) => self.push_flags(instruction, flags),
                Is::BinaryOperator(operator) => self.push(operator.0 % BinaryOperator::FLOAT_BIT),
                Is::CastOperator(operator) => self.push(operator.0),
                Is::AtomicOperator(operator) => self.push(operator.0),
                Is::Predicate(predicate) => self.push(predicate.0),
                Is::Ordering(ordering) => self.push(ordering.0),
                Is::Attributes(&list) => self.push(self.numbering.attribute_number(list)),
                Is::Tail(tail) => shared = tail.0.into(),
                Is::Convention(convention) => {
                    let (shift, explicit) = code.convention_layout();
                    self.push(u64::from(convention.0) << shift | explicit | shared);
                }
            }
        }
        self.flush(code.record().unwrap_or(code.0));
        Ok(())
    }

    /// The flags that an instruction takes, unless it has none of them.
    pub(super) fn push_flags(&mut self, instruction: &Instruction, flags: ArithmeticFlags) {
        self.operands.extend(Some(flags.encode(instruction.allowed_flags())).filter(|&stored| stored != 0));
    }

    fn type_operand(&self, value: Value) -> u64 {
        self.numbering.type_number(self.module.type_of(value)).into()
    }

    /// How far back a value is, for a place where its type is known.
    #[inline]
    fn relative(&self, value: Value, here: u32) -> Result<u32> {
        let number = if let Value::Metadata(id) = value { self.metadata_number(id) } else { self.number(value) };
        Ok(here.wrapping_sub(number?))
    }

    /// How far back a value is, and its type if it is defined later.
    #[inline]
    fn push_any(&mut self, value: Value, here: u32) -> Result<()> {
        let number = self.number(value)?;
        self.push(here.wrapping_sub(number));
        if number >= here {
            self.push(self.type_operand(value));
        }
        Ok(())
    }
}
