//! Turns a Rust field and its attributes into an HLSL member.

use crate::cbuffer::error::register;
use crate::cbuffer::{Declaration, Element, Footprint, Member, Numeric, Order, Rules, Scalar, Shape, Type};
use dxschema_runtime::message::Message;

/// How to read nested Rust arrays of scalars.
#[derive(Clone, Copy)]
pub enum Reading {
    /// Two to four scalars are a vector, and two to four such vectors a matrix.
    Natural,
    /// Every level is an array.
    Array,
    /// The innermost level is a vector.
    Vector,
    /// The two innermost levels are a matrix.
    Matrix(Order),
}

/// A field as it is written.
#[derive(Clone, Copy)]
pub struct Field {
    /// The name in HLSL.
    pub name: &'static str,
    /// The name in Rust.
    pub field: &'static str,
    /// `Value::TYPE`.
    pub ty: Type,
    /// `array`, `vector`, `row_major` or `column_major`.
    pub reading: Reading,
    /// `min16`.
    pub is_min16: bool,
    /// `base`.
    pub is_base: bool,
    /// `packoffset(...)`, in bytes.
    pub packoffset: Option<u32>,
    /// `misaligned`.
    pub may_misalign: bool,
    /// `bits = ...`.
    pub bit_width: Option<u32>,
}

impl Field {
    pub(super) const fn needs_16bit_types(&self) -> bool {
        match self.ty.element {
            Element::Numeric(numeric) => numeric.scalar.size() == 2,
            Element::Struct(layout) => layout.rules.native_16bit,
        }
    }

    /// The member with this type, before it is placed.
    pub(super) const fn member(&self, ty: Type) -> Member {
        let name = match ty.element {
            Element::Struct(layout) if self.is_base => layout.name,
            _ => self.name,
        };
        let has_packoffset = self.packoffset.is_some();
        Member { name, field: self.field, offset: 0, size: 0, ty, bits: None, has_packoffset, is_base: self.is_base }
    }

    pub(super) const fn declaration(&self, footprint: Footprint) -> Declaration<'static> {
        let mut declaration = Declaration::new(self.field, footprint);
        if let Some(offset) = self.packoffset {
            declaration = declaration.at(offset);
        }
        if let Some(width) = self.bit_width {
            declaration = declaration.bit_field(width);
        }
        if self.is_base { declaration.base() } else { declaration }
    }

    /// Refuses a `packoffset` at which DXC accepts a 64-bit value that the shader cannot load.
    pub(super) const fn misalignment(&self, member: &Member) -> Option<Message> {
        let (Some(offset), false, Element::Numeric(numeric)) = (self.packoffset, self.may_misalign, member.ty.element)
        else {
            return None;
        };
        let Some(fault) = numeric.misalignment(offset, member.size) else { return None };
        let placed = register(Message::new("").name(self.field).text(" at "), offset).text(" ").text(fault);
        Some(placed.text(", which DXC does not check; move it, or add `misaligned` to mirror such a shader"))
    }

    /// The type in HLSL, or what to say after the field's name.
    pub(super) const fn resolve(&self, rules: Rules) -> Result<Type, &'static str> {
        let mut dimensions = self.ty.dimensions();
        while let [length, rest @ ..] = dimensions {
            if *length == 0 {
                return Err("is an array without elements, which HLSL does not allow");
            }
            dimensions = rest;
        }
        let numeric = match (self.ty.element, self.reading) {
            (Element::Struct(_), Reading::Natural | Reading::Array) if !self.is_min16 => {
                return if self.is_base && !self.ty.dimensions().is_empty() { Err(NO_BASE) } else { Ok(self.ty) };
            }
            (Element::Struct(_), _) => return Err("is a struct, so this attribute belongs on one of its fields"),
            (Element::Numeric(_), _) if self.is_base => return Err(NO_BASE),
            (Element::Numeric(numeric), _) => numeric,
        };
        let scalar = match (self.is_min16, numeric.scalar) {
            (false, scalar) => scalar,
            (true, _) if rules.native_16bit => return Err("cannot be `min16` where 16-bit types are enabled"),
            (true, Scalar::Float) => Scalar::Min16Float,
            (true, Scalar::Int) => Scalar::Min16Int,
            (true, Scalar::Uint) => Scalar::Min16Uint,
            (true, _) => return Err("can be `min16` only if it holds `f32`, `i32` or `u32`"),
        };
        let order = if let Reading::Matrix(order) = self.reading { order } else { rules.default_order };
        let (absorbed, shape) = match (numeric.shape, self.reading, self.ty.dimensions()) {
            (_, Reading::Array, []) => return Err("is marked `array`, but is not one"),
            (Shape::Scalar, Reading::Natural, &[.., count @ 2..=4, length @ 2..=4])
            | (Shape::Scalar, Reading::Matrix(_), &[.., count @ 1..=4, length @ 1..=4]) => {
                let (rows, columns) = if matches!(order, Order::RowMajor) { (count, length) } else { (length, count) };
                (2, Shape::Matrix { rows: rows as u8, columns: columns as u8, order })
            }
            (Shape::Scalar, Reading::Natural, &[.., length @ 2..=4])
            | (Shape::Scalar, Reading::Vector, &[.., length @ 1..=4]) => (1, Shape::Vector(length as u8)),
            (Shape::Scalar | Shape::Matrix { .. }, Reading::Vector, _) => {
                return Err("is marked `vector`, but does not end in an array of one to four scalars");
            }
            (Shape::Matrix { rows, columns, .. }, ..) => (0, Shape::Matrix { rows, columns, order }),
            (_, Reading::Matrix(_), _) => return Err("has a matrix order, but is not a matrix of at most 4 by 4"),
            (shape, ..) => (0, shape),
        };
        Ok(self.ty.absorb(absorbed, Numeric::new(scalar, shape)))
    }
}

const NO_BASE: &str = "is marked `base`, but is not a struct";
