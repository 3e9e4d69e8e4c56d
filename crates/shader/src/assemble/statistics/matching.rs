//! Tells which resource of an edited program was which before. Its records have no names to go by.

use std::collections::HashMap;

use dxschema_dxil::{Module, TypeId};
use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::metadata::{Metadata, Resource};
use dxschema_runtime::Result;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};

use super::import::Importer;

/// What a resource was before the edit.
pub(super) struct Match<'s> {
    /// Its place among the old program's resources.
    pub old: usize,
    /// Its record in `STAT`.
    pub stored: &'s Resource,
    pub has_same_type: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Name(&'a str),
    Typed { kind: ResourceKind, ty: Option<TypeId>, id: Option<u32>, register: Option<(u32, u32)> },
}

/// A match for each resource of `new` that has one. `None` if it is another shader altogether.
///
/// Types are compared by importing them into `statistics`, whose metadata is `stored`.
pub(super) fn resources<'s>(
    statistics: &mut Module,
    stored: &'s Metadata,
    old: &Analysed<'_>,
    new: &Analysed<'_>,
) -> Result<Option<Vec<Option<Match<'s>>>>> {
    let (before, after) = (&old.metadata.resources, &new.metadata.resources);
    let identity = |it: &Resource| (it.binding.class, it.id, it.binding.space, it.binding.register);
    if old.metadata.kind != new.metadata.kind || !before.iter().map(identity).eq(stored.resources.iter().map(identity))
    {
        return Ok(None);
    }
    let (old_types, new_types) = (types(statistics, old)?, types(statistics, new)?);
    let is_as_long = |class| old.metadata.resources_of(class).len() == new.metadata.resources_of(class).len();
    let (mut found, mut is_taken) = (vec![None; after.len()], vec![false; before.len()]);
    for pass in 0..4 {
        let key = |resource: &'_ Resource, ty| {
            let binding = &resource.binding;
            // Ids are places in a list, so they say more than registers only while that keeps its length.
            let by_id = (pass == 2) == is_as_long(binding.class);
            let (id, register) = (Some(resource.id), Some((binding.space, binding.register)));
            let (id, register) = (id.filter(|_| pass == 1 || by_id), register.filter(|_| pass == 1 || !by_id));
            Key::Typed { kind: binding.kind, ty, id, register }
        };
        let mut candidates: HashMap<(ResourceClass, Key<'_>), usize> = HashMap::new();
        for (at, resource) in before.iter().enumerate().filter(|&(at, _)| !is_taken[at]) {
            let key =
                if pass == 0 { Key::Name(&stored.resources[at].binding.name) } else { key(resource, old_types[at]) };
            candidates.entry((resource.binding.class, key)).or_insert(at);
        }
        for (at, resource) in after.iter().enumerate().filter(|(_, it)| pass > 0 || !it.binding.name.is_empty()) {
            let key = if pass == 0 { Key::Name(&resource.binding.name) } else { key(resource, new_types[at]) };
            if found[at].is_none() {
                found[at] = candidates.remove(&(resource.binding.class, key)).inspect(|&old| is_taken[old] = true);
            }
        }
    }
    let names = |it: &Analysed<'_>| {
        let entry = it.metadata.entries.first();
        [
            entry.map(|entry| entry.point.name.clone()),
            entry.and_then(|entry| Some(it.module.name(entry.function?).to_string())),
        ]
    };
    let has_entry = names(old).into_iter().zip(names(new)).any(|(old, new)| old == new);
    let is_related = found.iter().any(Option::is_some) || (has_entry && (before.is_empty() || after.is_empty()));
    let matches = found.into_iter().zip(new_types).map(|(old, ty)| {
        old.map(|old| Match { old, stored: &stored.resources[old], has_same_type: old_types[old] == ty })
    });
    Ok(is_related.then(|| matches.collect()))
}

/// The type of each resource, without the dimensions of an array.
fn types(to: &mut Module, from: &Analysed<'_>) -> Result<Vec<Option<TypeId>>> {
    let mut importer = Importer::new(from.module, to);
    from.metadata.resources.iter().map(|resource| resource.ty.map(|ty| importer.ty(ty)).transpose()).collect()
}
