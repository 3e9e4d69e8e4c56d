//! The manual's rows with operands, through loops that know no row.

use dxschema::operand::Piece;
use language_tests::operands::{Annotation, Instruction, Kind, KindMut, KindRef, Note, Opcode, Range, Style};

fn fill(operand: KindMut<'_>, number: u8) {
    match operand {
        KindMut::Register(register) => *register = number,
        KindMut::Number(value) => *value = number.into(),
        _ => {}
    }
}

fn read(bytes: &[u8]) -> Option<Instruction> {
    let mut instruction = Instruction::new(Opcode(bytes[0].into()))?;
    for (index, &byte) in bytes[1..].iter().enumerate() {
        fill(instruction.operand_mut(index)?, byte);
    }
    Some(instruction)
}

fn print(instruction: &Instruction) -> String {
    let piece = |piece: &Piece<Style>| match *piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Operand(index, style) => match (instruction.operand(index).unwrap(), style) {
            (KindRef::Register(register), None) => format!("r{register}"),
            (KindRef::Number(number), Some(Style::HEX)) => format!("{number:#x}"),
            other => panic!("{other:?}"),
        },
    };
    instruction.code().listing().iter().map(piece).collect()
}

#[test]
fn one_loop_reads_and_prints_every_row() {
    let shift = read(&[1, 7, 0, 20]).unwrap();
    assert_eq!(shift, Instruction::Shift { target: 7, by: 20 });
    assert_eq!(print(&shift), "shl r7, 0x14");
    assert_eq!(print(&read(&[0]).unwrap()), "stop");
    assert_eq!((read(&[2]), read(&[0, 1])), (None, None));
}

#[test]
fn operands_carry_their_columns() {
    let shift = read(&[1]).unwrap();
    let facts: Vec<_> = shift.operands().map(|(it, _)| (it.name, it.kind, it.written, it.most)).collect();
    let expected = [
        ("target", Kind::REGISTER, true, None),
        ("unused", Kind::GAP, false, None),
        ("by", Kind::NUMBER, false, Some(31)),
    ];
    assert_eq!(facts, expected);
    assert_eq!(Opcode::SHIFT.breach().map(|rule| rule.id), Some("shift-too-far"));
    assert!(Opcode(9).operands().is_empty());
}

#[test]
fn a_struct_for_each_row_is_filled_by_position() {
    let mut range = Range::default();
    fill(range.operand_mut(1).unwrap(), 5);
    assert_eq!((range.low, range.high, Range::CODE), (0, 5, Note::RANGE));
    assert!(range.operand_mut(2).is_none());
}
