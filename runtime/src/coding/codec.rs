//! The trait that generated records implement, and the types that need no generated code.

use alloc::vec::Vec;
use core::fmt::Debug;
use core::marker::PhantomData;

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{DecompressError, TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::{Checker, Decoder, Reader, Speller, Writer, named, num};
use crate::visit::Symbolic;
use crate::{Error, Name, NameRef, Result, Tag};

/// Reads, writes and checks one stored type.
pub trait Codec: Sized + 'static {
    /// The value that owns its data.
    type Model;
    /// The value that borrows its data.
    type View<'a>: Copy + Debug;
    /// Values from outside that the layout depends on.
    type Params: Copy;
    /// The pools that its offsets point into.
    type Pools: Copy;

    /// The fewest bytes that it takes.
    const MIN_SIZE: usize;
    /// Whether it always takes just those.
    const IS_FIXED: bool;
    /// Whether zeros are a harmless default for it.
    const IS_PLAIN: bool = false;

    /// Reads a view.
    fn read<'a>(r: &mut Reader<'a>, params: Self::Params, pools: Self::Pools) -> Result<Self::View<'a>>;

    /// Copies a view, and all that it points to, into a model.
    fn own(view: Self::View<'_>, d: &mut Decoder) -> Result<Self::Model>;

    /// Writes a model.
    fn write(model: &Self::Model, w: &mut Writer<'_>, params: Self::Params) -> Result<()>;

    /// Applies the rules of this type and of all that it holds.
    fn apply_rules(_: &Self::Model, _: &mut Checker, _: Self::Params) {}
}

/// A codec of bytes.
#[derive(Clone, Copy, Debug)]
pub struct Packer {
    /// The content of stored bytes, unless it is larger than a limit.
    pub unpack: fn(&[u8], usize) -> Result<Vec<u8>>,
    /// The bytes to store for some content.
    pub pack: fn(&[u8]) -> Result<Vec<u8>>,
}

impl Packer {
    /// A zlib stream.
    pub const ZLIB: Self = Self {
        unpack: |stored, limit| Self::inflated(decompress_to_vec_zlib_with_limit(stored, limit), limit),
        pack: |plain| Ok(compress_to_vec_zlib(plain, 6)),
    };

    /// The outcome of inflating a stream.
    pub fn inflated(result: Result<Vec<u8>, DecompressError>, limit: usize) -> Result<Vec<u8>> {
        result.map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => Error::limit(format_args!("it inflates past the limit of {limit} bytes")),
            _ => Error::malformed("its compressed stream is damaged"),
        })
    }
}

/// A number, a tag or an array, whose view is its model.
pub trait Plain: 'static {
    /// What it is read as.
    type Value: Copy + Debug;
    /// Its size in bytes, or the least if that varies.
    const SIZE: usize;
    /// Whether it always has that size.
    const IS_FIXED: bool = true;
    /// The codec that stores it, if it has one.
    const SPELLER: Option<Speller> = None;
    /// Whether it is a number whose highest byte comes first.
    const IS_BIG_ENDIAN: bool = false;

    /// The value in exactly `SIZE` bytes.
    fn get(bytes: &[u8]) -> Self::Value;

    /// Reads the value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(r: &mut Reader<'_>) -> Result<Self::Value> {
        r.take(num(Self::SIZE)).map(Self::get)
    }

    /// Appends `value`.
    fn put(value: Self::Value, w: &mut Writer<'_>) -> Result<()>;
}

/// The number `T`, stored with its highest byte first.
#[derive(Debug)]
pub struct BigEndian<T>(PhantomData<T>);

macro_rules! plain_numbers {
    ($($type:ty),*) => {$(
        impl Plain for $type {
            type Value = Self;
            const SIZE: usize = size_of::<Self>();

            #[inline]
            fn get(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().unwrap_or_default())
            }

            #[inline]
            fn put(value: Self, w: &mut Writer<'_>) -> Result<()> {
                w.bytes(&value.to_le_bytes())
            }
        }

        impl Plain for BigEndian<$type> {
            type Value = $type;
            const SIZE: usize = size_of::<$type>();
            const IS_BIG_ENDIAN: bool = true;

            #[inline]
            fn get(bytes: &[u8]) -> $type {
                <$type>::from_be_bytes(bytes.try_into().unwrap_or_default())
            }

            #[inline]
            fn put(value: $type, w: &mut Writer<'_>) -> Result<()> {
                w.bytes(&value.to_be_bytes())
            }
        }
    )*};
}

plain_numbers!(u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);

impl Plain for Tag {
    type Value = Self;
    const SIZE: usize = 4;

    #[inline]
    fn get(bytes: &[u8]) -> Self {
        Self(bytes.try_into().unwrap_or_default())
    }

    fn put(value: Self, w: &mut Writer<'_>) -> Result<()> {
        w.bytes(&value.0)
    }
}

impl<P: Plain, const N: usize> Plain for [P; N] {
    type Value = [P::Value; N];
    const SIZE: usize = P::SIZE * N;

    #[inline]
    fn get(bytes: &[u8]) -> Self::Value {
        core::array::from_fn(|index| P::get(&bytes[index * P::SIZE..][..P::SIZE]))
    }

    fn put(values: Self::Value, w: &mut Writer<'_>) -> Result<()> {
        values.into_iter().try_for_each(|value| P::put(value, w))
    }
}

/// The enum or flag set `E`, stored as the integer `Stored`.
#[derive(Debug)]
pub struct As<Stored, E>(PhantomData<(Stored, E)>);

impl<Stored, E> Plain for As<Stored, E>
where
    Stored: Plain<Value: Into<u64> + TryFrom<i128>>,
    E: Symbolic + Copy + Debug + Default + 'static,
{
    type Value = E;
    const SIZE: usize = Stored::SIZE;
    const IS_FIXED: bool = <Stored as Plain>::IS_FIXED;
    const SPELLER: Option<Speller> = Stored::SPELLER;

    #[inline]
    fn get(bytes: &[u8]) -> E {
        // The generator refuses a field that is wider than its enum.
        named(Stored::get(bytes).into()).unwrap_or_default()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(r: &mut Reader<'_>) -> Result<E> {
        Ok(named(Stored::take(r)?.into()).unwrap_or_default())
    }

    fn put(value: E, w: &mut Writer<'_>) -> Result<()> {
        w.integer::<Stored>(value)
    }
}

impl<P: Plain> Codec for P {
    type Model = P::Value;
    type View<'a> = P::Value;
    type Params = ();
    type Pools = ();

    const MIN_SIZE: usize = P::SIZE;
    const IS_FIXED: bool = <P as Plain>::IS_FIXED;
    const IS_PLAIN: bool = P::SPELLER.is_none();

    #[inline]
    fn read(r: &mut Reader<'_>, (): (), (): ()) -> Result<P::Value> {
        r.plain::<P>()
    }

    #[inline]
    fn own(value: P::Value, _: &mut Decoder) -> Result<P::Value> {
        Ok(value)
    }

    #[inline]
    fn write(value: &P::Value, w: &mut Writer<'_>, (): ()) -> Result<()> {
        P::put(*value, w)
    }
}

/// A string that ends in a NUL.
impl Codec for Name {
    type Model = Self;
    type View<'a> = NameRef<'a>;
    type Params = ();
    type Pools = ();

    const MIN_SIZE: usize = 1;
    const IS_FIXED: bool = false;

    fn read<'a>(r: &mut Reader<'a>, (): (), (): ()) -> Result<NameRef<'a>> {
        r.cstr()
    }

    fn own(name: NameRef<'_>, d: &mut Decoder) -> Result<Self> {
        d.name(name)
    }

    fn write(name: &Self, w: &mut Writer<'_>, (): ()) -> Result<()> {
        w.cstr(name)
    }
}
