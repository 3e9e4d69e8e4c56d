//! Where the host binds each of a shader's resources.

use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::root_signature_values::ShaderVisibility;

use super::entries::{Entry, Index, Payload, Place, Registers, entries, range_starts, visibility_of};
use dxschema_reflect::reflect::{Binding, Reflection};

/// The place of a binding in a root signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Slot {
    /// Words in the root signature itself, as `SetGraphicsRoot32BitConstants` sets them.
    Constants {
        /// The root parameter's index.
        parameter: u32,
    },
    /// A buffer's address, as `SetGraphicsRootConstantBufferView` and its kin set it.
    Descriptor {
        /// The root parameter's index.
        parameter: u32,
    },
    /// Descriptors in a table, as `SetGraphicsRootDescriptorTable` sets it.
    Table {
        /// The root parameter's index.
        parameter: u32,
        /// How many descriptors lie between the start of the table and the binding's first.
        offset: u32,
    },
    /// A sampler that the root signature fixes, so that the host sets nothing.
    StaticSampler {
        /// Its index among the static samplers.
        index: u32,
    },
}

impl Slot {
    /// The root parameter's index. A static sampler has none.
    pub const fn parameter(self) -> Option<u32> {
        match self {
            Self::Constants { parameter } | Self::Descriptor { parameter } | Self::Table { parameter, .. } => {
                Some(parameter)
            }
            Self::StaticSampler { .. } => None,
        }
    }

    /// The offset in the descriptor table, if the binding is in one.
    pub const fn table_offset(self) -> Option<u32> {
        if let Self::Table { offset, .. } = self { Some(offset) } else { None }
    }
}

/// The slot of each of [`Reflection::bindings`], in their order. It is `None` if no entry that the shader's stage sees
/// holds the binding, which [`check_bindings`](super::check_bindings) explains.
pub fn slots(signature: &RootSignature, shader: &Reflection) -> Vec<Option<Slot>> {
    let seen = [ShaderVisibility::ALL, shader.stage.map_or(ShaderVisibility::ALL, visibility_of)];
    let mut visible = entries(signature);
    visible.retain(|entry| seen.contains(&entry.visibility));
    let visible = Index::by_space(visible);
    let tables = signature.parameters.iter().map(|parameter| parameter.payload.as_table());
    let starts: Vec<Vec<Option<u32>>> = tables.map(|table| table.map(range_starts).unwrap_or_default()).collect();

    let slot = |binding: &Binding| {
        let registers = Registers::of(binding)?;
        let &Entry { place, registers: held, .. } = visible.at_first_of(registers)?;
        if !registers.is_unbounded() && registers.last > held.last {
            return None;
        }
        Some(match place {
            Place::Parameter(at, Payload::Constants) => Slot::Constants { parameter: at as u32 },
            Place::Parameter(at, Payload::Descriptor) => Slot::Descriptor { parameter: at as u32 },
            Place::Parameter(at, Payload::Range(range)) => Slot::Table {
                parameter: at as u32,
                offset: starts[at][range]?.checked_add(registers.first - held.first)?,
            },
            Place::StaticSampler(at) => Slot::StaticSampler { index: at as u32 },
        })
    };
    shader.bindings.iter().map(slot).collect()
}
