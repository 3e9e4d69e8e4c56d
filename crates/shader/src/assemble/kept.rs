//! Which parts of a container still apply when its program is replaced.

use std::collections::BTreeSet;

use dxschema_dxil::Module;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::{Program, ShaderKind};
use dxschema_runtime::{Container, ContainerBuf, PartBuf, Tag};

use super::parts::Stored;
use dxschema_reflect::metadata::{Entry, Metadata, Resource};

/// Copies the parts of `old` that `new` lacks and that still apply, and returns the tags of those that do not.
pub(super) fn carry_over(old: &Container<'_>, stored: &Stored, new: &mut ContainerBuf) -> Vec<Tag> {
    let is_library = stored.metadata.kind == ShaderKind::LIBRARY;
    let applies = |ty: PartType| match ty {
        _ if !ty.is_known() || ty.is_private() => true,
        _ if (ty.shader_only() && is_library) || (ty.library_only() && !is_library) => false,
        PartType::RTS0 | PartType::VERS => true,
        // A listing shows the debug program if there is one, which has the names that the other has lost.
        PartType::STAT => {
            [PartType::DXIL, PartType::ILDB].into_iter().any(|tag| has_interface(old, tag, &stored.metadata))
        }
        _ => ty.is_debug() && stored.is_unchanged,
    };
    let (mut seen, mut dropped) = (new.parts.iter().map(|part| part.tag).collect::<BTreeSet<_>>(), Vec::new());
    for part in old.parts().filter(|part| seen.insert(part.tag())) {
        if applies(part.tag().into()) {
            new.parts.push(PartBuf::new(part.tag(), part.data().to_vec()));
        } else {
            dropped.push(part.tag());
        }
    }
    dropped
}

/// Whether the program under `tag` declares the resources and entry points that `new` does.
fn has_interface(container: &Container<'_>, tag: PartType, new: &Metadata) -> bool {
    let read =
        || Metadata::read(&Module::read_declarations(container.part(tag)?.view::<Program>().ok()?.bitcode).ok()?).ok();
    let resource = |old: &Resource, new: &Resource| (old.id, &old.binding) == (new.id, &new.binding);
    let entry = |old: &Entry, new: &Entry| {
        (&old.point, &old.signatures, &old.root_signature) == (&new.point, &new.signatures, &new.root_signature)
    };
    read().is_some_and(|old| {
        (old.kind, old.shader_model) == (new.kind, new.shader_model)
            && pairwise(&old.resources, &new.resources, resource)
            && pairwise(&old.entries, &new.entries, entry)
    })
}

fn pairwise<T>(old: &[T], new: &[T], is_same: impl Fn(&T, &T) -> bool) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same(old, new))
}
