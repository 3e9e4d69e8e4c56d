//! Notes what checksums cover, until the places of all bytes are known.

use alloc::vec::Vec;

use super::Writer;
use super::graph::{Graph, Pending};
use crate::coding::check::path_to;
use crate::coding::{Checksum, Slot, Sum};

/// A place between two fields.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    object: usize,
    at: usize,
    /// The object that the next offset will point to.
    next: usize,
}

/// Bytes that a checksum covers. The default has none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    /// The object that they are in, or else they count from the start of the part or file.
    object: Option<usize>,
    start: usize,
    end: usize,
}

impl Span {
    /// The whole part or file.
    pub const ALL: Self = Self { object: None, start: 0, end: usize::MAX };

    /// What was written between two marks.
    pub fn between(start: Mark, end: Mark) -> Self {
        Self { object: Some(start.object), start: start.at, end: end.at }
    }

    /// What the offset between two marks points to.
    pub fn behind(start: Mark, end: Mark) -> Self {
        if end.next > start.next { Self { object: Some(start.next), ..Self::ALL } } else { Self::default() }
    }

    /// At most `size` of these bytes, after the first `skipped`.
    pub fn part(self, skipped: usize, size: usize) -> Self {
        let start = self.start + skipped;
        Self { start, end: self.end.min(start.saturating_add(size)), ..self }
    }
}

impl Writer<'_> {
    /// The place after all that has been written.
    pub fn mark(&self) -> Mark {
        Mark { object: self.current, at: self.position(), next: self.graph.objects.len() }
    }

    /// Has `slot` filled in once the bytes that it is `over` are final.
    pub fn checksum(&mut self, slot: Slot, Span { object, start, end }: Span, sum: Sum) {
        let pending = (slot.width > 0).then(|| Pending {
            field: path_to(&self.path, self.field),
            slot,
            object,
            over: start..end,
            sum,
        });
        self.graph.checksums.extend(pending);
    }
}

impl Graph {
    /// The checksums in a part or file of `size` bytes, whose objects have these addresses.
    pub fn checksums_at(&self, addresses: &[Option<usize>], size: usize) -> Vec<Checksum> {
        let place = |object: usize| (addresses[object].unwrap_or(0), self.objects[object].bytes.len());
        let placed = |&Pending { slot, object, ref over, sum, .. }: &Pending| {
            let (address, length) = object.map_or((0, size), place);
            let [start, end] = [over.start.min(over.end), over.end].map(|at| (address + at.min(length)).min(size));
            Checksum { slot: slot.moved_to(place(slot.object).0 + slot.at), over: start..end, sum }
        };
        self.checksums.iter().map(placed).collect()
    }
}
