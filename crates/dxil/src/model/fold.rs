//! Computes constant expressions, as LLVM does whenever one is made.
//!
//! LLVM knows more identities. An expression that is left here means the same, and LLVM folds it as it reads.

use super::{Constant, Instruction, Module, Type, TypeId, Value};
use crate::float;
use crate::generated::qualifiers::{BinaryOperator, CastOperator, Predicate};

impl Module {
    pub(super) fn fold(&mut self, ty: TypeId, mut instruction: Box<Instruction>) -> Value {
        if let Instruction::ElementPointer { ref mut in_bounds, ty, pointer: Value::Global(_), ref indices } =
            *instruction
        {
            *in_bounds |= !self.is_partial && self.stays_inside(ty, indices);
        }
        self.folded(ty, &instruction).unwrap_or_else(|| self.store_constant(ty, Constant::Expression { instruction }))
    }

    /// The result of an instruction on constants, if it is simpler than that instruction.
    pub(crate) fn folded(&mut self, ty: TypeId, instruction: &Instruction) -> Option<Value> {
        match *instruction {
            _ if self.is_partial => None,
            Instruction::Cast { value, to, operator } => self.fold_cast(operator, value, to),
            Instruction::Binary { left, right, operator, .. } => self.fold_binary(ty, operator, left, right),
            Instruction::Compare { left, right, predicate, .. } => {
                self.fold_compare(predicate, left, right).map(|result| self.add_integer(ty, result))
            }
            Instruction::Select { yes, no, condition } => {
                self.unsigned(condition).map(|bit| if bit == 1 { yes } else { no })
            }
            Instruction::ExtractElement { vector, index } => {
                self.unsigned(index).and_then(|at| self.element(vector, at))
            }
            Instruction::ExtractValue { aggregate, ref indices } => {
                indices.iter().try_fold(aggregate, |value, &index| self.element(value, index.into()))
            }
            Instruction::ElementPointer { pointer, ref indices, .. } => {
                let all_zero = indices.iter().all(|&index| self.unsigned(index) == Some(0));
                match self.constant(pointer) {
                    _ if indices.len() <= 1 && all_zero => Some(pointer),
                    Some(Constant::Undef) => Some(self.add_constant(ty, Constant::Undef)),
                    Some(Constant::Null) if all_zero => Some(self.add_constant(ty, Constant::Null)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// One element or member of a constant.
    pub(crate) fn element(&mut self, aggregate: Value, index: u64) -> Option<Value> {
        let outer = &self[self.type_of(aggregate)];
        let ty = outer.member(index).filter(|_| Some(index) < outer.length())?;
        let element = match self.constant(aggregate)? {
            Constant::Aggregate { elements } => return elements.get(index as usize).copied(),
            Constant::Data { elements } => Constant::number(&self[ty], *elements.get(index as usize)?),
            whole @ (Constant::Null | Constant::Undef) => whole.clone(),
            _ => return None,
        };
        Some(self.add_constant(ty, element))
    }

    /// Whether constant indices stay in the object, or point just past it.
    fn stays_inside(&self, mut ty: TypeId, indices: &[Value]) -> bool {
        let Some((&first, rest)) = indices.split_first() else { return false };
        let first = self.unsigned(first);
        matches!(first, Some(0 | 1))
            && rest.iter().all(|&index| {
                let inside = |&at: &u64| (at == 0 || first == Some(0)) && Some(at) < self[ty].length();
                let member = self.unsigned(index).filter(inside).and_then(|at| self[ty].member(at));
                member.map(|member| ty = member).is_some()
            })
    }

    fn fold_cast(&mut self, operator: CastOperator, value: Value, to: TypeId) -> Option<Value> {
        use CastOperator as C;
        if !self.cast_is_valid(operator, self.type_of(value), to) {
            return None;
        }
        let keeps_sign_or_range =
            matches!(operator, C::ZERO_EXTEND | C::SIGN_EXTEND | C::UNSIGNED_TO_FLOAT | C::SIGNED_TO_FLOAT);
        let constant = match self.constant(value) {
            _ if self.type_of(value) == to => return Some(value),
            Some(Constant::Undef) if keeps_sign_or_range => Constant::Null,
            Some(Constant::Undef) => Constant::Undef,
            Some(zero) if zero.is_zero() && operator != C::ADDRESS_SPACE => Constant::Null,
            _ if operator == C::BITCAST && self[to].is_pointer() => return self.first_element(value, to),
            _ if self[to].bits()? > 64 => return None,
            _ => match operator {
                C::TRUNCATE | C::ZERO_EXTEND | C::BITCAST => Constant::number(&self[to], self.number_bits(value)?),
                C::SIGN_EXTEND => Constant::Integer { value: self.signed(value)? },
                C::FLOAT_TO_SIGNED => Constant::Integer { value: self.float(value)? as i64 },
                C::FLOAT_TO_UNSIGNED => Constant::Integer { value: self.float(value)? as u64 as i64 },
                C::SIGNED_TO_FLOAT => rounded(to, i32::try_from(self.signed(value)?).ok()?.into())?,
                C::UNSIGNED_TO_FLOAT => rounded(to, u32::try_from(self.unsigned(value)?).ok()?.into())?,
                C::FLOAT_TRUNCATE | C::FLOAT_EXTEND => rounded(to, self.float(value)?)?,
                _ => return None,
            },
        };
        Some(self.add_constant(to, constant))
    }

    /// A pointer that is cast to the type of its first element becomes the address of that element.
    fn first_element(&mut self, pointer: Value, to: TypeId) -> Option<Value> {
        let (ty, wanted) = (self[self.type_of(pointer)].pointee()?, self[to].pointee()?);
        let firsts = std::iter::successors(Some(ty), |&outer| self[outer].member(0));
        let depth = firsts.take(super::MAX_NESTING).position(|inner| inner == wanted)?;
        let indices = vec![self.add_integer(TypeId::I32, 0); depth + 1];
        Some(self.fold(to, Box::new(Instruction::ElementPointer { in_bounds: true, ty, pointer, indices })))
    }

    fn fold_binary(&mut self, ty: TypeId, operator: BinaryOperator, left: Value, right: Value) -> Option<Value> {
        use BinaryOperator as B;
        if operator.is_float() {
            let (left, right) = (self.float(left)?, self.float(right)?);
            let result = match operator {
                B::FLOAT_ADD => left + right,
                B::FLOAT_SUB => left - right,
                B::FLOAT_MUL => left * right,
                B::FLOAT_DIV => left / right,
                _ => return None,
            };
            return Some(self.add_constant(ty, rounded(ty, result)?));
        }
        let (signed, unsigned) =
            ((self.signed(left)?, self.signed(right)?), (self.unsigned(left)?, self.unsigned(right)?));
        let shift = u32::try_from(unsigned.1).ok().filter(|&shift| Some(shift) < self[ty].bits());
        let result = match operator {
            B::ADD => signed.0.wrapping_add(signed.1),
            B::SUB => signed.0.wrapping_sub(signed.1),
            B::MUL => signed.0.wrapping_mul(signed.1),
            B::UNSIGNED_DIV => unsigned.0.checked_div(unsigned.1)? as i64,
            B::UNSIGNED_REM => unsigned.0.checked_rem(unsigned.1)? as i64,
            B::SIGNED_DIV => signed.0.checked_div(signed.1)?,
            B::SIGNED_REM => signed.0.checked_rem(signed.1)?,
            B::SHIFT_LEFT => signed.0 << shift?,
            B::LOGICAL_SHIFT_RIGHT => (unsigned.0 >> shift?) as i64,
            B::ARITHMETIC_SHIFT_RIGHT => signed.0 >> shift?,
            B::AND => signed.0 & signed.1,
            B::OR => signed.0 | signed.1,
            B::XOR => signed.0 ^ signed.1,
            _ => return None,
        };
        Some(self.add_integer(ty, result))
    }

    fn fold_compare(&self, predicate: Predicate, left: Value, right: Value) -> Option<bool> {
        use std::cmp::Ordering::{Equal, Greater, Less};
        if predicate.float_name().is_some() {
            // A float predicate is a set of four bits, one for each outcome.
            let outcomes = [Some(Equal), Some(Greater), Some(Less), None];
            let outcome = self.float(left)?.partial_cmp(&self.float(right)?);
            return Some(predicate.0 >> outcomes.iter().position(|&known| known == outcome)? & 1 == 1);
        }
        let signed = self.signed(left)?.cmp(&self.signed(right)?);
        let unsigned = self.unsigned(left)?.cmp(&self.unsigned(right)?);
        Some(match predicate {
            Predicate::EQUAL => signed.is_eq(),
            Predicate::NOT_EQUAL => signed.is_ne(),
            Predicate::UNSIGNED_GREATER => unsigned.is_gt(),
            Predicate::UNSIGNED_GREATER_OR_EQUAL => unsigned.is_ge(),
            Predicate::UNSIGNED_LESS => unsigned.is_lt(),
            Predicate::UNSIGNED_LESS_OR_EQUAL => unsigned.is_le(),
            Predicate::SIGNED_GREATER => signed.is_gt(),
            Predicate::SIGNED_GREATER_OR_EQUAL => signed.is_ge(),
            Predicate::SIGNED_LESS => signed.is_lt(),
            Predicate::SIGNED_LESS_OR_EQUAL => signed.is_le(),
            _ => return None,
        })
    }

    /// Whether a constant nests deeper than [`MAX_NESTING`](super::MAX_NESTING). Parts come before what they are in.
    pub(crate) fn has_too_deep_constant(&self) -> bool {
        if self.constants.len() <= super::MAX_NESTING {
            return false;
        }
        let mut depths = vec![0; self.constants.len()];
        self.constants.iter().enumerate().any(|(index, (_, constant))| {
            constant.for_each_value(|part| {
                let below = if let Value::Constant(id) = part { depths[id.index()] } else { 0 };
                depths[index] = depths[index].max(below + 1);
            });
            depths[index] > super::MAX_NESTING
        })
    }
}

/// The nearest `float` or `double`, or an equal `half`. The bits of a NaN are left for LLVM to choose.
fn rounded(ty: TypeId, number: f64) -> Option<Constant> {
    let number = if ty == TypeId::FLOAT { f64::from(number as f32) } else { number };
    let bits = float::narrow(ty, number.to_bits()).filter(|_| !number.is_nan())?;
    Some(Constant::number(&Type::Double, bits))
}
