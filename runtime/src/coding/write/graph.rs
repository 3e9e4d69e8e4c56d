//! A written model before its offsets are known.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use crate::coding::{Integer, Num, Slot, Sum, num};

/// Where the content behind an offset may go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub(super) pool: Option<&'static str>,
    base: i128,
    /// The bytes that one step of the offset stands for. 0 for one.
    scale: u32,
    /// Where the record that it counts from starts in its object.
    pub(super) record: Option<usize>,
    /// The offset that the model gives.
    pub(super) preferred: Option<u64>,
    /// What it starts with and its least size, if it is found from the end.
    pub(super) last: Option<(&'static [u8], usize)>,
    pub(super) null: Option<u64>,
    pub(super) is_empty: bool,
    pub(super) is_shared: bool,
    /// 0 for the usual.
    pub(super) alignment: u32,
    pub(super) follows_its_targets: bool,
    pub(super) order: i32,
}

impl Target {
    /// Anywhere in the part.
    pub fn part() -> Self {
        Self::default()
    }

    /// Anywhere after the start of the record that holds the offset.
    pub fn record() -> Self {
        Self { record: Some(0), ..Self::default() }
    }

    /// At the very end, where readers look for `marker` and at least `size` bytes.
    pub fn last(marker: &'static [u8], size: usize) -> Self {
        Self { last: Some((marker, size)), ..Self::default() }.after()
    }

    /// In the pool `name`.
    pub fn pool(name: &'static str) -> Self {
        Self { pool: Some(name), ..Self::default() }
    }

    /// The offset counts from `base`.
    pub fn base(self, base: impl Integer) -> Self {
        Self { base: (num(self.base) + base).0, ..self }
    }

    /// The offset counts steps of `scale` bytes.
    pub fn scale(self, scale: u32) -> Self {
        Self { scale, ..self }
    }

    /// The offset that has been written stays if there is room at that place.
    pub fn preferred(self) -> Self {
        Self { preferred: Some(0), ..self }
    }

    /// The place for `offset`, if that is stored in the object at `parent`.
    pub(super) fn place(self, offset: u64, parent: usize) -> Num {
        num(offset) * self.scale.max(1) + self.base + self.record.map(|start| parent + start)
    }

    /// The lowest offset whose place is not before `place`.
    pub(super) fn offset(self, place: usize, parent: usize) -> u64 {
        let (distance, scale) = (num(place) - self.place(0, parent), self.scale.max(1));
        ((distance + (scale - 1)) / scale).0.clamp(0, u64::MAX.into()) as u64
    }

    /// The offset `null` stands for nothing, and may be used if the content `is_empty`.
    pub fn null(self, null: u64, is_empty: bool) -> Self {
        Self { null: Some(null), is_empty, ..self }
    }

    /// Equal contents are stored once.
    pub fn shared(self) -> Self {
        Self { is_shared: true, ..self }
    }

    /// It needs no alignment.
    pub fn packed(self) -> Self {
        self.align(1)
    }

    /// It starts at a multiple of `alignment`.
    pub fn align(self, alignment: impl Integer) -> Self {
        Self { alignment: num(alignment).0.clamp(1, u32::MAX.into()) as u32, ..self }
    }

    /// It comes after what it points to.
    pub fn after(self) -> Self {
        Self { follows_its_targets: true, ..self }
    }

    /// It comes after its neighbours of a lower `order`.
    pub fn order(self, order: i32) -> Self {
        Self { order, ..self }
    }
}

/// How a pool is filled.
#[derive(Clone, Copy, Debug)]
pub struct PoolShape {
    pub(super) name: &'static str,
    pub(super) unit: usize,
    pub(super) alignment: usize,
    pub(super) starts_empty: bool,
    pub(super) overlaps: bool,
}

impl PoolShape {
    /// The pool `name`, whose offsets count `unit` bytes.
    pub fn new(name: &'static str, unit: usize) -> Self {
        Self { name, unit, alignment: unit, starts_empty: false, overlaps: false }
    }

    /// Its size is a multiple of `alignment`.
    pub fn align(self, alignment: usize) -> Self {
        Self { alignment: alignment.max(self.unit), ..self }
    }

    /// It begins with the empty string.
    pub fn starts_empty(self) -> Self {
        Self { starts_empty: true, ..self }
    }

    /// Any matching run is reused.
    pub fn overlap(self) -> Self {
        Self { overlaps: true, ..self }
    }
}

/// A run of bytes that stays together.
#[derive(Debug, Default)]
pub(super) struct Object {
    pub bytes: Vec<u8>,
    /// Where its offset goes. The first object is the part's own fields, and has none.
    pub slot: Slot,
    pub target: Target,
    /// The field that points to it.
    pub field: &'static str,
    pub children: Vec<usize>,
    /// If it is no content, but a number that the model does not settle: the number's usual value.
    pub free: Option<u64>,
}

impl Object {
    /// Whether it is behind an offset and, at `position`, has nothing in it yet.
    pub fn is_bare(&self, position: usize) -> bool {
        position == 0 && self.slot.width > 0
    }
}

/// The zeros that stand in for a pool in one of the objects.
#[derive(Debug)]
pub(super) struct PoolPlace {
    pub shape: PoolShape,
    pub object: usize,
    pub at: usize,
    pub size: usize,
}

/// A checksum whose bytes have no address yet.
#[derive(Debug)]
pub(super) struct Pending {
    pub field: String,
    pub slot: Slot,
    /// The object that the covered bytes are in, unless they count from the start of the part or file.
    pub object: Option<usize>,
    pub over: Range<usize>,
    pub sum: Sum,
}

/// A tree of objects. Each comes after the one that points to it.
#[derive(Debug, Default)]
pub(super) struct Graph {
    pub objects: Vec<Object>,
    pub pools: Vec<PoolPlace>,
    /// Whether there are bytes of unknown meaning, among which an offset could hide.
    pub has_unknown: bool,
    pub checksums: Vec<Pending>,
    /// The numbers that are not spelt as their codec would, by their position among all that have one.
    pub spellings: BTreeMap<u32, Vec<u8>>,
}

impl Graph {
    pub fn pool(&self, name: &str) -> Option<usize> {
        self.pools.iter().position(|pool| pool.shape.name == name)
    }

    /// Prepares a new layout of a whole file. Its readers often expect empty contents at offset 0, and the others in a
    /// certain order, so that of the `remembered` offsets stays if they cover all contents.
    pub fn keep_file_conventions(&mut self, remembered: &[u64]) {
        let is_content = |object: &Object| object.target.pool.is_none() && object.free.is_none();
        for object in self.objects[1..].iter_mut().filter(|object| is_content(object)) {
            if object.bytes.is_empty() && object.target.null.is_none() && object.target.base == 0 {
                object.target = object.target.null(0, true);
            }
        }
        if remembered.len() + 1 != self.objects.len() {
            return;
        }
        let address = |(object, &offset): (&Object, &u64)| {
            let (Target { null, is_empty, .. }, address) = (object.target, object.target.place(offset, 0).0);
            if !is_content(object) || is_empty {
                Some(0)
            } else {
                (address > 0 && Some(offset) != null).then_some(address)
            }
        };
        let Some(addresses) = self.objects[1..].iter().zip(remembered).map(address).collect::<Option<Vec<i128>>>()
        else {
            return;
        };
        for object in self.objects.iter_mut().filter(|object| is_content(object)) {
            object.target.order = 0;
            object.children.sort_by_key(|&child| addresses[child - 1]);
        }
    }

    /// The bytes of the first object, which it keeps only if a checksum needs it.
    pub fn take_root(&mut self) -> Vec<u8> {
        let bytes = &mut self.objects[0].bytes;
        if self.checksums.is_empty() { core::mem::take(bytes) } else { bytes.clone() }
    }

    /// Stores the offset of `object` in the one that points to it.
    pub fn point_to(&mut self, object: usize, offset: u64) {
        let slot = self.objects[object].slot;
        slot.store(&mut self.objects[slot.object].bytes, offset);
    }
}
