//! The signatures of an entry point.

use dxschema_dxil::dx::records::{SignatureElement, Signatures};
use dxschema_dxil::dx::tags::ElementTag;
use dxschema_dxil::dx::{Link, Reader, Result};
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::semantics::{
    Availability, InterpolationMode, Interpretation, SemanticKind, SignatureKind, SignaturePoint,
};

use super::{each, given};
use crate::allowance::ITEM;
use crate::elements::Element;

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
    let record: SignatureElement = reader.record(link)?;
    // Whoever lists its rows copies the name for each.
    reader.charge((record.name.0.len() + ITEM).saturating_mul(record.indices.len().max(1)))?;
    // Mesa marks only the row of an unallocated element.
    let start_row = given(record.start_row);
    let mut element = Element {
        id: record.id,
        name: record.name,
        component_type: ComponentType(record.component_type.into()),
        kind: SemanticKind(record.kind.into()),
        indices: record.indices,
        interpolation: InterpolationMode(record.interpolation.into()),
        rows: record.rows,
        columns: record.columns,
        start_row,
        start_column: Some(record.start_column).filter(|&column| column != u8::MAX && start_row.is_some()),
        ..Element::default()
    };
    if point.is_some_and(|point| Availability::of(element.kind, point).is == Interpretation::ARBITRARY) {
        element.kind = SemanticKind::ARBITRARY;
    }
    if matches!(element.component_type, ComponentType::PACKED_S8X32 | ComponentType::PACKED_U8X32) {
        element.component_type = ComponentType::U32;
    }
    for tag in reader.tags(record.tags) {
        match tag? {
            ElementTag::Stream { stream } => element.stream = stream,
            ElementTag::DynamicIndexMask { mask } => element.dynamic_index_mask.0 = mask,
            ElementTag::UsageMask { mask } => element.usage_mask.0 = mask,
            _ => {}
        }
    }
    Ok(element)
}
