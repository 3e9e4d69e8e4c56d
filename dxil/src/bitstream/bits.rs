//! Numbers of any width at any bit.

use super::{Result, malformed};

/// The widest VBR chunk or abbreviation id, and the widest fixed field that one step reads.
pub(super) const MAX_WIDTH: u32 = 32;

/// What is left of eight bytes after a shift to any bit of the first.
const PEEKED: u32 = 57;

/// A position in the bitcode. Past the end it reads zeros, so that callers check once per record and not per field.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    pub bytes: &'a [u8],
    pub position: usize,
}

impl Bits<'_> {
    /// At least the next [`PEEKED`] bits.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let at = self.position / 8;
        let word = match self.bytes.get(at..at + 8) {
            Some(word) => u64::from_le_bytes(word.try_into().unwrap_or_default()),
            None => last_word(self.bytes, at),
        };
        word >> (self.position % 8)
    }

    #[inline(always)]
    pub fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += width as usize;
        value
    }

    /// Reads a number of `width` bits, which must not be 0, into each slot.
    #[inline(always)]
    pub fn fill(&mut self, slots: &mut [u64], width: u32, decode: impl Fn(u64) -> u64) {
        for group in slots.chunks_mut((PEEKED / width) as usize) {
            let mut word = self.peek();
            self.position += group.len() * width as usize;
            for slot in group {
                *slot = decode(word & ((1 << width) - 1));
                word >>= width;
            }
        }
    }

    /// A number in chunks of `width` bits, which must be at least 2.
    #[inline(always)]
    pub fn vbr(&mut self, width: u32) -> Result<u64> {
        let more = 1 << (width - 1);
        let word = self.peek();
        let low = word & (more - 1);
        if word & more == 0 {
            self.position += width as usize;
            return Ok(low);
        }
        let second = word >> width;
        if width <= 28 && second & more == 0 {
            self.position += 2 * width as usize;
            return Ok(low | (second & (more - 1)) << (width - 1));
        }
        let value;
        (value, self.position) = self.long_vbr(width).ok_or_else(|| too_wide(self.position))?;
        Ok(value)
    }

    /// Takes a copy and returns the new position, which lets callers keep theirs in a register.
    #[inline(never)]
    fn long_vbr(mut self, width: u32) -> Option<(u64, usize)> {
        let more = 1 << (width - 1);
        let (mut value, mut shift) = (0, 0);
        while shift < u64::BITS {
            let chunk = self.fixed(width);
            value |= (chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return Some((value, self.position));
            }
            shift += width - 1;
        }
        None
    }

    #[inline(always)]
    pub fn left(&self) -> usize {
        (self.bytes.len() * 8).saturating_sub(self.position)
    }

    pub fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// Reads a count, and checks that as many items of at least `width` bits fit in the stream.
    #[inline(always)]
    pub fn count(&mut self, width: u32) -> Result<usize> {
        let at = self.position;
        let count = self.vbr(6)?;
        let left = self.left();
        if count.saturating_mul(width.into()) > left as u64 {
            return Err(too_many(at, count, left));
        }
        Ok(count as usize)
    }
}

#[cold]
fn last_word(bytes: &[u8], at: usize) -> u64 {
    bytes.iter().skip(at).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cold]
fn too_wide(at: usize) -> super::BitcodeError {
    malformed!(at, "a number has more than 64 bits")
}

#[cold]
fn too_many(at: usize, count: u64, left: usize) -> super::BitcodeError {
    malformed!(at, "a record claims {count} operands, but the bitcode has only {left} bits left")
}
