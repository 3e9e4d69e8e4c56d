//! Outputs that nothing writes.

use std::collections::BTreeSet;

use super::report::Report;
use crate::generated::opcodes::{Opcode, Section};
use crate::generated::registers::RegisterFile;
use crate::generated::rules;
use crate::generated::slots::{SlotKind, Usage};
use crate::model::{Instruction, Operand};

/// An output. It has no number if it is the only one of its kind, or if a register picks it.
type Output = (RegisterFile, Option<u32>);

pub(super) fn check(report: &mut Report<'_>) {
    let all = &report.program.instructions[..];
    let starts = |section| move |instruction: &Instruction| instruction.opcode().starts() == Some(section);
    let (main, subroutines) = all.split_at(all.iter().position(starts(Section::SUBROUTINE)).unwrap_or(all.len()));
    let by_subroutines = written(subroutines);
    let mut first = 0;
    for phase in main.chunk_by(|_, next| !starts(Section::PHASE)(next)) {
        let (own, is_finished) = (written(phase), phase.last().is_some_and(|last| last.opcode() == Opcode::RET));
        // A hull shader's control points pass through a phase that has only declarations.
        let passes_through =
            phase[0].opcode() == Opcode::HS_CONTROL_POINT_PHASE && !phase.iter().any(|own| own.opcode().is_counted());
        let is_written = |(file, number): Output| {
            [(file, number), (file, None)].iter().any(|key| own.contains(key) || by_subroutines.contains(key))
        };
        for (index, instruction) in (first..).zip(phase).filter(|_| !passes_through) {
            let mut declared = instruction.operands().filter(|(slot, _)| slot.kind == SlotKind::NEW_OUTPUT);
            let Some((_, operand)) = declared.find(|(_, operand)| !is_written(output(operand))) else { continue };
            let name = report.program.name_of(operand);
            if is_finished {
                report.add(rules::TOKENS_OUTPUT_UNWRITTEN, index, || format!("nothing writes {name}"));
            } else {
                report.add(rules::TOKENS_UNFINISHED, index, || {
                    format!("the code ends without `ret`, and has not written {name}")
                });
            }
        }
        first += phase.len();
    }
}

fn written(code: &[Instruction]) -> BTreeSet<Output> {
    let results =
        code.iter().flat_map(Instruction::operands).filter(|(slot, _)| slot.kind.usage() == Some(Usage::WRITTEN));
    results.filter(|(_, operand)| operand.file != RegisterFile::TEMP).map(|(_, operand)| output(operand)).collect()
}

fn output(operand: &Operand) -> Output {
    (operand.file, operand.fixed_index(0))
}
