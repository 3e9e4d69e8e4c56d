//! Holds for every row of the table of opcodes, and so for any that is added.

use dxschema_fxc::tables::{SlotKind, Usage, VertexIndex, rules};
use dxschema_fxc::{Components, Instruction, Opcode, Operation, Program, RegisterFile, Style};
use dxschema_runtime::Version;
use dxschema_runtime::components::ComponentMask;
use dxschema_runtime::definition_values::ResourceReturnType;
use dxschema_runtime::program::ShaderKind;

use crate::parse;

/// An instruction that has what each of its slots takes, written as a user would build one.
fn example(opcode: Opcode, has_ranges: bool) -> Instruction {
    let mut instruction = Instruction::from(Operation::new(opcode).unwrap());
    let mut kinds = opcode.slots().iter().map(|slot| slot.kind).filter(|kind| kind.usage().is_some());
    let mut number = 0;
    instruction.visit_operands_mut(|operand| {
        let kind = kinds.next().unwrap();
        let (usage, file) = (kind.usage().unwrap(), kind.files().first().copied().unwrap_or(RegisterFile::TEMP));
        let is_range = has_ranges && file.class().is_some();
        let has_vertex =
            file.vertices() == Some(VertexIndex::OPTIONAL) && opcode.stages().contains(&ShaderKind::GEOMETRY);
        let count = file.indices().unwrap_or(0) + u8::from(is_range || has_vertex);
        number += 1;
        operand.file = file;
        operand.indices = vec![number.into(); if is_range && usage == Usage::BOUND { 3 } else { count.into() }];
        operand.components = match usage {
            _ if file == RegisterFile::LITERAL => Components::One,
            Usage::BOUND if is_range || file == RegisterFile::CONSTANT_BUFFER => Components::IN_ORDER,
            Usage::BOUND | Usage::DEFINED => Components::None,
            _ if usage.has_mask() => Components::Mask(ComponentMask::X | ComponentMask::Z),
            _ if file.width().is_some() => Components::Swizzle([3, 0, 1, 1]),
            _ => Components::None,
        };
        operand.literal.extend((file == RegisterFile::LITERAL).then_some(7));
    });
    for slot in opcode.slots().iter().filter(|slot| has_ranges || slot.kind.since().is_none()) {
        instruction.set_number(slot.kind, if slot.multiple_of.is_some() { 4 } else { 1 });
    }
    instruction.set_number(SlotKind::SAMPLES, 0);
    match &mut instruction.operation {
        Operation::DclResource { types, .. } | Operation::DclUavTyped { types, .. } => {
            *types = [ResourceReturnType::UINT; 4]
        }
        Operation::DclTgsmStructured { stride, count, .. } => (*stride, *count) = (8, 3),
        Operation::DclThreadGroup { y, z, .. } => (*y, *z) = (2, 3),
        Operation::DclIndexableTemp { rows, columns, .. } => (*rows, *columns) = (2, 3),
        _ => {}
    }
    instruction
}

fn examples() -> impl Iterator<Item = Program> {
    let opcodes = Opcode::values().iter().filter(|&&opcode| opcode != Opcode::UNKNOWN);
    opcodes.flat_map(|&opcode| {
        [0, 1].map(|minor| {
            let stage = opcode.stages().first().copied().unwrap_or(ShaderKind::COMPUTE);
            let mut program = Program::new(stage, Version::new(5, minor));
            program.instructions.push(example(opcode, program.has_ranges()));
            program
        })
    })
}

#[test]
fn every_opcode_of_direct3d_has_a_row() {
    let missing: Vec<u32> = (0..235).filter(|&value| !Opcode(value).is_known()).collect();
    assert_eq!(missing, [107, 112, 209, 218], "these only mark the end of a version's opcodes");
}

#[test]
fn every_row_is_written_read_printed_and_parsed() {
    for program in examples() {
        let listing = program.listing(Style::Exact);
        assert_eq!(Program::read(&program.to_bytes().unwrap()).unwrap(), program, "{listing}");
        assert_eq!(parse(&listing), program, "{listing}");
        assert!(!listing.contains('@') && !listing.contains("raw 0x"), "{listing}");
    }
}

#[test]
fn every_row_is_checked_against_its_slots() {
    let about_slots = [rules::TOKENS_OPERAND, rules::TOKENS_UNKNOWN, rules::TOKENS_RANGE, rules::TOKENS_STAGE];
    let faults = |program: &Program| -> Vec<_> {
        program.check().into_iter().filter(|finding| about_slots.iter().any(|rule| rule.id == finding.rule)).collect()
    };
    for mut program in examples() {
        assert_eq!(faults(&program), []);
        let operands = program.instructions[0].operands().count();
        program.instructions[0].visit_operands_mut(|operand| operand.file = RegisterFile::FUNCTION_TABLE);
        assert_eq!(faults(&program).len(), operands, "{}", program.listing(Style::Fxc));
    }
}
