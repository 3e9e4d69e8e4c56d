//! From nested members to a list of elements with semantic indices, kinds and interpolation.

use super::declaration::{Content, Value};
use super::{Attribute, Element, Error, Member, Options, Packed, Problem, Semantic, Stream, check};
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::semantics::{
    InterpolationMode, InterpolationModifiers, Interpretation, SemanticKind, SignaturePoint,
};

/// Fills an empty `packed`, which is too large to hand back and forth.
pub const fn flatten<'a>(members: &[Member<'a>], options: Options, packed: &mut Packed<'a>) -> Result<(), Error<'a>> {
    let mut walk = Walk { options, flat: packed, next_element: 0, next_index: 0 };
    let mut field = 0;
    while field < members.len() {
        let outer = Outer { semantic: None, mode: InterpolationMode::UNDEFINED, stored: Attribute::EMPTY, field };
        attempt!(walk.member(&members[field], outer));
        field += 1;
    }
    list(packed, options)
}

/// What a member inherits from those that hold it.
#[derive(Clone, Copy)]
struct Outer<'a> {
    semantic: Option<Semantic<'a>>,
    mode: InterpolationMode,
    /// Where it is in a vertex buffer, and the C name of its semantic.
    stored: Attribute<'a>,
    field: usize,
}

struct Walk<'a, 'p> {
    options: Options,
    flat: &'p mut Packed<'a>,
    /// The element that the next value belongs to. Each turn of an array of structs goes over the same ones.
    next_element: usize,
    next_index: u64,
}

impl<'a> Walk<'a, '_> {
    const fn member(&mut self, member: &Member<'a>, mut outer: Outer<'a>) -> Result<(), Error<'a>> {
        if let (None, Some(text)) = (outer.semantic, member.semantic) {
            let Some(semantic) = Semantic::parse(text) else {
                return Err(self.error(member, outer, Problem::IndexTooHigh(u32::MAX)));
            };
            (outer.semantic, self.next_index) = (Some(semantic), semantic.index as u64);
            outer.stored.semantic_name = member.semantic_name;
        }
        if matches!(member.modifiers.mode(), InterpolationMode::INVALID) {
            return Err(self.error(member, outer, Problem::ContradictoryModifiers));
        }
        // DXC checks `center` against `nointerpolation`, and then forgets it.
        match member.modifiers.difference(InterpolationModifiers::CENTER).mode() {
            InterpolationMode::UNDEFINED => {}
            mode => outer.mode = mode,
        }
        outer.stored = match member.stream {
            Some(Stream { slot, step_rate, .. }) => Attribute { offset: 0, slot, step_rate, ..outer.stored },
            None => Attribute { offset: outer.stored.offset.saturating_add(member.offset), ..outer.stored },
        };

        let (first, mut turn) = (self.next_element, 0);
        while turn < member.ty.count() {
            self.next_element = first;
            match member.ty.content {
                Content::Value(value) => attempt!(self.value(member, value, outer)),
                Content::Struct(mut members) => {
                    while let [inner, rest @ ..] = members {
                        attempt!(self.member(inner, outer));
                        members = rest;
                    }
                }
            }
            // Any other array soon runs out of rows.
            if self.next_element == first {
                break;
            }
            outer.stored.offset = outer.stored.offset.saturating_add(member.ty.size);
            turn += 1;
        }
        Ok(())
    }

    const fn value(&mut self, member: &Member<'a>, value: Value, outer: Outer<'a>) -> Result<(), Error<'a>> {
        let Some(semantic) = outer.semantic else { return Err(self.error(member, outer, Problem::NoSemantic)) };
        if self.next_element == self.flat.elements().len() {
            let element = attempt!(self.element(member, value, semantic, outer));
            if !self.flat.elements.push(element) {
                return Err(self.error(member, outer, Problem::NoRoom));
            }
        }
        let (at, mut row) = (self.next_element, 0);
        let kind = self.flat.elements()[at].kind;
        if value.rows != 1 && matches!(kind, SemanticKind::TARGET) || value.rows == 0 {
            return Err(self.error(member, outer, Problem::SeveralRows));
        }
        let is_fetched = matches!((self.options.point, kind), (SignaturePoint::VS_IN, SemanticKind::ARBITRARY));
        while row < value.rows as u32 {
            if self.next_index > u32::MAX as u64 {
                return Err(self.error(member, outer, Problem::IndexTooHigh(u32::MAX)));
            }
            let index = self.next_index as u32;
            let offset = outer.stored.offset.saturating_add(member.ty.size / value.rows as u32 * row);
            let attribute = Attribute { semantic: semantic.name, index, format: value.format, offset, ..outer.stored };
            if !self.flat.elements_mut()[at].push_row(index) || is_fetched && !self.flat.attributes.push(attribute) {
                return Err(self.error(member, outer, Problem::NoRoom));
            }
            self.next_index += 1;
            row += 1;
        }
        self.next_element += 1;
        Ok(())
    }

    /// An element that has no rows yet.
    const fn element(
        &self,
        member: &Member<'a>,
        value: Value,
        semantic: Semantic<'a>,
        outer: Outer<'a>,
    ) -> Result<Element<'a>, Error<'a>> {
        let Options { point, shader_model, .. } = self.options;
        let mut element = stand_in(member, outer);
        element.kind = semantic.kind();
        if let Interpretation::NOT_AVAILABLE = element.kind.interpretation(point, shader_model) {
            return Err(Error::new(&element, point, Problem::NotAvailable));
        }
        element.kind = element.kind.stored_at(point, shader_model);
        if let Some(name) = element.kind.hlsl_name() {
            element.semantic = name;
        }
        element.component_type = match (element.kind, value.component) {
            (SemanticKind::IS_FRONT_FACE, ComponentType::I1)
            | (_, ComponentType::PACKED_S8X32 | ComponentType::PACKED_U8X32) => ComponentType::U32,
            (_, component) => component,
        };
        element.columns = value.columns;
        element.interpolation = outer.mode.stored_at(value.component, element.kind, point);

        let is_flat = matches!(outer.mode, InterpolationMode::CONSTANT);
        if is_flat && point.keeps_interpolation() && matches!(element.kind, SemanticKind::POSITION) {
            return Err(Error::new(&element, point, Problem::NeedsInterpolation));
        }
        // DXC's validator takes such an element, but no operation can load or store it.
        if matches!(value.component.bits(), Some(64)) {
            return Err(Error::new(&element, point, Problem::WideType));
        }
        Ok(element)
    }

    const fn error(&self, member: &Member<'a>, outer: Outer<'a>, problem: Problem<'a>) -> Error<'a> {
        Error::new(&stand_in(member, outer), self.options.point, problem)
    }
}

/// An element that says no more than where it comes from.
const fn stand_in<'a>(member: &Member<'a>, outer: Outer<'a>) -> Element<'a> {
    let mut element = Element::new(match (outer.semantic, member.semantic) {
        (Some(semantic), _) => semantic.name,
        (None, Some(text)) => text,
        (None, None) => "",
    });
    (element.member, element.origin, element.field) = (member.name, member.origin, outer.field);
    element
}

/// Leaves out what intrinsics supply, and gives each render target of an array its own element.
const fn list<'a>(flat: &mut Packed<'a>, options: Options) -> Result<(), Error<'a>> {
    if is_listed(flat.elements(), options) {
        return Ok(());
    }
    let (mut listed, mut at) = (Packed::EMPTY.elements, 0);
    while at < flat.elements().len() {
        let element = &flat.elements()[at];
        let mut has_room = true;
        match element.kind.interpretation(options.point, options.shader_model) {
            Interpretation::NOT_IN_SIGNATURE => attempt!(check::against_earlier(flat.elements(), at, options.point)),
            Interpretation::TARGET => {
                // DXC lists them last first.
                let mut row = element.indices().len();
                while row > 0 {
                    row -= 1;
                    has_room = listed.push(element.row(row));
                }
            }
            _ => has_room = listed.push(*element),
        }
        if !has_room {
            return Err(Error::new(element, options.point, Problem::NoRoom));
        }
        at += 1;
    }
    flat.elements = listed;
    Ok(())
}

/// Whether [`list`] has nothing to change.
const fn is_listed(mut elements: &[Element<'_>], options: Options) -> bool {
    while let [element, rest @ ..] = elements {
        match element.kind.interpretation(options.point, options.shader_model) {
            Interpretation::NOT_IN_SIGNATURE => return false,
            Interpretation::TARGET if element.rows() != 1 => return false,
            _ => elements = rest,
        }
    }
    true
}
