//! Compares a [`Layout`] with a shader's constant buffer, or with the element of a structured one.

use super::{Outcome, but};
use crate::cbuffer::{Bits, Element, Layout, Member, Numeric, Order, Scalar, Shape};
use dxschema_runtime::message::Message;

/// A constant buffer in a shader.
#[derive(Clone, Copy)]
pub struct ShaderBuffer<'a> {
    /// The shader's file.
    pub file: &'a str,
    /// The buffer's name.
    pub name: &'a str,
    /// Its members.
    pub members: &'a [ShaderMember<'a>],
    /// Whether it may be a `ConstantBuffer<T>`, which reflection gives one member with the buffer's name.
    pub is_wrapper: bool,
}

/// A member that holds data. DXC lists a base under the name of its type, and FXC lists the base's members instead.
#[derive(Clone, Copy)]
pub struct ShaderMember<'a> {
    /// Its name.
    pub name: &'a str,
    /// Bytes from the start of the buffer or struct.
    pub offset: u32,
    /// Its type as HLSL spells it.
    pub ty: &'a str,
    /// Its type without array dimensions.
    pub content: Content<'a>,
    /// The lengths of an array, outermost first.
    pub dimensions: &'a [u32],
    /// A bit field's part of its storage unit.
    pub bits: Option<Bits>,
}

/// A type that is not an array.
#[derive(Clone, Copy)]
pub enum Content<'a> {
    /// A scalar, vector or matrix.
    Numeric(Numeric),
    /// A struct's size and members.
    Struct(u32, &'a [ShaderMember<'a>]),
}

impl ShaderBuffer<'_> {
    /// Finds the first member that `layout` would put elsewhere or store differently.
    pub const fn compare(&self, layout: &Layout) -> Outcome {
        let root = Scope { buffer: self, rust: layout.name, parent: None, offset: 0, field: None };
        let whole = root.members(layout, self.members);
        match self.members {
            [ShaderMember { content: Content::Struct(_, inner), .. }] if self.is_wrapper && whole.0.is_some() => {
                root.members(layout, inner)
            }
            _ => whole,
        }
    }

    /// Like [`compare`](Self::compare), for the element of a structured buffer. One that is no struct matches a
    /// struct with a single field of any name.
    pub const fn compare_element(&self, layout: &Layout, stride: u32) -> Outcome {
        let root = Scope { buffer: self, rust: layout.name, parent: None, offset: 0, field: None };
        let outcome = match (self.members, layout.members) {
            ([only], [member]) if matches!(only.name.as_bytes(), [b'$', ..]) => {
                root.member(Found { member, offset: 0, position: 0 }, only)
            }
            _ => root.members(layout, self.members),
        };
        if outcome.0.is_some() || layout.size == stride {
            return outcome;
        }
        let own = but(root.heading().text("its stride is ").number(layout.size as u64));
        Outcome::mismatch(None, own.number(stride as u64).text(" in the shader"))
    }
}

/// The struct that is being compared.
#[derive(Clone, Copy)]
struct Scope<'a> {
    buffer: &'a ShaderBuffer<'a>,
    /// The name of the outermost Rust type.
    rust: &'a str,
    /// The struct that holds this one, and its field that does.
    parent: Option<(&'a Scope<'a>, &'a Member)>,
    /// Where it starts in the buffer.
    offset: u32,
    /// The position of the outermost field that holds it.
    field: Option<usize>,
}

/// A Rust field, which may be inside a base.
#[derive(Clone, Copy)]
struct Found {
    member: &'static Member,
    /// Bytes from the start of the derived struct.
    offset: u32,
    /// Its position in that struct, or that of its base.
    position: usize,
}

impl Scope<'_> {
    const fn members(&self, layout: &Layout, members: &[ShaderMember<'_>]) -> Outcome {
        let mut rest = members;
        while let [expected, others @ ..] = rest {
            let outcome = match find(layout, Some(expected.name), Some(expected.offset)) {
                Some(found) => self.member(found, expected),
                None => self.misplaced(layout, expected, members),
            };
            if outcome.0.is_some() {
                return outcome;
            }
            rest = others;
        }
        match surplus(layout, 0, members) {
            Some(found) => self.blame(
                found,
                self.subject(found)
                    .text(" is not in the shader; remove it, or start its name with `_` if it is padding"),
            ),
            None => Outcome::MATCH,
        }
    }

    const fn member(&self, found: Found, expected: &ShaderMember<'_>) -> Outcome {
        let (member, dimensions) = (found.member, found.member.ty.dimensions());
        let fits = same_dimensions(dimensions, expected.dimensions);
        match (&member.ty.element, expected.content) {
            (Element::Numeric(own), Content::Numeric(other)) if fits && same_storage(*own, other) => {
                if same_bits(member.bits, expected.bits) {
                    return Outcome::MATCH;
                }
                let own = but(describe_bits(self.subject(found).text(" is "), member.bits));
                self.blame(found, describe_bits(own, expected.bits).text(" in the shader"))
            }
            (Element::Struct(layout), Content::Struct(size, members)) if fits => {
                let (offset, field) = (self.offset.saturating_add(found.offset), Some(self.outermost(found)));
                let outcome = Scope { parent: Some((self, member)), offset, field, ..*self }.members(layout, members);
                let (own, other) = (layout.packing.stride(layout.size) as u64, layout.packing.stride(size) as u64);
                if outcome.0.is_some() || own == other || product(dimensions) == 1 {
                    return outcome;
                }
                let own = but(self.subject(found).text(" has elements ").number(own).text(" bytes apart"));
                self.blame(found, own.number(other).text(" in the shader"))
            }
            _ => {
                let own = but(member.ty.describe(self.subject(found).text(" is `")).text("`"));
                self.blame(found, own.name(expected.ty).text(" in the shader").text(advice(member, expected)))
            }
        }
    }

    /// Explains why no field has the name and offset of `expected`.
    const fn misplaced(&self, layout: &Layout, expected: &ShaderMember<'_>, members: &[ShaderMember<'_>]) -> Outcome {
        let offset = self.offset as u64 + expected.offset as u64;
        if let Some(found) = find(layout, Some(expected.name), None) {
            let own = self.subject(found).text(" is at offset ").number(self.offset as u64 + found.offset as u64);
            return self.blame(found, but(own).text("at ").number(offset).text(" in the shader"));
        }
        let missing = self.path().text(expected.name).text("` (").name(expected.ty).text(" at offset ");
        let missing = missing.number(offset).text(") is missing in Rust");
        match find(layout, None, Some(expected.offset)) {
            Some(found) if !is_listed(members, found.member.name, None) => {
                let advice = missing.text("; if it is ").name(found.member.field).text(", add `#[cbuffer(name = \"");
                self.blame(found, advice.text(expected.name).text("\")]`"))
            }
            _ => Outcome::mismatch(self.field, missing),
        }
    }

    const fn outermost(&self, found: Found) -> usize {
        if let Some(field) = self.field { field } else { found.position }
    }

    const fn blame(&self, found: Found, message: Message) -> Outcome {
        Outcome::mismatch(Some(self.outermost(found)), message)
    }

    const fn subject(&self, found: Found) -> Message {
        self.path().text(found.member.field).text("`")
    }

    const fn heading(&self) -> Message {
        let types = Message::new("").name(self.rust).text(" does not match ").name(self.buffer.name);
        types.text(" in ").name(self.buffer.file).text(": ")
    }

    /// The start of a message, up to the last name in a member's path.
    const fn path(&self) -> Message {
        let Some((parent, member)) = self.parent else { return self.heading().text("`") };
        let (mut path, mut dimensions) = (parent.path().text(member.field), member.ty.dimensions());
        while let [_, rest @ ..] = dimensions {
            (path, dimensions) = (path.text("[0]"), rest);
        }
        path.text(".")
    }
}

/// The first field, in `layout` or its bases, that has the name and the offset, as far as they are given.
const fn find(layout: &Layout, name: Option<&str>, offset: Option<u32>) -> Option<Found> {
    let (mut rest, mut position) = (layout.members, 0);
    while let [member, others @ ..] = rest {
        if !matches!(offset, Some(offset) if offset != member.offset)
            && !matches!(name, Some(name) if !same_name(name, member.name))
        {
            return Some(Found { member, offset: member.offset, position });
        }
        if let (true, Element::Struct(base)) = (member.is_base, &member.ty.element) {
            let inside = if let Some(offset) = offset { Some(offset.wrapping_sub(member.offset)) } else { None };
            if let Some(found) = find(base, name, inside) {
                return Some(Found { offset: member.offset + found.offset, position, ..found });
            }
        }
        (rest, position) = (others, position + 1);
    }
    None
}

/// The first field that holds data which the shader does not declare, and is not padding.
const fn surplus(layout: &Layout, start: u32, members: &[ShaderMember<'_>]) -> Option<Found> {
    let (mut rest, mut position) = (layout.members, 0);
    while let [member, others @ ..] = rest {
        let offset = start + member.offset;
        let is_padding = member.size == 0 || matches!(member.field.as_bytes(), [b'_', ..]);
        if !is_padding && !is_listed(members, member.name, Some(offset)) {
            let (true, Element::Struct(base)) = (member.is_base, &member.ty.element) else {
                return Some(Found { member, offset, position });
            };
            if let Some(found) = surplus(base, offset, members) {
                return Some(Found { position, ..found });
            }
        }
        (rest, position) = (others, position + 1);
    }
    None
}

const fn is_listed(mut members: &[ShaderMember<'_>], name: &str, offset: Option<u32>) -> bool {
    while let [member, others @ ..] = members {
        if !matches!(offset, Some(offset) if offset != member.offset) && same_name(member.name, name) {
            return true;
        }
        members = others;
    }
    false
}

/// Ignores case, underscores and the `Base::` that FXC puts before an inherited member.
const fn same_name(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    loop {
        (left, right) = match (left, right) {
            ([rest @ .., b'_'], _) => (rest, right),
            (_, [rest @ .., b'_']) => (left, rest),
            ([] | [.., b':'], [] | [.., b':']) => return true,
            ([left @ .., own], [right @ .., other]) if own.eq_ignore_ascii_case(other) => (left, right),
            _ => return false,
        };
    }
}

/// FXC multiplies an array's dimensions into one.
const fn same_dimensions(mut own: &[u32], mut other: &[u32]) -> bool {
    if let ([_, ..], [length]) = (own, other) {
        return product(own) == *length as u64;
    }
    while let ([length, rest @ ..], [expected, others @ ..]) = (own, other)
        && *length == *expected
    {
        (own, other) = (rest, others);
    }
    own.is_empty() && other.is_empty()
}

const fn product(dimensions: &[u32]) -> u64 {
    match dimensions {
        [] => 1,
        [length, rest @ ..] => product(rest).saturating_mul(*length as u64),
    }
}

/// Minimum precision is stored in full, and `float1` as `float`.
const fn same_storage(own: Numeric, other: Numeric) -> bool {
    const fn stored(scalar: Scalar) -> u8 {
        (match scalar {
            Scalar::Min16Float | Scalar::Min10Float => Scalar::Float,
            Scalar::Min16Int | Scalar::Min12Int => Scalar::Int,
            Scalar::Min16Uint => Scalar::Uint,
            full => full,
        }) as u8
    }
    stored(own.scalar) == stored(other.scalar)
        && own.vector_count() == other.vector_count()
        && own.vector_length() == other.vector_length()
        && match (own.shape, other.shape) {
            (Shape::Matrix { order, .. }, Shape::Matrix { order: expected, .. }) => order as u8 == expected as u8,
            (Shape::Matrix { .. }, _) | (_, Shape::Matrix { .. }) => false,
            _ => true,
        }
}

const fn same_bits(own: Option<Bits>, other: Option<Bits>) -> bool {
    match (own, other) {
        (Some(own), Some(other)) => own.offset == other.offset && own.width == other.width,
        _ => own.is_none() && other.is_none(),
    }
}

const fn describe_bits(message: Message, bits: Option<Bits>) -> Message {
    let Some(Bits { offset, width }) = bits else { return message.text("no bit field") };
    message.text("bits ").number(offset as u64).text("..").number(offset as u64 + width as u64)
}

/// The attribute that would make the derive read nested arrays as the shader's type.
const fn advice(member: &Member, expected: &ShaderMember<'_>) -> &'static str {
    let (Element::Numeric(own), Content::Numeric(other)) = (member.ty.element, expected.content) else { return "" };
    match (own.shape, other.shape, expected.dimensions) {
        (Shape::Matrix { order: Order::ColumnMajor, .. }, Shape::Matrix { order: Order::RowMajor, .. }, _) => {
            "; add `#[cbuffer(row_major)]`"
        }
        (Shape::Matrix { order: Order::RowMajor, .. }, Shape::Matrix { order: Order::ColumnMajor, .. }, _) => {
            "; use `#[cbuffer(column_major)]`"
        }
        (Shape::Matrix { .. }, Shape::Vector(_), [_, ..]) => "; add `#[cbuffer(vector)]`",
        (Shape::Matrix { .. } | Shape::Vector(2..), Shape::Scalar, [_, ..]) => "; add `#[cbuffer(array)]`",
        _ => "",
    }
}
