//! What generated code calls to hand a codec to the runtime.

use core::fmt::Debug;
use core::marker::PhantomData;

use dxschema_runtime::support::{Codec, Decoder, Packer, Plain, Reader, Speller, Sum, Writer};
use dxschema_runtime::{Error, Result};

use crate::{BytesCodec, Checksum, NumberCodec};

/// A number as the 64 bits that the runtime passes around.
pub trait Bits: Copy + Debug + Default + 'static {
    fn bits(self) -> u64;
    fn from_bits(bits: u64) -> Option<Self>;
}

macro_rules! bits {
    ($($($type:ty),* => |$number:ident| $to:expr, |$bits:ident| $from:expr;)*) => {$($(
        impl Bits for $type {
            #[inline]
            fn bits(self) -> u64 {
                let $number = self;
                $to
            }

            #[inline]
            fn from_bits($bits: u64) -> Option<Self> {
                $from
            }
        }
    )*)*};
}

bits! {
    u8, u16, u32 => |number| number.into(), |bits| bits.try_into().ok();
    i8, i16, i32 => |number| i64::from(number) as u64, |bits| (bits as i64).try_into().ok();
    u64 => |number| number, |bits| Some(bits);
    i64 => |number| number as u64, |bits| Some(bits as i64);
    f32 => |number| number.to_bits().into(), |bits| Some(f32::from_bits(bits as u32));
    f64 => |number| number.to_bits(), |bits| Some(f64::from_bits(bits));
}

/// A `T` that the codec `C` stores in `SIZE` bytes, or if that is 0 in as many as it likes.
#[derive(Debug)]
pub struct Coded<C, T, const SIZE: usize>(PhantomData<(C, T)>);

impl<C: NumberCodec<T>, T: Bits, const SIZE: usize> Coded<C, T, SIZE> {
    pub const CODEC: Speller = Speller {
        read: |stored| C::decode(stored).and_then(|(number, width)| Ok((number.bits(), Self::checked(width)?))),
        write: |bits| {
            let too_wide = || Error::invalid(format_args!("{bits} does not fit in {} bits", size_of::<T>() * 8));
            let bytes = C::encode(T::from_bits(bits).ok_or_else(too_wide)?)?;
            match C::decode(&bytes) {
                Ok((_, width)) if width == bytes.len() => Self::checked(width).map(|_| bytes),
                _ => Err(Error::invalid("its codec cannot read what it writes")),
            }
        },
    };

    #[inline]
    fn checked(width: usize) -> Result<usize> {
        if width > 0 && (SIZE == 0 || width == SIZE) {
            return Ok(width);
        }
        Err(Error::invalid(format_args!("its codec takes {width} bytes, which its schema does not allow")))
    }
}

impl<C: NumberCodec<T> + 'static, T: Bits, const SIZE: usize> Plain for Coded<C, T, SIZE> {
    type Value = T;
    const SIZE: usize = if SIZE == 0 { 1 } else { SIZE };
    const IS_FIXED: bool = SIZE > 0;
    const SPELLER: Option<Speller> = Some(Self::CODEC);

    fn get(bytes: &[u8]) -> T {
        C::decode(bytes).map(|(number, _)| number).unwrap_or_default()
    }

    #[inline]
    fn take(r: &mut Reader<'_>) -> Result<T> {
        Ok(T::from_bits(r.coded(Self::CODEC)?).unwrap_or_default())
    }

    fn put(number: T, w: &mut Writer<'_>) -> Result<()> {
        w.coded(Self::CODEC, number.bits())
    }
}

/// An element of a list whose file chooses the byte order. Its parameter says whether that is big-endian.
#[derive(Debug)]
pub struct Chosen<Little, Big>(PhantomData<(Little, Big)>);

impl<Little: Plain, Big: Plain<Value = Little::Value>> Codec for Chosen<Little, Big> {
    type Model = Little::Value;
    type View<'a> = Little::Value;
    type Params = (bool,);
    type Pools = ();

    const MIN_SIZE: usize = Little::SIZE;
    const IS_FIXED: bool = <Little as Plain>::IS_FIXED;
    const IS_PLAIN: bool = Little::SPELLER.is_none();

    #[inline]
    fn read(r: &mut Reader<'_>, (is_big_endian,): (bool,), (): ()) -> Result<Little::Value> {
        if is_big_endian { Big::take(r) } else { Little::take(r) }
    }

    fn own(value: Little::Value, _: &mut Decoder) -> Result<Little::Value> {
        Ok(value)
    }

    fn write(value: &Little::Value, w: &mut Writer<'_>, (is_big_endian,): (bool,)) -> Result<()> {
        if is_big_endian { Big::put(*value, w) } else { Little::put(*value, w) }
    }
}

/// The codec `C`, if it `applies`.
pub fn packer<C: BytesCodec>(applies: bool) -> Option<Packer> {
    applies.then_some(Packer { unpack: C::decode, pack: C::encode })
}

/// The checksum `C` of stored bytes.
pub fn sum<C: Checksum>() -> Sum {
    Sum::Of(C::of)
}

/// The checksum `C` of content that a codec stores.
pub fn sum_of<C: Checksum>(content: &[u8]) -> Sum {
    Sum::Known(C::of(content))
}
