//! What `#[derive(Signature)]` calls. None of it is meant to be called by hand.

use super::declaration::{Content, Value, plain_format};
use super::{Attribute, Element, Error, Member, Options, Packed, Type, pack};
use dxschema_runtime::components::{ComponentType, VertexFormat};
use dxschema_runtime::message::Message;

/// The most bytes from one vertex to the next.
const MAX_STRIDE: u32 = 2048;

/// `array`: a vector's components each take a row.
pub const fn as_array(ty: Type<'_>) -> Result<Type<'_>, &'static str> {
    let (Content::Value(value), None) = (ty.content, ty.length) else {
        return Err("`array` is for a vector, or an array of up to four numbers");
    };
    // A padded vector's components are closer together than its size says.
    let stored = if let Some(size) = value.format.size() { size as u32 } else { ty.size };
    let size = stored / value.columns as u32;
    let scalar = Value { columns: 1, format: plain_format(value.format, 1, size), ..value };
    Ok(Type { content: Content::Value(scalar), size, ..ty }.array(value.columns as u32))
}

/// `format = ...`: the shader sees what the input assembler makes of the bytes.
pub const fn with_format(ty: Type<'_>, format: VertexFormat) -> Result<Type<'_>, &'static str> {
    let Content::Value(value) = ty.content else { return Err("`format` is for numbers and vectors, not structs") };
    let (Some(component), Some(columns), Some(size)) = (format.component_type(), format.components(), format.size())
    else {
        return Err("the input assembler cannot read this format");
    };
    if size as u32 != ty.size && !matches!(value.format.size(), Some(unpadded) if unpadded == size) {
        return Err("this format does not have the size of the field");
    }
    Ok(Type { content: Content::Value(Value { component, columns, format, ..value }), ..ty })
}

/// `component = ...`: the shader declares another type, such as `min16float` for an `f32`.
pub const fn with_component(ty: Type<'_>, component: ComponentType) -> Result<Type<'_>, &'static str> {
    let Content::Value(value) = ty.content else { return Err("`component` is for numbers and vectors, not structs") };
    Ok(Type { content: Content::Value(Value { component, ..value }), ..ty })
}

/// A struct's signature or its first fault. A faulty struct has no elements, so that it causes one error only.
pub struct Outcome {
    /// The signature.
    pub packed: Packed<'static>,
    fault: Option<(usize, Message)>,
}

impl Outcome {
    /// Packs a struct.
    pub const fn new(ty: Type<'static>, options: Options) -> Self {
        let members: &[Member<'static>] = if let Content::Struct(members) = ty.content { members } else { &[] };
        match pack(members, options) {
            Ok(packed) => Self { fault: unreadable(&packed, members, ty.size), packed },
            Err(error @ Error { field, .. }) => Self { packed: Packed::EMPTY, fault: Some((field, error.message())) },
        }
    }

    /// What is wrong with a field.
    pub const fn fault(&self, field: usize) -> Option<&str> {
        match &self.fault {
            Some((at, message)) if *at == field => Some(message.as_str()),
            _ => None,
        }
    }

    /// The elements alone, so that a program does not carry the room to spare.
    pub const fn elements<const COUNT: usize>(&self) -> [Element<'static>; COUNT] {
        *self.packed.elements().first_chunk().expect("the derive passes the count")
    }

    /// The attributes alone.
    pub const fn attributes<const COUNT: usize>(&self) -> [Attribute<'static>; COUNT] {
        *self.packed.attributes().first_chunk().expect("the derive passes the count")
    }
}

/// The first field of a vertex that the input assembler cannot read. `size` is that of the whole vertex.
const fn unreadable(packed: &Packed<'static>, members: &[Member<'_>], size: u32) -> Option<(usize, Message)> {
    let mut attributes = packed.attributes();
    while let [attribute, rest @ ..] = attributes {
        attributes = rest;
        let Some(element) = owner(packed.elements(), attribute) else { continue };
        let stride = if let Some(stream) = members[element.field].stream { stream.stride } else { size };
        let name = Message::new("").name(element.member);
        // Direct3D wants each attribute aligned to its size, or to four bytes if that is less, in every vertex.
        let alignment = match attribute.format.size() {
            Some(size @ ..4) => size as u32,
            _ => 4,
        };
        let message = if attribute.format.size().is_none() {
            name.text(" has a type that no vertex format matches; change it, or name one with `format = ...`")
        } else if attribute.offset % alignment != 0 {
            name.text(" is not aligned for its vertex format; reorder or pad the fields")
        } else if stride % alignment != 0 {
            let start = name.text(" is misaligned in the next vertex, as the stride is ").number(stride as u64);
            start.text(" bytes; pad the vertex to a multiple of ").number(alignment as u64)
        } else if stride > MAX_STRIDE {
            let start = name.text(" is in a vertex of ").number(stride as u64);
            start.text(" bytes, and Direct3D allows ").number(MAX_STRIDE as u64)
        } else {
            continue;
        };
        return Some((element.field, message));
    }
    None
}

const fn owner<'a>(mut elements: &'a [Element<'static>], attribute: &Attribute<'_>) -> Option<&'a Element<'static>> {
    while let [element, rest @ ..] = elements {
        if dxschema_runtime::support::same_case(element.semantic, attribute.semantic)
            && super::check::contains(element.indices(), attribute.index)
        {
            return Some(element);
        }
        elements = rest;
    }
    None
}

#[cfg(test)]
mod tests {
    use dxschema_runtime::semantics::SignaturePoint;

    use super::*;
    use crate::varyings::{Stream, Varying};

    const POSITION: Member<'_> = Member::new("position", <[f32; 3]>::TYPE).semantic("POSITION");
    const TAG: Member<'_> = Member::new("tag", u16::TYPE).semantic("TAG");

    fn outcome(members: &'static [Member<'static>], size: usize) -> Outcome {
        Outcome::new(Type::structure(members).sized(size), Options::new(SignaturePoint::VS_IN))
    }

    #[test]
    fn a_stride_must_keep_every_vertex_aligned() {
        let vertex = const { &[POSITION, TAG.offset(12)] };
        assert_eq!(outcome(vertex, 16).fault(0), None);
        assert_eq!(
            outcome(vertex, 14).fault(0),
            Some(
                "`position` is misaligned in the next vertex, as the stride is 14 bytes; pad the vertex to a multiple of 4"
            )
        );
        assert_eq!(
            outcome(vertex, 2052).fault(0),
            Some("`position` is in a vertex of 2052 bytes, and Direct3D allows 2048")
        );
    }

    #[test]
    fn each_vertex_buffer_has_a_stride_of_its_own() {
        let apart = const { &[POSITION.stream(Stream::new(0, 12, None)), TAG.stream(Stream::new(1, 2, None))] };
        assert_eq!([0, 1].map(|field| outcome(apart, 14).fault(field).is_some()), [false, false]);
        let odd = const { &[POSITION.stream(Stream::new(0, 12, None)), TAG.stream(Stream::new(1, 3, None))] };
        assert_eq!([0, 1].map(|field| outcome(odd, 16).fault(field).is_some()), [false, true]);
    }
}
