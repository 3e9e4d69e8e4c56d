//! Which bytes of constant buffers a module's instructions read.

use std::ops::Range;

use dxschema_dxil::operation::{self, Check, Handle, HandleSource, Operation, Purpose};
use dxschema_dxil::{BinaryOperator, DataLayout, Instruction, InstructionId, Module, Value};
use dxschema_runtime::resources::ResourceKind;

use super::Analysed;
use crate::metadata::ResourceIndex;

const ROW: u64 = 16;
/// How many operations deep the constant part of an index is looked for.
const DEPTH: u32 = 4;

/// Some bytes of a `cbuffer` or `tbuffer` that an instruction reads.
pub struct ConstantRead {
    pub handle: HandleSource,
    /// The buffer's place among the resources, if the handle tells it.
    pub buffer: Option<usize>,
    pub bytes: Range<u64>,
    /// Whether the index is only known at run time. `bytes` are then the first that it can select.
    pub is_dynamic: bool,
}

impl Analysed<'_> {
    /// One for each component that is taken out of a row.
    pub fn constant_reads(&self) -> Vec<ConstantRead> {
        let (module, resources) = (self.module, &self.metadata.resources);
        let (layout, index, mut reads) = (DataLayout::new(module), ResourceIndex::new(resources), Vec::new());
        for (_, id, call) in operation::calls(module) {
            let is_constant_load = call.operation.check() == Some(Check::CONSTANT_LOAD);
            if !is_constant_load && call.operation != Operation::BUFFER_LOAD {
                continue;
            }
            let (Some(handle), Some(position)) = (call.operand(Purpose::RESOURCE), call.operand(Purpose::POSITION))
            else {
                continue;
            };
            let handle = Handle::of(module, handle.value).source;
            let buffer = index.find(module, handle);
            if !is_constant_load && buffer.is_none_or(|at| resources[at].binding.kind != ResourceKind::TBUFFER) {
                continue;
            }
            let (first, is_dynamic) = (least(module, position.value, DEPTH), module.unsigned(position.value).is_none());
            let mut add = |start: u64, within: Range<u64>| {
                let bytes = start.saturating_add(within.start)..start.saturating_add(within.end);
                reads.push(ConstantRead { handle, buffer, bytes, is_dynamic });
            };
            match call.operation {
                Operation::CBUFFER_LOAD => add(first, 0..layout.size_of(module.type_of(id))),
                _ => self.components(id).for_each(|component| add(first.saturating_mul(ROW), component)),
            }
        }
        reads
    }

    /// The bytes of a loaded row that each of its users takes.
    fn components(&self, row: InstructionId) -> impl Iterator<Item = Range<u64>> {
        let module = self.module;
        // The row of a `tbuffer` has a status as its fifth member.
        let size = (ROW / module[module.type_of(row)].length().unwrap_or(1).max(1)).next_power_of_two();
        self.analyses.uses().users(row).map(move |user| match module.definition(user) {
            Some(Instruction::ExtractValue { indices, .. }) => {
                indices.first().map_or(0..ROW, |&at| u64::from(at) * size..(u64::from(at) + 1) * size)
            }
            _ => 0..ROW,
        })
    }
}

/// An index with all that is unknown in it taken as zero.
fn least(module: &Module, index: Value, depth: u32) -> u64 {
    let Some(&Instruction::Binary { operator, left, right, .. }) = module.definition(index).filter(|_| depth > 0)
    else {
        return module.unsigned(index).unwrap_or(0);
    };
    let [left, right] = [left, right].map(|operand| least(module, operand, depth - 1) as u32);
    u64::from(match operator {
        BinaryOperator::ADD => left.wrapping_add(right),
        BinaryOperator::OR => left | right,
        BinaryOperator::MUL => left.wrapping_mul(right),
        BinaryOperator::SHIFT_LEFT => left.wrapping_shl(right),
        _ => 0,
    })
}
