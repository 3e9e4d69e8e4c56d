//! The types of the constants that `include_shader!`, from the crate `dxschema-include`, defines.

#[doc(hidden)]
pub mod check;

use crate::resources::{ResourceClass, ResourceKind};

/// A resource or an array of them, and the registers that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Binding {
    /// Its name in HLSL, which is empty if names were stripped.
    pub name: &'static str,
    /// The kind of register.
    pub class: ResourceClass,
    /// Its shape.
    pub kind: ResourceKind,
    /// Its register space. A library may leave it [`UNASSIGNED`](Self::UNASSIGNED).
    pub space: u32,
    /// Its first register. A library may leave it [`UNASSIGNED`](Self::UNASSIGNED).
    pub register: u32,
    /// How many registers it takes, or `None` if it is unbounded.
    pub count: Option<u32>,
    /// The end of a constant buffer's last member. In a stripped FXC shader, the end of the last row that is read.
    pub size: Option<u32>,
    /// The bytes of a structured buffer's element.
    pub stride: Option<u32>,
}

impl Binding {
    /// The space or register of a library's resource that gets one only when it is linked.
    pub const UNASSIGNED: u32 = u32::MAX;

    /// What the macro starts from, since it cannot write a literal of this type.
    #[doc(hidden)]
    pub const EMPTY: Self = Self {
        name: "",
        class: ResourceClass::SRV,
        kind: ResourceKind::INVALID,
        space: 0,
        register: 0,
        count: None,
        size: None,
        stride: None,
    };
}
