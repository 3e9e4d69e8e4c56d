//! The resources that a shader binds.

use dxschema_runtime::components::ComponentType;
use dxschema_runtime::resources::{ResourceClass, ResourceKind, ResourceType, SamplerFeedbackType, SamplerKind};

use dxschema_layout::buffer::Buffer;

/// A resource or an array of them, and the registers that it takes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// Its name, which is empty if names were stripped.
    pub name: String,
    /// The kind of register.
    pub class: ResourceClass,
    /// Its shape. It is `INVALID` for a typed resource known only from an old `PSV0`.
    pub kind: ResourceKind,
    /// Its register space. A library may leave it [`UNASSIGNED`](Self::UNASSIGNED).
    pub space: u32,
    /// Its first register. A library may leave it [`UNASSIGNED`](Self::UNASSIGNED).
    pub register: u32,
    /// How many registers it takes, or `None` if it is unbounded.
    pub count: Option<u32>,
    /// The format of a texture or typed buffer.
    pub component_type: Option<ComponentType>,
    /// What stands between its angle brackets in HLSL, such as `float4` or the name of a struct.
    pub element_type: Option<String>,
    /// The bytes of a structured buffer's element.
    pub stride: Option<u32>,
    /// The members of a structured buffer's element, if the file has them.
    pub element: Option<Buffer>,
    /// The end of a constant buffer's last member. In a stripped FXC shader, the end of the last row that is read.
    pub size: Option<u32>,
    /// A `cbuffer`'s or `tbuffer`'s place in [`Reflection::buffers`](crate::Reflection::buffers).
    pub buffer: Option<usize>,
    /// The samples of a multisampled texture, if its declaration gives them.
    pub samples: Option<u32>,
    /// Whether a sampler compares.
    pub sampler: Option<SamplerKind>,
    /// What a feedback texture records.
    pub feedback: Option<SamplerFeedbackType>,
    /// Whether it needs a hidden counter.
    pub has_counter: bool,
    /// Whether it is `globallycoherent`.
    pub globally_coherent: bool,
    /// Whether it is `reordercoherent`.
    pub reorder_coherent: bool,
    /// Whether it is a rasterizer-ordered view.
    pub rasterizer_ordered: bool,
    /// Whether a 64-bit atomic operation uses it.
    pub used_by_atomic64: bool,
}

impl Binding {
    /// The space or register of a library's resource that gets one only when it is linked.
    pub const UNASSIGNED: u32 = u32::MAX;

    /// Its last register, which is `u32::MAX` if it is unbounded.
    pub fn last_register(&self) -> u32 {
        self.count.map_or(u32::MAX, |count| self.register.saturating_add(count.saturating_sub(1)))
    }

    /// Its class and addressing as `PSV0` numbers them, which decides what can back it in a root signature.
    pub fn resource_type(&self) -> ResourceType {
        match (self.class, self.kind) {
            (ResourceClass::CBV, _) => ResourceType::CBV,
            (ResourceClass::SAMPLER, _) => ResourceType::SAMPLER,
            (ResourceClass::SRV, ResourceKind::STRUCTURED_BUFFER) => ResourceType::SRV_STRUCTURED,
            (ResourceClass::SRV, ResourceKind::RAW_BUFFER | ResourceKind::RT_ACCELERATION_STRUCTURE) => {
                ResourceType::SRV_RAW
            }
            (ResourceClass::SRV, _) => ResourceType::SRV_TYPED,
            (_, ResourceKind::STRUCTURED_BUFFER) if self.has_counter => ResourceType::UAV_STRUCTURED_WITH_COUNTER,
            (_, ResourceKind::STRUCTURED_BUFFER) => ResourceType::UAV_STRUCTURED,
            (_, ResourceKind::RAW_BUFFER) => ResourceType::UAV_RAW,
            _ => ResourceType::UAV_TYPED,
        }
    }

    /// A binding that is known by its first and last register.
    pub fn between(class: ResourceClass, kind: ResourceKind, space: u32, first: u32, last: u32) -> Self {
        let count = match (first, last) {
            // DXC adds the count to an unassigned register and lets the sum wrap.
            (Self::UNASSIGNED, _) => Some(last.wrapping_add(2)),
            (_, u32::MAX) => None,
            _ => Some(last.saturating_sub(first) + 1),
        };
        Self { class, kind, space, register: first, count, ..Self::default() }
    }
}
