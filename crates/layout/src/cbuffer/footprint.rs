//! What layout needs to know about a type.
//!
//! DXC has two sets of rules: `AlignCBufferOffset` places the members of a `cbuffer`, and `AlignBaseOffset` those of
//! a struct. They differ in small ways, so a footprint holds an answer for each.

use super::{Numeric, Order, ROW_SIZE, Shape, larger, round_up};

/// The compiler options that change a layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// `-enable-16bit-types`.
    pub native_16bit: bool,
    /// Row-major under `-Zpr`. Inside a struct, this also moves matrices that state their own order.
    pub default_order: Order,
}

impl Rules {
    /// DXC without options.
    pub const DEFAULT: Self = Self::new(false, Order::ColumnMajor);

    /// Rules with these options.
    pub const fn new(native_16bit: bool, default_order: Order) -> Self {
        Self { native_16bit, default_order }
    }
}

/// The rules by which members are placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Packing {
    /// In the 16-byte rows of a constant buffer.
    #[default]
    Constant,
    /// As in C, with every vector and matrix aligned like one of its components: the element of a structured buffer,
    /// a ray payload or a node record. A struct is padded at its end to its alignment.
    Structured,
}

impl Packing {
    /// The bytes from one array element, or one stored vector of a matrix, to the next, if each has `size` bytes.
    pub const fn stride(self, size: u32) -> u32 {
        match self {
            Self::Constant => round_up(size, ROW_SIZE),
            Self::Structured => size,
        }
    }
}

/// Where a member may start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fit {
    /// The bytes that must be left in a row for the member to start inside it.
    room: u32,
    alignment: u32,
}

impl Fit {
    pub(super) const FRESH_ROW: Self = Self { room: ROW_SIZE, alignment: 1 };
    const ANYWHERE: Self = Self { room: 0, alignment: 1 };

    /// The first such place at or after `offset`.
    pub(super) const fn after(self, offset: u32) -> u32 {
        let fits = self.room <= ROW_SIZE - offset % ROW_SIZE;
        round_up(offset, if fits { self.alignment } else { ROW_SIZE })
    }
}

/// What a member of a `cbuffer` does to the precision of the row in which it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Precision {
    Full,
    Minimum,
    /// An array leaves the precision as it was before it, whatever its elements are.
    Unchanged,
}

/// The size of a type and the places where it may start.
///
/// A footprint does not refer to the members of a struct, so nesting and sharing types costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    pub(super) size: u32,
    pub(super) in_buffer: Fit,
    pub(super) in_struct: Fit,
    pub(super) precision: Precision,
    /// The components of a scalar or vector. Other types have none, and `packoffset` can only put them at `.x`.
    pub(super) components: Option<u32>,
    /// The size and alignment under C's rules, by which DXC's front end looks for overlaps.
    pub(super) c_size: u32,
    pub(super) c_alignment: u32,
    /// How far before its own start an empty array ends: DXC takes off the padding of a last element that is not there.
    pub(super) shortfall: u32,
}

impl Footprint {
    /// A texture, buffer or sampler, which takes no room.
    pub const OBJECT: Self = Self { in_struct: Fit::ANYWHERE, ..Self::structure(0, 4, 4) };

    /// A `StructuredBuffer` of this type. DXC gives it the room of one element, though nothing is stored there.
    pub const fn structured_buffer(self) -> Self {
        Self { size: self.size, ..Self::OBJECT }
    }

    /// A scalar, vector or matrix.
    pub const fn numeric(numeric: Numeric, rules: Rules) -> Self {
        let declared = numeric.scalar;
        let scalar = if rules.native_16bit { declared.native() } else { declared };
        let size = Numeric::new(scalar, numeric.shape).size();
        let c_size = Numeric::new(scalar, numeric.shape).data_size();
        let mut footprint = Self {
            size,
            in_buffer: Fit { room: size, alignment: scalar.size() },
            // A `min` type that has become 16 bits wide keeps its alignment here.
            in_struct: Fit { room: c_size, alignment: declared.size() },
            precision: if scalar.is_min_precision() { Precision::Minimum } else { Precision::Full },
            components: Some(numeric.vector_length()),
            c_size,
            c_alignment: scalar.size(),
            shortfall: 0,
        };
        if let Shape::Matrix { rows, columns, .. } = numeric.shape {
            footprint.components = None;
            // DXC takes the alignment from a scalar size, which is zero for its matrix types.
            footprint.in_buffer.alignment = 1;
            // In a struct it drops `row_major` and `column_major` before it counts the vectors.
            if Numeric::matrix(scalar, rows, columns, rules.default_order).vector_count() > 1 {
                footprint.in_struct = Fit::FRESH_ROW;
            }
            // It sees the components of a `bool` matrix as one bit wide.
            if matches!(scalar, super::Scalar::Bool) && !rules.native_16bit {
                footprint.precision = Precision::Minimum;
            }
        }
        footprint
    }

    pub(super) const fn structure(size: u32, c_size: u32, c_alignment: u32) -> Self {
        let (in_buffer, in_struct) = (Fit::FRESH_ROW, Fit::FRESH_ROW);
        Self {
            size,
            in_buffer,
            in_struct,
            precision: Precision::Full,
            components: None,
            c_size,
            c_alignment,
            shortfall: 0,
        }
    }

    /// A struct that has been laid out with [`Packing::Structured`].
    pub const fn element(size: u32, alignment: u32) -> Self {
        Self::structure(size, size, larger(alignment, 1)).structured()
    }

    /// The same type as it lies in the element of a structured buffer.
    pub const fn structured(self) -> Self {
        Self { size: self.c_size, in_struct: Fit { room: 0, alignment: self.c_alignment }, shortfall: 0, ..self }
    }

    /// An array of this type. Each element starts a row, and the last one is not padded.
    pub const fn array(self, length: u32) -> Self {
        let size = match length.checked_sub(1) {
            Some(padded) => self.stride().saturating_mul(padded).saturating_add(self.size),
            None => 0,
        };
        let c_size = self.c_size.saturating_mul(length);
        let shortfall = if length == 0 { self.stride() - self.size + self.shortfall } else { self.shortfall };
        Self { precision: Precision::Unchanged, shortfall, ..Self::structure(size, c_size, self.c_alignment) }
    }

    /// The bytes from the start to the end of the last component. It stops growing at `u32::MAX`.
    pub const fn size(self) -> u32 {
        self.size
    }

    /// The bytes from one element to the next in an array of this type.
    pub const fn stride(self) -> u32 {
        round_up(self.size, ROW_SIZE)
    }
}
