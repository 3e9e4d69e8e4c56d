//! Read, print, assemble and edit DXIL modules without LLVM.
//!
//! ```text
//! bits ⇄ records ⇄ Module ⇄ listing
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Read and write bitcode | [`Module::read`], [`Module::write`] |
//! | Print and parse LLVM's text | [`Module::listing`], [`Printer`], [`Module::parse`] |
//! | Walk and change a module | [`Module`], indexed by typed ids; [`Instruction`], [`Value`], [`Type`], [`Metadata`] |
//! | Check LLVM's rules | [`Module::verify`] |
//! | Recognise or call a DXIL operation | [`operation`], and a struct for each in [`op`] |
//! | Read and write `dx.*` metadata | [`dx`] |
//! | Find uses, control flow, dominators and calls | [`analysis`] |
//! | Fold constants and remove dead code | [`pass`] |
//! | Work on records, bit for bit | [`records`] |
//!
//! Count a shader's texture samples:
//!
//! ```
//! use dxschema_runtime::{Container, program::Program};
//! use dxschema_dxil::{Module, operation};
//!
//! # let bytes = std::fs::read(corpus::fixtures().join("dxc/pipelines/lit_ps.dxil"))?;
//! let container = Container::parse(&bytes)?;
//! let module = Module::read(container.view::<Program>()?.ok_or("no program")?.bitcode)?;
//! let is_sample = |call: &operation::Call| call.operation.name().is_some_and(|name| name.starts_with("Sample"));
//! let samples = operation::calls(&module).filter(|(_, _, call)| is_sample(call)).count();
//! # assert_eq!(samples, module.listing()?.matches("  ; Sample").count());
//! # assert!(samples > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Insert an instruction, here to halve what a function returns:
//!
//! ```
//! use dxschema_dxil::{ArithmeticFlags, BinaryOperator, Instruction, Module, Position};
//!
//! let mut module = Module::parse("define float @shade(float %light) { ret float %light }")?;
//! let shade = module.function("shade").ok_or("no such function")?;
//! let light = module[shade].arguments().next().ok_or("no argument")?;
//! let ret = module[shade].blocks[0].instructions[0];
//!
//! let (left, right) = (light.into(), module.add_float(0.5));
//! let halve = Instruction::Binary { operator: BinaryOperator::FLOAT_MUL, flags: ArithmeticFlags::FAST, left, right };
//! let half = module.insert(Position::start_of(shade), halve)?;
//! module[ret] = Instruction::Return { value: Some(half.into()) };
//!
//! let listing = Module::read(&module.write()?)?.listing()?;
//! assert!(listing.contains("  %1 = fmul fast float %light, 5.000000e-01\n  ret float %1\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod analysis;
mod bitstream;
pub mod dx;
mod error;
mod float;
#[rustfmt::skip]
#[allow(dead_code, reason = "tables are complete, whether or not a row is used")]
#[allow(clippy::borrowed_box, reason = "an operand is borrowed as its table says that it is held")]
mod generated;
mod layout;
mod model;
pub mod operation;
mod parse;
pub mod pass;
mod print;
mod read;
pub mod verify;
mod wide;
mod write;

pub use bitstream::{BitcodeError, is_bitcode, records, unwrap_bitcode};
pub use generated::constants::{Constant, ConstantCode};
pub use generated::debug::{DebugCode, DebugField, DebugNode, DebugPart, DebugPartMut, DebugPartRef};
pub use generated::dwarf::{DebugFlag, DwarfEncoding, DwarfLanguage, DwarfOperation, DwarfTag, DwarfVirtuality};
pub use generated::instructions::{Instruction, Opcode, Operand, OperandKind, OperandKindMut, OperandKindRef};
pub use generated::qualifiers::{ArithmeticFlags, AtomicOperator, AttachmentKind, AttributeKind, BinaryOperator};
pub use generated::qualifiers::{CastOperator, Convention, DllStorage, Linkage, Ordering, Predicate, Selection, Tail};
pub use generated::qualifiers::{ThreadLocal, Visibility};
pub use generated::types::{Type, TypeCode};
pub use layout::DataLayout;
pub use model::*;
#[doc(inline)]
pub use operation::op;
pub use parse::ParseError;
pub use print::{Printer, TooLong};
pub use verify::VerifyError;
pub use write::WriteError;

/// The most bytes that a listing may have, printed or parsed.
pub const MAX_LISTING: usize = 256 << 20;

/// A table of the bytes for which a `const fn` is true.
macro_rules! byte_set {
    ($test:ident) => {{
        let (mut set, mut byte) = ([false; 256], 0);
        while byte < 256 {
            set[byte] = $test(byte as u8);
            byte += 1;
        }
        set
    }};
}
use byte_set;
