//! Shows any part's model through the visitor, so that a new part needs no code here.

mod json;
mod outline;
mod words;

use std::any::Any;

use anyhow::{Result, ensure};
use dxschema::RawPart;
use dxschema::container::PartType;
use dxschema::part::{AnyPart, Context, Layout, Part};
use dxschema::root_signature::RootSignature;
use dxschema::visit::{Field, Fields, Sequence, Value, Visit, same};
pub use json::json;
pub use outline::outline;
pub use words::{LONGEST_RUN, bytes, hex, words};

/// The fields of a record, without the layout that a part remembers.
pub fn fields(record: &dyn Fields) -> impl Iterator<Item = (Field, &dyn Visit)> {
    let all = record.fields().iter().enumerate().filter_map(|(at, field)| Some((*field, record.field(at)?)));
    all.filter(|(_, value)| !(*value as &dyn Any).is::<Layout>())
}

pub fn elements(list: &dyn Sequence) -> impl DoubleEndedIterator<Item = &dyn Visit> + Clone {
    (0..list.count()).filter_map(|index| list.element(index))
}

/// The fields of a record, but for the quiet ones that have their default.
fn telling_fields(record: &dyn Fields) -> Vec<(&'static str, &dyn Visit)> {
    let defaults = record.defaults();
    let pairs = fields(record).zip(fields(&*defaults));
    let telling = pairs.filter(|((field, value), (_, default))| !(field.is_quiet && same(*value, *default)));
    telling.map(|((field, value), _)| (field.name, value)).collect()
}

/// Whether two models are equal but for their layouts. Unlike `==`, it takes a NaN to equal itself.
pub fn mean_the_same(left: &dyn Visit, right: &dyn Visit) -> bool {
    match (left.value(), right.value()) {
        (Value::Record(left), Value::Record(right)) if left.fields() == right.fields() => {
            fields(left).zip(fields(right)).all(|((_, left), (_, right))| same(left, right))
        }
        _ => same(left, right),
    }
}

/// The root signature that a library's subobject stores as bytes.
pub fn root_signature_in(data: &[u8]) -> Option<RootSignature> {
    RootSignature::decode(data, Context::nested(PartType::RTS0)).ok()
}

/// Bounds what one command shows, since each of many small parts can unfold into a large model.
#[derive(Default)]
pub struct Budget {
    spent: usize,
}

impl Budget {
    const MAX_VALUES: usize = 4_000_000;
    /// A string or a run of bytes counts as one value for each so many bytes.
    const BYTES_PER_VALUE: usize = 128;

    /// The model of a known part. One that does not fit costs nothing, so smaller ones after it are still shown.
    pub fn decode(&mut self, raw: &RawPart<'_>) -> Result<Option<AnyPart>> {
        let Some(part) = raw.decode_any()? else { return Ok(None) };
        let (spent, limit) = (self.spent + Self::weight(part.model(), 0), Self::MAX_VALUES);
        ensure!(
            spent <= limit,
            "part {}: with it, the parts unfold into more than the limit of {limit} values",
            raw.tag()
        );
        self.spent = spent;
        Ok(Some(part))
    }

    /// Deep values weigh more, for their indentation.
    fn weight(value: &dyn Visit, depth: usize) -> usize {
        let inner = |value| Self::weight(value, depth + 1);
        match value.value() {
            Value::Optional(Some(value)) | Value::Variant(_, value) => inner(value),
            Value::List(list) => 1 + elements(list).map(inner).sum::<usize>(),
            Value::Record(record) => 1 + fields(record).map(|(_, value)| inner(value)).sum::<usize>(),
            Value::Name(name) => 1 + name.len() / Self::BYTES_PER_VALUE,
            Value::Bytes(bytes) => 1 + bytes.len() / Self::BYTES_PER_VALUE,
            _ => 1 + depth / 16,
        }
    }
}
