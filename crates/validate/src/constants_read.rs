//! How far into each constant buffer a shader's instructions read.

use dxschema_dxil::operation::{self, BoundRange, Call, Operation};
use dxschema_dxil::{DataLayout, Instruction, InstructionId, Module, Value};
use dxschema_runtime::resources::ResourceClass;

use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::metadata::Resource;

const ROW: u64 = 16;

/// For each constant buffer, the end of the last byte that is read. Where an index is only known at run time, or a
/// handle cannot be traced, that is the buffer's own end.
pub(super) fn of(analysed: &Analysed<'_>) -> Vec<u32> {
    let (module, buffers) = (analysed.module, analysed.metadata.resources_of(ResourceClass::CBV));
    let sizes = || buffers.iter().map(|buffer| buffer.binding.size.unwrap_or(0));
    let (layout, mut ends) = (DataLayout::new(module), vec![0; buffers.len()]);
    let by_register =
        buffers.iter().map(|Resource { binding, .. }| (binding.space, binding.register)).zip(0..).collect();
    for (_, id, call) in operation::calls(module) {
        let (Operation::CBUFFER_LOAD | Operation::CBUFFER_LOAD_LEGACY, &[handle, index, ..]) =
            (call.operation, call.arguments)
        else {
            continue;
        };
        let Some(buffer) = buffer_of(module, handle, &by_register) else { return sizes().collect() };
        let end = module.unsigned(index).map_or(u64::MAX, |index| match call.operation {
            Operation::CBUFFER_LOAD => index.saturating_add(layout.size_of(module.type_of(id))),
            _ => index.saturating_mul(ROW).saturating_add(end_in_row(analysed, id)),
        });
        if let Some(known) = buffer.and_then(|buffer| ends.get_mut(buffer)) {
            *known = end.max(*known);
        }
    }
    ends.into_iter().zip(sizes()).map(|(end, size)| end.min(size.into()) as u32).collect()
}

/// The place of a handle's buffer, or `Some(None)` for one that has no register.
fn buffer_of(
    module: &Module,
    handle: Value,
    by_register: &std::collections::BTreeMap<(u32, u32), usize>,
) -> Option<Option<usize>> {
    let mut call = Call::defining(module, handle)?;
    if call.operation == Operation::ANNOTATE_HANDLE {
        call = Call::defining(module, *call.arguments.first()?)?;
    }
    match call.operation {
        Operation::CREATE_HANDLE => Some(module.unsigned(call.argument("rangeId")?)?.try_into().ok()),
        Operation::CREATE_HANDLE_FROM_BINDING => {
            let range = BoundRange::of(module, call.argument("bind")?)?;
            Some(by_register.get(&(range.space, range.first)).copied())
        }
        Operation::CREATE_HANDLE_FROM_HEAP => Some(None),
        _ => None,
    }
}

/// The end of the last component that is taken out of a row.
fn end_in_row(analysed: &Analysed<'_>, row: InstructionId) -> u64 {
    let module = analysed.module;
    let component = ROW / module[module.type_of(row)].length().unwrap_or(1).max(1);
    let end = |user| match module.definition(user) {
        Some(Instruction::ExtractValue { indices, .. }) => {
            indices.first().map_or(ROW, |&at| (u64::from(at) + 1) * component)
        }
        _ => ROW,
    };
    analysed.analyses.uses().users(row).map(end).max().unwrap_or(0)
}
