//! What a shader needs from its root signature besides an entry for each binding. Only a GPU notices these.

use dxschema_runtime::Finding;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::root_signature::{RootPayload, RootSignature};
use dxschema_runtime::root_signature_values::{RootSignatureFlags, ShaderVisibility};
use dxschema_runtime::shader_flags::FeatureFlags;

use super::rules;
use dxschema_reflect::interface::Binding;
use dxschema_root_signature::generated::root_signature_rules::Heap;

/// What a DXIL or FXC shader does.
pub(super) struct Needs<'a> {
    pub stage: ShaderKind,
    pub features: FeatureFlags,
    /// The semantic of an input that comes from a vertex buffer.
    pub vertex_input: Option<String>,
    pub bindings: Vec<&'a Binding>,
    /// How many bytes it reads from the start of the constant buffer at a place in `bindings`.
    pub bytes_read: &'a dyn Fn(usize) -> u32,
}

impl Needs<'_> {
    pub fn check(&self, root: &RootSignature) -> Vec<Finding> {
        let mut findings = self.constants(root);
        let lacks = |flag: RootSignatureFlags| flag.hlsl_name().filter(|_| !root.flags.contains(flag));
        for heap in Heap::values().iter().filter(|heap| self.features.contains(heap.feature())) {
            if let Some((name, flag)) = heap.hlsl_name().zip(lacks(heap.root_flag())) {
                let message = format!("the shader indexes `{name}`, but the root flags lack {flag}; add it");
                findings.push(rules::ROOT_HEAP_FLAG_MISSING.finding(message));
            }
        }
        let flag = lacks(RootSignatureFlags::ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT);
        if let Some((semantic, flag)) = self.vertex_input.as_ref().zip(flag) {
            let message = format!("`{semantic}` comes from a vertex buffer, but the root flags lack {flag}; add it");
            findings.push(rules::ROOT_INPUT_FLAG_MISSING.finding(message));
        }
        findings
    }

    fn constants(&self, root: &RootSignature) -> Vec<Finding> {
        let mut given = std::collections::BTreeMap::new();
        for (index, parameter) in root.parameters.iter().enumerate() {
            let visibility = parameter.visibility;
            if let RootPayload::Constants(constants) = &parameter.payload
                && (visibility == ShaderVisibility::ALL || visibility.shader_kind() == Some(self.stage))
            {
                given.insert((ResourceClass::CBV, constants.space, constants.register), (index, constants.count));
            }
        }
        let finding = |(at, binding): (usize, &&Binding)| {
            let Binding { class, space, register, .. } = **binding;
            let &(index, count) = given.get(&(class, space, register))?;
            let words = (self.bytes_read)(at).div_ceil(4);
            (words > count).then(|| {
                rules::ROOT_CONSTANTS_TOO_FEW.finding(format!(
                    "the shader reads {words} words of b{register} in space {space}, but root parameter {index} has \
                     {count}; give it `num32BitConstants={words}`"
                ))
            })
        };
        self.bindings.iter().enumerate().filter_map(finding).collect()
    }
}
