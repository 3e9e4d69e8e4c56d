//! Constant buffers and the elements of structured buffers as JSON.

use dxschema_runtime::Result;
use dxschema_shader::buffer::{Buffer, Member, Type};
use serde_json::{Value, json};

use super::{Budget, defaults};
use crate::words::Hex;

/// The value of the key `cbuffers`. Offsets count from the start of the buffer at every level.
pub fn buffers(buffers: &[Buffer]) -> Result<Value> {
    let mut budget = Budget::default();
    buffers.iter().map(|own| buffer(own, &mut budget)).collect()
}

pub(super) fn buffer(buffer: &Buffer, budget: &mut Budget) -> Result<Value> {
    let mut object = json!({"name": buffer.name, "size": buffer.size, "padding": buffer.padding()});
    object["members"] = members(&buffer.members, 0, 0, budget)?;
    Ok(object)
}

fn members(list: &[Member], start: u64, depth: usize, budget: &mut Budget) -> Result<Value> {
    let objects = list.iter().map(|member| {
        let (offset, ty) = (start + u64::from(member.offset), member.ty.to_string());
        budget.spend(member.name.len() + ty.len(), depth)?;
        let mut object = json!({"name": member.name, "offset": offset, "size": member.size, "type": ty});
        add_type(&member.ty, &mut object);
        if let Some(bits) = member.bits {
            object["bits"] = json!({"offset": bits.offset, "width": bits.width});
        }
        if let Some(used) = member.used {
            object["used"] = used.into();
        }
        if member.is_base {
            object["base"] = true.into();
        }
        if let Some(bytes) = &member.default {
            object["default"] = defaults::value(&member.ty, bytes, budget)?;
            object["default_bytes"] = Hex(bytes).to_string().into();
        }
        if let Some(structure) = member.ty.as_struct() {
            object["members"] = members(structure.members(), offset, depth + 1, budget)?;
        }
        Ok(object)
    });
    objects.collect()
}

fn add_type(ty: &Type, object: &mut Value) {
    if let Some(numeric) = ty.as_numeric() {
        object["scalar"] = numeric.scalar.name().into();
        [object["rows"], object["columns"]] = numeric.rows_and_columns().map(Value::from);
        if let Some(order) = numeric.order() {
            object["order"] = order.name().into();
        }
    }
    if !ty.dimensions.is_empty() {
        object["dimensions"] = ty.dimensions.as_slice().into();
        (object["count"], object["stride"]) = (ty.element_count().into(), ty.element_stride().into());
    }
}
