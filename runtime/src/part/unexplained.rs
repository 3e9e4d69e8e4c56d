//! Counts the bytes that a model keeps without knowing what they mean.

use core::any::Any;

use super::{Filler, Layout, Section};
use crate::visit::{Field, Value, Visit};

/// Padding reaches to a multiple of this.
const ALIGNMENT: usize = 4;
/// What FXC pads with, also in the parts that DXC pads with zeros.
const FXC_FILL: u8 = 0xAB;

/// The bytes in the filler, tails, unknown variants and unknown sections of `value`, but for runs of padding.
pub(super) fn size(value: &dyn Visit, fill: u8) -> usize {
    let any: &dyn Any = value;
    if let Some(layout) = any.downcast_ref::<Layout>() {
        return layout.filler.iter().map(|filler| in_filler(filler, fill)).sum();
    } else if let Some(section) = any.downcast_ref::<Section>() {
        return section.data.len();
    }
    let kept =
        |value: &dyn Visit| if let Value::Bytes(bytes) = value.value() { unless_padding(bytes, fill) } else { 0 };
    match value.value() {
        Value::Variant("unknown", content) => kept(content),
        Value::Optional(Some(inner)) | Value::Variant(_, inner) => size(inner, fill),
        Value::List(list) => (0..list.count()).filter_map(|at| list.element(at)).map(|it| size(it, fill)).sum(),
        Value::Record(record) => {
            let fields = record.fields().iter().enumerate().filter_map(|(at, field)| Some((field, record.field(at)?)));
            fields.map(|(field, value)| if is_tail(field) { kept(value) } else { size(value, fill) }).sum()
        }
        _ => 0,
    }
}

fn is_tail(field: &Field) -> bool {
    field.is_quiet && (field.name == "tail" || field.name.ends_with("_tail"))
}

/// The padding after a string runs into whatever follows it, and does not count.
fn in_filler(filler: &Filler, fill: u8) -> usize {
    let at = filler.at as usize;
    match filler.bytes.split_at_checked(at.next_multiple_of(ALIGNMENT) - at) {
        Some((start, rest)) if unless_padding(start, fill) == 0 => unless_padding(rest, fill),
        _ => unless_padding(&filler.bytes, fill),
    }
}

fn unless_padding(bytes: &[u8], fill: u8) -> usize {
    if bytes.iter().all(|byte| [0, fill, FXC_FILL].contains(byte)) { 0 } else { bytes.len() }
}
