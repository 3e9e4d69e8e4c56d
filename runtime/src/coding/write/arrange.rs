//! Lays a part out afresh.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::extents::MAX_ZEROS;
use super::graph::{Graph, Target};
use crate::coding::{PoolEntries, PoolSize};
use crate::{Error, Result};

/// What contents are aligned to, unless their schema says otherwise.
pub(super) const ALIGNMENT: usize = 4;

/// How much of a pool is searched for a matching run, which keeps the cost linear. Real pools are far smaller.
const MAX_OVERLAP_SEARCH: usize = 4096;

/// A graph whose objects are being given their places.
pub(super) struct Arrangement {
    graph: Graph,
    fill: u8,
    /// Equal for objects that have the same bytes and point to the same things.
    identities: Vec<usize>,
    /// The address of each shared identity.
    shared: BTreeMap<usize, usize>,
    /// The objects that are stored in the part itself, with their addresses.
    placed: Vec<(usize, usize)>,
    size: usize,
    /// The objects that part objects point to in pools.
    pooled: Vec<usize>,
    pools: Vec<PoolContent>,
}

#[derive(Default)]
struct PoolContent {
    bytes: Vec<u8>,
    entries: BTreeMap<Vec<u8>, usize>,
}

impl Arrangement {
    pub fn new(graph: Graph, fill: u8, first_entries: &[PoolEntries<'_>]) -> Result<Self> {
        let pools = graph.pools.iter().map(|pool| {
            let mut content = PoolContent::default();
            let given = first_entries.iter().filter(|given| given.0 == pool.shape.name).flat_map(|given| &given.1);
            for entry in pool.shape.starts_empty.then_some(&vec![0]).into_iter().chain(given) {
                content.entries.entry(entry.clone()).or_insert_with(|| {
                    content.bytes.extend_from_slice(entry);
                    content.bytes.len() - entry.len()
                });
            }
            content
        });
        let mut this = Self {
            identities: identities(&graph),
            pools: pools.collect(),
            graph,
            fill,
            shared: BTreeMap::new(),
            placed: Vec::new(),
            size: 0,
            pooled: Vec::new(),
        };
        this.place(0, 0);
        let mut pooled = core::mem::take(&mut this.pooled);
        pooled.sort_by_key(|&object| (this.graph.objects[object].target.order, object));
        pooled.into_iter().try_for_each(|object| this.place_in_pool(object))?;
        for (content, pool) in this.pools.iter_mut().zip(&this.graph.pools) {
            content.bytes.resize(content.bytes.len().next_multiple_of(pool.shape.alignment), fill);
        }
        Ok(this)
    }

    /// The sizes that the pools turn out to have. The model must be written again with room for them.
    pub fn pool_sizes(&self) -> Vec<PoolSize> {
        let pools = self.graph.pools.iter().zip(&self.pools);
        pools.map(|(pool, content)| PoolSize::new(pool.shape.name, content.bytes.len() as u32)).collect()
    }

    /// Gives `object`, and all that it points to within the part, an address. `parent` is that of its offset's object.
    fn place(&mut self, object: usize, parent: usize) {
        let Target { is_shared, follows_its_targets, .. } = self.graph.objects[object].target;
        if is_shared && self.shared.contains_key(&self.identities[object]) {
            return;
        }
        let address = if follows_its_targets { self.size } else { self.append(object, parent) };
        let mut children = self.graph.objects[object].children.clone();
        children.sort_by_key(|&child| {
            let target = self.graph.objects[child].target;
            let preferred = target.preferred.map_or(i128::MAX, |offset| target.place(offset, address).0);
            (target.last.is_some(), preferred, target.order)
        });
        for child in children {
            match &self.graph.objects[child] {
                content if content.free.is_some() || content.target.is_empty => {}
                content if content.target.pool.is_some() => self.pooled.push(child),
                _ => self.place(child, address),
            }
        }
        if follows_its_targets {
            self.append(object, parent);
        }
    }

    fn append(&mut self, object: usize, parent: usize) -> usize {
        let content = &self.graph.objects[object];
        // A place that is out of reach is refused once its offset is stored.
        let place = |offset: u64| content.target.place(offset, parent).0.clamp(0, i32::MAX as i128 * 2) as usize;
        let address = self.size.max(place(content.target.preferred.unwrap_or(0)));
        let alignment = if content.target.alignment == 0 { ALIGNMENT } else { content.target.alignment as usize };
        let address = address.checked_next_multiple_of(alignment).unwrap_or(address);
        let address = address.max(place(content.target.offset(address, parent)));
        self.size = address.saturating_add(content.bytes.len());
        self.placed.push((object, address));
        if content.target.is_shared {
            self.shared.insert(self.identities[object], address);
        }
        address
    }

    fn place_in_pool(&mut self, object: usize) -> Result<()> {
        let target = self.graph.objects[object].target;
        if self.graph.objects[object].free.is_some() {
            return Ok(());
        } else if let Some(null) = target.null.filter(|_| target.is_empty) {
            self.graph.point_to(object, null);
            return Ok(());
        }
        self.graph.objects[object].children.clone().into_iter().try_for_each(|child| self.place_in_pool(child))?;
        let content = &self.graph.objects[object];
        let name = target.pool.unwrap_or_default();
        let Some(position) = self.graph.pool(name) else {
            return Err(Error::invalid(format_args!("it belongs in the pool `{name}`, which is not stored"))
                .within(content.field));
        };
        let (shape, pool, bytes) = (self.graph.pools[position].shape, &mut self.pools[position], &content.bytes);
        let run = || {
            let mut starts = (0..pool.bytes.len().min(MAX_OVERLAP_SEARCH)).step_by(shape.unit);
            starts.find(|&start| pool.bytes[start..].starts_with(bytes))
        };
        let found = match bytes[..] {
            [0] if shape.starts_empty => Some(0),
            _ if shape.overlaps => run().or_else(|| pool.entries.get(bytes).copied()),
            _ => pool.entries.get(bytes).copied().filter(|_| target.is_shared),
        };
        let at = found.unwrap_or_else(|| {
            let at = pool.bytes.len().next_multiple_of(shape.unit);
            pool.bytes.resize(at, self.fill);
            pool.bytes.extend_from_slice(bytes);
            if target.is_shared || shape.overlaps {
                pool.entries.insert(bytes.clone(), at);
            }
            at
        });
        self.point_to(object, at / shape.unit, 0)
    }

    fn point_to(&mut self, object: usize, place: usize, parent: usize) -> Result<()> {
        let content = &self.graph.objects[object];
        let offset = Some(content.target.offset(place, parent)).filter(|&it| content.target.place(it, parent) == place);
        let Some(offset) = offset.filter(|&offset| content.slot.holds(offset) && Some(offset) != content.target.null)
        else {
            let reason = format_args!("its offset cannot say where it is stored, at {place}");
            return Err(Error::invalid(reason).within(content.field));
        };
        self.graph.point_to(object, offset);
        Ok(())
    }

    /// The bytes of the part or file, padded to `multiple` if anything is behind an offset.
    pub fn finish(mut self, multiple: usize) -> Result<(Vec<u8>, Graph)> {
        let addresses: BTreeMap<usize, usize> = self.placed.iter().copied().collect();
        for (&parent, &address) in &addresses {
            for child in self.graph.objects[parent].children.clone() {
                let (target, is_free) = (self.graph.objects[child].target, self.graph.objects[child].free.is_some());
                if let Some(null) = target.null.filter(|_| target.is_empty) {
                    self.graph.point_to(child, null);
                } else if target.pool.is_none() && !is_free {
                    let twin = self.shared.get(&self.identities[child]);
                    self.point_to(child, addresses.get(&child).or(twin).copied().unwrap_or_default(), address)?;
                }
            }
        }
        for (pool, content) in self.graph.pools.iter().zip(&self.pools) {
            self.graph.objects[pool.object].bytes[pool.at..][..pool.size].copy_from_slice(&content.bytes);
        }
        let mut part = self.graph.take_root();
        for &(object, address) in &self.placed[1..] {
            if address - part.len() > MAX_ZEROS {
                let reason = format_args!("its offset leaves a gap past the limit of {} MiB", MAX_ZEROS >> 20);
                return Err(Error::limit(reason).within(self.graph.objects[object].field));
            }
            part.resize(address, self.fill);
            part.extend_from_slice(&self.graph.objects[object].bytes);
        }
        if self.placed.len() > 1 {
            part.resize(part.len().next_multiple_of(multiple), self.fill);
        }
        Ok((part, self.graph))
    }
}

/// A number for each object that is equal for objects with the same bytes that point to the same things.
fn identities(graph: &Graph) -> Vec<usize> {
    type Content<'g> = (&'g [u8], u32, Vec<(usize, Target, usize)>);
    let mut identities: Vec<usize> = (0..graph.objects.len()).collect();
    // A pool finds equal entries itself.
    if !graph.objects.iter().any(|object| object.target.is_shared && object.target.pool.is_none()) {
        return identities;
    }
    let mut known: BTreeMap<Content<'_>, usize> = BTreeMap::new();
    for (position, object) in graph.objects.iter().enumerate().rev() {
        let link = |&child: &usize| (graph.objects[child].slot.at, graph.objects[child].target, identities[child]);
        let content = (&object.bytes[..], object.target.alignment, object.children.iter().map(link).collect());
        identities[position] = *known.entry(content).or_insert(position);
    }
    identities
}
