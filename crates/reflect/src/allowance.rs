//! A bound on what is copied out of a file, in which any number of records can share one string or list.

use std::cell::Cell;

/// A library whose every entry point shares two full signatures needs about a third of this.
const BYTES_PER_INPUT_BYTE: usize = 256;
const BYTES_FOR_ANY_INPUT: usize = 1 << 20;

/// What to count for one item of a list.
pub const ITEM: usize = 64;

pub const EXHAUSTED: &str = "shared strings and lists would expand to more than 256 times the file's size";

pub struct Allowance(Cell<usize>);

impl Allowance {
    pub fn for_input(input: &[u8]) -> Self {
        Self(Cell::new(input.len().saturating_mul(BYTES_PER_INPUT_BYTE).saturating_add(BYTES_FOR_ANY_INPUT)))
    }

    /// Whether `bytes` more are allowed.
    #[inline]
    #[must_use]
    pub fn take(&self, bytes: usize) -> bool {
        self.0.get().checked_sub(bytes).map(|left| self.0.set(left)).is_some()
    }
}
