//! A constant buffer whose layout is known, whether it comes from HLSL source or from a compiled shader.
//!
//! Struct types are shared, and the offsets of their members count from the start of the struct. A description
//! therefore stays as small as its source, however often a type is used.

use std::fmt;
use std::sync::Arc;

pub use dxschema::cbuffer::{Bits, Numeric, Order, Scalar, Shape};

/// How deeply structs may nest. Whoever builds a description from a file refuses more.
pub const MAX_DEPTH: usize = 64;

/// A `cbuffer`, `tbuffer`, `ConstantBuffer<T>` or `$Globals`.
///
/// As in Direct3D's reflection, a `ConstantBuffer<T>` has one member, of type `T` and with the buffer's own name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Buffer {
    /// Its name.
    pub name: String,
    /// The end of its last member, not rounded up to a row.
    pub size: u32,
    /// Its members, in the order of their declaration.
    pub members: Vec<Member>,
}

impl Buffer {
    /// A buffer with these members.
    pub fn new(name: impl Into<String>, size: u32, members: Vec<Member>) -> Self {
        Self { name: name.into(), size, members }
    }

    /// The `T` of a `ConstantBuffer<T>`.
    pub fn wrapped_struct(&self) -> Option<&Arc<Struct>> {
        match self.members.as_slice() {
            [only] if only.name == self.name && only.offset == 0 && only.ty.dimensions.is_empty() => {
                only.ty.as_struct()
            }
            _ => None,
        }
    }

    /// How many members there are at all levels, counting the first element of each array. Shared types can make
    /// this astronomical, so check it before walking the whole tree.
    pub fn nested_member_count(&self) -> u64 {
        nested_member_count(&self.members)
    }

    /// The bytes that hold values, as opposed to padding.
    pub fn data_size(&self) -> u64 {
        data_size(&self.members)
    }
}

/// A member of a buffer or struct.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// Its name. A base has the name of its type.
    pub name: String,
    /// Bytes from the start of the buffer or struct that declares it.
    pub offset: u32,
    /// Bytes to the end of its last component. For a bit field, the size of its storage unit.
    pub size: u32,
    /// Its type.
    pub ty: Type,
    /// A bit field's part of its storage unit.
    pub bits: Option<Bits>,
    /// Whether it is a base of the struct, not a field.
    pub is_base: bool,
}

impl Member {
    /// A field that is no bit field.
    pub fn new(name: impl Into<String>, offset: u32, size: u32, ty: Type) -> Self {
        Self { name: name.into(), offset, size, ty, bits: None, is_base: false }
    }
}

/// The type of a member. It displays as HLSL without a name: `float3[2]`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Type {
    /// The type without its array dimensions.
    pub element: Element,
    /// The lengths of an array, outermost first, or none.
    pub dimensions: Vec<u32>,
}

impl Type {
    /// An array with these dimensions, or `element` itself if there are none.
    pub fn new(element: Element, dimensions: Vec<u32>) -> Self {
        Self { element, dimensions }
    }

    /// The struct that this is, or is an array of.
    pub fn as_struct(&self) -> Option<&Arc<Struct>> {
        match &self.element {
            Element::Struct(structure) => Some(structure),
            Element::Numeric(_) => None,
        }
    }

    /// The product of the dimensions.
    pub fn element_count(&self) -> u64 {
        self.dimensions.iter().fold(1, |count, &length| count.saturating_mul(length.into()))
    }

    /// The bytes from one element to the next.
    pub fn element_stride(&self) -> u64 {
        let size = match &self.element {
            Element::Numeric(numeric) => numeric.size(),
            Element::Struct(structure) => structure.size,
        };
        u64::from(size).next_multiple_of(dxschema::cbuffer::ROW_SIZE.into())
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.element {
            Element::Numeric(numeric) => write!(formatter, "{numeric}")?,
            Element::Struct(structure) if structure.name.is_empty() => formatter.write_str("struct")?,
            Element::Struct(structure) => formatter.write_str(&structure.name)?,
        }
        self.dimensions.iter().try_for_each(|length| write!(formatter, "[{length}]"))
    }
}

/// A type that is not an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Element {
    /// A scalar, vector or matrix.
    Numeric(Numeric),
    /// A struct.
    Struct(Arc<Struct>),
}

/// A struct type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Struct {
    name: String,
    size: u32,
    members: Vec<Member>,
    depth: usize,
    nested_member_count: u64,
    data_size: u64,
}

impl Struct {
    /// A struct with these members. `size` is the end of the last one.
    pub fn new(name: impl Into<String>, size: u32, members: Vec<Member>) -> Self {
        let inner = members.iter().filter_map(|member| member.ty.as_struct());
        let depth = 1 + inner.map(|inner| inner.depth).max().unwrap_or(0);
        let (nested_member_count, data_size) = (nested_member_count(&members), data_size(&members));
        Self { name: name.into(), size, members, depth, nested_member_count, data_size }
    }

    /// Its name, which is empty if it has none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The end of its last member.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// Its bases, then its fields.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// One more than the depth of the deepest struct inside it.
    pub fn depth(&self) -> usize {
        self.depth
    }
}

fn nested_member_count(members: &[Member]) -> u64 {
    let inner = members.iter().filter_map(|member| member.ty.as_struct());
    inner.fold(members.len() as u64, |count, inner| count.saturating_add(inner.nested_member_count))
}

fn data_size(members: &[Member]) -> u64 {
    let first_in_its_unit = members.iter().filter(|member| member.bits.is_none_or(|bits| bits.offset == 0));
    first_in_its_unit.fold(0, |total: u64, member| {
        let element = match &member.ty.element {
            Element::Numeric(numeric) => {
                (numeric.vector_count() * numeric.vector_length() * numeric.scalar.size()).into()
            }
            Element::Struct(structure) => structure.data_size,
        };
        total.saturating_add(element.saturating_mul(member.ty.element_count()))
    })
}
