//! The flags that follow from what a module declares, whatever its instructions do.

use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_runtime::semantics::{SemanticKind, SignatureKind};
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::shader_models::Capability;

use super::cause::{Evidence, Source};
use super::flags_where;
use crate::interface::Binding;
use crate::metadata::{Entry, Metadata};
use crate::validator::{Behaviour, Validator};

/// The UAV slots of feature level 11.0.
const FEW_UAVS: u32 = 8;

fn source(binding: &Binding) -> Source {
    let &Binding { class, space, register, .. } = binding;
    Source::Resource { name: binding.name.clone(), class, space, register }
}

fn bindings(metadata: &Metadata) -> impl Iterator<Item = &Binding> {
    metadata.resources.iter().map(|resource| &resource.binding)
}

fn uavs(metadata: &Metadata) -> impl Iterator<Item = &Binding> {
    bindings(metadata).filter(|binding| binding.class == ResourceClass::UAV)
}

/// Whether `-res-may-alias` was not given, and the DXIL version has the flag that says so.
pub(super) fn may_promise_no_aliasing(metadata: &Metadata) -> bool {
    // The option shows only as a flag that is missing. Like DXC, assume the default if no flag is stored at all.
    let is_allowed = metadata.flags.is_empty() || metadata.flags.contains(ModuleFlags::RES_MAY_NOT_ALIAS);
    is_allowed && Some(metadata.dxil_version) >= Capability::NO_ALIASING.model().dxil_version()
}

/// What every function has: the options, and before validator 1.8 what any function could use.
pub(super) fn of_every_function(metadata: &Metadata, tier_1_1_subobject: Option<&str>) -> Evidence {
    let validator = metadata.validator;
    let mut evidence = Evidence::default();
    evidence.add(metadata.flags & flags_where(ModuleFlags::is_option), || Source::Option);
    if !validator.has(Behaviour::UAV_FLAGS_FROM_HANDLES) {
        for uav in uavs(metadata) {
            if may_promise_no_aliasing(metadata) {
                evidence.add(ModuleFlags::RES_MAY_NOT_ALIAS, || source(uav));
            }
            if uav.kind.is_multisampled() {
                evidence.add(ModuleFlags::WRITEABLE_MSAA_TEXTURES, || source(uav));
            }
        }
    }
    if let Some(name) = tier_1_1_subobject.filter(|_| validator.has(Behaviour::SUBOBJECTS_SET_TIER)) {
        evidence.add(ModuleFlags::RAYTRACING_TIER_1_1, || Source::Subobject { name: name.to_owned() });
    }
    evidence
}

/// Adds what belongs to the module alone.
pub(super) fn add_resources(evidence: &mut Evidence, metadata: &Metadata) {
    let validator = metadata.validator;
    let needs_every_stage = match metadata.kind {
        ShaderKind::VERTEX | ShaderKind::HULL | ShaderKind::DOMAIN | ShaderKind::GEOMETRY => true,
        ShaderKind::PIXEL | ShaderKind::COMPUTE => false,
        _ => !validator.has(Behaviour::UAVS_IN_NEWER_STAGES),
    };
    let mut slots = 0_u32;
    for uav in uavs(metadata) {
        slots = slots.saturating_add(if validator.has(Behaviour::UAV_ARRAYS_COUNT_IN_FULL) {
            uav.count.unwrap_or(u32::MAX)
        } else {
            1
        });
        if slots > FEW_UAVS {
            evidence.add(ModuleFlags::MAX_64_UAVS, || source(uav));
        }
        if needs_every_stage && uav.count != Some(0) {
            evidence.add(ModuleFlags::UAVS_AT_EVERY_STAGE, || source(uav));
        }
        if uav.rasterizer_ordered {
            evidence.add(ModuleFlags::ROVS, || source(uav));
        }
    }
    let is_untyped =
        |binding: &&Binding| matches!(binding.kind, ResourceKind::RAW_BUFFER | ResourceKind::STRUCTURED_BUFFER);
    if let Some(buffer) = bindings(metadata).find(is_untyped) {
        evidence.add(ModuleFlags::ENABLE_RAW_AND_STRUCTURED_BUFFERS, || source(buffer));
        if metadata.kind == ShaderKind::COMPUTE && metadata.shader_model.major == 4 {
            evidence.add(ModuleFlags::COMPUTE_SHADERS_PLUS_RAW_AND_STRUCTURED_BUFFERS, || source(buffer));
        }
    }
}

/// Adds what an entry point's inputs and outputs need. DXC never looks at patch constants or mesh primitives.
pub(super) fn add_signatures(evidence: &mut Evidence, entry: &Entry, validator: Validator) {
    let stage = entry.point.stage;
    let tessellates = matches!(stage, ShaderKind::HULL | ShaderKind::DOMAIN);
    for (signature, elements) in [SignatureKind::INPUT, SignatureKind::OUTPUT].into_iter().zip(&entry.signatures) {
        let is_input = signature == SignatureKind::INPUT;
        let precedes_geometry = match is_input {
            true => {
                stage == ShaderKind::GEOMETRY
                    || (tessellates && validator.has(Behaviour::ARRAY_INDEX_INTO_TESSELLATION))
            }
            false => stage == ShaderKind::VERTEX || tessellates,
        };
        let is_pixel_output = stage == ShaderKind::PIXEL && !is_input;
        for element in elements {
            let flag = match element.kind {
                SemanticKind::VIEWPORT_ARRAY_INDEX | SemanticKind::RENDER_TARGET_ARRAY_INDEX if precedes_geometry => {
                    ModuleFlags::VIEWPORT_AND_RT_ARRAY_INDEX
                }
                SemanticKind::SHADING_RATE => ModuleFlags::SHADING_RATE,
                SemanticKind::BARYCENTRICS if is_input => ModuleFlags::BARYCENTRICS,
                SemanticKind::STENCIL_REF if is_pixel_output => ModuleFlags::STENCIL_REF,
                SemanticKind::INNER_COVERAGE if is_pixel_output => ModuleFlags::INNER_COVERAGE,
                _ => continue,
            };
            evidence.add(flag, || Source::Element { signature, semantic: element.name.to_string() });
        }
    }
}
