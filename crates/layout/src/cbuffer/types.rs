//! The layout of a Rust type, as `const` data.

use super::{Bits, Footprint, Numeric, Packing, Rules};
use dxschema_runtime::message::{Message, same_text};

/// The most levels of arrays in the type of a Rust field.
pub(super) const MAX_RANK: usize = 8;

/// The members of a `cbuffer` or struct, and where they lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The name in HLSL.
    pub name: &'static str,
    /// The end of the last member. For the element of a structured buffer, its stride.
    pub size: u32,
    /// The members, in the order of their declaration.
    pub members: &'static [Member],
    /// The compiler options that it assumes.
    pub rules: Rules,
    /// Whether it lies in a constant buffer or in a structured one.
    pub packing: Packing,
    /// `None` if it is laid out as a `cbuffer`.
    pub(super) footprint: Option<Footprint>,
}

impl Layout {
    /// The member that has this name in Rust or, failing that, in HLSL.
    pub const fn member(&self, name: &str) -> Option<&'static Member> {
        let (mut rest, mut by_hlsl_name) = (self.members, None);
        while let [member, others @ ..] = rest {
            if same_text(member.field, name) {
                return Some(member);
            }
            if same_text(member.name, name) {
                by_hlsl_name = Some(member);
            }
            rest = others;
        }
        by_hlsl_name
    }

    /// The offset of [`member`](Self::member).
    ///
    /// # Panics
    ///
    /// If there is no such member. In a constant, that is a compile error.
    pub const fn offset_of(&self, name: &str) -> usize {
        match self.member(name) {
            Some(member) => member.offset as usize,
            None => panic!("{}", Message::new("").name(self.name).text(" has no member ").name(name).as_str()),
        }
    }
}

/// A member of a [`Layout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// The name in HLSL. A base has the name of its type.
    pub name: &'static str,
    /// The name in Rust.
    pub field: &'static str,
    /// Bytes from the start of the buffer or struct that declares it.
    pub offset: u32,
    /// Bytes to the end of its last component. For a bit field, the size of its storage unit.
    pub size: u32,
    /// Its type.
    pub ty: Type,
    /// A bit field's part of its storage unit.
    pub bits: Option<Bits>,
    /// Whether its offset is stated.
    pub has_packoffset: bool,
    /// Whether it is a base of the struct.
    pub is_base: bool,
}

/// A type that is not an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// A scalar, vector or matrix.
    Numeric(Numeric),
    /// A struct.
    Struct(Layout),
}

/// An HLSL type. It displays without a name: `float3[2]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    /// The type without its array dimensions.
    pub element: Element,
    lengths: [u32; MAX_RANK],
    rank: usize,
}

impl Type {
    pub(super) const fn new(element: Element) -> Self {
        Self { element, lengths: [0; MAX_RANK], rank: 0 }
    }

    /// The lengths of an array, outermost first, or none.
    pub const fn dimensions(&self) -> &[u32] {
        self.lengths.split_at(self.rank).0
    }

    pub(super) const fn array(mut self, length: usize) -> Self {
        assert!(self.rank < MAX_RANK, "arrays in a constant buffer may nest eight levels deep");
        let mut level = self.rank;
        while level > 0 {
            self.lengths[level] = self.lengths[level - 1];
            level -= 1;
        }
        self.lengths[0] = if length > u32::MAX as usize { u32::MAX } else { length as u32 };
        self.rank += 1;
        self
    }

    /// Replaces the element and the `count` innermost dimensions by `numeric`.
    pub(super) const fn absorb(mut self, mut count: usize, numeric: Numeric) -> Self {
        while count > 0 {
            (self.rank, count) = (self.rank - 1, count - 1);
            self.lengths[self.rank] = 0;
        }
        Self { element: Element::Numeric(numeric), ..self }
    }

    /// Appends the text that this type displays.
    #[doc(hidden)]
    pub const fn describe(&self, message: Message) -> Message {
        let mut message = match self.element {
            Element::Numeric(numeric) => numeric.describe(message),
            Element::Struct(layout) => message.text(layout.name),
        };
        let mut dimensions = self.dimensions();
        while let [length, rest @ ..] = dimensions {
            (message, dimensions) = (message.text("[").number(*length as u64).text("]"), rest);
        }
        message
    }
}

impl core::fmt::Display for Type {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.describe(Message::new("")).fmt(formatter)
    }
}
