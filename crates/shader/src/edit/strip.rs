//! Takes out of a container's programs what a device does not need.

use dxschema_runtime::container::PartType;
use dxschema_runtime::{Container, ContainerBuf};

use super::programs::edit_modules;
use super::{Edited, Error, names};

/// What [`strip`] removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strip {
    /// The parts that only debuggers use, and the debug information and source text in a program.
    Debug,
    /// The same, the parts that only reflection uses, and the source's identifiers. The names of entry points, exports,
    /// imports, nodes, subobjects and semantics stay.
    Names,
}

/// The container without what `what` names. A program that has none of it keeps its bytes.
pub fn strip(container: &Container<'_>, what: Strip) -> Result<Edited, Error> {
    let mut parts = ContainerBuf::from(*container);
    parts.retain(|part| {
        let kind = PartType::from(part.tag);
        !(kind.is_debug() || (kind.is_reflection() && what == Strip::Names))
    });
    edit_modules(container, &mut parts, |module| {
        let had_debug = dxschema_reflect::debug_info::strip(module);
        Ok((what == Strip::Names && names::remove(module)?) || had_debug)
    })?;
    let bytes = parts.sign_like(container).and_then(|()| parts.to_bytes()).map_err(Error::new)?;
    Ok(Edited { bytes, findings: Vec::new() })
}
