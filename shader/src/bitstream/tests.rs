use super::writer::Writer;
use super::{Block, BlockInfo, Entry, Extent, Record, Result};
use crate::generated::bitcode::BlockId;

const FIXED: u64 = 1;
const VBR: u64 = 2;
const ARRAY: u64 = 3;
const CHAR6: u64 = 4;
const BLOB: u64 = 5;

impl Writer {
    fn define(&mut self, operands: u64) -> &mut Self {
        self.id(2).vbr(operands, 5)
    }

    fn literal(&mut self, value: u64) -> &mut Self {
        self.fixed(1, 1).vbr(value, 8)
    }

    fn encoding(&mut self, encoding: u64) -> &mut Self {
        self.fixed(0, 1).fixed(encoding, 3)
    }
}

/// The records of the module and of the blocks right inside it.
fn records(content: impl FnOnce(&mut Writer) -> &mut Writer) -> Result<Vec<(u32, Vec<u64>)>> {
    let bytes = Writer::module(|writer| _ = content(writer));
    let mut module = Block::bare(&bytes, Extent::of_module(&bytes)?);
    let (mut info, mut record, mut all) = (BlockInfo::default(), Record::default(), Vec::new());
    loop {
        match module.next(&mut record)? {
            Entry::Record => all.push((record.code, record.operands.clone())),
            Entry::Block(extent) if extent.id == BlockId::BLOCK_INFO => {
                info = BlockInfo::read(&bytes, extent, &mut record)?;
            }
            Entry::Block(extent) => {
                let mut block = Block::open(&bytes, extent, &info);
                while block.next_record(&mut record)? {
                    all.push((record.code, record.operands.clone()));
                }
            }
            Entry::End => return Ok(all),
        }
    }
}

#[track_caller]
fn refuses(message: &str, content: impl FnOnce(&mut Writer) -> &mut Writer) {
    let error = records(content).unwrap_err();
    assert!(error.message().contains(message), "{error}");
}

#[test]
fn numbers_of_every_length_are_read() {
    let numbers: Vec<u64> = (0..64).flat_map(|bit| [1 << bit, u64::MAX >> bit]).collect();
    assert_eq!(records(|writer| writer.record(7, &numbers)), Ok(vec![(7, numbers)]));
}

#[test]
fn every_encoding_is_read() {
    let read = records(|writer| {
        writer.define(6).literal(9).encoding(FIXED).vbr(32, 5).encoding(VBR).vbr(32, 5).encoding(FIXED).vbr(0, 5);
        writer.encoding(ARRAY).encoding(CHAR6);
        writer.id(4).fixed(0xFFFF_FFFE, 32).vbr(1 << 61, 32).vbr(2, 6).fixed(26, 6).fixed(63, 6);
        writer.define(2).encoding(FIXED).vbr(3, 5).encoding(BLOB);
        writer.id(5).fixed(6, 3).vbr(2, 6).align().fixed(0xBEEF, 16).align()
    });
    assert_eq!(read, Ok(vec![(9, vec![0xFFFF_FFFE, 1 << 61, 0, b'A'.into(), b'_'.into()]), (6, vec![0xEF, 0xBE])]));
}

#[test]
fn block_info_comes_before_a_blocks_own_abbreviations() {
    let read = records(|writer| {
        writer.block(BlockId::BLOCK_INFO, |info| {
            info.record(1, &[BlockId::TYPES.0.into()]).define(1).literal(1);
            info.record(1, &[BlockId::CONSTANTS.0.into()]).define(1).literal(2);
        });
        writer.block(BlockId::CONSTANTS, |block| _ = block.define(1).literal(3).id(4).id(5));
        writer.block(BlockId::TYPES, |block| _ = block.id(4))
    });
    assert_eq!(read, Ok(vec![(2, vec![]), (3, vec![]), (1, vec![])]));
}

#[test]
fn nested_blocks_are_stepped_over_unread() {
    let garbage = |inner: &mut Writer| _ = inner.fixed(u64::MAX, 64);
    let read =
        records(|writer| writer.block(BlockId(99), |outer| _ = outer.block(BlockId(99), garbage).record(1, &[])));
    assert_eq!(read, Ok(vec![(1, vec![])]));
}

#[test]
fn an_error_gives_the_bit_of_its_record() {
    // The module's content starts at bit 96, and an empty record takes 16.
    let error = records(|writer| writer.record(1, &[]).id(9)).unwrap_err();
    assert_eq!(error.to_string(), "bit 112 of the bitcode: block Module has no abbreviation 9");
}

#[test]
fn counts_and_lengths_must_fit() {
    refuses("claims 1099511627776 operands", |writer| writer.id(3).vbr(1, 6).vbr(1 << 40, 6));
    refuses("operands", |writer| writer.define(2).literal(1).encoding(BLOB).id(4).vbr(u64::MAX, 6));
    refuses("claims 32000 bits", |writer| writer.id(1).vbr(11, 8).vbr(4, 4).align().fixed(1000, 32));
    refuses("more than 64 bits", |writer| writer.id(3).fixed(u64::MAX, 64).fixed(u64::MAX, 64));
    refuses("unknown encoding", |writer| writer.define(u64::MAX).literal(1));
}

#[test]
fn operands_cannot_be_had_for_no_bits() {
    refuses("at least one bit", |writer| writer.define(3).literal(1).encoding(ARRAY).literal(0));
    refuses("at least one bit", |writer| writer.define(3).literal(1).encoding(ARRAY).encoding(FIXED).vbr(0, 5));
    refuses("cannot be 1 bits wide", |writer| writer.define(1).encoding(VBR).vbr(1, 5));
    refuses("literal operands", |writer| (0..18).fold(writer.define(18), |writer, _| writer.literal(1)));
    refuses("cannot be 0 bits wide", |writer| writer.id(1).vbr(11, 8).vbr(0, 4));
}
