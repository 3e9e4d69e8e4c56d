//! A program as values that can be changed.

pub(crate) mod field;
mod instruction;
mod operand;

use dxschema_runtime::Version;
use dxschema_runtime::program::ShaderKind;
pub(crate) use instruction::Stored;
pub use instruction::{Instruction, Shape};
pub use operand::{Components, Index, Message, Operand};

/// What FXC stores as the kind of a library's function.
const LIBRARY_FUNCTION: ShaderKind = ShaderKind(0xFFF0);

/// A shader, or a function of a library.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Program {
    /// Its stage, or `LIBRARY`.
    pub stage: ShaderKind,
    /// Its shader model.
    pub shader_model: Version,
    /// Its declarations and instructions, in order.
    pub instructions: Vec<Instruction>,
    /// The bits of its first word that mean nothing, in their places.
    pub(crate) reserved: u32,
    /// The words that its part has after the size that it states.
    pub(crate) trailing: Vec<u32>,
}

impl Program {
    /// The most declarations and instructions that are read or parsed.
    pub const MAX_INSTRUCTIONS: usize = 1 << 19;

    /// A program with no instructions.
    pub fn new(stage: ShaderKind, shader_model: Version) -> Self {
        Self { stage, shader_model, instructions: Vec::new(), reserved: 0, trailing: Vec::new() }
    }

    /// Whether bindings are declared as ranges in register spaces, as from shader model 5.1.
    pub fn has_ranges(&self) -> bool {
        has_ranges(self.shader_model)
    }
}

pub(crate) fn has_ranges(shader_model: Version) -> bool {
    crate::generated::slots::SlotKind::SPACE.is_stored_in(shader_model)
}

/// The stage that a program's header means by a kind, and the other way round.
pub(crate) fn swap_library(kind: ShaderKind) -> ShaderKind {
    match kind {
        LIBRARY_FUNCTION => ShaderKind::LIBRARY,
        ShaderKind::LIBRARY => LIBRARY_FUNCTION,
        other => other,
    }
}
