//! DXIL's resources and signature elements, as DXC describes them.

use dxschema_dxil::{Module, Type};
use dxschema_runtime::components::{ComponentMask, ComponentType, RegisterComponentType};
use dxschema_runtime::definition_values::{BindingType, ResourceDimension, ResourceReturnType};
use dxschema_runtime::resource_definitions::BindingDefinition;
use dxschema_runtime::resources::{ResourceClass, ResourceKind, SamplerKind};
use dxschema_runtime::semantics::SemanticKind;
use dxschema_runtime::signature::SignatureElement;
use dxschema_runtime::stages::TessellatorDomain;

use crate::elements::Element;
use crate::interface::Binding;
use crate::metadata::Resource;

/// `stride` is that of a structured buffer.
pub(super) fn binding(module: &Module, resource: &Resource, stride: u32) -> BindingDefinition {
    let Binding { class, kind, .. } = resource.binding;
    let own = &resource.binding;
    let is_view = matches!(class, ResourceClass::SRV | ResourceClass::UAV) && kind != ResourceKind::TBUFFER;
    let mut binding = BindingDefinition::default();
    binding.name = own.name.as_str().into();
    (binding.binding_type, binding.dimension) = (binding_type(own), dimension(kind));
    (binding.register, binding.space, binding.id) = (own.register, Some(own.space), Some(resource.id));
    binding.count = own.count.unwrap_or(if class == ResourceClass::CBV { u32::MAX } else { 0 });
    binding.user_packed = class == ResourceClass::CBV || kind == ResourceKind::TBUFFER;
    binding.comparison_sampler = own.sampler == Some(SamplerKind::COMPARISON);
    if is_view {
        binding.return_type = return_type(own.component_type.unwrap_or_default());
        binding.samples = own.samples.unwrap_or(match kind {
            ResourceKind::STRUCTURED_BUFFER => stride,
            _ if kind == ResourceKind::RAW_BUFFER || kind.is_multisampled() => 0,
            _ => u32::MAX,
        });
    }
    let texel = resource.ty.filter(|_| kind.is_typed()).and_then(|ty| module[ty].member(0));
    if let Some(&Type::Vector { length: length @ 2..=4, .. }) = texel.map(|texel| &module[texel]) {
        binding.extra_components = length as u8 - 1;
    }
    binding
}

fn binding_type(binding: &Binding) -> BindingType {
    match (binding.kind, binding.class == ResourceClass::UAV) {
        (ResourceKind::CBUFFER, _) => BindingType::CBUFFER,
        (ResourceKind::TBUFFER, _) => BindingType::TBUFFER,
        (ResourceKind::SAMPLER, _) => BindingType::SAMPLER,
        (ResourceKind::RT_ACCELERATION_STRUCTURE, _) => BindingType::ACCELERATION_STRUCTURE,
        (ResourceKind::RAW_BUFFER, false) => BindingType::BYTE_ADDRESS,
        (ResourceKind::RAW_BUFFER, true) => BindingType::RW_BYTE_ADDRESS,
        (ResourceKind::STRUCTURED_BUFFER, false) => BindingType::STRUCTURED,
        (ResourceKind::STRUCTURED_BUFFER, true) if binding.has_counter => BindingType::RW_STRUCTURED_WITH_COUNTER,
        (ResourceKind::STRUCTURED_BUFFER, true) => BindingType::RW_STRUCTURED,
        (kind, _) if kind.is_feedback() => BindingType::FEEDBACK_TEXTURE,
        (kind, false) if kind.is_typed() => BindingType::TEXTURE,
        (kind, true) if kind.is_typed() => BindingType::RW_TYPED,
        _ => BindingType(u32::MAX),
    }
}

fn dimension(kind: ResourceKind) -> ResourceDimension {
    match kind {
        ResourceKind::TYPED_BUFFER | ResourceKind::RAW_BUFFER | ResourceKind::STRUCTURED_BUFFER => {
            ResourceDimension::BUFFER
        }
        ResourceKind::FEEDBACK_TEXTURE_2D => ResourceDimension::TEXTURE_2D,
        ResourceKind::FEEDBACK_TEXTURE_2D_ARRAY => ResourceDimension::TEXTURE_2D_ARRAY,
        _ => ResourceDimension::values().iter().copied().find(|own| own.kind() == Some(kind)).unwrap_or_default(),
    }
}

fn return_type(ty: ComponentType) -> ResourceReturnType {
    match ty {
        ComponentType::F64 => ResourceReturnType::DOUBLE,
        ComponentType::PACKED_S8X32 | ComponentType::PACKED_U8X32 => ResourceReturnType::UINT,
        _ if ty.is_float() => ResourceReturnType::FLOAT,
        _ if ty.is_normalized() && ty.is_signed() => ResourceReturnType::SNORM,
        _ if ty.is_normalized() => ResourceReturnType::UNORM,
        _ if ty.is_integer() && ty.is_signed() => ResourceReturnType::SINT,
        _ if ty.is_integer() => ResourceReturnType::UINT,
        _ => ResourceReturnType::MIXED,
    }
}

/// The rows in the order of their declaration, where a signature part sorts them by register.
pub(super) fn signature(elements: &[Element], is_input: bool, domain: TessellatorDomain) -> Vec<SignatureElement> {
    let mut rows = Vec::with_capacity(elements.len());
    for element in elements {
        let columns = |mask: u32| (mask << element.start_column.unwrap_or(0).min(4)) as u8;
        let used = columns(element.usage_mask.0.into());
        let mut row = SignatureElement::default();
        row.name = match element.kind.hlsl_name().filter(|_| element.kind != SemanticKind::ARBITRARY) {
            Some(name) => name.to_ascii_uppercase().into(),
            None => element.name.clone(),
        };
        // Both factors of an isoline are called its detail, which is the second.
        row.system_value = element.system_value(domain, 1);
        row.component_type = register_type(element.component_type);
        row.min_precision = element.component_type.min_precision();
        row.mask = ComponentMask(columns((1 << element.columns.min(4)) - 1) & 0xF);
        row.exclusive_mask = ComponentMask(if is_input { used } else { !used & 0xF });
        row.stream = Some(element.stream);
        for (step, &index) in (0..).zip(&element.indices) {
            let register = element.start_row.unwrap_or(u32::MAX).wrapping_add(step);
            (row.semantic_index, row.register) = (index, Some(register).filter(|&register| register != u32::MAX));
            rows.push(row.clone());
        }
    }
    rows
}

/// Native 16-bit types are reported like the `min16` ones, and 64-bit types not at all.
fn register_type(ty: ComponentType) -> RegisterComponentType {
    match ty {
        ComponentType::F16 | ComponentType::F32 => RegisterComponentType::FLOAT32,
        ComponentType::I16 | ComponentType::I32 => RegisterComponentType::SINT32,
        ComponentType::I1 | ComponentType::U16 | ComponentType::U32 => RegisterComponentType::UINT32,
        _ => RegisterComponentType::UNKNOWN,
    }
}
