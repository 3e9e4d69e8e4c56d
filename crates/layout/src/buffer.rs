//! The model of a laid-out buffer and of its members' types, which HLSL source and compiled shaders both give.
//!
//! Struct types are shared, and the offsets of their members count from the start of the struct. A description
//! therefore stays as small as its source, however often a type is used.

use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use crate::cbuffer::{self, Declaration, Footprint, Place, Rules};
pub use crate::cbuffer::{Bits, Numeric, Order, Packing, Scalar, Shape};

/// How deeply structs may nest. Whoever builds a description from a file refuses more.
pub const MAX_DEPTH: usize = 64;

/// The name of the single member of an element that is no struct.
pub const LONE_ELEMENT: &str = "$Element";

/// A `cbuffer`, `tbuffer`, `ConstantBuffer<T>` or `$Globals`, or the element of a structured buffer.
///
/// As in Direct3D's reflection, a `ConstantBuffer<T>` has one member, of type `T` and with the buffer's own name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Buffer {
    /// Its name.
    pub name: String,
    /// The end of its last member, not rounded up to a row. For an element, its stride.
    pub size: u32,
    /// Its members, in the order of their declaration.
    pub members: Vec<Member>,
    /// Whether it is a constant buffer or an element.
    pub packing: Packing,
}

impl Buffer {
    /// A constant buffer with these members.
    pub fn new(name: impl Into<String>, size: u32, members: Vec<Member>) -> Self {
        Self { name: name.into(), size, members, packing: Packing::Constant }
    }

    /// The element of a structured buffer. A struct gives its name and its members. Any other type is the single
    /// member `$Element`, as in FXC's reflection, and the element has the name of the type.
    pub fn element(ty: Type, stride: u32) -> Self {
        let (name, members) = match ty.as_struct().filter(|_| ty.dimensions.is_empty()) {
            Some(structure) => (structure.name.clone(), structure.members.clone()),
            None => (ty.to_string(), vec![Member::new(LONE_ELEMENT, 0, stride, ty)]),
        };
        Self { name, size: stride, members, packing: Packing::Structured }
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

    /// Its bytes with the padding at its end. A constant buffer has whole rows.
    pub fn padded_size(&self) -> u64 {
        self.packing.stride(self.size).into()
    }

    /// The bytes of those that hold no value.
    pub fn padding(&self) -> u64 {
        self.padded_size().saturating_sub(self.data_size())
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
    /// Whether the shader reads it. Only a compiled shader says so, and only of a constant buffer's own members.
    pub used: Option<bool>,
    /// The bytes of its initializer, laid out as in the buffer. Only FXC stores them.
    pub default: Option<Vec<u8>>,
}

impl Member {
    /// A field that is no bit field.
    pub fn new(name: impl Into<String>, offset: u32, size: u32, ty: Type) -> Self {
        Self { name: name.into(), offset, size, ty, bits: None, is_base: false, used: None, default: None }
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
    /// The rules that decide its strides.
    pub packing: Packing,
}

impl Type {
    /// An array with these dimensions, or `element` itself if there are none.
    pub fn new(element: Element, dimensions: Vec<u32>) -> Self {
        Self { element, dimensions, packing: Packing::Constant }
    }

    /// Like [`new`](Self::new), inside the element of a structured buffer.
    pub fn structured(element: Element, dimensions: Vec<u32>) -> Self {
        Self { element, dimensions, packing: Packing::Structured }
    }

    /// Its bytes inside the element of a structured buffer. It stops growing at `u32::MAX`.
    pub fn structured_size(&self) -> u32 {
        self.structured_footprint().size()
    }

    fn structured_footprint(&self) -> Footprint {
        let element = match &self.element {
            &Element::Numeric(numeric) => Footprint::numeric(numeric, Rules::DEFAULT),
            Element::Struct(structure) => Footprint::element(structure.size, structure.alignment),
        };
        self.dimensions.iter().fold(element, |element, &length| element.array(length)).structured()
    }

    /// The scalar, vector or matrix that this is, or is an array of.
    pub fn as_numeric(&self) -> Option<Numeric> {
        match self.element {
            Element::Numeric(numeric) => Some(numeric),
            Element::Struct(_) => None,
        }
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
        let size = match (&self.element, self.packing) {
            (Element::Numeric(numeric), Packing::Constant) => numeric.size(),
            (Element::Numeric(numeric), _) => numeric.data_size(),
            (Element::Struct(structure), _) => structure.size,
        };
        self.packing.stride(size).into()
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
    /// The size of its widest scalar.
    alignment: u32,
}

impl Struct {
    /// A struct with these members. `size` is the end of the last one.
    pub fn new(name: impl Into<String>, size: u32, members: Vec<Member>) -> Self {
        let inner = members.iter().filter_map(|member| member.ty.as_struct());
        let depth = 1 + inner.map(|inner| inner.depth).max().unwrap_or(0);
        let (nested_member_count, data_size) = (nested_member_count(&members), data_size(&members));
        let alignment = members.iter().map(|member| match &member.ty.element {
            Element::Numeric(numeric) => numeric.scalar.size(),
            Element::Struct(inner) => inner.alignment,
        });
        let alignment = alignment.max().unwrap_or(1);
        Self { name: name.into(), size, members, depth, nested_member_count, data_size, alignment }
    }

    /// Lays `members` out as the element of a structured buffer. Their offsets and sizes, and where a bit field
    /// starts, are replaced. The structs in them must come from this function too.
    ///
    /// It is `None` if a bit field does not fit its type, or the struct is larger than [`cbuffer::MAX_ELEMENT_SIZE`].
    pub fn structured(name: impl Into<String>, mut members: Vec<Member>) -> Option<Self> {
        let declare = |member: &Member| {
            let declaration = Declaration::new("", member.ty.structured_footprint());
            member.bits.map_or(declaration, |bits| declaration.bit_field(bits.width))
        };
        let (declarations, mut places) =
            (Vec::from_iter(members.iter().map(declare)), vec![Place::EMPTY; members.len()]);
        let size = cbuffer::lay_out_element(&declarations, &mut places).ok()?.size();
        for (member, place) in members.iter_mut().zip(places) {
            (member.offset, member.size, member.bits) = (place.offset, place.size, place.bits);
            member.ty.packing = Packing::Structured;
        }
        Some(Self::new(name, size, members))
    }

    /// Its name, which is empty if it has none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The end of its last member. In the element of a structured buffer, that is rounded up to its alignment.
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

/// The positions of two members that share bytes, the earlier in memory first. Bit fields that share a unit do not count.
pub fn overlap(members: &[Member]) -> Option<[usize; 2]> {
    let takes_room = |member: &Member| member.size > 0 && member.bits.is_none_or(|bits| bits.offset == 0);
    let mut order: Vec<usize> = (0..members.len()).filter(|&at| takes_room(&members[at])).collect();
    order.sort_by_key(|&at| members[at].offset);
    let collide = |&[first, second]: &[usize; 2]| members[second].offset - members[first].offset < members[first].size;
    order.windows(2).map(|pair| [pair[0], pair[1]]).find(collide)
}

fn nested_member_count(members: &[Member]) -> u64 {
    let inner = members.iter().filter_map(|member| member.ty.as_struct());
    inner.fold(members.len() as u64, |count, inner| count.saturating_add(inner.nested_member_count))
}

fn data_size(members: &[Member]) -> u64 {
    let first_in_its_unit = members.iter().filter(|member| member.bits.is_none_or(|bits| bits.offset == 0));
    first_in_its_unit.fold(0, |total: u64, member| {
        let element = match &member.ty.element {
            Element::Numeric(numeric) => numeric.data_size().into(),
            Element::Struct(structure) => structure.data_size,
        };
        total.saturating_add(element.saturating_mul(member.ty.element_count()))
    })
}
