//! Updates in one step, in resources and in group-shared memory.

use std::borrow::Borrow;

use dxschema_dxil::op::{self, Emit};
use dxschema_dxil::operation::Input;
use dxschema_dxil::{AtomicOperator, Instruction, Ordering, TypeId, Value};
use dxschema_runtime::{Error, Result};
use dxschema_shader::buffer::Scalar;

use super::Builder;
use super::address::Memory;
use super::transfer::padded;
use crate::place::Place;
use crate::types::stored;

/// What an atomic acts on.
enum Target {
    Pointer(Value),
    Resource(Value, [Input; 3]),
}

impl Builder {
    /// Changes an integer in a writable resource or in group-shared memory in one step, and gives what was there.
    pub fn atomic(
        &mut self,
        operator: AtomicOperator,
        place: impl Borrow<Place>,
        value: impl Into<Input>,
    ) -> Result<Value> {
        self.update(place.borrow(), |own, target, ty| {
            let value = own.operand("value", "atomic", value.into(), ty)?;
            match (target, operator.in_resource()) {
                (Target::Pointer(pointer), _) => {
                    let ordering = Ordering::SEQUENTIAL;
                    own.insert(Instruction::AtomicUpdate {
                        pointer,
                        value,
                        operator,
                        volatile: false,
                        ordering,
                        single_thread: false,
                    })
                }
                (Target::Resource(handle, [x, y, z]), Some(code)) => {
                    own.emit(op::AtomicBinOp::new(handle, code, x, value).offset1(y).offset2(z))
                }
                (Target::Resource(..), None) => {
                    Err(Error::invalid(format_args!("a resource has no atomic {operator}")))
                }
            }
        })
    }

    /// Like [`atomic`](Self::atomic), but stores `value` only if `expected` is there.
    pub fn compare_exchange(
        &mut self,
        place: impl Borrow<Place>,
        expected: impl Into<Input>,
        value: impl Into<Input>,
    ) -> Result<Value> {
        self.update(place.borrow(), |own, target, ty| {
            let expected = own.operand("expected", "compare_exchange", expected.into(), ty)?;
            let value = own.operand("value", "compare_exchange", value.into(), ty)?;
            match target {
                Target::Resource(handle, [x, y, z]) => {
                    own.emit(op::AtomicCompareExchange::new(handle, x, expected, value).offset1(y).offset2(z))
                }
                Target::Pointer(pointer) => {
                    let (ordering, failure_ordering) = (Ordering::SEQUENTIAL, Ordering::SEQUENTIAL);
                    let (volatile, single_thread, weak) = (false, false, false);
                    let pair = own.insert(Instruction::CompareExchange {
                        pointer,
                        expected,
                        value,
                        volatile,
                        ordering,
                        single_thread,
                        failure_ordering,
                        weak,
                    })?;
                    own.member(pair, 0)
                }
            }
        })
    }

    fn update(
        &mut self,
        place: &Place,
        then: impl FnOnce(&mut Self, Target, TypeId) -> Result<Value>,
    ) -> Result<Value> {
        self.access(place, true, |own, memory, scalars| {
            let (scalar, part) = match scalars {
                [(scalar, part)] if !scalar.is_float() && scalar.size() >= 4 && *scalar != Scalar::Bool => {
                    (*scalar, part)
                }
                _ => return Err(Error::invalid("an atomic takes one integer of 32 or 64 bits")),
            };
            let target = match *memory {
                Memory::Pointer(base) => Target::Pointer(own.element_pointer(base, part)?),
                Memory::Texel { handle, ref coordinates, .. } => Target::Resource(handle, padded(coordinates)?),
                Memory::Bytes { handle, element } => {
                    let [index, offset] = own.byte_address(element, part.offset)?;
                    Target::Resource(handle, [index, offset, Input::Undef])
                }
                _ => return Err(Error::invalid("an atomic needs a resource or group-shared memory")),
            };
            then(own, target, stored(scalar).1)
        })
    }
}
