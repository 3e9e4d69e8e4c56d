//! A block of constants, as their rows list the operands.

use super::Writer;
use crate::bitstream::encode_signed;
use crate::generated::bitcode::BlockCode;
use crate::generated::constants::{ConstantAside, ConstantCode, ConstantPartRef};
use crate::generated::instructions::{ExpressionCode, OperandKindRef, Stored};
use crate::{BinaryOperator, Constant, Instruction, Type, TypeId, Value};

impl Writer<'_> {
    /// Writes the constants that are listed from `start` on.
    pub(super) fn constants(&mut self, start: usize) {
        let (module, end) = (self.module, self.numbering.constants.order.len());
        if start == end {
            return;
        }
        self.enter(BlockCode::CONSTANTS);
        let mut current = None;
        for index in start..end {
            let id = self.numbering.constants.order[index];
            let ty = module.type_of(id);
            if current.replace(ty) != Some(ty) {
                self.record(ConstantAside::SET_TYPE.0, [self.numbering.type_number(ty).into()]);
            }
            let code = self.constant(ty, &module[id]);
            self.flush(code);
        }
        self.emitter.end();
    }

    /// Pushes its operands, and returns the code of its record.
    fn constant(&mut self, ty: TypeId, constant: &Constant) -> u32 {
        let own = &self.module[ty];
        match *constant {
            _ if constant.is_zero() => return ConstantCode::NULL.0,
            Constant::Expression { ref instruction } => return self.expression(ty, instruction),
            Constant::Float { bits, high } if *own == Type::Extended => {
                self.operands.extend([high << 48 | bits >> 16, bits & 0xFFFF])
            }
            Constant::Float { bits, .. } if own.bits() <= Some(64) => self.push(bits),
            Constant::WideInteger { ref words } => {
                // Words that are left out would be read as 0, so a negative number needs them all.
                let is_negative = words.last().is_some_and(|&last| (last as i64) < 0);
                let count = if is_negative { own.bits().unwrap_or(0).div_ceil(64) as usize } else { words.len() };
                let words = words.iter().map(|&word| word as i64).chain(std::iter::repeat(-1));
                self.operands.extend(words.take(count).map(encode_signed));
            }
            _ => constant.operands().for_each(|(_, operand)| self.constant_operand(operand)),
        }
        constant.code().0
    }

    fn constant_operand(&mut self, operand: ConstantPartRef<'_>) {
        match operand {
            ConstantPartRef::Signed(&number) => self.push(encode_signed(number)),
            ConstantPartRef::Bits(&bits) => self.push(bits),
            ConstantPartRef::Words(words) => self.operands.extend(words),
            ConstantPartRef::Values(values) => {
                for &value in values {
                    self.push(self.number(value));
                }
            }
            ConstantPartRef::Text(text) => {
                self.push(text.len() as u64);
                self.push_text(text);
            }
            ConstantPartRef::Function(&function) => self.push_absolute(function.into()),
            ConstantPartRef::Block(block) => self.push(block.index() as u64),
            ConstantPartRef::Instruction(_) => {}
        }
    }

    /// A type, then a value counted from the module's first.
    pub(super) fn push_absolute(&mut self, value: Value) {
        self.push(self.numbering.type_number(self.module.type_of(value)));
        self.push(self.number(value));
    }

    fn expression(&mut self, ty: TypeId, instruction: &Instruction) -> u32 {
        let code = match *instruction {
            Instruction::ElementPointer { in_bounds: true, .. } => Some(ExpressionCode::IN_BOUNDS_ELEMENT_POINTER),
            Instruction::Shuffle { left, .. } if self.module.type_of(left) != ty => {
                Some(ExpressionCode::RESIZING_SHUFFLE)
            }
            _ => ExpressionCode::values().iter().copied().find(|code| code.computes() == instruction.code()),
        };
        let code = code.unwrap_or_default();
        for field in code.operands() {
            match instruction.operands().find(|(own, _)| own.name == field.name).map(|(_, operand)| operand) {
                Some(OperandKindRef::Value(&value)) if field.stored == Some(Stored::ABSOLUTE) => {
                    self.push_absolute(value)
                }
                Some(OperandKindRef::Value(&value)) => self.push(self.number(value)),
                Some(OperandKindRef::Values(values)) => values.iter().for_each(|&value| self.push_absolute(value)),
                Some(OperandKindRef::Type(&ty)) => self.push(self.numbering.type_number(ty)),
                Some(OperandKindRef::BinaryOperator(operator)) => self.push(operator.0 % BinaryOperator::FLOAT_BIT),
                Some(OperandKindRef::CastOperator(operator)) => self.push(operator.0),
                Some(OperandKindRef::Predicate(predicate)) => self.push(predicate.0),
                Some(OperandKindRef::Arithmetic(&flags)) => self.push_flags(instruction, flags),
                _ => {}
            }
        }
        code.0
    }
}
