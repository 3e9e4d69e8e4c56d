//! Which parts of a container still apply when its program is replaced.

use std::collections::BTreeSet;

use dxschema_dxil::Module;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::{Container, ContainerBuf, PartBuf, Tag};

use super::parts::Stored;
use super::statistics;

/// Copies the parts of `old` that `new` lacks and that still apply, and returns the tags of those that do not.
pub(super) fn carry_over(old: &Container<'_>, module: &Module, stored: &Stored, new: &mut ContainerBuf) -> Vec<Tag> {
    let is_library = stored.metadata.kind == ShaderKind::LIBRARY;
    let applies = |ty: PartType| match ty {
        _ if !ty.is_known() || ty.is_private() => true,
        _ if (ty.shader_only() && is_library) || (ty.library_only() && !is_library) => false,
        PartType::RTS0 | PartType::VERS => true,
        ty => (ty.is_debug() || ty == PartType::STAT) && stored.is_unchanged,
    };
    let (mut seen, mut dropped) = (new.parts.iter().map(|part| part.tag).collect::<BTreeSet<_>>(), Vec::new());
    for part in old.parts().filter(|part| seen.insert(part.tag())) {
        let data = match PartType::from(part.tag()) {
            ty if applies(ty) => Some(part.data().to_vec()),
            // One that cannot be read is of no use to keep.
            PartType::STAT => statistics::updated(old, part, module).unwrap_or_default(),
            _ => None,
        };
        match data {
            Some(data) => new.parts.push(PartBuf::new(part.tag(), data)),
            None => dropped.push(part.tag()),
        }
    }
    dropped
}
