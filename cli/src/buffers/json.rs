//! Constant buffers as JSON.

use anyhow::Result;
use dxschema_shader::buffer::{Buffer, Member};
use serde_json::{Value, json};

use super::{Budget, padding};

/// The value of the key `cbuffers`. Offsets count from the start of the buffer at every level.
pub fn json(buffers: &[Buffer]) -> Result<Value> {
    let mut budget = Budget::default();
    let buffers = buffers.iter().map(|buffer| {
        let mut object = json!({"name": buffer.name, "size": buffer.size, "padding": padding(buffer)});
        object["members"] = members(&buffer.members, 0, 0, &mut budget)?;
        Ok(object)
    });
    buffers.collect()
}

fn members(list: &[Member], start: u64, depth: usize, budget: &mut Budget) -> Result<Value> {
    let objects = list.iter().map(|member| {
        let (offset, ty) = (start + u64::from(member.offset), member.ty.to_string());
        budget.spend(member.name.len() + ty.len(), depth)?;
        let mut object = json!({"name": member.name, "offset": offset, "size": member.size, "type": ty});
        if let Some(bits) = member.bits {
            object["bits"] = json!({"offset": bits.offset, "width": bits.width});
        }
        if let Some(used) = member.used {
            object["used"] = used.into();
        }
        if member.is_base {
            object["base"] = true.into();
        }
        if let Some(structure) = member.ty.as_struct() {
            object["members"] = members(structure.members(), offset, depth + 1, budget)?;
        }
        Ok(object)
    });
    objects.collect()
}
