//! The settings of entry points and subobjects, without the keys that do not apply.

use std::fmt::Display;

use dxschema_runtime::subobjects::Subobject;
use dxschema_shader::reflect::EntryPoint;
use serde_json::Value;

use crate::settings;

/// `object` without the keys that are null or false.
pub(super) fn present(mut object: Value) -> Value {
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

pub(super) fn name(value: impl Display) -> Value {
    value.to_string().into()
}

/// All but its name, stage and signatures.
pub fn of_entry_point(point: &EntryPoint) -> Value {
    present_throughout(settings::of_entry_point(point))
}

/// All but its name and kind.
pub fn of_subobject(subobject: &Subobject) -> dxschema_runtime::Result<Value> {
    settings::of_subobject(subobject).map(present_throughout)
}
