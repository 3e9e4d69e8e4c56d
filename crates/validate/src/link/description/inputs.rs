//! An input layout against its vertex shader.

use std::collections::{BTreeMap, btree_map};

use dxschema_diagnostic::quoted;
use dxschema_reflect::reflect::EntryPoint;
use dxschema_root_signature::pieces::about;
use dxschema_runtime::components::VertexFormat;
use dxschema_runtime::semantics::SystemValue;
use dxschema_runtime::{Finding, Record};

use super::rules::{self, PlacedInput};
use crate::link::rows;

/// One element of an input layout, as in `D3D12_INPUT_ELEMENT_DESC`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputElement {
    /// Its semantic, without the index.
    pub semantic: String,
    /// Its semantic index.
    pub index: u32,
    /// How it is stored.
    pub format: VertexFormat,
    /// Its vertex buffer.
    pub slot: u32,
    /// Bytes from the start of the vertex, or `None` to follow the element before it in its slot.
    pub offset: Option<u32>,
    /// Whether it advances with each instance, and not with each vertex.
    pub per_instance: bool,
}

pub(super) fn check(layout: &[InputElement], vertex: &EntryPoint) -> Vec<Finding> {
    let (mut findings, mut by_semantic, mut slots) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for (element, position) in layout.iter().zip(0..) {
        let &InputElement { slot, per_instance, .. } = element;
        let name = format!("the input layout's {}", quoted(format!("{}{}", element.semantic, element.index)));
        let (end, is_per_instance) = slots.entry(slot).or_insert((0_u32, per_instance));
        let size = u32::from(element.format.size().unwrap_or(1));
        let offset = element.offset.unwrap_or(end.checked_next_multiple_of(size.min(4)).unwrap_or(u32::MAX));
        *end = offset.saturating_add(size);
        let placed = PlacedInput { position, slot, offset, size, ..PlacedInput::default() };
        findings.extend(placed.check().into_iter().map(|finding| about(&name, finding)));
        let mut conflict =
            |problem: String| findings.push(rules::PIPELINE_INPUT_CONFLICT.finding(format!("{name} {problem}")));
        if *is_per_instance != per_instance {
            conflict(format!("makes slot {slot} mix data per vertex and per instance; give it another slot"));
        }
        match by_semantic.entry((element.semantic.to_ascii_uppercase(), element.index)) {
            btree_map::Entry::Vacant(free) => _ = free.insert(element.format),
            btree_map::Entry::Occupied(_) => conflict("occurs twice".to_owned()),
        }
    }
    for input in vertex.inputs.iter().filter(|input| input.system_value == SystemValue::UNDEFINED) {
        let takes = format!("the vertex shader takes {} as {}", rows::name(input), rows::type_name(input));
        findings.extend(match by_semantic.get(&rows::key(input)) {
            None => Some(rules::PIPELINE_INPUT_MISSING.finding(format!("{takes}, but the input layout lacks it"))),
            Some(format) => rows::misreads(input, format.component_type())
                .then(|| rules::PIPELINE_INPUT_TYPE.finding(format!("{takes}, but the input layout gives {format}"))),
        });
    }
    findings
}
