//! Read, print, assemble and edit DXIL modules without LLVM.

pub mod analysis;
mod bitstream;
pub mod dx;
mod float;
#[rustfmt::skip]
#[allow(dead_code, reason = "tables are complete, whether or not a row is used")]
mod generated;
mod layout;
mod model;
pub mod operation;
mod parse;
mod print;
mod read;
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
pub use parse::ParseError;
pub use print::{Printer, TooLong};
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
