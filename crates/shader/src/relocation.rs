//! A move of some registers, which each compiler's program carries out in its own way.

use dxschema_runtime::resources::ResourceClass;

/// Takes a binding to other registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Relocation {
    pub class: ResourceClass,
    pub from_space: u32,
    pub from_register: u32,
    /// `None` if the binding is unbounded.
    pub count: Option<u32>,
    pub to_space: u32,
    pub to_register: u32,
}
