//! A model as JSON.

use dxschema::visit::{Value, Visit};
use serde_json::{Number, Value as Json, json};

use super::words::{flag_names, hex, name_of, text};
use super::{elements, telling_fields};

/// Every field, but for reserved bits, padding and tails that hold nothing.
pub fn json(value: &dyn Visit) -> Json {
    match value.value() {
        Value::Bool(set) => set.into(),
        Value::Integer(number) => Number::from_i128(number).into(),
        // By way of text, because widening 0.1 gives 0.10000000149011612.
        Value::F32(number) => float(number.to_string()),
        Value::F64(number) => float(number.to_string()),
        Value::Tag(tag) => tag.to_string().into(),
        Value::Enum(value) => name_of(value).map_or_else(|| value.number().into(), Json::from),
        Value::Flags(flags) => flag_names(flags).into(),
        Value::Name(name) => text(name).into(),
        Value::Bytes(bytes) => hex(bytes).into(),
        Value::Optional(inner) => inner.map(json).into(),
        Value::List(list) => elements(list).map(json).collect(),
        Value::Record(record) => telling_fields(record).into_iter().map(|(name, value)| (name, json(value))).collect(),
        Value::Variant(name, inner) => json!({name: json(inner)}),
        _ => Json::Null,
    }
}

/// JSON has no numbers for `NaN`, `inf` and `-inf`, so they stay text.
fn float(text: String) -> Json {
    text.parse().ok().and_then(Number::from_f64).map_or(Json::String(text), Json::Number)
}
