//! The types of the constants that `include_shader!` and `dxschema bindings` define.

#[doc(hidden)]
pub mod check;

use dxschema_runtime::components::ComponentType;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_runtime::root_signature_values::RootParameterType;

/// A resource or an array of them, and the registers that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Binding {
    /// Its name in HLSL, which is empty if names were stripped.
    pub name: &'static str,
    /// The kind of register.
    pub class: ResourceClass,
    /// Its shape. For a texture, typed buffer or raw buffer that was read from source, it is `INVALID`.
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
    /// The type of a texture's or typed buffer's components, which the view's format must give.
    pub component_type: Option<ComponentType>,
    /// Whether its view needs a counter.
    pub has_counter: bool,
    /// The index of the root parameter that sets it. It has none without a root signature, or as a static sampler.
    pub root_parameter: Option<u32>,
    /// Whether that parameter is a table, an address or constants.
    pub root_parameter_type: Option<RootParameterType>,
    /// In a table, how many descriptors come before its first.
    pub table_offset: Option<u32>,
}

impl Binding {
    /// The space or register of a library's resource that gets one only when it is linked.
    pub const UNASSIGNED: u32 = u32::MAX;

    /// What generated code starts from, since it cannot write a literal of this type.
    pub const EMPTY: Self = Self {
        name: "",
        class: ResourceClass::SRV,
        kind: ResourceKind::INVALID,
        space: 0,
        register: 0,
        count: None,
        size: None,
        stride: None,
        component_type: None,
        has_counter: false,
        root_parameter: None,
        root_parameter_type: None,
        table_offset: None,
    };
}
