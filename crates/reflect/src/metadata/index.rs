//! Which resource a handle means.

use std::collections::BTreeMap;

use dxschema_dxil::operation::HandleSource;
use dxschema_dxil::{Module, Value};
use dxschema_runtime::resources::ResourceClass;

use super::Resource;

/// A module's resources, by each of the ways in which a handle can name one.
pub struct ResourceIndex(BTreeMap<Key, usize>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Id(ResourceClass, u64),
    Register { class: ResourceClass, space: u32, first: u32 },
    Global(Value),
}

impl ResourceIndex {
    /// `resources` are all those of [`Metadata`](super::Metadata).
    pub fn new(resources: &[Resource]) -> Self {
        let (mut places, mut place) = (BTreeMap::new(), 0);
        for of_class in resources.chunk_by(|one, other| one.binding.class == other.binding.class) {
            // DXC takes an id for a place in its class's list, whatever the record says.
            for (Resource { symbol, binding, .. }, id) in of_class.iter().zip(0..) {
                let (class, space, first) = (binding.class, binding.space, binding.register);
                places.insert(Key::Id(class, id), place);
                places.entry(Key::Register { class, space, first }).or_insert(place);
                places.insert(Key::Global(*symbol), place);
                place += 1;
            }
        }
        Self(places)
    }

    /// The place among the resources of the one that a handle was made from. One from a heap has none.
    pub fn find(&self, module: &Module, source: HandleSource) -> Option<usize> {
        let key = match source {
            HandleSource::Id { class, id, .. } => Key::Id(class, module.unsigned(id)?),
            HandleSource::Range { range, .. } => {
                Key::Register { class: range.class, space: range.space, first: range.first }
            }
            HandleSource::Global { global, .. } => Key::Global(global?.into()),
            HandleSource::Heap { .. } | HandleSource::Other(_) => return None,
        };
        self.0.get(&key).copied()
    }
}
