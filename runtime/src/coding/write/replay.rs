//! Remembers where a part's contents were, and puts them there again.
//!
//! A layout is found by writing the model and following its offsets through the original bytes. Remembering and
//! replaying thus meet the offsets in the same order, and every decode proves that the model holds the whole part.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::arrange::{ALIGNMENT, Arrangement};
use super::graph::{Graph, Object};
use super::{Numbers, Writer};
use crate::coding::read::last_start;
use crate::coding::{Filler, Layout, PoolEntries, PoolSize, WrongChecksum};
use crate::coding::{MAX_DEPTH, settle_checksums};
use crate::{Error, Result};

type Fields<'m> = dyn Fn(&mut Writer<'_>) -> Result<()> + 'm;

/// A model with all that writing it takes. It hides the model's type, so that its code is compiled once for all parts.
pub(crate) struct Encoder<'m> {
    /// Writes the model's fields.
    pub fields: Box<Fields<'m>>,
    pub fill: u8,
    pub layout: &'m Layout,
    /// If it is a whole file, and no part: what a new layout pads its size to.
    pub file_alignment: Option<usize>,
}

impl Encoder<'_> {
    fn write(&self, pool_sizes: &[PoolSize]) -> Result<Graph> {
        self.write_like(None, pool_sizes)
    }

    /// Numbers that have several spellings get the one in `original`.
    fn write_like(&self, original: Option<&[u8]>, pool_sizes: &[PoolSize]) -> Result<Graph> {
        let mut numbers = Numbers::default();
        numbers.original = original;
        // Each attempt settles the widths of at least the innermost sizes that are left.
        for _ in 0..MAX_DEPTH * 3 {
            let mut writer = Writer { numbers, ..Writer::new(self.fill, self.layout, pool_sizes) };
            let result = (self.fields)(&mut writer);
            if !writer.numbers.restart() {
                return result.map(|()| writer.finish());
            }
            numbers = writer.numbers;
        }
        Err(Error::invalid("the widths of its sizes depend on each other, and do not settle"))
    }

    /// Fills in the checksums. One that was wrong stays so for as long as its right value is the same.
    fn with_checksums(&self, (mut bytes, mut graph): (Vec<u8>, Graph)) -> Result<Vec<u8>> {
        if !graph.checksums.is_empty() {
            let addresses = graph.locate(|_, object, parent| object.offset_in(&bytes, parent)).ok_or_else(lossy)?;
            let (all, wrong) = (graph.checksums_at(&addresses, bytes.len()), &self.layout.checksums);
            settle_checksums(&mut bytes, &all, |index, right| {
                let known = wrong.binary_search_by_key(&index, |it| it.index as usize).ok().map(|at| &wrong[at]);
                known.filter(|it| it.right == right).map_or(right, |it| it.stored)
            })?;
        }
        Ok(bytes)
    }

    /// Whether a new layout could break an offset among bytes that the schema does not explain, or drop such bytes.
    pub fn has_unknown_content(&self) -> bool {
        let is_odd = |byte: &u8| *byte != 0 && *byte != self.fill;
        let is_data = |filler: &Filler| filler.bytes.len() >= ALIGNMENT && filler.bytes.iter().any(is_odd);
        let has_unknown_fields = || self.write(&[]).is_ok_and(|graph| graph.has_unknown);
        !self.layout.offsets.is_empty() && (self.layout.filler.iter().any(is_data) || has_unknown_fields())
    }

    /// The bytes of the model: in the remembered layout if that still fits exactly, or else in a new one.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let mut draft = Some(self.write(&[])?);
        if let Some(part) = self.replay(&mut draft) {
            return self.with_checksums(part);
        } else if self.has_unknown_content() {
            let whole = if self.file_alignment.is_some() { "file" } else { "part" };
            return Err(Error::invalid(format_args!(
                "the change moves the {whole}'s contents, and bytes of unknown meaning may point to them or be lost; \
                 drop the {whole}'s layout to accept that"
            )));
        }
        self.arrange(draft.map_or_else(|| self.write(&[]), Ok)?, &[])
    }

    /// The bytes of the model in a new layout, whose pools start with `first_entries`.
    pub fn encode_with_pools(&self, first_entries: &[PoolEntries<'_>]) -> Result<Vec<u8>> {
        self.arrange(self.write(&[])?, first_entries)
    }

    fn arrange(&self, mut draft: Graph, first_entries: &[PoolEntries<'_>]) -> Result<Vec<u8>> {
        if draft.objects.len() == 1 && draft.pools.is_empty() {
            return self.with_checksums((draft.take_root(), draft));
        }
        let arranged = |mut graph: Graph| {
            if self.file_alignment.is_some() {
                graph.keep_file_conventions(&self.layout.offsets);
            }
            Arrangement::new(graph, self.fill, first_entries)
        };
        let arrangement = arranged(draft)?;
        let arrangement = match arrangement.pool_sizes() {
            sizes if sizes.is_empty() => arrangement,
            sizes => arranged(self.write(&sizes)?)?,
        };
        self.with_checksums(arrangement.finish(self.file_alignment.unwrap_or(ALIGNMENT))?)
    }

    /// Takes the draft if that is all that it needs.
    fn replay(&self, draft: &mut Option<Graph>) -> Option<(Vec<u8>, Graph)> {
        let Layout { size, offsets, pools, filler, .. } = self.layout;
        // A layout may come from a text file, so its sizes are checked against real bytes before any is allocated.
        let contents =
            draft.as_ref()?.objects.iter().map(|object| &object.bytes).chain(filler.iter().map(|filler| &filler.bytes));
        let available: u64 = contents.map(|bytes| bytes.len() as u64).sum();
        if *size == 0 || pools.iter().map(|pool| u64::from(pool.size)).sum::<u64>() > available {
            return None;
        }
        let graph = if pools.is_empty() { draft.take() } else { self.write(pools).ok() };
        let mut graph = graph.filter(|graph| graph.objects.len() == offsets.len() + 1)?;
        let addresses = graph.locate(|position, object, _| {
            Some(offsets[position - 1]).filter(|&old| object.target.preferred.is_none_or(|new| new == old))
        })?;
        let mut pieces = graph.pieces(&addresses);
        pieces.extend(filler.iter().map(|filler| (filler.at as usize, &filler.bytes[..])));
        pieces.sort_by_key(|piece| piece.0);
        let mut part: Vec<u8> = Vec::new();
        for (address, bytes) in pieces {
            // A hole, or two pieces that disagree, means that the model has changed shape.
            let written = part.get(address..)?;
            let (overlap, new) = bytes.split_at(bytes.len().min(written.len()));
            written.starts_with(overlap).then(|| part.extend_from_slice(new))?;
        }
        (part.len() == *size as usize).then_some((part, graph))
    }

    /// The layout that makes the model into `original`. `self.layout` has the pools, sections and streams already.
    pub fn trace(&self, original: &[u8]) -> Result<Layout> {
        let mut graph = self.write_like(Some(original), &self.layout.pools)?;
        let mut layout = self.layout.clone();
        layout.offsets = vec![0; graph.objects.len() - 1];
        let stored = |position: usize, object: &Object, parent: usize| {
            object.offset_in(original, parent).inspect(|&offset| layout.offsets[position - 1] = offset)
        };
        let addresses = graph.locate(stored).ok_or_else(lossy)?;
        let checksums = graph.checksums_at(&addresses, original.len());
        for (pending, checksum) in graph.checksums.iter().zip(&checksums) {
            original.get(..checksum.slot.at + usize::from(checksum.slot.width)).ok_or_else(lossy)?;
            pending.slot.store(&mut graph.objects[pending.slot.object].bytes, checksum.slot.load(original));
        }
        let mut pieces = graph.pieces(&addresses);
        pieces.push((original.len(), &[]));
        pieces.sort_by_key(|piece| piece.0);
        let (mut claimed, mut has_overlap) = (0, false);
        for (address, bytes) in pieces {
            let found = original.get(address..).unwrap_or_default();
            if !found.starts_with(bytes) || address > original.len() {
                return Err(lossy().at(address + found.iter().zip(bytes).take_while(|(old, new)| old == new).count()));
            } else if address > claimed {
                layout.filler.push(Filler::new(claimed as u32, original[claimed..address].to_vec()));
            }
            has_overlap |= address < claimed && !bytes.is_empty();
            claimed = claimed.max(address + bytes.len());
        }
        if !layout.offsets.is_empty() || !layout.filler.is_empty() || !graph.pools.is_empty() {
            layout.size = original.len() as u32;
        }
        layout.spellings = graph.spellings.into_iter().map(|(index, bytes)| Filler::new(index, bytes)).collect();
        if !checksums.is_empty() {
            layout.checksums = WrongChecksum::find(original, &checksums, |index| &graph.checksums[index].field)?;
            // Another field may hold the bytes of a checksum too, which no writing can repeat.
            let again = || Encoder { fields: Box::new(&self.fields), layout: &layout, ..*self }.encode();
            if has_overlap && again().ok().as_deref() != Some(original) {
                return Err(lossy());
            }
        }
        Ok(layout)
    }
}

fn lossy() -> Error {
    Error::unsupported("it holds something that its model cannot keep")
}

impl Object {
    /// Its offset in the finished `bytes`, where the object that points to it is at `parent`.
    fn offset_in(&self, bytes: &[u8], parent: usize) -> Option<u64> {
        match self.target.last {
            Some((marker, size)) => last_start(bytes, marker, size).map(|start| start as u64),
            None => Some(self.slot.load(bytes.get(parent..)?.get(..self.slot.at + usize::from(self.slot.width))?)),
        }
    }
}

impl Graph {
    /// Stores the offsets that `offset_of` gives for each object and the address of the one that points
    /// to it. Returns the address of each object that has one, or nothing if an offset cannot be right.
    fn locate(
        &mut self,
        mut offset_of: impl FnMut(usize, &Object, usize) -> Option<u64>,
    ) -> Option<Vec<Option<usize>>> {
        let mut addresses: Vec<Option<usize>> = vec![None; self.objects.len()];
        addresses[0] = Some(0);
        // A pool may lie in a section that was written after the objects that go in the pool.
        let (pooled, direct): (Vec<usize>, Vec<usize>) = (1..self.objects.len()).partition(|&object| {
            let content = &self.objects[object];
            content.target.pool.is_some() || self.objects[content.slot.object].target.pool.is_some()
        });
        for object in direct.into_iter().chain(pooled) {
            let (slot, target, size) =
                (self.objects[object].slot, self.objects[object].target, self.objects[object].bytes.len());
            let Some(parent) = addresses[slot.object] else { continue };
            let offset = offset_of(object, &self.objects[object], parent).filter(|&offset| slot.holds(offset))?;
            self.point_to(object, offset);
            if self.objects[object].free.is_some() || (target.is_empty && Some(offset) == target.null) {
                continue;
            }
            let place =
                u32::try_from(target.place(offset, parent).0).ok().filter(|_| Some(offset) != target.null)? as usize;
            addresses[object] = Some(match target.pool {
                None => place,
                Some(name) => {
                    let pool = &self.pools[self.pool(name)?];
                    let start =
                        place.checked_mul(pool.shape.unit).filter(|start| start.saturating_add(size) <= pool.size)?;
                    addresses[pool.object]?.checked_add(pool.at + start)?
                }
            });
        }
        Some(addresses)
    }

    /// The bytes of every object that has an address, less the room left for pools.
    fn pieces(&self, addresses: &[Option<usize>]) -> Vec<(usize, &[u8])> {
        let mut pieces: Vec<(usize, &[u8])> = Vec::with_capacity(self.objects.len() + self.pools.len());
        for (position, (object, address)) in self.objects.iter().zip(addresses).enumerate() {
            let Some(address) = *address else { continue };
            let mut start = 0;
            for pool in self.pools.iter().filter(|pool| pool.object == position && pool.size > 0) {
                pieces.push((address.saturating_add(start), &object.bytes[start..pool.at]));
                start = pool.at + pool.size;
            }
            pieces.push((address.saturating_add(start), &object.bytes[start..]));
        }
        pieces
    }
}
