//! The types that are packed without a derive.

use core::marker::PhantomData;

use super::Packed;
use super::derived::{BitField, Fault, Reader, Shape, Writer, read_enum, write_enum};

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Packed for $number {
            const SIZE: usize = size_of::<Self>();

            #[inline]
            fn __read(reader: &mut Reader<'_>) -> Result<Self, Fault> {
                reader.take().map(Self::from_le_bytes)
            }

            #[inline]
            fn __write(&self, writer: &mut Writer<'_>) -> Result<(), Fault> {
                writer.put(&self.to_le_bytes())
            }
        }
    )*};
}

numbers!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64);

macro_rules! bit_fields {
    ($($integer:ty)*) => {$(
        impl BitField for $integer {
            const SIGNED: bool = Self::MIN != 0;
            const MOST_BITS: u32 = Self::BITS;

            #[inline]
            fn from_number(number: i128) -> Option<Self> {
                number.try_into().ok()
            }

            #[inline]
            fn to_number(&self) -> i128 {
                (*self).into()
            }
        }
    )*};
}

bit_fields!(u8 u16 u32 u64 i8 i16 i32 i64);

impl BitField for bool {
    const SIGNED: bool = false;
    const MOST_BITS: u32 = 1;

    #[inline]
    fn from_number(number: i128) -> Option<Self> {
        matches!(number, 0 | 1).then_some(number == 1)
    }

    #[inline]
    fn to_number(&self) -> i128 {
        (*self).into()
    }
}

impl Packed for bool {
    const SIZE: usize = 1;

    #[inline]
    fn __read(reader: &mut Reader<'_>) -> Result<Self, Fault> {
        read_enum::<Self, u8>(reader)
    }

    #[inline]
    fn __write(&self, writer: &mut Writer<'_>) -> Result<(), Fault> {
        write_enum::<Self, u8>(self, writer)
    }
}

impl<T: ?Sized> Packed for PhantomData<T> {
    const SIZE: usize = 0;

    fn __read(_: &mut Reader<'_>) -> Result<Self, Fault> {
        Ok(Self)
    }

    fn __write(&self, _: &mut Writer<'_>) -> Result<(), Fault> {
        Ok(())
    }
}

impl<T: Packed, const COUNT: usize> Packed for [T; COUNT] {
    const SIZE: usize = T::SIZE * COUNT;
    const __SHAPE: &'static Shape = &Shape::Array(T::SIZE, T::__SHAPE);

    #[inline]
    fn __read(reader: &mut Reader<'_>) -> Result<Self, Fault> {
        // `array::try_from_fn` is not stable.
        let mut elements = [const { None }; COUNT];
        for element in &mut elements {
            *element = Some(T::__read(reader)?);
        }
        Ok(elements.map(|element| element.expect("the loop fills every element")))
    }

    #[inline]
    fn __write(&self, writer: &mut Writer<'_>) -> Result<(), Fault> {
        self.iter().try_for_each(|element| element.__write(writer))
    }
}

/// Makes a generated enum or flag set `Packed`.
#[doc(hidden)]
#[macro_export]
macro_rules! __packed_newtype {
    ($name:ident, $repr:ty) => {
        impl $crate::Packed for $name {
            const SIZE: usize = <$repr as $crate::Packed>::SIZE;

            #[inline]
            fn __read(
                reader: &mut $crate::derived::Reader<'_>,
            ) -> ::core::result::Result<Self, $crate::derived::Fault> {
                <$repr as $crate::Packed>::__read(reader).map(Self)
            }

            #[inline]
            fn __write(
                &self,
                writer: &mut $crate::derived::Writer<'_>,
            ) -> ::core::result::Result<(), $crate::derived::Fault> {
                $crate::Packed::__write(&self.0, writer)
            }
        }

        impl $crate::derived::BitField for $name {
            const SIGNED: bool = false;
            const MOST_BITS: u32 = <$repr>::BITS;

            #[inline]
            fn from_number(number: i128) -> ::core::option::Option<Self> {
                <$repr as $crate::derived::BitField>::from_number(number).map(Self)
            }

            #[inline]
            fn to_number(&self) -> i128 {
                $crate::derived::BitField::to_number(&self.0)
            }
        }
    };
}
