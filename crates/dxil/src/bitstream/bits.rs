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

    /// Appends `count` numbers of `WIDTH` bits, as `decode` turns them.
    #[inline(always)]
    pub fn extend<const WIDTH: u32>(&mut self, numbers: &mut Vec<u64>, count: usize, decode: impl Fn(u64) -> u64) {
        // Seven at a time, which one peek holds. What the last step adds too much is cut off again.
        let (end, mut bits) = (numbers.len() + count, *self);
        while numbers.len() < end {
            let word = bits.peek();
            numbers.extend_from_slice(&std::array::from_fn::<_, 7, _>(|at| {
                decode(word >> (at as u32 * WIDTH) & ((1 << WIDTH) - 1))
            }));
            bits.position += 7 * WIDTH as usize;
        }
        numbers.truncate(end);
        self.position += count * WIDTH as usize;
    }

    /// Appends `count` numbers in chunks of six bits, as a record without an abbreviation has them.
    #[inline(always)]
    pub fn extend_vbr6(&mut self, numbers: &mut Vec<u64>, count: usize) -> Result<()> {
        // A bit above the nine chunks of a word moves down with them, and so counts those that are left.
        const END: u64 = 1 << 54;
        const TWO_LEFT: u64 = 1 << 12;
        const FOUR_LEFT: u64 = 1 << 24;
        const SHORT: usize = 12;
        let used = |word: u64| (word.leading_zeros() - END.leading_zeros()) as usize;
        let (start, mut word) = (numbers.len(), self.peek() & (END - 1) | END);
        // Few records are longer, and a fixed number of zeros takes no call.
        if count <= SHORT {
            numbers.extend_from_slice(&[0; SHORT]);
            numbers.truncate(start + count);
        } else {
            numbers.resize(start + count, 0);
        }
        for slot in &mut numbers[start..] {
            if word < TWO_LEFT {
                self.position += used(word);
                word = self.peek() & (END - 1) | END;
            }
            if word & 32 == 0 {
                (*slot, word) = (word & 31, word >> 6);
            } else if word & 32 << 6 == 0 {
                (*slot, word) = (word & 31 | word >> 1 & 31 << 5, word >> 12);
            } else if word >= FOUR_LEFT && word & 32 << 12 == 0 {
                (*slot, word) = (word & 31 | word >> 1 & 31 << 5 | word >> 2 & 31 << 10, word >> 18);
            } else if word >= FOUR_LEFT && word & 32 << 18 == 0 {
                // Every call has such a number: its convention, with the flag that its type follows.
                let value = word & 31 | word >> 1 & 31 << 5 | word >> 2 & 31 << 10 | word >> 3 & 31 << 15;
                (*slot, word) = (value, word >> 24);
            } else {
                self.position += used(word);
                (*slot, self.position) = self.long_vbr(6).ok_or_else(|| too_wide(self.position))?;
                word = self.peek() & (END - 1) | END;
            }
        }
        self.position += used(word);
        Ok(())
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
        let (mut value, mut shift, mut word, mut left) = (0, 0, 0, 0);
        while shift < u64::BITS {
            if left < width {
                (word, left) = (self.peek(), PEEKED);
            }
            value |= (word & (more - 1)) << shift;
            self.position += width as usize;
            if word & more == 0 {
                return Some((value, self.position));
            }
            (word, left, shift) = (word >> width, left - width, shift + width - 1);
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
    malformed!(Truncated: at, "a record claims {count} operands, but the bitcode has only {left} bits left")
}
