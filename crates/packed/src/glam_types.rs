//! The vectors and matrices of `glam`, which are packed as their components.

use glam::*;

use super::Packed;
use super::derived::{Fault, Reader, Shape, Writer};

/// Calls a macro with each scalar, its vectors and their lengths, and its matrices and their rows and columns.
#[doc(hidden)]
#[macro_export]
macro_rules! for_each_glam_family {
    ($family:ident) => {
        $family!(f32: Vec2 = 2, Vec3 = 3, Vec3A = 3, Vec4 = 4, Quat = 4;
            Mat2 = 2 x 2, Mat3 = 3 x 3, Mat3A = 3 x 3, Mat4 = 4 x 4, Affine2 = 2 x 3, Affine3A = 3 x 4);
        $family!(f64: DVec2 = 2, DVec3 = 3, DVec4 = 4, DQuat = 4; DMat2 = 2 x 2, DMat3 = 3 x 3, DMat4 = 4 x 4);
        $family!(bool: BVec2 = 2, BVec3 = 3, BVec4 = 4;);
        $family!(i16: I16Vec2 = 2, I16Vec3 = 3, I16Vec4 = 4;);
        $family!(u16: U16Vec2 = 2, U16Vec3 = 3, U16Vec4 = 4;);
        $family!(i32: IVec2 = 2, IVec3 = 3, IVec4 = 4;);
        $family!(u32: UVec2 = 2, UVec3 = 3, UVec4 = 4;);
        $family!(i64: I64Vec2 = 2, I64Vec3 = 3, I64Vec4 = 4;);
        $family!(u64: U64Vec2 = 2, U64Vec3 = 3, U64Vec4 = 4;);
    };
}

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
