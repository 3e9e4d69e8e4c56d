//! Which bytes of constant buffers a module's instructions read.

use std::cell::LazyCell;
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
        let (index, mut reads) = (ResourceIndex::new(resources), Vec::new());
        let (layout, mut rows) = (LazyCell::new(|| DataLayout::new(module)), vec![None; module.instruction_count()]);
        let is_constant_load = |operation: Operation| operation.check() == Some(Check::CONSTANT_LOAD);
        let mut loaded = Vec::new();
        for (_, id, call) in operation::calls_where(module, |it| is_constant_load(it) || it == Operation::BUFFER_LOAD) {
            let (Some(handle), Some(position)) = (call.operand(Purpose::RESOURCE), call.operand(Purpose::POSITION))
            else {
                continue;
            };
            let handle = Handle::of(module, handle.value).source;
            let buffer = index.find(module, handle);
            let is_tbuffer = buffer.is_some_and(|at| resources[at].binding.kind == ResourceKind::TBUFFER);
            let (first, is_dynamic) = (least(module, position.value, DEPTH), module.unsigned(position.value).is_none());
            let at = |start: u64| ConstantRead { handle, buffer, bytes: start..start, is_dynamic };
            if call.operation == Operation::CBUFFER_LOAD {
                reads.push(at(first).part(0..layout.size_of(module.type_of(id))));
            } else if is_constant_load(call.operation) || is_tbuffer {
                rows[id.index()] = Some(loaded.len() as u32);
                loaded.push(at(first.saturating_mul(ROW)));
            }
        }
        for function in module.functions().filter(|_| !loaded.is_empty()) {
            // Neither arithmetic nor an operation takes a row.
            let may_take_row = |&user: &InstructionId| match module[user] {
                Instruction::Binary { .. } => false,
                Instruction::Call { callee: Value::Function(callee), .. } => !operation::is_operation(module, callee),
                _ => true,
            };
            module[function].instructions().filter(may_take_row).for_each(|user| {
                module[user].for_each_value(|value| {
                    if let Value::Instruction(row) = value
                        && let Some(place) = rows[row.index()]
                    {
                        reads.push(loaded[place as usize].part(component(module, row, &module[user])));
                    }
                });
            });
        }
        reads
    }
}

impl ConstantRead {
    /// A read of these bytes, counted from where this one starts.
    fn part(&self, bytes: Range<u64>) -> Self {
        let start = self.bytes.start;
        Self { bytes: start.saturating_add(bytes.start)..start.saturating_add(bytes.end), ..*self }
    }
}

/// The bytes of a loaded row that one of its users takes.
fn component(module: &Module, row: InstructionId, user: &Instruction) -> Range<u64> {
    // The row of a `tbuffer` has a status as its fifth member.
    let size = (ROW / module[module.type_of(row)].length().unwrap_or(1).max(1)).next_power_of_two();
    match user {
        Instruction::ExtractValue { indices, .. } => {
            indices.first().map_or(0..ROW, |&at| u64::from(at) * size..(u64::from(at) + 1) * size)
        }
        _ => 0..ROW,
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
