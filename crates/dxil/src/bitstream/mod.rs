//! The LLVM bitstream: blocks of records, which are lists of numbers. Nothing here knows what a record means.

mod abbreviation;
mod bits;
mod cursor;
mod emitter;
mod error;
mod record;
pub mod records;
mod wrapper;

pub(crate) use abbreviation::{Abbreviation, Scalar, Tail};
pub(crate) use cursor::{BlockInfo, Cursor, Extent, MAX_RECORDS, Next};
pub(crate) use emitter::Emitter;
pub use error::BitcodeError;
pub(crate) use error::{Result, malformed};
pub(crate) use record::Record;
pub use wrapper::{is_bitcode, unwrap_bitcode};

/// Decodes a number whose sign is in bit 0. Minus zero stands for the lowest number.
#[inline]
pub(crate) const fn decode_signed(operand: u64) -> i64 {
    match (operand & 1, (operand >> 1) as i64) {
        (0, magnitude) => magnitude,
        (_, 0) => i64::MIN,
        (_, magnitude) => -magnitude,
    }
}

#[inline]
pub(crate) const fn encode_signed(number: i64) -> u64 {
    number.unsigned_abs() << 1 | (number < 0) as u64
}
