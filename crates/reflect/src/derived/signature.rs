//! `ISG1`, `OSG1` and `PSG1`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use dxschema_runtime::components::{ComponentMask, MinPrecision, RegisterComponentType};
use dxschema_runtime::container::PartType;
use dxschema_runtime::part::{Context, Filler};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::semantics::{SemanticKind, SignatureKind, SignaturePoint};
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::signature::{SignatureElement, SignaturePart};
use dxschema_runtime::{Name, Part, Version};

use super::{Shader, introsort, model};
use crate::elements::Element;
use crate::validator::Behaviour;

/// The parts, in the order of an entry point's signatures.
pub const SIGNATURES: [(PartType, SignatureKind); 3] = [
    (PartType::ISG1, SignatureKind::INPUT),
    (PartType::OSG1, SignatureKind::OUTPUT),
    (PartType::PSG1, SignatureKind::PATCH_CONSTANT_OR_PRIMITIVE),
];

/// The sizes of the header and of a record. The latter depends on the tag, so the tables lay out a part to tell.
static SIZES: LazyLock<[u32; 2]> = LazyLock::new(|| {
    let part = model!(SignaturePart { elements: vec![SignatureElement::default()] });
    let stored = part.encode().and_then(|data| SignaturePart::decode(&data, Context::new(PartType::ISG1)));
    let offsets = stored.expect("a default record can be stored").layout.offsets;
    let (record, name) = (offsets[0] as u32, offsets[1] as u32);
    [record, name - record]
});

/// A signature's records and names. DXC lays the names out in the order of declaration, and sorts the records.
pub struct Signature {
    /// Each with the offset of its name among the names.
    rows: Vec<(u32, SignatureElement)>,
    /// The names that no record uses, with their offsets.
    unused_names: Vec<(u32, Name)>,
    names_size: u32,
    is_padded: bool,
}

impl Signature {
    pub fn new(shader: &Shader<'_>, position: usize) -> Self {
        let (kind, validator) = (SIGNATURES[position].1, shader.validator);
        let point = SignaturePoint::of(shader.stage, kind);
        let is_input =
            kind == SignatureKind::INPUT || (kind != SignatureKind::OUTPUT && shader.stage == ShaderKind::DOMAIN);
        let is_compact = validator.has(Behaviour::COMPACT_SIGNATURE_NAMES);
        let mut this = Self { rows: Vec::new(), unused_names: Vec::new(), names_size: 0, is_padded: is_compact };
        let mut offsets = BTreeMap::new();
        for element in &shader.entry.signatures[position] {
            let name = semantic_name(element);
            let mut offset = this.names_size;
            // Before 1.7 DXC shared a name by its address, which only those of system values have in common.
            if is_compact || element.kind.hlsl_name().is_some() {
                offset = *offsets.entry(name.0.clone()).or_insert(offset);
            }
            let is_new = offset == this.names_size;
            if is_new {
                this.names_size = this.names_size.saturating_add(name.len() as u32 + 1);
            }
            if point.is_some_and(|point| is_listed(element.kind, point)) {
                this.rows.extend(rows(shader, element, &name, is_input).map(|row| (offset, row)));
            } else if is_new {
                this.unused_names.push((offset, name));
            }
        }
        introsort::sort_by_key(&mut this.rows, key);
        this
    }

    /// Puts the records that DXC's sort leaves in no certain order into the order that `other` has.
    pub fn break_ties_like(&mut self, other: &SignaturePart) {
        let place = |row: &SignatureElement| (row.stream, row.register, row.mask.0, row.semantic_index);
        let positions: BTreeMap<_, usize> = other.elements.iter().map(place).zip(0..).collect();
        if self.rows.iter().all(|row| positions.contains_key(&place(&row.1))) {
            self.rows.sort_by_key(|row| (key(row), positions[&place(&row.1)]));
        }
    }

    /// The model, with the layout that DXC gives it.
    pub fn part(&self) -> SignaturePart {
        let [header_size, record_size] = *SIZES;
        let names = header_size.saturating_add(record_size.saturating_mul(self.rows.len() as u32));
        let end = names.saturating_add(self.names_size);
        let padding = if self.is_padded { end.wrapping_neg() % 4 } else { 0 };
        let mut part = model!(SignaturePart { elements: self.rows.iter().map(|row| row.1.clone()).collect() });
        let layout = &mut part.layout;
        layout.size = end.saturating_add(padding);
        layout.offsets.push(header_size.into());
        layout.offsets.extend(self.rows.iter().map(|row| u64::from(names) + u64::from(row.0)));
        for (offset, name) in &self.unused_names {
            layout.filler.push(Filler::new(names.saturating_add(*offset), [name.as_bytes(), &[0]].concat()));
        }
        if padding > 0 {
            layout.filler.push(Filler::new(end, vec![0; padding as usize]));
        }
        part
    }
}

fn key((name, row): &(u32, SignatureElement)) -> (Option<u32>, u32, u32) {
    (row.stream, row.register.unwrap_or(u32::MAX), *name)
}

/// Whether the signature part has records for an element of this kind.
fn is_listed(kind: SemanticKind, point: SignaturePoint) -> bool {
    let is_listed_at = |point: SignaturePoint| kind.interpretation(point, Version::new(u32::MAX, 0)).has_element();
    // A geometry shader's `SV_PrimitiveID` belongs to a point that has no signature, and borrows this one's.
    let mut borrowers = SignaturePoint::values().iter().filter(|other| other.related() == Some(point));
    is_listed_at(point) || borrowers.any(|&other| is_listed_at(other))
}

fn rows<'a>(
    shader: &Shader<'_>,
    element: &'a Element,
    name: &Name,
    is_input: bool,
) -> impl Iterator<Item = SignatureElement> + 'a {
    let start = start_of(element);
    let shifted = |bits: u8| ComponentMask(bits.checked_shl(start.map_or(0, |start| start.1.into())).unwrap_or(0));
    // DXC gives an element of no columns the rest of its row.
    let columns = if element.columns == 0 { 4 } else { element.columns.min(4) };
    let mask = shifted((1 << columns) - 1) & ComponentMask::all();
    let exclusive_mask = match (is_input, shader.validator.has(Behaviour::USAGE_MASKS)) {
        (true, false) => ComponentMask::empty(),
        (false, false) => ComponentMask(!mask.0),
        (true, true) => shifted(element.usage_mask.0),
        (false, true) => ComponentMask::all().difference(shifted(element.usage_mask.0)),
    };
    let is_native = shader.flags.contains(ModuleFlags::NATIVE_LOW_PRECISION_MODE);
    let min_precision = element.component_type.min_precision().filter(|_| !is_native).unwrap_or(MinPrecision::DEFAULT);
    let first = model!(SignatureElement {
        stream: Some(element.stream),
        name: name.clone(),
        component_type: register_type(shader, element),
        mask,
        exclusive_mask,
        min_precision: Some(min_precision),
    });
    let domain = shader.entry.point.tessellation.as_ref().map(|state| state.domain).unwrap_or_default();
    indices(element).iter().zip(0..).map(move |(&index, row)| {
        let mut record = first.clone();
        record.semantic_index = index;
        record.system_value = element.system_value(domain, row);
        record.register = element.start_row.map(|start| start.wrapping_add(row));
        record
    })
}

/// A system value is spelled as DXC spells it, however the source did.
pub(super) fn semantic_name(element: &Element) -> Name {
    element.kind.hlsl_name().map_or_else(|| element.name.clone(), Name::from)
}

/// DXC gives a system value that has no index the index 0.
pub fn indices(element: &Element) -> &[u32] {
    if element.indices.is_empty() && element.kind != SemanticKind::ARBITRARY { &[0] } else { &element.indices }
}

/// The first row and column, if the element has a place.
pub(super) fn start_of(element: &Element) -> Option<(u32, u8)> {
    element.start_row.zip(element.start_column)
}

pub(super) fn register_type(shader: &Shader<'_>, element: &Element) -> RegisterComponentType {
    let is_unnamed_bool =
        element.component_type.bits() == Some(1) && !shader.validator.has(Behaviour::BOOL_REGISTER_TYPE);
    element.component_type.register_type().filter(|_| !is_unnamed_bool).unwrap_or(RegisterComponentType::UNKNOWN)
}
