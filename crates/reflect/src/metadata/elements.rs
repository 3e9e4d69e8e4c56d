//! The signatures of an entry point.

use dxschema_dxil::dx::records::Signatures;
use dxschema_dxil::dx::{Link, Reader, Result};
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::semantics::{Availability, Interpretation, SemanticKind, SignatureKind, SignaturePoint};

use super::each;
use crate::allowance::ITEM;
use crate::elements::{Element, Form};

pub(super) fn read(reader: &Reader<'_>, link: Link, stage: ShaderKind) -> Result<[Vec<Element>; 3]> {
    if link.node().is_none() {
        return Ok(Default::default());
    }
    let Signatures { inputs, outputs, patch_or_primitive, .. } = reader.record(link)?;
    let list = |list: Link, kind| {
        let point = list.node().and_then(|_| SignaturePoint::of(stage, kind));
        each(reader, list, |link| element(reader, link, point))
    };
    Ok([
        list(inputs, SignatureKind::INPUT)?,
        list(outputs, SignatureKind::OUTPUT)?,
        list(patch_or_primitive, SignatureKind::PATCH_CONSTANT_OR_PRIMITIVE)?,
    ])
}

/// As in DXC, a system value is arbitrary where it has no meaning, and four packed bytes are a `uint`.
fn element(reader: &Reader<'_>, link: Link, point: Option<SignaturePoint>) -> Result<Element> {
    let mut element = Element::read(reader, link, Form::Dxil)?;
    // Whoever lists its rows copies the name for each.
    reader.charge((element.name.0.len() + ITEM).saturating_mul(element.indices.len().max(1)))?;
    // Mesa marks only the row of an unallocated element.
    element.start_column = element.start_row.and(element.start_column);
    if point.is_some_and(|point| Availability::of(element.kind, point).is == Interpretation::ARBITRARY) {
        element.kind = SemanticKind::ARBITRARY;
    }
    if matches!(element.component_type, ComponentType::PACKED_S8X32 | ComponentType::PACKED_U8X32) {
        element.component_type = ComponentType::U32;
    }
    Ok(element)
}
