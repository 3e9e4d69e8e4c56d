//! Bit fields.

use super::error::{Fault, Problem};

/// A type whose values are numbers, so that it can be stored in any run of bits that is wide enough.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a bit field",
    note = "`bits` and `type` take an integer, a `bool`, a `Packed` enum, or a generated enum or flag set"
)]
pub trait BitField: Sized {
    /// Whether the highest stored bit is a sign.
    const SIGNED: bool;
    /// The most bits that it can hold.
    const MOST_BITS: u32;
    /// The bits that its variants need.
    const FEWEST_BITS: u32 = 1;

    /// The value that has this number.
    fn from_number(number: i128) -> Option<Self>;

    /// Its number.
    fn to_number(&self) -> i128;
}

/// The bits needed to hold each of `numbers`.
pub const fn bits_for(mut numbers: &[i128], signed: bool) -> u32 {
    let mut magnitudes = 0;
    while let [number, rest @ ..] = numbers {
        magnitudes |= if *number < 0 { !*number } else { *number };
        numbers = rest;
    }
    i128::BITS - magnitudes.leading_zeros() + signed as u32
}

/// Where a bit field is in its number.
#[derive(Clone, Copy)]
pub struct Place {
    /// The field's name.
    pub name: &'static str,
    /// The bit that is the lowest of its value.
    pub shift: u32,
    /// The bits that its value may have. Never zero.
    pub mask: u64,
}

impl Place {
    #[inline]
    fn number<T: BitField>(self, bits: u64) -> i128 {
        let above = self.mask.leading_zeros();
        if T::SIGNED { ((bits << above).cast_signed() >> above).into() } else { bits.into() }
    }
}

/// A number that is split into bit fields.
pub struct Unit {
    pub(super) word: u64,
    pub(super) offset: usize,
}

impl Unit {
    /// Reads a field.
    #[inline]
    pub fn get<T: BitField>(&self, place: Place) -> Result<T, Fault> {
        let number = place.number::<T>((self.word >> place.shift) & place.mask);
        T::from_number(number).ok_or_else(|| self.fault(place, Problem::no_such_value::<T>(number)))
    }

    /// Adds a field.
    #[inline]
    pub fn set<T: BitField>(&mut self, place: Place, value: &T) -> Result<(), Fault> {
        let number = value.to_number();
        let bits = number as u64 & place.mask;
        if place.number::<T>(bits) != number {
            return Err(self.fault(place, Problem::DoesNotFit { number, mask: place.mask }));
        }
        self.word |= bits << place.shift;
        Ok(())
    }

    fn fault(&self, place: Place, problem: Problem) -> Fault {
        Fault::new(self.offset, problem).in_bit_field(place.name)
    }
}
