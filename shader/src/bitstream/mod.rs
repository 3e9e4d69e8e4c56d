//! The LLVM bitstream: blocks of records, which are lists of numbers.
//!
//! A [`Block`] steps over the blocks nested in it and hands out their [`Extent`]s, which the caller opens or ignores.
//! Nothing here recurses, so nesting costs neither stack nor time.

mod abbreviation;
mod bits;
mod block;
mod error;
#[cfg(test)]
mod tests;
#[cfg(test)]
pub(crate) mod writer;

pub(crate) use block::{Block, BlockInfo, Entry, Extent, Record};
pub use error::BitcodeError;
pub(crate) use error::{Result, malformed};
