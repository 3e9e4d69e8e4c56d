//! Where a count, size, stride or offset comes from.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Integer, Num, num};
use crate::Result;

/// A codec of numbers, each given as its 64 bits.
#[derive(Clone, Copy, Debug)]
pub struct Speller {
    /// The number at the start of some bytes, and how many it takes.
    pub read: fn(&[u8]) -> Result<(u64, usize)>,
    /// The usual bytes for a number.
    pub write: fn(u64) -> Result<Vec<u8>>,
}

/// Where a count, size, stride or offset comes from.
#[derive(Clone, Copy, Debug)]
pub struct Measure(pub(crate) Origin);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    Nowhere,
    Given(Num),
    Prefix { width: u8, inclusive: bool, is_big_endian: bool },
    Coded(Speller),
    Earlier(Slot),
    Solved(Equation),
}

/// The room left for a number that is known only once later content is written. The default has no bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    pub(crate) object: usize,
    pub(crate) at: usize,
    pub(crate) width: u8,
    is_big_endian: bool,
    /// Which bits of the stored number it has.
    first_bit: u8,
    bits: u8,
    /// If a codec stores it, its position among all such numbers.
    pub(crate) coded: Option<u32>,
}

impl Slot {
    /// The `width` bytes at `at` in an object.
    pub fn new(object: usize, at: usize, width: u8, is_big_endian: bool) -> Self {
        Self { object, at, width, is_big_endian, first_bit: 0, bits: width * 8, coded: None }
    }

    pub(crate) fn moved_to(self, at: usize) -> Self {
        Self { at, ..self }
    }

    /// Some bits of the same number.
    pub(crate) fn narrowed(self, range: Range<u32>) -> Self {
        Self { first_bit: range.start as u8, bits: range.len() as u8, ..self }
    }

    pub(crate) fn highest(self) -> u64 {
        u64::MAX.checked_shr(64 - u32::from(self.bits)).unwrap_or(0)
    }

    pub(crate) fn holds(self, value: u64) -> bool {
        value <= self.highest()
    }

    fn whole(self, bytes: &[u8]) -> u64 {
        let bytes = &bytes[self.at..][..self.width.into()];
        if self.is_big_endian { big_endian(bytes) } else { little_endian(bytes) }
    }

    /// Its value in the bytes of its object.
    pub fn load(self, object: &[u8]) -> u64 {
        self.whole(object) >> self.first_bit & self.highest()
    }

    /// Stores `value` in the bytes of its object.
    pub(crate) fn store(self, object: &mut [u8], value: u64) {
        let others = if self.bits == self.width * 8 { 0 } else { self.whole(object) };
        let whole = others & !(self.highest() << self.first_bit) | value << self.first_bit;
        let bytes = &mut object[self.at..][..self.width.into()];
        match bytes {
            // A copy of a known length needs no call.
            [_, _, _, _] => bytes.copy_from_slice(&(whole as u32).to_le_bytes()),
            [only] => *only = whole as u8,
            _ => bytes.copy_from_slice(&whole.to_le_bytes()[..bytes.len()]),
        }
        if self.is_big_endian {
            bytes.reverse();
        }
    }
}

/// A size or count that rises with the number in one slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Equation {
    pub slot: Slot,
    /// As the schema writes it.
    pub text: &'static str,
    pub extent: fn(Num) -> Num,
    /// Whether short content is filled up to what the slot says already.
    pub fills: bool,
}

impl Equation {
    /// The number that gives the extent `wanted`: `stated` if that does, or else the highest.
    pub fn solve(&self, stated: u64, wanted: usize) -> Option<u64> {
        let extent = |number: u64| (self.extent)(num(number));
        if extent(stated) == wanted {
            return Some(stated);
        }
        let (mut low, mut high) = (0, self.slot.highest());
        while low < high {
            let middle = low + (high - low).div_ceil(2);
            (low, high) = if extent(middle) <= wanted { (middle, high) } else { (low, middle - 1) };
        }
        // Zero often stands for something else, as in `n == 0 ? 256 : n`.
        [low, 0].into_iter().find(|&number| extent(number) == wanted)
    }
}

/// The unsigned integer in up to eight bytes, highest first.
#[inline]
pub(crate) fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// The unsigned integer in up to eight bytes.
#[inline]
pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    match *bytes {
        [first, second, third, fourth] => u32::from_le_bytes([first, second, third, fourth]).into(),
        _ => bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)),
    }
}

impl Measure {
    /// There is none.
    pub const NONE: Self = Self(Origin::Nowhere);
    /// A `u8` stored right here.
    pub const U8: Self = Self::prefix(1);
    /// A `u16` stored right here.
    pub const U16: Self = Self::prefix(2);
    /// A `u32` stored right here.
    pub const U32: Self = Self::prefix(4);
    /// A `u64` stored right here.
    pub const U64: Self = Self::prefix(8);

    const fn prefix(width: u8) -> Self {
        Self(Origin::Prefix { width, inclusive: false, is_big_endian: false })
    }

    /// The same prefix, counting its own bytes too.
    #[inline]
    pub const fn inclusive(mut self) -> Self {
        if let Origin::Prefix { inclusive, .. } = &mut self.0 {
            *inclusive = true;
        }
        self
    }

    /// The same prefix, with its highest byte first.
    #[inline]
    pub const fn big_endian(mut self) -> Self {
        if let Origin::Prefix { is_big_endian, .. } = &mut self.0 {
            *is_big_endian = true;
        }
        self
    }

    /// A number stored right here by a codec.
    #[inline]
    pub const fn coded(speller: Speller) -> Self {
        Self(Origin::Coded(speller))
    }

    /// It is known already. A writer verifies it.
    #[inline]
    pub fn is(value: impl Integer) -> Self {
        Self(Origin::Given(num(value)))
    }

    /// A writer stores it in an earlier field.
    #[inline]
    pub fn into_slot(slot: Slot) -> Self {
        Self(Origin::Earlier(slot))
    }

    /// It is `extent` of an earlier field, as `text` says. A writer finds the number for that field.
    pub fn solved(slot: Slot, text: &'static str, extent: fn(Num) -> Num) -> Self {
        Self(Origin::Solved(Equation { slot, text, extent, fills: false }))
    }

    /// The same, but content that is shorter than the field says is filled up with zeros.
    pub fn filled(mut self) -> Self {
        if let Origin::Solved(equation) = &mut self.0 {
            equation.fills = true;
        }
        self
    }
}

impl<T: Integer> From<T> for Measure {
    fn from(value: T) -> Self {
        Self::is(value)
    }
}
