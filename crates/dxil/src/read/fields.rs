//! Takes the operands of a record one by one.

use crate::bitstream::{BitcodeError, Record, Result, malformed};
use crate::model::MAX_ALIGNMENT;

pub(super) struct Fields<'r> {
    pub rest: &'r [u64],
    pub bit: usize,
}

impl<'r> Fields<'r> {
    #[inline]
    pub fn of(record: &'r Record) -> Self {
        Self { rest: &record.operands, bit: record.bit }
    }

    #[inline(always)]
    pub fn optional(&mut self) -> Option<u64> {
        self.rest.split_off_first().copied()
    }

    #[inline(always)]
    pub fn next(&mut self) -> Result<u64> {
        self.optional().ok_or_else(|| too_short(self.bit))
    }

    #[inline(always)]
    pub fn peek(&self) -> Result<u64> {
        self.rest.first().copied().ok_or_else(|| too_short(self.bit))
    }

    /// All that are left.
    #[inline]
    pub fn take_rest(&mut self) -> &'r [u64] {
        std::mem::take(&mut self.rest)
    }

    /// A count, then as many bytes.
    pub fn counted_text(&mut self) -> Result<Vec<u8>> {
        let length = usize::try_from(self.next()?).unwrap_or(usize::MAX);
        let text = self.rest.split_off(..length).ok_or_else(|| too_short(self.bit))?;
        Ok(text.iter().map(|&byte| byte as u8).collect())
    }

    #[inline]
    pub fn finish(&self) -> Result<()> {
        match self.rest.len() {
            0 => Ok(()),
            count => Err(malformed!(self.bit, "a record has {count} operands too many")),
        }
    }
}

#[cold]
fn too_short(bit: usize) -> BitcodeError {
    malformed!(bit, "a record has too few operands")
}

/// An alignment in bytes, from its logarithm plus one.
#[inline]
pub(super) fn alignment(code: u64, bit: usize) -> Result<u32> {
    if code > u64::from(MAX_ALIGNMENT.ilog2()) + 1 {
        return Err(malformed!(bit, "an alignment of 2 to the power of {} is too large", code - 1));
    }
    Ok(1 << code >> 1)
}
