//! Reads, prints, assembles and checks the programs that FXC writes, of shader models 4.0 to 5.1.
//!
//! A [`Program`] is the data of a container's `SHDR` or `SHEX` part. Each of its instructions is a row of
//! `tables/opcodes.toml`, from which the model, the reader, the writer, the printer, the parser and the checks follow.
//!
//! ```
//! use dxschema_fxc::{Operation, Program, Style};
//!
//! let mut program = Program::parse(
//!     "ps_5_0
//!      dcl_output o0.xyzw
//!      mov o0.xyzw, l(0.25, 0.5, 2.0, 1.0)
//!      ret",
//! )?;
//! assert!(program.check().is_empty());
//!
//! for instruction in &mut program.instructions {
//!     instruction.saturate |= matches!(instruction.operation, Operation::Mov { .. });
//! }
//! let edited = Program::read(&program.to_bytes()?)?;
//! assert!(edited.listing(Style::Fxc).contains("mov_sat o0.xyzw, l(0.250000,0.500000,2.000000,1.000000)"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate `dxschema-shader` adds what needs the container: the header of a listing, and the checks against `RDEF`
//! and the signatures.

mod binary;
mod blocks;
mod check;
mod effect;
mod features;
#[rustfmt::skip]
#[allow(dead_code, reason = "tables are complete, whether or not a row is used")]
mod generated;
mod level9;
mod model;
mod text;

pub use binary::{Encoded, Error, Reader};
pub use blocks::BasicBlock;
pub use effect::{effect_heap, is_effect};
pub use features::Features;
pub use generated::RULES;
pub use generated::opcodes::{Opcode, Operation};
pub use generated::registers::RegisterFile;
pub use level9::{level9_comments, level9_listing};
pub use model::{Components, Index, Instruction, Message, Operand, Program, Shape};
pub use text::{ParseError, Style, compare_headers, is_listing};

pub mod tables {
    //! The values that instructions hold, and the columns of their tables.

    pub use crate::generated::opcodes::{Block, Section, Work};
    pub use crate::generated::registers::{Scope, VertexIndex, Width};
    pub use crate::generated::rules;
    pub use crate::generated::slots::{Addressing, NumberType, Slot, SlotKind, SlotKindMut, SlotKindRef, Usage};
    pub use crate::generated::values::{
        Dimension, DomainWord, GlobalFlags, OutputPrimitiveWord, PartitioningWord, PrecisionWord, ReturnTypeWord,
        SizeFormat, SystemName,
    };
}
