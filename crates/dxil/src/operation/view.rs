//! Reads and changes the operands of a call by name, or by purpose.

use super::{Call, Operation, Parameter, Purpose};
use crate::{Instruction, InstructionId, Module, Value};

/// The operands of one operation, each in a field with its name. Every struct in [`op`](crate::op) implements it.
pub trait Operands: Sized {
    /// What each field holds.
    type Operand;

    /// The operation.
    const OPERATION: Operation;

    /// Fills the fields, in the order of the operands.
    fn from_fn(next: impl FnMut() -> Self::Operand) -> Self;

    /// Visits the fields, in the order of the operands.
    fn for_each(self, visit: impl FnMut(Self::Operand));
}

/// What a call passes for one operand. It derefs to what the table says about that operand, such as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NamedValue {
    /// What is passed.
    pub value: Value,
    parameter: &'static Parameter,
}

impl std::ops::Deref for NamedValue {
    type Target = Parameter;

    #[inline]
    fn deref(&self) -> &Parameter {
        self.parameter
    }
}

impl<'m> Call<'m> {
    /// Its operands by name, if it is a call to that operation and has them all.
    #[inline]
    pub fn view<V: Operands<Operand = Value>>(self) -> Option<V> {
        self.fill(|operand| operand.value)
    }

    /// Like [`view`](Self::view), with each operand's name beside its value, as a message needs.
    #[inline]
    pub fn named_view<V: Operands<Operand = NamedValue>>(self) -> Option<V> {
        self.fill(|operand| operand)
    }

    /// Every operand that both the call and its row have.
    #[inline]
    pub fn all_operands(self) -> impl Iterator<Item = NamedValue> + Clone + use<'m> {
        self.operation.operands().iter().zip(self.arguments).map(|(parameter, &value)| NamedValue { value, parameter })
    }

    /// The operands with one purpose, such as the coordinates of any operation that has some.
    #[inline]
    pub fn operands(self, purpose: Purpose) -> impl Iterator<Item = NamedValue> + Clone + use<'m> {
        self.all_operands().filter(move |operand| operand.purpose == Some(purpose))
    }

    /// The first operand with this purpose.
    #[inline]
    pub fn operand(self, purpose: Purpose) -> Option<NamedValue> {
        self.operands(purpose).next()
    }

    #[inline]
    fn fill<V: Operands>(self, field: impl Fn(NamedValue) -> V::Operand) -> Option<V> {
        let parameters = V::OPERATION.operands();
        if self.operation != V::OPERATION || self.arguments.len() < parameters.len() {
            return None;
        }
        let mut taken = 0;
        Some(V::from_fn(|| {
            taken += 1;
            field(NamedValue { value: self.arguments[taken - 1], parameter: &parameters[taken - 1] })
        }))
    }
}

impl Module {
    /// Gives a call other operands, such as those of its [`view`](Call::view) with one changed.
    ///
    /// # Panics
    /// If the instruction is no call to that operation.
    pub fn set_operands<V: Operands<Operand = Value>>(&mut self, call: InstructionId, operands: V) {
        let found = Call::of(self, &self[call]).map(|call| call.operation);
        assert_eq!(found, Some(V::OPERATION), "the operands are those of another operation");
        if let Instruction::Call { arguments, .. } = &mut self[call] {
            // The opcode stays.
            arguments.truncate(1);
            operands.for_each(|value| arguments.push(value));
        }
    }
}
