//! Walks the entries of one block.
//!
//! As in LLVM, the length of a block counts only when the block is skipped.

use super::bits::{Bits, MAX_WIDTH};
use super::wrapper::MAGIC;
use super::{Abbreviation, Record, Result, malformed};
use crate::generated::bitcode::{AbbreviationId, BlockCode, BlockInfoCode};

/// The id of a block's first abbreviation.
pub(super) const FIRST_ABBREVIATION: u32 = 4;

/// The width of abbreviation ids outside any block.
pub(super) const OUTER_WIDTH: u32 = 2;

/// A record may take two bits and cost a hundred bytes of memory, so their number is bounded. It is about what 100 MiB
/// of DXC's bitcode hold.
pub(crate) const MAX_RECORDS: usize = 1 << 24;

/// The header of a block. Positions are in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub code: BlockCode,
    pub start: usize,
    /// As the header claims.
    pub(super) words: u32,
    /// The width of its abbreviation ids.
    pub(super) width: u32,
}

pub(crate) enum Next {
    /// The caller's [`Record`] was filled in.
    Record,
    /// A nested block. The caller must [`Cursor::skip`] it, or open it and [`Cursor::resume_after`] it.
    Block(Extent),
    End,
}

/// What [`Cursor::step`] found.
pub(super) enum Step {
    Record { abbreviation: u32 },
    Block(Extent),
    Abbreviation(Abbreviation),
    End,
}

/// The abbreviations that every block with a given code starts with.
#[derive(Clone, Default)]
pub(crate) struct BlockInfo(foldhash::HashMap<u32, Vec<Abbreviation>>);

/// A cursor over the entries of one block.
pub(crate) struct Cursor<'a> {
    pub(super) bits: Bits<'a>,
    width: u32,
    inherited: &'a [Abbreviation],
    pub(super) own: Vec<Abbreviation>,
}

fn is_record(id: AbbreviationId) -> bool {
    id.0 >= AbbreviationId::UNABBREVIATED.0
}

impl Extent {
    fn read(bits: &mut Bits<'_>) -> Result<Self> {
        let at = bits.position;
        let code = BlockCode(bits.vbr(8)?.try_into().unwrap_or(u32::MAX));
        let width = bits.vbr(4)?;
        if !(2..=MAX_WIDTH.into()).contains(&width) {
            return Err(malformed!(at, "a block's abbreviation ids cannot be {width} bits wide"));
        }
        bits.align();
        let words = bits.fixed(32) as u32;
        Ok(Self { code, start: bits.position, words, width: width as u32 })
    }

    /// The size that it claims, as far as that is in the stream. Only for guessing how much room to reserve.
    pub fn bytes(self, stream: &[u8]) -> usize {
        (self.words as usize).saturating_mul(4).min(stream.len())
    }
}

impl BlockInfo {
    pub fn read(cursor: &mut Cursor<'_>, record: &mut Record) -> Result<Self> {
        let (mut info, mut target) = (Self::default(), None);
        loop {
            match cursor.step(record)? {
                Step::Abbreviation(abbreviation) => info.define(target, abbreviation, record.bit)?,
                Step::Record { .. } => target = Self::target(record)?.or(target),
                Step::Block(nested) => cursor.skip(nested)?,
                Step::End => return Ok(info),
            }
        }
    }

    /// The block that a record of the block info selects, if it does.
    pub(super) fn target(record: &Record) -> Result<Option<u32>> {
        let is_choice = BlockInfoCode(record.code) == BlockInfoCode::SET_BLOCK;
        is_choice.then(|| Ok(record.first::<1>("the choice of a block")?[0] as u32)).transpose()
    }

    pub(super) fn define(&mut self, target: Option<u32>, abbreviation: Abbreviation, bit: usize) -> Result<()> {
        let target = target.ok_or_else(|| malformed!(bit, "block info defines an abbreviation for no block"))?;
        self.0.entry(target).or_insert_with(|| Vec::with_capacity(8)).push(abbreviation);
        Ok(())
    }

    pub(super) fn of(&self, block: BlockCode) -> &[Abbreviation] {
        self.0.get(&block.0).map_or(&[], Vec::as_slice)
    }
}

impl<'a> Cursor<'a> {
    /// A cursor outside any block, just after the stream's magic number.
    pub fn outer(stream: &'a [u8]) -> Self {
        let bits = Bits { bytes: stream, position: MAGIC.len() * 8 };
        Self { bits, width: OUTER_WIDTH, inherited: &[], own: Vec::new() }
    }

    /// A cursor over a block of the same stream.
    pub fn open<'b>(&self, extent: Extent, info: Option<&'b BlockInfo>) -> Cursor<'b>
    where
        'a: 'b,
    {
        let bits = Bits { bytes: self.bits.bytes, position: extent.start };
        Cursor { bits, width: extent.width, inherited: info.map_or(&[], |info| info.of(extent.code)), own: Vec::new() }
    }

    /// Goes on after a nested block that was read to its end.
    pub fn resume_after(&mut self, nested: &Cursor<'_>) {
        self.bits.position = nested.bits.position;
    }

    /// Goes on after a nested block without reading it.
    pub fn skip(&mut self, nested: Extent) -> Result<()> {
        let (length, left) = (u64::from(nested.words) * 32, self.bits.left());
        if length > left as u64 {
            let code = nested.code;
            return Err(malformed!(Truncated: nested.start, "block {code} claims {length} bits, and {left} are left"));
        }
        self.bits.position += length as usize;
        Ok(())
    }

    pub fn position(&self) -> usize {
        self.bits.position
    }

    /// How many bits the stream has left.
    pub fn left(&self) -> usize {
        self.bits.left()
    }

    /// The next entry. Do not call it again after `End` or an error.
    #[inline(never)]
    pub fn next(&mut self, record: &mut Record) -> Result<Next> {
        match self.entry(record)? {
            id if is_record(id) => Ok(Next::Record),
            id => self.next_after(id, record),
        }
    }

    /// Goes on from an entry that is no record.
    #[inline(never)]
    fn next_after(&mut self, id: AbbreviationId, record: &mut Record) -> Result<Next> {
        let mut step = self.control(id)?;
        loop {
            match step {
                Step::Record { .. } => return Ok(Next::Record),
                Step::Block(nested) => return Ok(Next::Block(nested)),
                Step::Abbreviation(abbreviation) => self.own.push(abbreviation),
                Step::End => return Ok(Next::End),
            }
            step = self.step(record)?;
        }
    }

    pub(super) fn step(&mut self, record: &mut Record) -> Result<Step> {
        match self.entry(record)? {
            id if is_record(id) => Ok(Step::Record { abbreviation: id.0 }),
            id => self.control(id),
        }
    }

    /// Reads the id of an entry, and all of it if it is a record.
    #[inline(always)]
    fn entry(&mut self, record: &mut Record) -> Result<AbbreviationId> {
        let mut bits = self.bits;
        record.operands.clear();
        record.bit = bits.position;
        let id = AbbreviationId(bits.fixed(self.width) as u32);
        let code = if id == AbbreviationId::UNABBREVIATED {
            let code = bits.vbr(6)?;
            let count = bits.count(6)?;
            bits.extend_vbr6(&mut record.operands, count)?;
            code
        } else if let Some(index) = id.0.checked_sub(FIRST_ABBREVIATION) {
            let own = || self.own.get(index as usize - self.inherited.len());
            let Some(abbreviation) = self.inherited.get(index as usize).or_else(own) else {
                return Err(malformed!(record.bit, "the block has no abbreviation {}", id.0));
            };
            abbreviation.read(&mut bits, record)?
        } else {
            self.bits.position = bits.position;
            return Ok(id);
        };
        record.count += 1;
        if bits.position > bits.bytes.len() * 8 {
            return Err(malformed!(Truncated: record.bit, "a record runs past the end of the bitcode"));
        }
        if record.count > MAX_RECORDS {
            return Err(malformed!(Limit: record.bit, "the bitcode has more than the limit of {MAX_RECORDS} records"));
        }
        self.bits.position = bits.position;
        record.code = code.try_into().unwrap_or(u32::MAX);
        Ok(id)
    }

    #[inline(never)]
    fn control(&mut self, id: AbbreviationId) -> Result<Step> {
        let step = match id {
            AbbreviationId::ENTER_BLOCK => Step::Block(Extent::read(&mut self.bits)?),
            AbbreviationId::DEFINE => Step::Abbreviation(Abbreviation::define(&mut self.bits)?),
            _ => {
                self.bits.align();
                Step::End
            }
        };
        let end = self.bits.bytes.len() * 8;
        if self.bits.position > end {
            return Err(malformed!(Truncated: end, "the bitcode ends inside a block"));
        }
        Ok(step)
    }

    /// Changes the block that it reads, for a caller that keeps the stack of blocks itself.
    pub(super) fn switch(&mut self, width: u32, abbreviations: Vec<Abbreviation>) -> (u32, Vec<Abbreviation>) {
        (std::mem::replace(&mut self.width, width), std::mem::replace(&mut self.own, abbreviations))
    }
}
