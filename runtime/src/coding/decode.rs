//! Copies views into models, within limits.

use alloc::vec::Vec;

use super::record::with_layout;
use super::{Codec, Compressed, Directory, Lazy, List, MAX_DEPTH, Pool, too_deep};
use super::{Layout, PoolSize, Record, Section};
use crate::{Error, Name, NameRef, Result};

/// The most that the zlib streams of one part may inflate to.
const MAX_INFLATED: usize = 64 << 20;

/// The most that the records and lists of one part may weigh, whatever its size. Writing takes several times as much.
const MAX_PART_WEIGHT: usize = 128 << 20;

/// Makes models. Offsets can share a target or form a cycle, so it bounds both the memory used and the depth.
#[derive(Debug)]
pub struct Decoder {
    /// Bytes of model that may still be made.
    budget: usize,
    /// How much of that may be records and lists.
    allowance: usize,
    inflatable: usize,
    depth: usize,
    /// What the views alone know about the layout.
    pub(crate) layout: Layout,
}

/// How large the model of `size` stored bytes may get. Real parts stay under a tenth of this.
fn budget_for(size: usize, crowding: usize) -> usize {
    let without_sharing = size.saturating_mul(16).saturating_add(4 << 10);
    let for_sharing = (1 << 20) + size.saturating_mul(256).min(16 << 20);
    without_sharing.saturating_add(for_sharing / crowding)
}

/// What an element counts for. A number is small in a model, but not once it is checked or shown.
fn weight<T: Codec>() -> usize {
    size_of::<T::Model>().max(4 * T::MIN_SIZE)
}

impl Decoder {
    pub(crate) fn for_part(size: usize, crowding: usize) -> Self {
        // Source text shrinks to about a fifth.
        let inflatable = size.saturating_mul(32).saturating_add((16 << 20) / crowding).min(MAX_INFLATED);
        let (budget, allowance) = (budget_for(size, crowding), MAX_PART_WEIGHT);
        Self { budget, allowance, inflatable, depth: 0, layout: Layout::default() }
    }

    /// A whole file may be a list of any length, so only its own size bounds its model.
    pub(crate) fn for_file(size: usize) -> Self {
        let inflatable = size.saturating_mul(32).saturating_add(MAX_INFLATED);
        Self { allowance: usize::MAX, inflatable, ..Self::for_part(size, 1) }
    }

    fn spend_on<T: Codec>(&mut self, count: usize) -> Result<()> {
        let weight = count.saturating_mul(weight::<T>());
        self.spend(weight)?;
        let reason =
            || Error::limit(format_args!("the part's records pass the limit of {} MiB", MAX_PART_WEIGHT >> 20));
        self.allowance = self.allowance.checked_sub(weight).ok_or_else(reason)?;
        Ok(())
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        let reason = || Error::limit(format_args!("it unfolds to far more than the part's size, past the limit"));
        self.budget = self.budget.checked_sub(bytes).ok_or_else(reason)?;
        Ok(())
    }

    fn deeper<T: Codec>(&mut self, view: T::View<'_>) -> Result<T::Model> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let model = T::own(view, self);
        self.depth -= 1;
        model
    }

    /// Copies bytes.
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<Vec<u8>> {
        self.spend(bytes.len()).map(|()| bytes.to_vec())
    }

    /// Copies a string.
    pub fn name(&mut self, name: NameRef<'_>) -> Result<Name> {
        self.bytes(name.0).map(Name)
    }

    /// Copies the record or union in `field`.
    pub fn record<T: Codec>(&mut self, field: &str, view: T::View<'_>) -> Result<T::Model> {
        T::own(view, self).map_err(|error| error.within(field))
    }

    /// Reads and copies a record behind an offset.
    pub fn lazy<T: Codec>(&mut self, lazy: Lazy<'_, T>) -> Result<T::Model> {
        self.spend_on::<T>(1)?;
        self.deeper::<T>(lazy.get()?).map_err(|error| error.within(lazy.field()))
    }

    /// Reads and copies a file within this one, which has a layout of its own.
    pub fn file<T: Record>(&mut self, lazy: Lazy<'_, T>) -> Result<T> {
        let outer = core::mem::take(&mut self.layout);
        let model = self.lazy(lazy)?;
        let own = core::mem::replace(&mut self.layout, outer);
        with_layout(model, &own, lazy.bytes()).map_err(|error| error.within(lazy.field()))
    }

    /// Reads and copies a list.
    #[inline(never)]
    pub fn list<T: Codec>(&mut self, list: List<'_, T>) -> Result<Vec<T::Model>> {
        self.spend_on::<T>(list.len()).map_err(|error| error.within(list.field()))?;
        let mut models = Vec::with_capacity(list.len());
        for (index, view) in list.iter().enumerate() {
            models.push(self.deeper::<T>(view?).map_err(|error| error.within_element(list.field(), index))?);
        }
        Ok(models)
    }

    /// Reads and copies a row of lists.
    pub fn lists<T: Codec, const N: usize>(&mut self, lists: [List<'_, T>; N]) -> Result<[Vec<T::Model>; N]> {
        let mut models = core::array::from_fn(|_| Vec::new());
        for (model, list) in models.iter_mut().zip(lists) {
            *model = self.list(list)?;
        }
        Ok(models)
    }

    /// Inflates, reads and copies a list that may be compressed.
    pub fn compressed<T: Codec<Pools = ()>>(&mut self, list: Compressed<'_, T>) -> Result<Vec<T::Model>> {
        let plain = list.inflate(self.inflatable)?;
        if let Some(plain) = &plain {
            self.inflatable = self.inflatable.saturating_sub(plain.len());
            self.budget += plain.len() * 4;
            self.allowance = self.allowance.saturating_add(plain.len() * 4);
            let stream = self.bytes(list.stored())?;
            self.layout.streams.push(stream);
        }
        self.list(list.list(plain.as_deref())?)
    }

    /// Notes the size of a pool.
    pub fn pool(&mut self, name: &str, pool: Pool) {
        self.layout.pools.extend((pool.size > 0).then(|| PoolSize::new(name, pool.size)));
    }

    /// Notes the order of the sections, and copies those that are not the first of a `known` kind.
    pub fn other_sections(&mut self, directory: Directory<'_>, known: &[Option<u32>]) -> Result<Vec<Section>> {
        let (mut unseen, mut others) = (known.to_vec(), Vec::new());
        for section in directory.sections() {
            let (kind, mut content) = section?;
            self.layout.sections.push(kind);
            match unseen.iter().position(|&known| known == Some(kind)) {
                Some(position) => drop(unseen.swap_remove(position)),
                None => others.push(Section::new(kind, self.bytes(content.bytes())?)),
            }
        }
        Ok(others)
    }
}
