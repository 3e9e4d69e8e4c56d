//! Takes out of a container's programs what a device does not need.

use dxschema_runtime::container::PartType;
use dxschema_runtime::{ContainerBuf, Result};

use super::names;
use super::programs::edit_modules;
use crate::exit::Draft;
use crate::shader::Shader;

/// What [`Shader::strip`] removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strip {
    /// The parts that only debuggers use, and the debug information and source text in a program.
    Debug,
    /// The same, the parts that only reflection uses, and the source's identifiers. The names of entry points, exports,
    /// imports, nodes, subobjects and semantics stay.
    Names,
}

impl Shader {
    /// This shader without what `what` names. A program that has none of it keeps its bytes.
    pub fn strip(&self, what: Strip) -> Result<Self> {
        let container = &self.container()?;
        let mut parts = ContainerBuf::from(*container);
        parts.retain(|part| {
            let kind = PartType::from(part.tag);
            !(kind.is_debug() || (kind.is_reflection() && what == Strip::Names))
        });
        edit_modules(container, &mut parts, |module| {
            let had_debug = dxschema_reflect::debug_info::strip(module);
            Ok((what == Strip::Names && names::remove(module)?) || had_debug)
        })?;
        self.release(Draft::new(parts.to_bytes()?))
    }
}
