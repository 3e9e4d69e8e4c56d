//! One record of a stream.

use super::{Result, malformed};

/// The record that was read last. Reuse one, and reading allocates nothing.
#[derive(Clone, Default)]
pub(crate) struct Record {
    pub code: u32,
    pub operands: Vec<u64>,
    /// Where it starts.
    pub bit: usize,
    /// How many records it has held.
    pub count: usize,
}

impl Record {
    /// Its first `N` operands. `what` names the record if it is shorter.
    #[inline]
    pub fn first<const N: usize>(&self, what: &str) -> Result<[u64; N]> {
        let count = self.operands.len();
        let first = self.operands.first_chunk().copied();
        first.ok_or_else(|| malformed!(self.bit, "{what} needs {N} operands, but has {count}"))
    }

    /// Its operands from `start` on, as text.
    #[inline]
    pub fn bytes(&self, start: usize) -> impl Iterator<Item = u8> {
        self.operands.get(start..).unwrap_or_default().iter().map(|&byte| byte as u8)
    }
}
