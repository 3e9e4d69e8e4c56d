//! Rust types as signatures and as their members.

use super::{Attribute, Element, Options, Stream, Type};
use crate::cbuffer::Half;
use dxschema_runtime::components::{ComponentType, VertexFormat};

/// A Rust type that can be a member of a signature.
///
/// An array of up to four numbers is a vector, and any other array takes a row for each item.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a signature",
    note = "use a number, an array, a `glam` or `mint` type with that feature, or a struct that derives `Signature`"
)]
pub trait Varying {
    /// What a shader sees, and how it is stored in a vertex buffer.
    const TYPE: Type<'static>;
}

/// A struct that is the input or output of a stage. Derive it, with the `macros` feature.
pub trait Signature: Varying {
    /// The signature point, and the options that it was packed with.
    const OPTIONS: Options;
    /// The elements that DXC makes of the same struct, in the order of their IDs.
    const ELEMENTS: &'static [Element<'static>];
}

/// A vertex as one vertex buffer holds it, or as several do. `#[derive(Signature)]` implements this at the point `VSIn`.
pub trait VertexInput: Signature {
    /// The input layout. `SV_VertexID` and `SV_InstanceID` are not read from the buffer, and are left out.
    const ATTRIBUTES: &'static [Attribute<'static>];
    /// The bytes from one vertex to the next, in the first of the [`STREAMS`](Self::STREAMS).
    const STRIDE: u32;
    /// Its vertex buffers, in the order of their fields.
    const STREAMS: &'static [Stream] = &[Stream::new(0, Self::STRIDE, None)];
}

macro_rules! numbers {
    ($($number:ty: $component:ident $format:ident,)*) => {$(
        impl Varying for $number {
            const TYPE: Type<'static> = Type::number::<Self>(ComponentType::$component, VertexFormat::$format);
        }
    )*};
}

numbers! {
    bool: I1 UNKNOWN,
    f32: F32 R32_FLOAT,
    i32: I32 R32_SINT,
    u32: U32 R32_UINT,
    Half: F16 R16_FLOAT,
    i16: I16 R16_SINT,
    u16: U16 R16_UINT,
    // Shaders have no bytes, so the input assembler widens them.
    i8: I32 R8_SINT,
    u8: U32 R8_UINT,
}

#[diagnostic::do_not_recommend]
impl<T: Varying, const LENGTH: usize> Varying for [T; LENGTH] {
    const TYPE: Type<'static> = T::TYPE.repeated(LENGTH);
}

/// Implements [`Varying`] for types that are laid out like an array, but for padding after each vector.
#[cfg(any(feature = "glam", feature = "mint"))]
macro_rules! like_arrays {
    ($($(for $parameter:ident)? [$name:ty] $number:ty, $columns:literal x $rows:literal;)*) => {$(
        impl$(<$parameter: Varying>)? Varying for $name {
            const TYPE: Type<'static> = match (<[$number; $columns]>::TYPE.sized(size_of::<Self>() / $rows), $rows) {
                (vector, 1) => vector,
                (vector, rows) => vector.array(rows),
            };
        }
    )*};
}

#[cfg(feature = "glam")]
like_arrays! {
    [glam::Vec2] f32, 2 x 1;
    [glam::Vec3] f32, 3 x 1;
    [glam::Vec3A] f32, 3 x 1;
    [glam::Vec4] f32, 4 x 1;
    [glam::Quat] f32, 4 x 1;
    [glam::Mat2] f32, 2 x 2;
    [glam::Mat3] f32, 3 x 3;
    [glam::Mat3A] f32, 3 x 3;
    [glam::Mat4] f32, 4 x 4;
    [glam::IVec2] i32, 2 x 1;
    [glam::IVec3] i32, 3 x 1;
    [glam::IVec4] i32, 4 x 1;
    [glam::UVec2] u32, 2 x 1;
    [glam::UVec3] u32, 3 x 1;
    [glam::UVec4] u32, 4 x 1;
    [glam::I16Vec2] i16, 2 x 1;
    [glam::I16Vec3] i16, 3 x 1;
    [glam::I16Vec4] i16, 4 x 1;
    [glam::U16Vec2] u16, 2 x 1;
    [glam::U16Vec3] u16, 3 x 1;
    [glam::U16Vec4] u16, 4 x 1;
}

#[cfg(feature = "mint")]
like_arrays! {
    for T [mint::Vector2<T>] T, 2 x 1;
    for T [mint::Vector3<T>] T, 3 x 1;
    for T [mint::Vector4<T>] T, 4 x 1;
    for T [mint::Point2<T>] T, 2 x 1;
    for T [mint::Point3<T>] T, 3 x 1;
    for T [mint::Quaternion<T>] T, 4 x 1;
    for T [mint::ColumnMatrix2<T>] T, 2 x 2;
    for T [mint::ColumnMatrix2x3<T>] T, 2 x 3;
    for T [mint::ColumnMatrix2x4<T>] T, 2 x 4;
    for T [mint::ColumnMatrix3x2<T>] T, 3 x 2;
    for T [mint::ColumnMatrix3<T>] T, 3 x 3;
    for T [mint::ColumnMatrix3x4<T>] T, 3 x 4;
    for T [mint::ColumnMatrix4x2<T>] T, 4 x 2;
    for T [mint::ColumnMatrix4x3<T>] T, 4 x 3;
    for T [mint::ColumnMatrix4<T>] T, 4 x 4;
    for T [mint::RowMatrix2<T>] T, 2 x 2;
    for T [mint::RowMatrix2x3<T>] T, 3 x 2;
    for T [mint::RowMatrix2x4<T>] T, 4 x 2;
    for T [mint::RowMatrix3x2<T>] T, 2 x 3;
    for T [mint::RowMatrix3<T>] T, 3 x 3;
    for T [mint::RowMatrix3x4<T>] T, 4 x 3;
    for T [mint::RowMatrix4x2<T>] T, 2 x 4;
    for T [mint::RowMatrix4x3<T>] T, 3 x 4;
    for T [mint::RowMatrix4<T>] T, 4 x 4;
}
