//! Record layouts that a stream defines for itself.

use super::bits::{Bits, MAX_WIDTH};
use super::{Record, Result, malformed};
use crate::generated::bitcode::Encoding;

/// Literals take no bits of a record, so without a limit a short stream could hold any number of operands. LLVM's
/// own abbreviations have at most five.
const MAX_LITERALS: usize = 16;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

#[derive(Clone, Copy)]
enum Scalar {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    Char6,
}

enum Operand {
    Scalar(Scalar),
    Array,
    Blob,
}

/// What follows a record's scalars.
enum Tail {
    None,
    Array(Scalar),
    Blob,
}

pub(super) struct Abbreviation {
    code: Scalar,
    scalars: Vec<Scalar>,
    tail: Tail,
}

impl Scalar {
    #[inline(always)]
    fn read(self, bits: &mut Bits<'_>) -> Result<u64> {
        Ok(match self {
            Self::Literal(value) => value,
            Self::Fixed(width) => bits.fixed(width),
            Self::Vbr(width) => bits.vbr(width)?,
            Self::Char6 => CHAR6[bits.fixed(6) as usize].into(),
        })
    }

    fn least_width(self) -> u32 {
        match self {
            Self::Literal(_) => 0,
            Self::Fixed(width) | Self::Vbr(width) => width,
            Self::Char6 => 6,
        }
    }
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
                (_, 0) => Scalar::Literal(0),
                (Encoding::FIXED, width) if width <= MAX_WIDTH.into() => Scalar::Fixed(width as u32),
                (_, width) if (2..=MAX_WIDTH.into()).contains(&width) => Scalar::Vbr(width as u32),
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
    pub fn define(bits: &mut Bits<'_>) -> Result<Self> {
        let at = bits.position;
        let count = bits.vbr(5)?;
        let (1.., Operand::Scalar(code)) = (count, Operand::define(bits)?) else {
            return Err(malformed!(at, "an abbreviation must start with the record's code"));
        };
        let mut abbreviation = Self { code, scalars: Vec::new(), tail: Tail::None };
        // A false count ends at the zeros past the stream, which are no encoding.
        for left in (1..count).rev() {
            abbreviation.tail = match (Operand::define(bits)?, left) {
                (Operand::Scalar(scalar), _) => {
                    abbreviation.scalars.push(scalar);
                    continue;
                }
                (Operand::Blob, 1) => Tail::Blob,
                (Operand::Array, 2) => match Operand::define(bits)? {
                    Operand::Scalar(element) if element.least_width() > 0 => Tail::Array(element),
                    _ => return Err(malformed!(at, "the elements of an array must be numbers of at least one bit")),
                },
                _ => return Err(malformed!(at, "an array or blob must end its abbreviation")),
            };
            break;
        }
        if abbreviation.scalars.iter().filter(|scalar| scalar.least_width() == 0).count() > MAX_LITERALS {
            return Err(malformed!(at, "an abbreviation has more than {MAX_LITERALS} literal operands"));
        }
        Ok(abbreviation)
    }

    /// Appends a record's operands, and returns its code.
    #[inline(always)]
    pub fn read(&self, bits: &mut Bits<'_>, end: usize, record: &mut Record) -> Result<u64> {
        let code = self.code.read(bits)?;
        for scalar in &self.scalars {
            record.operands.push(scalar.read(bits)?);
        }
        match self.tail {
            Tail::None => {}
            Tail::Array(element) => {
                let slots = record.grow(bits.count(element.least_width(), end)?);
                if let Scalar::Fixed(width) = element {
                    bits.fill(slots, width);
                } else {
                    for slot in slots {
                        *slot = element.read(bits)?;
                    }
                }
            }
            Tail::Blob => {
                let slots = record.grow(bits.count(8, end)?);
                bits.align();
                bits.fill(slots, 8);
                bits.align();
            }
        }
        Ok(code)
    }
}
