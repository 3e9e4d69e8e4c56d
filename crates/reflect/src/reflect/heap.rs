//! The resources that a shader takes straight from a descriptor heap. No record lists them, so this reads the code.

use std::collections::BTreeSet;

use dxschema_dxil::operation::{self, Call, Handle, ResourceProperties, ResourceTraits};
use dxschema_dxil::{Module, op};
use dxschema_layout::buffer::{Numeric, Shape};
use dxschema_runtime::resources::{ResourceKind, SamplerFeedbackType, SamplerKind};
use dxschema_runtime::shader_flags::ModuleFlags;

use super::{Binding, scalar};
use crate::mangling::unmangled;

/// A use of `ResourceDescriptorHeap` or `SamplerDescriptorHeap`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeapAccess {
    /// The function that it is in.
    pub function: String,
    /// The descriptor's place in the heap, if that is a constant.
    pub index: Option<u32>,
    /// Whether the index is marked with `NonUniformResourceIndex`.
    pub is_non_uniform: bool,
    /// What the descriptor must be: its class, kind, stride, format and so on. It has no name and no register.
    pub resource: Binding,
}

/// The heap accesses of a module that was read with its bodies, in the order of the code.
pub fn heap_accesses(module: &Module, flags: ModuleFlags) -> Vec<HeapAccess> {
    let mut seen = BTreeSet::new();
    let accesses = operation::calls(module).filter_map(|(function, id, call)| {
        let op::AnnotateHandle { res: bare, .. } = call.view()?;
        let op::CreateHandleFromHeap { index, non_uniform_index, .. } = Call::defining(module, bare)?.view()?;
        let properties = Handle::of(module, id.into()).properties?;
        // DXC may annotate a handle anew for each use.
        seen.insert((bare, properties.0)).then(|| HeapAccess {
            function: unmangled(module.name(function)).to_string(),
            index: module.unsigned(index).and_then(|index| index.try_into().ok()),
            is_non_uniform: module.unsigned(non_uniform_index) != Some(0),
            resource: resource(properties, flags.contains(ModuleFlags::NATIVE_LOW_PRECISION_MODE)),
        })
    });
    accesses.collect()
}

fn resource(properties: ResourceProperties, has_native_16_bits: bool) -> Binding {
    let (kind, traits) = (properties.kind(), properties.traits());
    let mut resource = Binding {
        class: properties.class().unwrap_or_default(),
        kind,
        space: Binding::UNASSIGNED,
        register: Binding::UNASSIGNED,
        count: Some(1),
        globally_coherent: traits.contains(ResourceTraits::GLOBALLY_COHERENT),
        reorder_coherent: traits.contains(ResourceTraits::REORDER_COHERENT),
        rasterizer_ordered: traits.contains(ResourceTraits::RASTERIZER_ORDERED),
        ..Binding::default()
    };
    let is_marked = traits.contains(ResourceTraits::COUNTS_OR_COMPARES);
    match kind {
        ResourceKind::STRUCTURED_BUFFER => {
            (resource.stride, resource.has_counter) = (Some(properties.detail()), is_marked)
        }
        ResourceKind::CBUFFER | ResourceKind::TBUFFER => resource.size = Some(properties.detail()),
        ResourceKind::SAMPLER => {
            resource.sampler = Some(if is_marked { SamplerKind::COMPARISON } else { SamplerKind::DEFAULT });
        }
        _ if kind.is_feedback() => resource.feedback = Some(SamplerFeedbackType(properties.detail())),
        _ if kind.is_typed() => {
            let shape =
                if properties.components() > 1 { Shape::Vector(properties.components()) } else { Shape::Scalar };
            let scalar =
                scalar(properties.component_type()).map(|it| if has_native_16_bits { it.native() } else { it });
            resource.component_type = Some(properties.component_type());
            resource.element_type = scalar.map(|scalar| Numeric::new(scalar, shape).to_string());
            resource.samples = Some(properties.samples().into()).filter(|&samples| samples != 0);
        }
        _ => {}
    }
    resource
}
