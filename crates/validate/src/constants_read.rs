//! How far into each constant buffer a shader's instructions read.

use dxschema_dxil::operation::{self, Check, Handle, HandleSource, Operation, Purpose};
use dxschema_dxil::{DataLayout, Instruction, InstructionId};
use dxschema_runtime::resources::ResourceClass;

use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::metadata::ResourceIndex;

const ROW: u64 = 16;

/// What [`of`] gives for the resource at a place. The code is only searched once something is asked.
pub(super) fn when_asked<'a>(analysed: &'a Analysed<'_>) -> Box<dyn Fn(usize) -> u32 + 'a> {
    let ends = std::cell::OnceCell::new();
    Box::new(move |at| ends.get_or_init(|| of(analysed)).get(at).copied().unwrap_or(0))
}

/// For each constant buffer, the end of the last byte that is read. Where an index is only known at run time, or a
/// handle cannot be traced, that is the buffer's own end.
fn of(analysed: &Analysed<'_>) -> Vec<u32> {
    let (module, buffers) = (analysed.module, analysed.metadata.resources_of(ResourceClass::CBV));
    let sizes = || buffers.iter().map(|buffer| buffer.binding.size.unwrap_or(0));
    let (layout, mut ends) = (DataLayout::new(module), vec![0; buffers.len()]);
    let resources = ResourceIndex::new(&analysed.metadata.resources);
    for (_, id, call) in operation::calls(module).filter(|(.., it)| it.operation.check() == Some(Check::CONSTANT_LOAD))
    {
        let (Some(handle), Some(position)) = (call.operand(Purpose::RESOURCE), call.operand(Purpose::POSITION)) else {
            continue;
        };
        // Constant buffers come first among the resources.
        let buffer = match Handle::of(module, handle.value).source {
            HandleSource::Id { id, .. } if !id.is_constant() => return sizes().collect(),
            HandleSource::Global { .. } | HandleSource::Other(_) => return sizes().collect(),
            source => resources.find(module, source),
        };
        let end = module.unsigned(position.value).map_or(u64::MAX, |index| match call.operation {
            Operation::CBUFFER_LOAD => index.saturating_add(layout.size_of(module.type_of(id))),
            _ => index.saturating_mul(ROW).saturating_add(end_in_row(analysed, id)),
        });
        if let Some(known) = buffer.and_then(|buffer| ends.get_mut(buffer)) {
            *known = end.max(*known);
        }
    }
    ends.into_iter().zip(sizes()).map(|(end, size)| end.min(size.into()) as u32).collect()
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
