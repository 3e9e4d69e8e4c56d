//! A struct as it is declared, before it is flattened.

use core::ffi::CStr;

use super::{COLUMNS, Stream};
use dxschema_runtime::components::{ComponentType, VertexFormat};
use dxschema_runtime::semantics::InterpolationModifiers;

/// The type of a member: a scalar, vector, matrix or struct, or an array of any rank of one.
#[derive(Clone, Copy, Debug)]
pub struct Type<'a> {
    pub(super) content: Content<'a>,
    /// The product of the array's dimensions, or `None` for no array.
    pub(super) length: Option<u32>,
    /// The bytes that one array element takes in a vertex buffer.
    pub(super) size: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Content<'a> {
    Value(Value),
    Struct(&'a [Member<'a>]),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub component: ComponentType,
    pub rows: u8,
    pub columns: u8,
    /// How one row is stored in a vertex buffer.
    pub format: VertexFormat,
    /// Whether it is a Rust number, a short array of which is a vector.
    pub is_number: bool,
}

impl<'a> Type<'a> {
    /// A vector, or with one column a scalar.
    pub const fn vector(component: ComponentType, columns: u8) -> Self {
        Self::matrix(component, 1, columns)
    }

    /// A matrix by the registers that it takes: a column-major `float4x3` is three rows of four columns.
    pub const fn matrix(component: ComponentType, rows: u8, columns: u8) -> Self {
        let value = Value { component, rows, columns, format: VertexFormat::UNKNOWN, is_number: false };
        Self { content: Content::Value(value), length: None, size: 0 }
    }

    /// A struct. Its bases are its first members.
    pub const fn structure(members: &'a [Member<'a>]) -> Self {
        Self { content: Content::Struct(members), length: None, size: 0 }
    }

    /// An array of this type.
    #[must_use]
    pub const fn array(self, length: u32) -> Self {
        Self { length: Some(self.count().saturating_mul(length)), ..self }
    }

    /// Says how many bytes it takes in a vertex buffer, or how many each element takes if it is an array.
    #[must_use]
    pub const fn sized(self, size: usize) -> Self {
        Self { size: size as u32, ..self }
    }

    /// Says how each of its rows is stored in a vertex buffer. It has no effect on a struct.
    #[must_use]
    pub const fn stored_as(mut self, format: VertexFormat) -> Self {
        if let Content::Value(value) = &mut self.content {
            value.format = format;
        }
        self
    }

    pub(super) const fn count(self) -> u32 {
        match self.length {
            Some(length) => length,
            None => 1,
        }
    }

    /// The Rust number `T`, which a shader sees as `component`.
    pub(super) const fn number<T>(component: ComponentType, format: VertexFormat) -> Self {
        let value = Value { component, rows: 1, columns: 1, format, is_number: true };
        Self { content: Content::Value(value), length: None, size: size_of::<T>() as u32 }
    }

    /// The Rust array `[Self; length]`: a vector if it is up to four numbers.
    pub(super) const fn repeated(self, length: usize) -> Self {
        match (self.content, self.length, length) {
            (Content::Value(value), None, 1..=COLUMNS) if value.is_number => {
                let (columns, size) = (length as u8, self.size * length as u32);
                let format = plain_format(value.format, columns, size);
                Self { content: Content::Value(Value { columns, format, is_number: false, ..value }), size, ..self }
            }
            _ => self.array(if length > u32::MAX as usize { u32::MAX } else { length as u32 }),
        }
    }
}

/// The format with `columns` components in `size` bytes, each stored as in `like`.
pub(super) const fn plain_format(like: VertexFormat, columns: u8, size: u32) -> VertexFormat {
    let mut formats = VertexFormat::values();
    while let [format, rest @ ..] = formats {
        if let (Some(wanted), Some(component), Some(components), Some(bytes)) =
            (like.component_type(), format.component_type(), format.components(), format.size())
            && format.is_plain()
            && component.0 == wanted.0
            && components == columns
            && bytes as u32 == size
        {
            return *format;
        }
        formats = rest;
    }
    VertexFormat::UNKNOWN
}

/// A member of a struct.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    pub(super) name: &'a str,
    pub(super) ty: Type<'a>,
    pub(super) semantic: Option<&'a str>,
    pub(super) semantic_name: &'a CStr,
    pub(super) stream: Option<Stream>,
    pub(super) modifiers: InterpolationModifiers,
    pub(super) offset: u32,
    pub(super) origin: usize,
}

impl<'a> Member<'a> {
    /// A member without semantic or modifiers.
    pub const fn new(name: &'a str, ty: Type<'a>) -> Self {
        let modifiers = InterpolationModifiers::empty();
        Self { name, ty, semantic: None, semantic_name: c"", stream: None, modifiers, offset: 0, origin: 0 }
    }

    /// Gives it a semantic such as `TEXCOORD3`. On a struct, it replaces those of all that the struct holds.
    #[must_use]
    pub const fn semantic(self, semantic: &'a str) -> Self {
        Self { semantic: Some(semantic), ..self }
    }

    /// Gives its semantic once more, without the index, as Direct3D takes it.
    #[must_use]
    pub const fn semantic_name(self, semantic_name: &'a CStr) -> Self {
        Self { semantic_name, ..self }
    }

    /// Makes it a vertex buffer of its own, which starts with this member.
    #[must_use]
    pub const fn stream(self, stream: Stream) -> Self {
        Self { stream: Some(stream), ..self }
    }

    /// Adds interpolation modifiers. On a struct, they apply to members that have none.
    #[must_use]
    pub const fn modifiers(self, modifiers: InterpolationModifiers) -> Self {
        Self { modifiers: self.modifiers.union(modifiers), ..self }
    }

    /// Says at which byte of its struct it is stored in a vertex buffer.
    #[must_use]
    pub const fn offset(self, offset: usize) -> Self {
        Self { offset: offset as u32, ..self }
    }

    /// Attaches a number of yours, such as a place in the source, which [`Element::origin`](super::Element::origin)
    /// hands back.
    #[must_use]
    pub const fn origin(self, origin: usize) -> Self {
        Self { origin, ..self }
    }
}
