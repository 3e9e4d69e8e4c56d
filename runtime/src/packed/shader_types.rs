//! `Half`, and the vectors and matrices of `glam`, which are packed as their components.

use super::Packed;
use super::derived::{Fault, Reader, Shape, Writer};
use crate::cbuffer::Half;

macro_rules! packed_as {
    ($($ty:ty as $parts:ty, $to:expr, $from:expr;)*) => {$(
        impl Packed for $ty {
            const SIZE: usize = <$parts as Packed>::SIZE;
            const __SHAPE: &'static Shape = <$parts>::__SHAPE;

            #[inline]
            fn __read(reader: &mut Reader<'_>) -> Result<Self, Fault> {
                <$parts>::__read(reader).map($from)
            }

            #[inline]
            fn __write(&self, writer: &mut Writer<'_>) -> Result<(), Fault> {
                <$parts>::__write(&$to(*self), writer)
            }
        }
    )*};
}

packed_as! {
    Half as u16, Half::to_bits, Half::from_bits;
}

#[cfg(feature = "glam")]
mod glam_types {
    use glam::*;

    use super::{Fault, Packed, Reader, Shape, Writer};
    use crate::cbuffer::for_each_glam_family;

    macro_rules! family {
        ($scalar:ty: $($vector:ty = $length:literal),*; $($matrix:ty = $rows:literal x $columns:literal),*) => {
            packed_as! {
                $($vector as [$scalar; $length], <[$scalar; $length]>::from, Self::from_array;)*
                $($matrix as [[$scalar; $rows]; $columns],
                    |matrix: Self| matrix.to_cols_array_2d(), |columns| Self::from_cols_array_2d(&columns);)*
            }
        };
    }

    for_each_glam_family!(family);
}
