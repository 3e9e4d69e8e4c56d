//! Writes content whose size, count or stride is stored or given.

use alloc::vec::Vec;

use super::{Numbers, Room, Writer};
use crate::Result;
use crate::coding::Layout;
use crate::coding::measure::Origin;
use crate::coding::read::Packing;
use crate::coding::{Codec, MAX_DEPTH, Measure, Num, Plain, num, revision_at, too_deep};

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

/// The size of the largest element, if there is any.
pub fn widest<T: Codec>(models: &[T::Model], params: T::Params) -> Option<usize> {
    if models.is_empty() {
        return None;
    }
    let layout = Layout::default();
    let mut scratch = Writer { is_measuring: true, ..Writer::new(0, &layout, &[]) };
    let size = |model| {
        scratch.numbers = Numbers::default();
        for _ in 0..MAX_DEPTH {
            scratch.out().clear();
            // An element that cannot be written is reported when its turn comes.
            let _ = scratch.nested::<T>(model, params);
            if !scratch.numbers.restart() {
                break;
            }
        }
        scratch.position().max(T::MIN_SIZE)
    };
    models.iter().map(size).max()
}

impl Writer<'_> {
    /// The extent that short content is filled up to.
    fn stated(&self, origin: Origin) -> Option<Num> {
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

    fn may_fill(&mut self, size: usize) -> bool {
        let is_allowed = size <= MAX_ZERO_FILL && self.zeros_filled + size <= MAX_ZEROS;
        self.zeros_filled += if is_allowed { size } else { 0 };
        is_allowed
    }

    /// Appends a stride. With no elements to measure it is what the layout remembers, or else `usual`.
    pub fn stride<P: Plain>(&mut self, widest: Option<usize>, usual: usize) -> Result<()> {
        let slot = self.slot::<P>();
        self.settle_stride(Origin::Earlier(slot), widest, usual)
    }

    fn settle_stride(&mut self, origin: Origin, widest: Option<usize>, usual: usize) -> Result<()> {
        if let (Origin::Earlier(slot), None) = (origin, widest) {
            self.free(slot, usual as u64);
        }
        self.settle(origin, "stride", widest.unwrap_or(usual))
    }

    /// Appends a list.
    pub fn list<T: Codec>(
        &mut self,
        models: &[T::Model],
        count: Measure,
        stride: Measure,
        params: T::Params,
    ) -> Result<()> {
        let count = self.prepare(count);
        let is_blank = models.is_empty() && T::IS_PLAIN && !self.graph.objects[self.current].is_bare(self.position());
        if let (Some(count), true) = (self.stated(count), is_blank) {
            // Numbers that are left out are zeros.
            if let Some(size) = usize::try_from((count * T::MIN_SIZE).0).ok().filter(|&size| self.may_fill(size)) {
                return self.bytes(&alloc::vec![0; size]);
            }
        }
        self.settle(count, "count", models.len())?;
        let stride = match self.prepare(stride) {
            origin @ Origin::Earlier(_) => {
                let widest = widest::<T>(models, params);
                self.settle_stride(origin, widest, T::MIN_SIZE)?;
                Some(Measure::is(widest))
            }
            origin @ Origin::Given(_) => Some(Measure(origin)),
            _ => None,
        };
        self.elements::<T>(models, stride, params, |_, _, _| {})
    }

    /// Appends elements, and after each calls `written` with its index and where it starts.
    pub(super) fn elements<T: Codec>(
        &mut self,
        models: &[T::Model],
        stride: Option<Measure>,
        params: T::Params,
        mut written: impl FnMut(&mut Self, usize, usize),
    ) -> Result<()> {
        if !models.is_empty() && self.path.iter().filter(|(_, element)| element.is_some()).count() >= MAX_DEPTH {
            return Err(too_deep().within(self.field));
        }
        let (field, room) = (core::mem::take(&mut self.field), core::mem::take(&mut self.room));
        for (index, model) in models.iter().enumerate() {
            let start = self.position();
            self.path.push((field, Some(index)));
            match stride {
                Some(size) => self.sized(size, |w| w.nested::<T>(model, params)),
                None => self.nested::<T>(model, params),
            }
            .map_err(|error| error.within_element(field, index))?;
            self.path.pop();
            written(self, index, start);
        }
        (self.field, self.room) = (field, room);
        Ok(())
    }

    /// Appends a row of lists. `count` gives the length that each must have.
    pub fn lists<T: Codec>(
        &mut self,
        lists: &[Vec<T::Model>],
        count: impl Fn(usize) -> Measure,
        params: T::Params,
    ) -> Result<()> {
        let field = core::mem::take(&mut self.field);
        for (index, models) in lists.iter().enumerate() {
            self.list::<T>(models, count(index), Measure::NONE, params)
                .map_err(|error| error.within_element(field, index))?;
        }
        self.field = field;
        Ok(())
    }

    /// Appends a list, through a codec if there is any `packing`.
    pub fn compressed<T: Codec>(
        &mut self,
        models: &[T::Model],
        packing: impl Packing,
        plain_size: Measure,
        count: Measure,
        params: T::Params,
    ) -> Result<()> {
        let start = self.position();
        self.list::<T>(models, count, Measure::NONE, params)?;
        self.settle(plain_size.0, "size before compression", self.position() - start)?;
        let Some(packer) = packing.packer() else { return Ok(()) };
        let plain = self.out().split_off(start);
        // No two compressors agree, so unchanged content keeps its stream.
        let holds_plain = |stream: &&Vec<u8>| (packer.unpack)(stream, plain.len() + 1).is_ok_and(|old| old == plain);
        let original = self.layout.streams.get(self.streams_written).filter(holds_plain);
        self.streams_written += 1;
        match original {
            Some(stream) => self.bytes(stream),
            None => self.bytes(&(packer.pack)(&plain).map_err(|error| error.within(self.field))?),
        }
    }
}
