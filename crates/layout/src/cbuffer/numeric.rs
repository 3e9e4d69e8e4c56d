//! HLSL's scalars, vectors and matrices.

use core::fmt;

use super::{ROW_SIZE, round_up};
use dxschema_runtime::message::Message;

/// The type of one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scalar {
    /// `bool`, which takes four bytes.
    Bool,
    /// `int`.
    Int,
    /// `uint`.
    Uint,
    /// `float`, and `half` without `-enable-16bit-types`.
    Float,
    /// `double`.
    Double,
    /// `int64_t`.
    Int64,
    /// `uint64_t`.
    Uint64,
    /// `int16_t`.
    Int16,
    /// `uint16_t`.
    Uint16,
    /// `float16_t`, and `half` with `-enable-16bit-types`.
    Float16,
    /// `min16float`, stored as a `float`.
    Min16Float,
    /// `min16int`, stored as an `int`.
    Min16Int,
    /// `min16uint`, stored as a `uint`.
    Min16Uint,
    /// `min10float`, stored as a `float`.
    Min10Float,
    /// `min12int`, stored as an `int`.
    Min12Int,
}

impl Scalar {
    /// The name in HLSL.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Float => "float",
            Self::Double => "double",
            Self::Int64 => "int64_t",
            Self::Uint64 => "uint64_t",
            Self::Int16 => "int16_t",
            Self::Uint16 => "uint16_t",
            Self::Float16 => "float16_t",
            Self::Min16Float => "min16float",
            Self::Min16Int => "min16int",
            Self::Min16Uint => "min16uint",
            Self::Min10Float => "min10float",
            Self::Min12Int => "min12int",
        }
    }

    /// The bytes that one component takes in a constant buffer.
    pub const fn size(self) -> u32 {
        match self {
            Self::Double | Self::Int64 | Self::Uint64 => 8,
            Self::Int16 | Self::Uint16 | Self::Float16 => 2,
            _ => 4,
        }
    }

    /// What `-enable-16bit-types` makes of this type: minimum precision becomes 16 bits, and the rest stays.
    pub const fn native(self) -> Self {
        match self {
            Self::Min16Float | Self::Min10Float => Self::Float16,
            Self::Min16Int | Self::Min12Int => Self::Int16,
            Self::Min16Uint => Self::Uint16,
            other => other,
        }
    }

    /// Whether this is one of the `min` types.
    pub const fn is_min_precision(self) -> bool {
        self.native().size() != self.size()
    }

    /// Whether this is a floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self.native(), Self::Float16 | Self::Float | Self::Double)
    }
}

/// How a matrix is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Order {
    /// One column after another, which is HLSL's default.
    #[default]
    ColumnMajor,
    /// One row after another.
    RowMajor,
}

impl Order {
    /// The keyword in HLSL.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ColumnMajor => "column_major",
            Self::RowMajor => "row_major",
        }
    }
}

/// How many components a numeric type has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// `float`.
    Scalar,
    /// `float1` to `float4`.
    Vector(u8),
    /// `float1x1` to `float4x4`.
    Matrix {
        /// The first number in the name.
        rows: u8,
        /// The second number in the name.
        columns: u8,
        /// How it is stored.
        order: Order,
    },
}

/// A scalar, vector or matrix type. It displays as HLSL: `row_major float3x4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Numeric {
    /// The type of each component.
    pub scalar: Scalar,
    /// How many there are.
    pub shape: Shape,
}

impl Numeric {
    /// A type of any shape.
    pub const fn new(scalar: Scalar, shape: Shape) -> Self {
        Self { scalar, shape }
    }

    /// A scalar type.
    pub const fn scalar(scalar: Scalar) -> Self {
        Self::new(scalar, Shape::Scalar)
    }

    /// A vector type.
    pub const fn vector(scalar: Scalar, length: u8) -> Self {
        Self::new(scalar, Shape::Vector(length))
    }

    /// A matrix type.
    pub const fn matrix(scalar: Scalar, rows: u8, columns: u8, order: Order) -> Self {
        Self::new(scalar, Shape::Matrix { rows, columns, order })
    }

    /// Its rows and columns as HLSL names them. A vector is one row.
    pub const fn rows_and_columns(self) -> [u8; 2] {
        match self.shape {
            Shape::Scalar => [1, 1],
            Shape::Vector(length) => [1, length],
            Shape::Matrix { rows, columns, .. } => [rows, columns],
        }
    }

    /// How a matrix is stored.
    pub const fn order(self) -> Option<Order> {
        if let Shape::Matrix { order, .. } = self.shape { Some(order) } else { None }
    }

    /// How many vectors are stored: a matrix's columns, its rows if it is row-major, and otherwise one.
    pub const fn vector_count(self) -> u32 {
        match self.shape {
            Shape::Scalar | Shape::Vector(_) => 1,
            Shape::Matrix { columns, order: Order::ColumnMajor, .. } => columns as u32,
            Shape::Matrix { rows, order: Order::RowMajor, .. } => rows as u32,
        }
    }

    /// The components in each stored vector.
    pub const fn vector_length(self) -> u32 {
        match self.shape {
            Shape::Scalar => 1,
            Shape::Vector(length) => length as u32,
            Shape::Matrix { rows, order: Order::ColumnMajor, .. } => rows as u32,
            Shape::Matrix { columns, order: Order::RowMajor, .. } => columns as u32,
        }
    }

    /// The bytes from one stored vector to the next.
    pub const fn vector_stride(self) -> u32 {
        round_up(self.vector_length() * self.scalar.size(), ROW_SIZE)
    }

    /// The bytes of its components, without padding. That is its size in a structured buffer.
    pub const fn data_size(self) -> u32 {
        self.vector_count() * self.vector_length() * self.scalar.size()
    }

    /// The bytes that this type takes in a constant buffer.
    pub const fn size(self) -> u32 {
        // DXC counts at least four bytes for each component of a matrix's last vector, though 16-bit ones use two.
        let widened = matches!(self.shape, Shape::Matrix { .. }) && self.scalar.size() < 4;
        let component = if widened { 4 } else { self.scalar.size() };
        self.vector_count().saturating_sub(1) * self.vector_stride() + self.vector_length() * component
    }

    /// What is wrong with `size` bytes of this type at `offset`, if it has 64 bits. DXC lets `packoffset` put such a
    /// value wherever a 32-bit one fits, though it then loads whole halves of one row.
    pub const fn misalignment(self, offset: u32, size: u32) -> Option<&'static str> {
        match (self.scalar.size(), offset % ROW_SIZE) {
            (8, start @ 1..) if size > ROW_SIZE - start => Some("crosses a row"),
            (8, start) if start % 8 != 0 => Some("is not aligned to 8 bytes"),
            _ => None,
        }
    }

    /// Appends the name in HLSL.
    #[doc(hidden)]
    pub const fn describe(self, message: Message) -> Message {
        let name = self.scalar.name();
        match self.shape {
            Shape::Scalar => message.text(name),
            Shape::Vector(length) => message.text(name).number(length as u64),
            Shape::Matrix { rows, columns, order } => {
                message.text(order.name()).text(" ").text(name).number(rows as u64).text("x").number(columns as u64)
            }
        }
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe(Message::new("")).fmt(formatter)
    }
}
