//! Codecs of numbers.

use alloc::vec::Vec;

use dxschema_runtime::{Error, Result};

/// Stores a number of the type `T` in bytes that say themselves where they end.
///
/// Views call `decode`, so it should not allocate. If a number has several spellings, a file keeps the one that it had.
pub trait NumberCodec<T> {
    /// The number at the start of `stored`, and how many bytes it takes: at least one.
    fn decode(stored: &[u8]) -> Result<(T, usize)>;

    /// The bytes to store.
    fn encode(number: T) -> Result<Vec<u8>>;
}

/// `leb128`: seven bits in a byte, lowest first, as in WebAssembly and DWARF. It is signed if its type is.
#[derive(Debug)]
pub struct Leb128;

#[inline]
fn read_leb128(stored: &[u8], bits: u32, is_signed: bool) -> Result<(i128, usize)> {
    let (mut number, most) = (0, bits.div_ceil(7) as usize);
    for (index, &byte) in stored.iter().take(most).enumerate() {
        number |= i128::from(byte & 0x7F) << (7 * index);
        if byte & 0x80 == 0 {
            let sign = i128::from(is_signed && byte & 0x40 != 0) << (7 * index + 7);
            return Ok((number - sign, index + 1));
        }
    }
    Err(match stored.len() < most {
        true => Error::truncated("the number is cut short"),
        false => Error::malformed(format_args!("the number goes on for more than {most} bytes")),
    })
}

fn write_leb128(mut number: i128, is_signed: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    while !(if is_signed { -64..64 } else { 0..128 }).contains(&number) {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8 & 0x7F);
    bytes
}

macro_rules! leb128 {
    ($($type:ty),*) => {$(
        impl NumberCodec<$type> for Leb128 {
            #[inline]
            fn decode(stored: &[u8]) -> Result<($type, usize)> {
                let (number, width) = read_leb128(stored, <$type>::BITS, <$type>::MIN != 0)?;
                let too_wide = |_| Error::malformed(format_args!("{number} does not fit in {} bits", <$type>::BITS));
                Ok((number.try_into().map_err(too_wide)?, width))
            }

            fn encode(number: $type) -> Result<Vec<u8>> {
                Ok(write_leb128(number.into(), <$type>::MIN != 0))
            }
        }
    )*};
}

leb128!(u8, u16, u32, u64, i8, i16, i32, i64);

/// The first `N` of the stored bytes, lowest first.
#[inline]
fn first<const N: usize>(stored: &[u8], is_big_endian: bool) -> Result<[u8; N]> {
    let short = || Error::truncated(format_args!("it needs {N} bytes, and only {} are left", stored.len()));
    Ok(ordered(*stored.first_chunk().ok_or_else(short)?, is_big_endian))
}

#[inline]
fn ordered<const N: usize>(mut bytes: [u8; N], is_big_endian: bool) -> [u8; N] {
    if is_big_endian {
        bytes.reverse();
    }
    bytes
}

/// `u24` and `i24`: three bytes, which a model holds as a `u32` or an `i32`.
#[derive(Debug)]
pub struct Int24<const IS_BIG_ENDIAN: bool>;

macro_rules! int24 {
    ($($type:ty),*) => {$(
        impl<const IS_BIG_ENDIAN: bool> NumberCodec<$type> for Int24<IS_BIG_ENDIAN> {
            #[inline]
            fn decode(stored: &[u8]) -> Result<($type, usize)> {
                let [low, middle, high] = first(stored, IS_BIG_ENDIAN)?;
                Ok((<$type>::from_le_bytes([0, low, middle, high]) >> 8, 3))
            }

            fn encode(number: $type) -> Result<Vec<u8>> {
                if number << 8 >> 8 != number {
                    return Err(Error::invalid(format_args!("{number} does not fit in 24 bits")));
                }
                let [low, middle, high, _] = number.to_le_bytes();
                Ok(ordered([low, middle, high], IS_BIG_ENDIAN).to_vec())
            }
        }
    )*};
}

int24!(u32, i32);

/// `f16`: IEEE 754's half precision, which a model holds as an `f32`. Writing rounds to the nearest value.
#[derive(Debug)]
pub struct Half<const IS_BIG_ENDIAN: bool>;

/// The smallest half above zero.
const HALF_STEP: f32 = 1.0 / (1 << 24) as f32;
/// How much larger the exponent of an `f32` is, in its place.
const REBIAS: u32 = (127 - 15) << 23;

// By hand, because converters set the quiet bit of a NaN, and each file must come back as it was.
impl<const IS_BIG_ENDIAN: bool> NumberCodec<f32> for Half<IS_BIG_ENDIAN> {
    #[inline]
    fn decode(stored: &[u8]) -> Result<(f32, usize)> {
        let half = u32::from(u16::from_le_bytes(first(stored, IS_BIG_ENDIAN)?));
        let magnitude = match half & 0x7FFF {
            small @ ..0x400 => (small as f32 * HALF_STEP).to_bits(),
            special @ 0x7C00.. => special << 13 | 0x7F80_0000,
            usual => (usual << 13) + REBIAS,
        };
        Ok((f32::from_bits((half & 0x8000) << 16 | magnitude), 2))
    }

    fn encode(number: f32) -> Result<Vec<u8>> {
        let bits = number.abs().to_bits();
        let magnitude = match number.abs() {
            f32::INFINITY => 0x7C00,
            65520.0.. => return Err(Error::invalid(format_args!("{number} is too large for a 16-bit float"))),
            _ if number.is_nan() => 0x7C00 | (bits >> 13 & 0x3FF).max(1),
            // Next to one half, the lowest bit of an `f32` is one step, so the addition rounds.
            small if small < 1024.0 * HALF_STEP => (small + 0.5).to_bits() - 0.5_f32.to_bits(),
            _ => (bits - REBIAS + 0xFFF + (bits >> 13 & 1)) >> 13,
        };
        Ok(ordered(((number.to_bits() >> 16 & 0x8000 | magnitude) as u16).to_le_bytes(), IS_BIG_ENDIAN).to_vec())
    }
}
