//! Writes content whose size is stored or given.

use super::{Room, Writer};
use crate::Result;
use crate::coding::measure::Origin;
use crate::coding::{Measure, Num, num, revision_at};

/// How far a size that other fields call for may be filled up with zeros.
const MAX_ZERO_FILL: usize = 128 << 10;

/// How many such zeros a part may have, since one wide element calls for them in every other.
pub(super) const MAX_ZEROS: usize = 16 << 20;

/// A block that has been begun. The default is one that is not stored.
#[derive(Debug, Default)]
pub struct Opened(Option<Extent>);

#[derive(Debug)]
struct Extent {
    field: &'static str,
    size: Origin,
    /// Where the bytes that the size counts begin.
    start: usize,
    outer: Room,
}

impl Writer<'_> {
    /// The extent that short content is filled up to.
    pub(super) fn stated(&self, origin: Origin) -> Option<Num> {
        match origin {
            Origin::Given(extent) => Some(extent),
            Origin::Solved(equation) if equation.fills => Some((equation.extent)(num(self.load(equation.slot)))),
            _ => None,
        }
    }

    /// Begins a block of `size` bytes.
    pub fn open(&mut self, size: Measure) -> Opened {
        let before = self.position();
        let origin = self.prepare(size);
        let start = if let Origin::Prefix { inclusive: true, .. } = size.0 { before } else { self.position() };
        let end = self.stated(origin).and_then(|size| usize::try_from((size + start).0).ok());
        let outer = core::mem::replace(&mut self.room, Room { end, is_sized: true, is_union: false });
        self.depth += 1;
        Opened(Some(Extent { field: self.field, size: origin, start, outer }))
    }

    /// Ends a block with its `tail`.
    pub fn close(&mut self, block: Opened, tail: &[u8]) -> Result<()> {
        if block.0.is_none() {
            return self.absent(!tail.is_empty(), "its block is stored");
        }
        self.tail(tail)?;
        self.end(block)
    }

    fn end(&mut self, block: Opened) -> Result<()> {
        let Some(Extent { field, size, start, outer }) = block.0 else { return Ok(()) };
        (self.field, self.room, self.depth) = (field, outer, self.depth - 1);
        self.settle(size, "size", self.position() - start)
    }

    /// Writes content of `size` bytes.
    pub fn sized(&mut self, size: Measure, content: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let block = self.open(size);
        content(self)?;
        self.end(block)
    }

    /// Writes a union of `size` bytes.
    pub fn union(&mut self, size: usize, content: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.sized(Measure::is(size), |w| {
            w.room.is_union = true;
            content(w)
        })
    }

    /// The highest revision that fits in the size that the current record has been given, given the size of each.
    pub fn revision(&self, sizes: &[u32]) -> u32 {
        revision_at(sizes, self.room.end.map(|end| end.saturating_sub(self.start)))
    }

    /// Appends the bytes past the last known field, and zeros up to the size that has been given.
    pub fn tail(&mut self, bytes: &[u8]) -> Result<()> {
        self.graph.has_unknown |= !self.room.is_union && bytes.iter().any(|&byte| byte != 0);
        self.bytes(bytes)?;
        let missing = self.room.end.unwrap_or(0).saturating_sub(self.position());
        if self.room.is_union || self.may_fill(missing) {
            let end = self.position() + missing;
            self.out().resize(end, 0);
        }
        Ok(())
    }

    pub(super) fn may_fill(&mut self, size: usize) -> bool {
        let is_allowed = size <= MAX_ZERO_FILL && self.zeros_filled + size <= MAX_ZEROS;
        self.zeros_filled += if is_allowed { size } else { 0 };
        is_allowed
    }
}
