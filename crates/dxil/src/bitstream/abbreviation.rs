//! Record layouts that a stream defines for itself.

use super::bits::{Bits, MAX_WIDTH};
use super::{Record, Result, malformed};
use crate::generated::bitcode::Encoding;

/// Literals take no bits of a record, so without a limit a short stream could hold any number of operands. LLVM's
/// own abbreviations have at most five.
const MAX_LITERALS: usize = 16;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// The index of each byte in [`CHAR6`], or 64.
const CHAR6_INDEX: [u8; 256] = {
    let (mut indices, mut index) = ([64; 256], 0);
    while index < CHAR6.len() {
        indices[CHAR6[index] as usize] = index as u8;
        index += 1;
    }
    indices
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Literal(u64),
    Fixed(u32),
    /// A fixed field of more than [`MAX_WIDTH`] bits.
    Wide(u32),
    Vbr(u32),
    Char6,
    /// A field of no bits, which is 0.
    Empty(Encoding),
}

enum Operand {
    Scalar(Scalar),
    Array,
    Blob,
    /// Chunks of one bit, or of more than [`MAX_WIDTH`].
    Unusable,
}

/// What follows a record's scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tail {
    None,
    Array(Scalar),
    Blob,
    /// The abbreviation makes no sense. As in LLVM, that is a fault only once a record uses it.
    Faulty,
}

/// A layout for records: the width and encoding of each operand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abbreviation {
    pub(crate) code: Scalar,
    pub(crate) scalars: smallvec::SmallVec<[Scalar; 4]>,
    pub(crate) tail: Tail,
}

impl Scalar {
    #[inline(always)]
    fn read(self, bits: &mut Bits<'_>) -> Result<u64> {
        Ok(match self {
            Self::Literal(value) => value,
            Self::Fixed(width) => bits.fixed(width),
            Self::Vbr(width) => bits.vbr(width)?,
            Self::Char6 => CHAR6[bits.fixed(6) as usize].into(),
            Self::Wide(width) => bits.fixed(MAX_WIDTH) | bits.fixed(width - MAX_WIDTH) << MAX_WIDTH,
            Self::Empty(_) => 0,
        })
    }

    fn least_width(self) -> u32 {
        match self {
            Self::Literal(_) | Self::Empty(_) => 0,
            Self::Fixed(width) | Self::Wide(width) | Self::Vbr(width) => width,
            Self::Char6 => 6,
        }
    }

    #[inline(always)]
    fn holds(self, value: u64) -> bool {
        match self {
            Self::Literal(literal) => value == literal,
            Self::Fixed(width) | Self::Wide(width) => u64::BITS - value.leading_zeros() <= width,
            Self::Vbr(_) => true,
            Self::Char6 => char6(value) < 64,
            Self::Empty(_) => value == 0,
        }
    }
}

/// The six bits for a character, or 64 if it has none.
#[inline(always)]
pub(super) fn char6(character: u64) -> u64 {
    u8::try_from(character).map_or(64, |byte| CHAR6_INDEX[usize::from(byte)].into())
}

impl Operand {
    #[inline(always)]
    fn define(bits: &mut Bits<'_>) -> Result<Self> {
        let at = bits.position;
        if bits.fixed(1) == 1 {
            return Ok(Self::Scalar(Scalar::Literal(bits.vbr(8)?)));
        }
        Ok(match Encoding(bits.fixed(3) as u32) {
            encoding @ (Encoding::FIXED | Encoding::VBR) => Self::Scalar(match (encoding, bits.vbr(5)?) {
                (_, 0) => Scalar::Empty(encoding),
                (Encoding::FIXED, width) if width <= MAX_WIDTH.into() => Scalar::Fixed(width as u32),
                (Encoding::FIXED, width @ ..=64) => Scalar::Wide(width as u32),
                (_, width) if (2..=MAX_WIDTH.into()).contains(&width) => Scalar::Vbr(width as u32),
                (_, ..=64) => return Ok(Self::Unusable),
                (_, width) => return Err(malformed!(at, "a {encoding} operand cannot be {width} bits wide")),
            }),
            Encoding::CHAR6 => Self::Scalar(Scalar::Char6),
            Encoding::ARRAY => Self::Array,
            Encoding::BLOB => Self::Blob,
            Encoding(other) => return Err(malformed!(at, "an abbreviation uses the unknown encoding {other}")),
        })
    }
}

impl Abbreviation {
    pub(crate) fn new(code: u32, scalars: &[Scalar], tail: Tail) -> Self {
        Self { code: Scalar::Literal(code.into()), scalars: scalars.into(), tail }
    }

    pub(super) fn define(bits: &mut Bits<'_>) -> Result<Self> {
        let at = bits.position;
        let count = bits.vbr(5)?;
        if count == 0 {
            return Err(malformed!(at, "an abbreviation has no operands"));
        }
        let mut abbreviation = Self { code: Scalar::Literal(0), scalars: Default::default(), tail: Tail::None };
        let mut is_in_array = false;
        // A false count ends at the zeros past the stream, which are no encoding.
        for left in (0..count).rev() {
            let is_first = left == count - 1;
            match (Operand::define(bits)?, left) {
                _ if abbreviation.tail == Tail::Faulty => {}
                (Operand::Scalar(code), _) if is_first => abbreviation.code = code,
                (Operand::Scalar(scalar), _) if !is_in_array => abbreviation.scalars.push(scalar),
                (Operand::Scalar(element), _) if element.least_width() > 0 => abbreviation.tail = Tail::Array(element),
                (Operand::Array, 1) if !is_first => is_in_array = true,
                (Operand::Blob, 0) if !is_first && !is_in_array => abbreviation.tail = Tail::Blob,
                _ => abbreviation.tail = Tail::Faulty,
            }
        }
        let literals = || abbreviation.scalars.iter().filter(|scalar| scalar.least_width() == 0).count();
        if count > MAX_LITERALS as u64 && literals() > MAX_LITERALS {
            return Err(malformed!(Limit: at, "an abbreviation has more than {MAX_LITERALS} literal operands"));
        }
        Ok(abbreviation)
    }

    /// Appends a record's operands, and returns its code.
    #[inline(always)]
    pub(super) fn read(&self, bits: &mut Bits<'_>, record: &mut Record) -> Result<u64> {
        let code = self.code.read(bits)?;
        for scalar in &self.scalars {
            record.operands.push(scalar.read(bits)?);
        }
        match self.tail {
            Tail::None => {}
            Tail::Array(element) => {
                let (count, operands) = (bits.count(element.least_width())?, &mut record.operands);
                match element {
                    Scalar::Fixed(8) => bits.extend::<8>(operands, count, |byte| byte),
                    Scalar::Fixed(7) => bits.extend::<7>(operands, count, |byte| byte),
                    Scalar::Char6 => bits.extend::<6>(operands, count, |number| CHAR6[number as usize].into()),
                    Scalar::Vbr(6) => bits.extend_vbr6(operands, count)?,
                    Scalar::Fixed(width) => operands.extend((0..count).map(|_| bits.fixed(width))),
                    _ => {
                        for _ in 0..count {
                            operands.push(element.read(bits)?);
                        }
                    }
                }
            }
            Tail::Faulty => return Err(malformed!(record.bit, "a record uses an abbreviation that is malformed")),
            Tail::Blob => {
                let count = bits.count(8)?;
                bits.align();
                bits.extend::<8>(&mut record.operands, count, |byte| byte);
                bits.align();
            }
        }
        Ok(code)
    }

    /// A bit for each code that it may hold, at that code modulo 64.
    pub(super) fn codes(&self) -> u64 {
        if let Scalar::Literal(code) = self.code { 1 << (code % 64) } else { u64::MAX }
    }

    /// Whether a record can be written with it.
    #[inline]
    pub(super) fn holds(&self, code: u32, operands: &[u64]) -> bool {
        self.code.holds(code.into())
            && operands.split_at_checked(self.scalars.len()).is_some_and(|(first, rest)| {
                self.scalars.iter().zip(first).all(|(scalar, &value)| scalar.holds(value))
                    && match self.tail {
                        Tail::None => rest.is_empty(),
                        Tail::Faulty => false,
                        Tail::Array(Scalar::Char6) => rest.iter().all(|&value| char6(value) < 64),
                        Tail::Array(element) => element.holds(rest.iter().fold(0, |all, value| all | value)),
                        Tail::Blob => rest.iter().all(|&value| value < 256),
                    }
            })
    }
}
