//! Compares the payload that an amplification shader sends with the one that its mesh shader takes.

use std::collections::HashMap;

use dxschema_diagnostic::quoted;
use dxschema_dxil::operation::{self, Operation};
use dxschema_dxil::{DataLayout, Module, Type, op};
use dxschema_hlsl::buffer::Member;
use dxschema_runtime::Finding;

use super::Shader;
use crate::generated::link as rules;

/// Enough for the largest valid payload, which has 8,192 scalars, however its types nest.
const MAX_STEPS: usize = 1 << 17;

pub(super) fn check(amplification: &Shader<'_>, mesh: &Shader<'_>) -> Option<Finding> {
    let (sent, taken) = (amplification.point.payload_size?, mesh.point.payload_size?);
    let (rule, problem) = if sent != taken {
        (rules::LINK_PAYLOAD, format!("{amplification} sends a payload of {sent} bytes, but {mesh} takes {taken}"))
    } else {
        (rules::LINK_PAYLOAD_MEMBERS, moved_member(amplification, mesh).or_else(|| other_scalar(amplification, mesh))?)
    };
    Some(rule.finding(format!("{problem}; use one struct in both")))
}

fn members<'a>(shader: &Shader<'a>) -> Option<&'a [Member]> {
    Some(&shader.given.shader.records.get(shader.point.payload?)?.layout.members)
}

fn moved_member(amplification: &Shader<'_>, mesh: &Shader<'_>) -> Option<String> {
    // Stripping renames members by their order, which says nothing.
    let named = members(amplification)?.iter().filter(|member| !member.name.starts_with('_'));
    let sent: HashMap<&str, u32> = named.map(|member| (&*member.name, member.offset)).collect();
    members(mesh)?.iter().find_map(|Member { name, offset, .. }| {
        let sent = sent.get(&**name).filter(|&sent| sent != offset)?;
        Some(format!(
            "{amplification} sends {} at offset {sent} of its payload, but {mesh} takes it at {offset}",
            quoted(name)
        ))
    })
}

/// This needs no names, so it also works for stripped shaders.
fn other_scalar(amplification: &Shader<'_>, mesh: &Shader<'_>) -> Option<String> {
    let (sent, taken) = (scalars(amplification.given.code?.module)?, scalars(mesh.given.code?.module)?);
    let ((offset, sent), (other, taken)) = sent.into_iter().zip(taken).find(|(sent, taken)| sent != taken)?;
    Some(format!("{amplification} sends {sent} at offset {offset} of its payload, but {mesh} takes {taken} at {other}"))
}

/// The offset and the kind of each scalar in the payload of a module.
fn scalars(module: &Module) -> Option<Vec<(u64, String)>> {
    let pointer = operation::calls(module).find_map(|(_, id, call)| match call.view() {
        Some(op::DispatchMesh { payload, .. }) => Some(module.type_of(payload)),
        None => (call.operation == Operation::GET_MESH_PAYLOAD).then(|| module.type_of(id)),
    })?;
    let (layout, mut scalars, mut steps) = (DataLayout::new(module), Vec::new(), 0_usize);
    let mut pending = vec![(0_u64, module[pointer].pointee()?)];
    while let Some((start, ty)) = pending.pop() {
        let count = usize::try_from(module[ty].length().unwrap_or(0)).ok()?;
        steps = steps.checked_add(count).filter(|&steps| steps <= MAX_STEPS)?;
        let bits = layout.size_of(ty).saturating_mul(8);
        match &module[ty] {
            Type::Struct { members, .. } => {
                pending
                    .extend(layout.offsets(ty).map(|offset| start.saturating_add(offset)).zip(members.iter().copied()));
            }
            &(Type::Array { element, .. } | Type::Vector { element, .. }) => {
                let offset = |index| start.saturating_add(layout.size_of(element).saturating_mul(index));
                pending.extend((0..count as u64).map(|index| (offset(index), element)));
            }
            Type::Integer { .. } => scalars.push((start, format!("a {bits}-bit integer"))),
            _ => scalars.push((start, format!("a {bits}-bit float"))),
        }
    }
    scalars.sort_unstable();
    Some(scalars)
}
