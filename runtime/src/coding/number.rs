//! The integers of schema expressions.

use core::cmp::Ordering;
use core::fmt;
use core::ops::{Add, BitAnd, BitOr, Div, Mul, Range, Rem, Shl, Shr, Sub};

use crate::Tag;
use crate::visit::Symbolic;

/// An integer that holds any field and saturates instead of wrapping.
#[derive(Clone, Copy, Debug, Default)]
pub struct Num(pub i128);

/// Whatever an expression can use as an integer.
pub trait Integer: Copy {
    /// Its value. An absent one is 0.
    fn to_num(self) -> Num;
}

/// `value`, ready for arithmetic.
#[inline]
pub fn num(value: impl Integer) -> Num {
    value.to_num()
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Integer for $type {
            #[inline]
            fn to_num(self) -> Num {
                Num(self as i128)
            }
        }
    )*};
}

integers!(bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, i128);

impl Integer for Num {
    #[inline]
    fn to_num(self) -> Num {
        self
    }
}

impl Integer for Tag {
    #[inline]
    fn to_num(self) -> Num {
        num(u32::from_le_bytes(self.0))
    }
}

impl<T: Symbolic + Copy> Integer for T {
    #[inline]
    fn to_num(self) -> Num {
        num(self.number())
    }
}

impl<T: Integer> Integer for Option<T> {
    #[inline]
    fn to_num(self) -> Num {
        self.map_or(Num(0), num)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident |$left:ident, $right:ident| $result:expr;)*) => {$(
        impl<T: Integer> $trait<T> for Num {
            type Output = Self;

            #[inline]
            fn $method(self, other: T) -> Self {
                let ($left, $right) = (self.0, num(other).0);
                Self($result)
            }
        }
    )*};
}

/// Saturating costs a dozen multiplications, which factors of 64 bits never need.
#[inline]
fn multiply(left: i128, right: i128) -> i128 {
    if i64::try_from(left).is_ok() && i64::try_from(right).is_ok() { left * right } else { left.saturating_mul(right) }
}

/// A negative count shifts nothing, and a huge one as far as there are bits.
#[inline]
fn shift(count: i128) -> u32 {
    count.clamp(0, 126) as u32
}

// The generator admits only positive literals as divisors.
operators! {
    Add add |left, right| left.saturating_add(right);
    Sub sub |left, right| left.saturating_sub(right);
    Mul mul |left, right| multiply(left, right);
    Div div |left, right| left / right;
    Rem rem |left, right| left % right;
    BitAnd bitand |left, right| left & right;
    BitOr bitor |left, right| left | right;
    Shl shl |left, right| left.saturating_mul(1 << shift(right));
    Shr shr |left, right| left >> shift(right);
}

/// The smaller of two integers.
#[inline]
pub fn min(left: impl Integer, right: impl Integer) -> Num {
    Num(num(left).0.min(num(right).0))
}

/// The larger of two integers.
#[inline]
pub fn max(left: impl Integer, right: impl Integer) -> Num {
    Num(num(left).0.max(num(right).0))
}

impl<T: Integer> PartialEq<T> for Num {
    #[inline]
    fn eq(&self, other: &T) -> bool {
        self.0 == num(*other).0
    }
}

impl<T: Integer> PartialOrd<T> for Num {
    #[inline]
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        self.0.partial_cmp(&num(*other).0)
    }
}

impl fmt::Display for Num {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The value of the enum `E` that has this number, if it fits.
#[inline]
pub fn named<E: Symbolic + Default>(number: impl Integer) -> Option<E> {
    let mut value = E::default();
    value.set_number(num(number).0.try_into().ok()?).then_some(value)
}

/// A computed number as the type of its field. Writing that field fails if it does not fit.
#[inline]
pub fn narrow<T: TryFrom<i128> + Default>(number: impl Integer) -> T {
    num(number).0.try_into().unwrap_or_default()
}

/// Whether `tag` is one of `choices`. A `match` would compare them byte by byte.
#[inline]
pub fn is_any<const N: usize>(tag: Tag, choices: [&[u8; 4]; N]) -> bool {
    choices.iter().fold(false, |found, choice| found | (tag.0 == **choice))
}

/// An element of an array, if there is one at `index`.
#[inline]
pub fn element<T: Copy>(array: &[T], index: impl Integer) -> Option<T> {
    array.get(usize::try_from(num(index).0).ok()?).copied()
}

/// What a range of bits can be read as.
pub trait FromBits {
    fn from_bits(bits: u64) -> Self;
}

macro_rules! from_bits {
    ($($type:ty),*) => {$(
        impl FromBits for $type {
            #[inline]
            fn from_bits(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}

from_bits!(u8, u16, u32, u64);

impl FromBits for bool {
    #[inline]
    fn from_bits(bits: u64) -> Self {
        bits != 0
    }
}

impl<E: Symbolic + Default> FromBits for E {
    #[inline]
    fn from_bits(bits: u64) -> Self {
        named(bits).unwrap_or_default()
    }
}

/// The bits `range` of `word`.
#[inline]
pub fn bits<T: FromBits>(word: impl Into<u64>, range: Range<u32>) -> T {
    T::from_bits(word.into() >> range.start & u64::MAX >> (64 - range.len()))
}

/// The lowest revision that holds every field that is set, given whether each revision after the first has one.
#[inline]
pub fn revision(is_used: &[bool]) -> u32 {
    is_used.iter().rposition(|&is_used| is_used).map_or(0, |position| position as u32 + 1)
}

/// The highest revision that fits in `size` bytes, given the size of each.
#[inline]
pub fn revision_at(sizes: &[u32], size: impl Integer) -> u32 {
    sizes.iter().rposition(|&needed| num(size) >= needed).unwrap_or(0) as u32
}

/// Shows a value in a message, or `none`.
#[derive(Debug)]
pub struct Shown<T>(pub Option<T>);

impl<T: fmt::Display> fmt::Display for Shown<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(value) => value.fmt(formatter),
            None => formatter.write_str("none"),
        }
    }
}
