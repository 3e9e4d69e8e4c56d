//! What is used, in a module for a validator before 1.5. Its metadata does not say, so DXC looks at the code.

use dxschema_dxil::operation::{Call, Handle, Operation, Purpose};
use dxschema_dxil::{BinaryOperator, Instruction, Module, Value};
use dxschema_runtime::components::ComponentMask;
use dxschema_runtime::definition_values::VariableFlags;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::shader_flags::ModuleFlags;

use super::description::{Description, Program};
use crate::metadata::{Metadata, ResourceIndex};

const ROW: u64 = 16;

pub(super) fn find_in_code(module: &Module, metadata: &Metadata, description: &mut Description) {
    let mut reads = constant_reads(module, metadata).into_iter();
    for buffer in &mut description.buffers {
        // Constant buffers come first. Whatever is in any other buffer counts as used.
        let offsets = reads.next();
        for variable in &mut buffer.variables {
            let (start, size) = (u64::from(variable.offset), u64::from(variable.size));
            let is_read = |offsets: &Vec<u64>| {
                offsets.get(offsets.partition_point(|&at| at < start)).is_some_and(|&at| at < start + size)
            };
            variable.flags =
                if offsets.as_ref().is_none_or(is_read) { VariableFlags::USED } else { VariableFlags::default() };
        }
    }
    if let ([shader], false) = (description.programs.as_mut_slice(), description.is_library) {
        mark_signatures(module, metadata, shader);
    }
}

/// For each constant buffer, the offsets that are read, in order.
fn constant_reads(module: &Module, metadata: &Metadata) -> Vec<Vec<u64>> {
    let mut reads = vec![Vec::new(); metadata.resources_of(ResourceClass::CBV).len()];
    let resources = ResourceIndex::new(&metadata.resources);
    let is_native = metadata.flags.contains(ModuleFlags::NATIVE_LOW_PRECISION_MODE);
    let mut note = |load: Value, operation: Operation, unit: u64, step: u64| {
        let load = Call::defining(module, load).filter(|call| call.operation == operation)?;
        let buffer = resources.find(module, Handle::of(module, load.operand(Purpose::RESOURCE)?.value).source)?;
        let start = fixed_part(module, load.operand(Purpose::POSITION)?.value, 8).wrapping_mul(unit);
        reads.get_mut(buffer).map(|offsets: &mut Vec<u64>| offsets.push(start.wrapping_add(step)))
    };
    for id in module.functions().flat_map(|function| module[function].instructions()) {
        match &module[id] {
            Instruction::ExtractValue { aggregate, indices } => {
                let components = module[module.type_of(*aggregate)].length().unwrap_or(4);
                let width = ROW / components.clamp(1, if is_native { 8 } else { 4 });
                let step = indices.first().map_or(0, |&index| u64::from(index) * width);
                note(*aggregate, Operation::CBUFFER_LOAD_LEGACY, ROW, step);
            }
            Instruction::Phi { incoming, .. } => {
                for (choice, step) in incoming.iter().flat_map(|choice| [0, 4, 8, 12].map(|step| (choice, step))) {
                    note(choice.value, Operation::CBUFFER_LOAD_LEGACY, ROW, step);
                }
            }
            _ => _ = note(id.into(), Operation::CBUFFER_LOAD, 1, 0),
        }
    }
    reads.iter_mut().for_each(|offsets| offsets.sort_unstable());
    reads
}

/// The constant that is added to an index, which is where the indexed array starts.
fn fixed_part(module: &Module, index: Value, depth: u8) -> u64 {
    match module.definition(index) {
        Some(&Instruction::Binary { operator, left, right, .. }) if depth > 0 => {
            let [left, right] = [left, right].map(|side| fixed_part(module, side, depth - 1));
            match operator {
                BinaryOperator::ADD => left.wrapping_add(right) & u64::from(u32::MAX),
                BinaryOperator::OR => left | right,
                _ => 0,
            }
        }
        _ => module.unsigned(index).unwrap_or(0),
    }
}

/// One access marks a whole row. DXC takes an element's id for its row, and looks only at the entry point itself.
fn mark_signatures(module: &Module, metadata: &Metadata, shader: &mut Program) {
    for (which, rows) in shader.signatures.iter_mut().enumerate() {
        rows.iter_mut().for_each(|row| row.exclusive_mask = if which == 0 { ComponentMask(0) } else { row.mask });
    }
    let code =
        metadata.entries.first().and_then(|entry| entry.function).map(|function| module[function].instructions());
    for call in code.into_iter().flatten().filter_map(|id| Call::of(module, &module[id])) {
        let which = match call.operation {
            Operation::LOAD_INPUT => 0,
            Operation::STORE_OUTPUT => 1,
            Operation::LOAD_PATCH_CONSTANT | Operation::STORE_PATCH_CONSTANT => 2,
            _ => continue,
        };
        let id = call.operand(Purpose::ELEMENT).and_then(|id| usize::try_from(module.unsigned(id.value)?).ok());
        if let Some(row) = id.and_then(|id| shader.signatures[which].get_mut(id)) {
            row.exclusive_mask = if which == 0 { row.mask } else { ComponentMask(!row.mask.0 & 0xF) };
        }
    }
}
