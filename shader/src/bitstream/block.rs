//! Walks the entries of one block.

use super::abbreviation::Abbreviation;
use super::bits::{Bits, MAX_WIDTH};
use super::{Result, malformed};
use crate::generated::bitcode::{AbbreviationId, BlockId, BlockInfoCode};

const MAGIC: &[u8] = b"BC\xC0\xDE";

/// Keeps every bit position, and so the number of records, within 32 bits.
const MAX_BYTES: usize = 256 << 20;

/// The id of a block's first abbreviation.
const FIRST_ABBREVIATION: usize = 4;

/// LLVM 3.7 has no block with a higher id, so none is ever opened.
const BLOCK_IDS: usize = 19;

/// Where a block lies, in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub id: BlockId,
    pub start: usize,
    pub end: usize,
    /// The width of its abbreviation ids.
    width: u32,
}

/// The record that was read last. Reuse one, and reading allocates nothing.
#[derive(Default)]
pub(crate) struct Record {
    pub code: u32,
    pub operands: Vec<u64>,
    /// Where it starts.
    pub bit: usize,
}

pub(crate) enum Entry {
    /// The caller's [`Record`] was filled in.
    Record,
    /// A nested block, which has been stepped over.
    Block(Extent),
    End,
}

/// The abbreviations that every block with a given id starts with.
#[derive(Default)]
pub(crate) struct BlockInfo([Vec<Abbreviation>; BLOCK_IDS]);

/// A cursor over the entries of one block.
pub(crate) struct Block<'a> {
    bits: Bits<'a>,
    extent: Extent,
    inherited: &'a [Abbreviation],
    own: Vec<Abbreviation>,
}

impl Extent {
    /// The first block of a stream, which must be its module.
    pub fn of_module(bitcode: &[u8]) -> Result<Self> {
        if !bitcode.starts_with(MAGIC) {
            return Err(malformed!(0, "this is not LLVM bitcode, which starts with the bytes 42 43 C0 DE"));
        }
        if bitcode.len() > MAX_BYTES {
            return Err(malformed!(0, "the bitcode is larger than the limit of {} MiB", MAX_BYTES >> 20));
        }
        let start = MAGIC.len() * 8;
        let mut bits = Bits { bytes: bitcode, position: start };
        if AbbreviationId(bits.fixed(2) as u32) != AbbreviationId::ENTER_BLOCK {
            return Err(malformed!(start, "the bitcode does not start with a block"));
        }
        let extent = Self::read(bits, bitcode.len() * 8)?;
        if extent.id != BlockId::MODULE {
            let id = extent.id.0;
            return Err(malformed!(start, "the first block has id {id}, but LLVM 3.7 bitcode starts with its module"));
        }
        Ok(extent)
    }

    fn read(mut bits: Bits<'_>, parent_end: usize) -> Result<Self> {
        let at = bits.position;
        let id = BlockId(bits.vbr(8)?.try_into().unwrap_or(u32::MAX));
        let width = bits.vbr(4)?;
        if !(2..=MAX_WIDTH.into()).contains(&width) {
            return Err(malformed!(at, "a block's abbreviation ids cannot be {width} bits wide"));
        }
        bits.align();
        let length = bits.fixed(32) * 32;
        let (start, left) = (bits.position, parent_end.saturating_sub(bits.position));
        if length == 0 || length > left as u64 {
            return Err(malformed!(at, "block {id} claims {length} bits, and {left} are left"));
        }
        Ok(Self { id, start, end: start + length as usize, width: width as u32 })
    }
}

impl Record {
    /// Its first `N` operands. `what` names the record if it is shorter.
    #[inline]
    pub fn first<const N: usize>(&self, what: &str) -> Result<[u64; N]> {
        let count = self.operands.len();
        let first = self.operands.first_chunk().copied();
        first.ok_or_else(|| malformed!(self.bit, "{what} needs {N} operands, but has {count}"))
    }

    #[inline(always)]
    pub(super) fn grow(&mut self, count: usize) -> &mut [u64] {
        let start = self.operands.len();
        self.operands.resize(start + count, 0);
        &mut self.operands[start..]
    }
}

impl BlockInfo {
    pub fn read(bitcode: &[u8], extent: Extent, record: &mut Record) -> Result<Self> {
        let mut info = Self::default();
        let mut block = Block::bare(bitcode, extent);
        let mut target = None;
        loop {
            let entry = block.next(record)?;
            // What was defined since the last entry is for the block that was selected then.
            match target {
                Some(id) if id < BLOCK_IDS as u64 => info.0[id as usize].append(&mut block.own),
                None if !block.own.is_empty() => {
                    return Err(malformed!(extent.start, "block info defines an abbreviation for no block"));
                }
                _ => block.own.clear(),
            }
            match entry {
                Entry::Record if BlockInfoCode(record.code) == BlockInfoCode::SET_BLOCK => {
                    target = Some(record.first::<1>("the choice of a block")?[0]);
                }
                Entry::Record | Entry::Block(_) => {}
                Entry::End => return Ok(info),
            }
        }
    }
}

impl<'a> Block<'a> {
    pub fn open(bitcode: &'a [u8], extent: Extent, info: &'a BlockInfo) -> Self {
        let inherited = info.0.get(extent.id.0 as usize).map_or(&[][..], Vec::as_slice);
        Self { inherited, ..Self::bare(bitcode, extent) }
    }

    /// Opens a block that comes before any block info, as the module does.
    pub fn bare(bitcode: &'a [u8], extent: Extent) -> Self {
        Self { bits: Bits { bytes: bitcode, position: extent.start }, extent, inherited: &[], own: Vec::new() }
    }

    /// The next entry. Do not call it again after `End` or an error.
    #[inline]
    pub fn next(&mut self, record: &mut Record) -> Result<Entry> {
        let Extent { id: block, end, width, .. } = self.extent;
        let mut bits = self.bits;
        record.operands.clear();
        let code = loop {
            record.bit = bits.position;
            if bits.position >= end {
                return Err(malformed!(end, "block {block} has no end marker"));
            }
            match AbbreviationId(bits.fixed(width) as u32) {
                AbbreviationId::UNABBREVIATED => {
                    let code = bits.vbr(6)?;
                    for slot in record.grow(bits.count(6, end)?) {
                        *slot = bits.vbr(6)?;
                    }
                    break code;
                }
                AbbreviationId::END_BLOCK => {
                    bits.align();
                    if bits.position != end {
                        return Err(malformed!(record.bit, "block {block} ends here, but its length says bit {end}"));
                    }
                    return Ok(Entry::End);
                }
                AbbreviationId::ENTER_BLOCK => {
                    let nested = Extent::read(bits, end)?;
                    self.bits.position = nested.end;
                    return Ok(Entry::Block(nested));
                }
                AbbreviationId::DEFINE => {
                    self.bits = bits;
                    self.own.push(Abbreviation::define(&mut self.bits)?);
                    bits = self.bits;
                }
                AbbreviationId(id) => {
                    let index = id as usize - FIRST_ABBREVIATION;
                    let found = self.inherited.get(index).or_else(|| self.own.get(index - self.inherited.len()));
                    let Some(abbreviation) = found else {
                        return Err(malformed!(record.bit, "block {block} has no abbreviation {id}"));
                    };
                    break abbreviation.read(&mut bits, end, record)?;
                }
            }
        };
        if bits.position > end {
            return Err(malformed!(record.bit, "a record runs past the end of block {block}"));
        }
        self.bits.position = bits.position;
        record.code = code.try_into().unwrap_or(u32::MAX);
        Ok(Entry::Record)
    }

    /// Reads the next record, ignoring nested blocks. False at the block's end.
    #[inline]
    pub fn next_record(&mut self, record: &mut Record) -> Result<bool> {
        loop {
            match self.next(record)? {
                Entry::Record => return Ok(true),
                Entry::Block(_) => {}
                Entry::End => return Ok(false),
            }
        }
    }
}
