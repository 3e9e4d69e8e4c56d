//! The settings of entry points and subobjects, as the keys and values that both outputs show.

use std::fmt::Display;

use dxschema_runtime::subobjects::Subobject;
use dxschema_shader::reflect::EntryPoint;
use dxschema_text::settings;
use serde_json::Value;

/// `object` without the keys that are null or false.
pub fn present(mut object: Value) -> Value {
    if let Some(keys) = object.as_object_mut() {
        keys.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
    }
    object
}

fn present_throughout(value: Value) -> Value {
    match present(value) {
        Value::Object(keys) => keys.into_iter().map(|(key, value)| (key, present_throughout(value))).collect(),
        Value::Array(values) => values.into_iter().map(present_throughout).collect(),
        other => other,
    }
}

pub fn name(value: impl Display) -> Value {
    value.to_string().into()
}

pub fn of_entry_point(point: &EntryPoint) -> Value {
    present_throughout(settings::of_entry_point(point))
}

pub fn of_subobject(subobject: &Subobject) -> dxschema_runtime::Result<Value> {
    settings::of_subobject(subobject).map(present_throughout)
}
