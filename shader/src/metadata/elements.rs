//! The signatures of an entry point.

use dxschema::components::ComponentType;
use dxschema::semantics::{InterpolationMode, SemanticKind};
use dxschema_dxil::dx::records::{SignatureElement, Signatures};
use dxschema_dxil::dx::tags::ElementTag;
use dxschema_dxil::dx::{Link, Reader, Result};

use super::{each, given};
use crate::allowance::ITEM;
use crate::elements::Element;

pub(super) fn read(reader: &Reader<'_>, link: Link) -> Result<[Vec<Element>; 3]> {
    if link.node().is_none() {
        return Ok(Default::default());
    }
    let Signatures { inputs, outputs, patch_or_primitive, .. } = reader.record(link)?;
    let list = |list| each(reader, list, |link| element(reader, link));
    Ok([list(inputs)?, list(outputs)?, list(patch_or_primitive)?])
}

fn element(reader: &Reader<'_>, link: Link) -> Result<Element> {
    let record: SignatureElement = reader.record(link)?;
    // Whoever lists its rows copies the name for each.
    reader.charge((record.name.0.len() + ITEM).saturating_mul(record.indices.len().max(1)))?;
    // Mesa marks only the row of an unallocated element, and either mark is enough for DXC.
    let start = given(record.start_row).zip(Some(record.start_column).filter(|&column| column != u8::MAX));
    let mut element = Element {
        id: record.id,
        name: record.name,
        component_type: ComponentType(record.component_type.into()),
        kind: SemanticKind(record.kind.into()),
        indices: record.indices,
        interpolation: InterpolationMode(record.interpolation.into()),
        rows: record.rows,
        columns: record.columns,
        start_row: start.map(|(row, _)| row),
        start_column: start.map(|(_, column)| column),
        ..Element::default()
    };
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
