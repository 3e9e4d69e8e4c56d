//! An operation, with what any operation can carry.

use dxschema_runtime::components::ComponentMask;
use dxschema_runtime::definition_values::ResourceReturnType;

use super::Operand;
use super::field::{Field, FieldMut};
use crate::generated::opcodes::{Opcode, Operation};
use crate::generated::slots::{Slot, SlotKind};
use crate::generated::values::Dimension;

/// A declaration, or an instruction that runs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction {
    /// What it does, and to what.
    pub operation: Operation,
    /// Whether results are clamped between 0 and 1.
    pub saturate: bool,
    /// The components that the driver must compute as written.
    pub precise: ComponentMask,
    /// Whole texels to add to an address, each from -8 to 7.
    pub texel_offset: Option<[i8; 3]>,
    /// The shape of the resource that it reads, which shader model 5.0 repeats from the declaration.
    pub shape: Option<Shape>,
    /// What that resource gives, repeated likewise.
    pub return_types: Option<[ResourceReturnType; 4]>,
    pub(crate) stored: Stored,
}

/// The shape of a resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// The kind of texture or buffer.
    pub dimension: Dimension,
    /// The bytes in an element of a structured buffer, and otherwise 0.
    pub stride: u16,
}

/// The words that an instruction was read from. They are written again while they still mean what it does, so that
/// padding and bits without a meaning survive. `==` ignores them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stored {
    pub words: Box<[u32]>,
    /// How many of them follow the last slot.
    pub surplus: usize,
}

impl PartialEq for Stored {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Stored {}

impl From<Operation> for Instruction {
    fn from(operation: Operation) -> Self {
        let (saturate, precise, texel_offset, shape, return_types, stored) = Default::default();
        Self { operation, saturate, precise, texel_offset, shape, return_types, stored }
    }
}

impl Instruction {
    /// Its row of the table.
    pub fn opcode(&self) -> Opcode {
        self.operation.code()
    }

    /// Its registers and literals, each with its slot. Those of a message are left out.
    pub fn operands(&self) -> impl Iterator<Item = (&'static Slot, &Operand)> {
        self.fields().filter_map(|(slot, field)| match field {
            Field::Operand(operand) => Some((slot, operand)),
            _ => None,
        })
    }

    /// The number in its first slot of a kind, such as the `SPACE` or the `DIMENSION` of a declaration.
    pub fn number(&self, kind: SlotKind) -> Option<u32> {
        self.fields().find_map(|(slot, field)| match field {
            Field::Number(number) if slot.kind == kind => Some(number),
            _ => None,
        })
    }

    /// Changes that number, if it has such a slot.
    pub fn set_number(&mut self, kind: SlotKind, value: u32) {
        let position = self.opcode().slots().iter().position(|slot| slot.kind == kind);
        if let Some(FieldMut::Number(number)) = position.map(|position| self.field_mut(position)) {
            number.set(value);
        }
    }

    /// Calls `visit` for each register and literal, also inside indices and messages.
    pub fn visit_operands_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        for position in 0..self.opcode().slots().len() {
            match self.field_mut(position) {
                FieldMut::Operand(operand) => operand.visit_mut(&mut visit),
                FieldMut::Message(message) => message.arguments.iter_mut().for_each(|own| own.visit_mut(&mut visit)),
                _ => {}
            }
        }
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = (&'static Slot, Field<'_>)> {
        self.operation.operands().map(|(slot, held)| (slot, held.into()))
    }

    pub(crate) fn field(&self, position: usize) -> Field<'_> {
        self.operation.operand(position).expect("the position is that of a slot").into()
    }

    pub(crate) fn field_mut(&mut self, position: usize) -> FieldMut<'_> {
        self.operation.operand_mut(position).expect("the position is that of a slot").into()
    }
}

impl Opcode {
    /// Whether FXC counts it among a program's instructions.
    pub fn is_counted(self) -> bool {
        !self.is_declaration() && self.starts().is_none() && self != Self::ABORT
    }

    /// Whether it can be saturated, be precise and have extensions. Other rows use those bits for their slots.
    pub(crate) fn takes_options(self) -> bool {
        !(self.is_declaration() || self.is_data() || self == Self::SYNC || self == Self::UNKNOWN)
    }
}
