//! The flags of a derived root signature.

use dxschema_reflect::Reflection;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::root_signature_values::{RootSignatureFlags, ShaderVisibility};

use crate::entries::visibility_of;
use crate::generated::root_signature_rules::Heap;
use crate::needs::vertex_input;

/// Allows what the shaders use. Without a base, which may serve other shaders too, it denies the idle stages.
pub fn of(shaders: &[&Reflection], base: Option<&RootSignature>) -> RootSignatureFlags {
    let visibility = |shader: &Reflection| shader.stage.map_or(ShaderVisibility::ALL, visibility_of);
    let (mut allowed, mut busy) = (RootSignatureFlags::empty(), RootSignatureFlags::empty());
    for shader in shaders {
        let features = shader.functions.iter().fold(shader.features, |all, function| all | function.features);
        let heaps = Heap::values().iter().filter(|heap| features.contains(heap.feature()));
        let heaps = heaps.fold(RootSignatureFlags::empty(), |all, heap| all | heap.root_flag());
        allowed |= heaps;
        if shader.entry_points.iter().any(|point| vertex_input(point).is_some()) {
            allowed |= RootSignatureFlags::ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT;
        }
        if !shader.bindings.is_empty() || !heaps.is_empty() {
            busy |= visibility(shader).denied_by();
        }
    }
    let visibilities = || shaders.iter().map(|shader| visibility(shader));
    let kept = match base {
        Some(base) => base.flags,
        // A library may hold any stage, and denying access means nothing to a compute shader.
        None if visibilities().any(|visibility| visibility == ShaderVisibility::ALL) => RootSignatureFlags::empty(),
        None => {
            // A runtime from before mesh shaders refuses the flags that name their stages.
            let is_mesh = |visibility| [ShaderVisibility::AMPLIFICATION, ShaderVisibility::MESH].contains(&visibility);
            let known = ShaderVisibility::values().iter().filter(|&&it| !is_mesh(it) || visibilities().any(is_mesh));
            known.fold(RootSignatureFlags::empty(), |flags, visibility| flags | visibility.denied_by())
        }
    };
    allowed | kept.difference(busy)
}
