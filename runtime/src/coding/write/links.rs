//! Writes content that is stored elsewhere: behind an offset, in a pool or in a section.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;
use core::mem;

use super::graph::{Object, PoolPlace};
use super::{Content, PoolShape, Target, Writer};
use crate::coding::Section;
use crate::coding::measure::Origin;
use crate::coding::read::last_start;
use crate::coding::{MAX_DEPTH, Measure, Slot, too_deep};
use crate::{Error, Result};

/// A tile of a Direct3D resource, which is more than any file asks for.
const MAX_ALIGNMENT: u32 = 1 << 16;

impl<'l> Writer<'l> {
    fn add(&mut self, object: Object) -> usize {
        let position = self.graph.objects.len();
        self.graph.objects[self.current].children.push(position);
        self.graph.objects.push(object);
        position
    }

    /// Lets the layout choose the number in `slot`.
    pub(super) fn free(&mut self, slot: Slot, usual: u64) {
        self.add(Object { slot, free: Some(usual), field: self.field, ..Object::default() });
    }

    fn fill_object(&mut self, object: usize, content: Content<'_, 'l>) -> Result<()> {
        // A level of a model can take a link, a size and a stride.
        if self.depth > MAX_DEPTH * 3 {
            return Err(too_deep().within(self.field));
        }
        let outer = (mem::replace(&mut self.current, object), mem::take(&mut self.start), mem::take(&mut self.room));
        self.depth += 1;
        content(self)?;
        self.depth -= 1;
        (self.current, self.start, self.room) = outer;
        Ok(())
    }

    /// Writes `content` behind an offset.
    pub fn link(
        &mut self,
        offset: Measure,
        target: Target,
        mut content: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.linked(offset, target, &mut content)
    }

    fn linked(&mut self, offset: Measure, mut target: Target, content: Content<'_, 'l>) -> Result<()> {
        if target.alignment > MAX_ALIGNMENT {
            let reason = format_args!("its alignment is past the limit of {MAX_ALIGNMENT}");
            return Err(Error::limit(reason).within(self.field));
        }
        let nowhere = Slot::new(self.current, 0, 0, false);
        let slot = match self.prepare(offset) {
            _ if self.is_measuring => return Ok(()),
            Origin::Earlier(slot) => slot,
            Origin::Given(address) => {
                target = target.base(address).preferred();
                nowhere
            }
            // It is found from the end, so any offset will do.
            _ => nowhere.narrowed(0..64),
        };
        target.preferred = target.preferred.map(|_| self.load(slot));
        target.record = target.record.map(|_| self.start);
        let object = self.add(Object { slot, target, field: self.field, ..Object::default() });
        self.fill_object(object, content)?;
        match target.last {
            Some((marker, size)) if last_start(&self.graph.objects[object].bytes, marker, size) != Some(0) => {
                Err(self.error(format_args!("it holds the bytes that it starts with, so readers would not find it")))
            }
            _ => Ok(()),
        }
    }

    /// Writes `content`, whose targets a new layout places from last to first.
    pub fn backwards(&mut self, content: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let first = self.graph.objects[self.current].children.len();
        content(self)?;
        self.graph.objects[self.current].children[first..].reverse();
        Ok(())
    }

    /// Writes the offset that stands for nothing.
    pub fn null(&mut self, offset: Measure, null: u64) -> Result<()> {
        if let Origin::Earlier(slot) = self.prepare(offset) {
            self.store(slot, null)?;
        }
        Ok(())
    }

    fn pool_size(&self, name: &str) -> usize {
        self.pool_sizes.iter().find(|pool| pool.name == name).map_or(0, |pool| pool.size as usize)
    }

    /// Leaves room for a pool.
    pub fn pool(&mut self, shape: PoolShape, count: Measure) -> Result<()> {
        let (count, size) = (self.prepare(count), self.pool_size(shape.name));
        let at = self.position();
        self.graph.pools.push(PoolPlace { shape, object: self.current, at, size });
        self.out().resize(at + size, 0);
        self.settle(count, "count", size / shape.unit)
    }

    /// Writes a section that holds a pool.
    pub fn pool_section(
        &mut self,
        kind: u32,
        shape: PoolShape,
        content: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.section(kind, self.pool_size(shape.name) == 0, content)?;
        if self.graph.pool(shape.name).is_none() {
            self.graph.pools.push(PoolPlace { shape, object: 0, at: 0, size: 0 });
        }
        Ok(())
    }

    /// Writes a section, unless it `is_empty` and the layout does not list it.
    pub fn section(
        &mut self,
        kind: u32,
        is_empty: bool,
        mut content: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if is_empty && !self.layout.sections.contains(&kind) {
            self.omitted.push(kind);
            return Ok(());
        }
        self.new_section(kind, &mut content)
    }

    fn new_section(&mut self, kind: u32, content: Content<'_, 'l>) -> Result<()> {
        let object = self.graph.objects.len();
        self.graph.objects.push(Object { field: self.field, ..Object::default() });
        self.sections.push((kind, object));
        self.fill_object(object, &mut |w| {
            w.plain::<u32>(kind)?;
            w.sized(Measure::U32, &mut *content)
        })
    }

    /// Appends the directory of the sections written and of `others`: first those that the layout lists, in its order.
    pub fn directory(&mut self, others: &[Section]) -> Result<()> {
        self.graph.has_unknown |= !others.is_empty();
        for other in others {
            if self.field("other_sections").omitted.contains(&other.kind) {
                let kind = other.kind;
                return Err(
                    self.error(format_args!("a section of kind {kind} would be read in place of the known one"))
                );
            }
            self.new_section(other.kind, &mut |w| w.bytes(&other.data))?;
        }
        let mut by_kind: BTreeMap<u32, VecDeque<usize>> = BTreeMap::new();
        for (kind, object) in mem::take(&mut self.sections) {
            by_kind.entry(kind).or_default().push_back(object);
        }
        let mut objects: Vec<usize> =
            self.layout.sections.iter().filter_map(|kind| by_kind.get_mut(kind)?.pop_front()).collect();
        let listed = objects.len();
        objects.extend(by_kind.into_values().flatten());
        objects[listed..].sort_unstable();
        self.integer::<u32>(objects.len())?;
        for object in objects {
            self.graph.objects[object].slot = self.slot::<u32>();
            self.graph.objects[self.current].children.push(object);
        }
        Ok(())
    }
}
