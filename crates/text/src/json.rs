//! A model as JSON.

use dxschema_runtime::visit::{Value, Visit};
use serde_core::{Serialize, Serializer};

use crate::model::{elements, telling_fields};
use crate::words::{Hex, flag_names, name_of, text};

/// Any model, for `serde_json` or another serializer. Nothing is copied on the way.
///
/// It has every field, but for reserved bits, padding and tails that hold nothing. Enums and flags go by their names,
/// bytes are hexadecimal digits, and a union is an object whose one key is the variant.
#[derive(Clone, Copy)]
pub struct Json<'a>(pub &'a dyn Visit);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0.value() {
            Value::Bool(set) => out.serialize_bool(set),
            Value::Integer(number @ 0..) => out.serialize_u64(number as u64),
            Value::Integer(number) => out.serialize_i64(number as i64),
            // By way of text, because widening 0.1 gives 0.10000000149011612.
            Value::F32(number) => float(&number.to_string(), out),
            Value::F64(number) => float(&number.to_string(), out),
            Value::Tag(tag) => out.collect_str(&tag),
            Value::Enum(value) => match name_of(value) {
                Some(name) => out.serialize_str(name),
                None => out.serialize_u64(value.number()),
            },
            Value::Flags(flags) => out.collect_seq(flag_names(flags)),
            Value::Name(name) => out.serialize_str(&text(name)),
            Value::Bytes(bytes) => out.collect_str(&Hex(bytes)),
            Value::Optional(inner) => inner.map(Json).serialize(out),
            Value::List(list) => out.collect_seq(elements(list).map(Json)),
            Value::Record(record) => {
                out.collect_map(telling_fields(record).into_iter().map(|(name, value)| (name, Json(value))))
            }
            Value::Variant(name, inner) => out.collect_map([(name, Json(inner))]),
            _ => out.serialize_none(),
        }
    }
}

/// JSON has no numbers for `NaN`, `inf` and `-inf`, so they stay text.
fn float<S: Serializer>(text: &str, out: S) -> Result<S::Ok, S::Error> {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() => out.serialize_f64(number),
        _ => out.serialize_str(text),
    }
}
