//! The constants that say what a handle refers to, from shader model 6.6 on.

use dxschema_runtime::components::ComponentType;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};

use super::{OperandType, Precision, ResourceTraits};
use crate::{Constant, Module, TypeId, Value};

/// The two words of `dx.types.ResourceProperties`, which `AnnotateHandle` takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ResourceProperties(pub [u32; 2]);

impl ResourceProperties {
    /// Properties with this kind, these traits and this [`detail`](Self::detail).
    pub const fn new(kind: ResourceKind, traits: ResourceTraits, detail: u32) -> Self {
        Self([kind.0 & 0xFF | traits.0, detail])
    }

    /// Reads a constant of two integers.
    #[inline]
    pub fn of(module: &Module, constant: Value) -> Option<Self> {
        words(module, constant).map(Self)
    }

    /// The constant that holds them.
    pub fn add_to(self, module: &mut Module) -> Value {
        constant(module, OperandType::PROPERTIES, &self.0)
    }

    /// The shape of the resource.
    pub const fn kind(self) -> ResourceKind {
        ResourceKind(self.0[0] & 0xFF)
    }

    /// The kind of register, unless the kind is invalid.
    pub const fn class(self) -> Option<ResourceClass> {
        Some(match self.kind() {
            ResourceKind::INVALID => return None,
            ResourceKind::CBUFFER => ResourceClass::CBV,
            ResourceKind::SAMPLER => ResourceClass::SAMPLER,
            _ if self.traits().contains(ResourceTraits::WRITABLE) => ResourceClass::UAV,
            _ => ResourceClass::SRV,
        })
    }

    /// Its flags.
    pub const fn traits(self) -> ResourceTraits {
        ResourceTraits(self.0[0] & ResourceTraits::all().0)
    }

    /// The power of two that its base is aligned to, or 0 if that is unknown.
    pub const fn alignment_log2(self) -> u8 {
        (self.0[0] >> 8 & 0xF) as u8
    }

    /// The stride of a structured buffer, the size of a constant buffer, or the type of a feedback texture.
    pub const fn detail(self) -> u32 {
        self.0[1]
    }

    /// The type of a texel's components, if the kind is typed.
    pub const fn component_type(self) -> ComponentType {
        ComponentType(self.0[1] & 0xFF)
    }

    /// The components of a texel, if the kind is typed.
    pub const fn components(self) -> u8 {
        (self.0[1] >> 8) as u8
    }

    /// The samples of a texel, if the source gave them.
    pub const fn samples(self) -> u8 {
        (self.0[1] >> 16) as u8
    }
}

/// `dx.types.ResBind`, which `CreateHandleFromBinding` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoundRange {
    /// The first register.
    pub first: u32,
    /// The last register, or `u32::MAX` for an unbounded array.
    pub last: u32,
    /// The register space.
    pub space: u32,
    /// The kind of register.
    pub class: ResourceClass,
}

impl BoundRange {
    /// Reads a constant of four integers.
    pub fn of(module: &Module, constant: Value) -> Option<Self> {
        let [first, last, space, class] = words(module, constant)?;
        Some(Self { first, last, space, class: ResourceClass(class) })
    }

    /// The constant that holds it.
    pub fn add_to(self, module: &mut Module) -> Value {
        constant(module, OperandType::BINDING, &[self.first, self.last, self.space, self.class.0])
    }
}

/// `dx.types.NodeInfo` or `dx.types.NodeRecordInfo`, which annotate the handles of a work graph's node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeProperties {
    /// A `NodeIoKind`, with any `NodeIoFlags`.
    pub flags: u32,
    /// The bytes of a record.
    pub record_size: u32,
}

impl NodeProperties {
    /// The constant that `AnnotateNodeHandle` takes.
    pub fn add_for_output(self, module: &mut Module) -> Value {
        constant(module, OperandType::NODE_INFO, &[self.flags, self.record_size])
    }

    /// The constant that `AnnotateNodeRecordHandle` takes.
    pub fn add_for_records(self, module: &mut Module) -> Value {
        constant(module, OperandType::RECORD_INFO, &[self.flags, self.record_size])
    }
}

fn constant(module: &mut Module, listed: OperandType, words: &[u32]) -> Value {
    let ty = listed.add_to(module, &[], Precision::Native).expect("the struct depends on no type parameter");
    let members: Vec<TypeId> = module[ty].parts().collect();
    let elements = members.into_iter().zip(words).map(|(member, &word)| module.add_integer(member, word)).collect();
    module.add_constant(ty, Constant::Aggregate { elements })
}

#[inline]
fn words<const N: usize>(module: &Module, constant: Value) -> Option<[u32; N]> {
    let mut words = [0; N];
    match module.constant(constant)? {
        Constant::Null if module[module.type_of(constant)].length() == Some(N as u64) => {}
        Constant::Aggregate { elements } if elements.len() == N => {
            for (word, &element) in words.iter_mut().zip(elements) {
                *word = module.unsigned(element)? as u32;
            }
        }
        _ => return None,
    }
    Some(words)
}
