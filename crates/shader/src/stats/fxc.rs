//! Counts one of FXC's programs, with the nearest of DXC's counters.

use std::collections::BTreeMap;

use dxschema_fxc::tables::{Section, Usage, Work};
use dxschema_fxc::{Instruction, Opcode, Operation, Program, RegisterFile};

use super::{Counter, Stats};

/// The bytes in a component of a register.
const WORD: u32 = 4;

/// Adds to `stats`.
pub(super) fn count(program: &Program, stats: &mut Stats) {
    let mut add =
        |counter: Counter, count: u32| stats.counters[counter] = stats.counters[counter].saturating_add(count);
    for instruction in &program.instructions {
        match instruction.operation {
            Operation::DclTgsmRaw { size, .. } => add(Counter::SHARED_ARRAY_BYTES, size),
            Operation::DclTgsmStructured { stride, count, .. } => {
                add(Counter::SHARED_ARRAY_BYTES, stride.saturating_mul(count))
            }
            Operation::DclIndexableTemp { rows, columns, .. } => {
                add(Counter::LOCAL_ARRAY_BYTES, rows.saturating_mul(columns).saturating_mul(WORD));
            }
            _ if instruction.opcode().is_counted() => counters(instruction).for_each(|counter| add(counter, 1)),
            _ => {}
        }
        stats.loops += u32::from(instruction.opcode() == Opcode::LOOP);
    }
    stats.group_shared_bytes = stats.counters[Counter::SHARED_ARRAY_BYTES];
    let blocks = program.basic_blocks();
    stats.blocks += blocks.len() as u32;
    stats.loop_depth = blocks.iter().map(|block| block.loop_depth).fold(stats.loop_depth, u32::max);
    let phases = program.instructions.chunk_by(|_, next| next.opcode().starts() != Some(Section::PHASE));
    stats.live_values = phases.map(temporary_components).fold(stats.live_values, u32::max);
}

fn counters(instruction: &Instruction) -> impl Iterator<Item = Counter> {
    let uses = |file| instruction.operands().any(|(_, operand)| operand.file == file);
    let work = match instruction.opcode().work() {
        Some(Work::LOAD | Work::STORE) if uses(RegisterFile::SHARED_MEMORY) => Some(Counter::SHARED_ARRAY_ACCESSES),
        work => work.and_then(|work| Counter::from_key_name(work.counter())),
    };
    let by_register = [
        (RegisterFile::TEMP_ARRAY, Counter::LOCAL_ARRAY_ACCESSES),
        (RegisterFile::INPUT, Counter::SIGNATURE_LOADS),
        (RegisterFile::OUTPUT, Counter::SIGNATURE_STORES),
    ];
    by_register
        .map(|(file, counter)| uses(file).then_some(counter))
        .into_iter()
        .chain([work, Some(Counter::INSTRUCTIONS)])
        .flatten()
}

fn temporary_components(code: &[Instruction]) -> u32 {
    let mut written = BTreeMap::<_, u8>::new();
    for (slot, operand) in code.iter().flat_map(Instruction::operands) {
        if operand.file == RegisterFile::TEMP && slot.kind.usage() == Some(Usage::WRITTEN) {
            *written.entry(operand.fixed_index(0)).or_default() |= operand.components.mask().0;
        }
    }
    written.into_values().map(u8::count_ones).sum()
}
