//! All that one shader needs from its root signature.

use dxschema_reflect::reflect::{self, EntryPoint, Reflection};
use dxschema_runtime::Finding;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::root_signature_values::RootSignatureFlags;
use dxschema_runtime::semantics::SystemValue;
use dxschema_runtime::shader_flags::FeatureFlags;

use super::bindings::{Binding, Coverage, Reading};
use super::entries::is_local;
use crate::generated::root_signature_rules::{self as rules, Heap};

/// What a shader that is no library does. The validator fills it from the module, and all others from reflection.
pub struct Needs<'a> {
    /// Its stage.
    pub stage: ShaderKind,
    /// The features that it needs.
    pub features: FeatureFlags,
    /// The semantic of an input that comes from a vertex buffer.
    pub vertex_input: Option<String>,
    /// Its resources.
    pub bindings: &'a [reflect::Binding],
    /// What it reads of the constant buffer at a place in `bindings`.
    pub reading: Box<dyn Fn(usize) -> Reading + 'a>,
}

impl<'a> Needs<'a> {
    /// `None` for a file without a program.
    pub fn of(shader: &'a Reflection) -> Option<Self> {
        Some(Self {
            stage: shader.stage?,
            features: shader.features,
            vertex_input: shader.entry_point().and_then(vertex_input).map(str::to_owned),
            bindings: &shader.bindings,
            reading: Box::new(|at| used_members(shader, &shader.bindings[at])),
        })
    }

    /// What `root` does not give it.
    pub fn check(&self, root: &RootSignature) -> Vec<Finding> {
        let coverage = Coverage::new(root, self.stage);
        let bound = || self.bindings.iter().enumerate().filter_map(|(at, binding)| Some((at, Binding::of(binding)?)));
        let mut findings = coverage.check_all(&bound().map(|(_, binding)| binding).collect::<Vec<_>>());
        findings.extend(bound().filter_map(|(at, binding)| coverage.check_constants(&binding, || (self.reading)(at))));
        findings.extend(heap_flags(root, self.features));
        let flag = lacking(root, RootSignatureFlags::ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT);
        if let Some((semantic, flag)) = self.vertex_input.as_ref().zip(flag) {
            let message = format!("`{semantic}` comes from a vertex buffer, but the root flags lack {flag}; add it");
            findings.push(rules::ROOT_INPUT_FLAG_MISSING.finding(message));
        }
        if is_local(root) {
            let message = "only the functions of a library take a local root signature; remove LOCAL_ROOT_SIGNATURE";
            findings.push(rules::ROOT_LOCAL_MISUSED.finding(message));
        }
        findings
    }
}

fn lacking(root: &RootSignature, flag: RootSignatureFlags) -> Option<&'static str> {
    flag.hlsl_name().filter(|_| !root.flags.contains(flag))
}

/// A finding for each descriptor heap that is among `features`, and whose flag `root` lacks.
pub fn heap_flags(root: &RootSignature, features: FeatureFlags) -> impl Iterator<Item = Finding> {
    Heap::values().iter().filter(move |heap| features.contains(heap.feature())).filter_map(|heap| {
        let (name, flag) = heap.hlsl_name().zip(lacking(root, heap.root_flag()))?;
        let message = format!("the shader indexes `{name}`, but the root flags lack {flag}; add it");
        Some(rules::ROOT_HEAP_FLAG_MISSING.finding(message))
    })
}

/// The semantic of the first input that comes from a vertex buffer.
pub fn vertex_input(point: &EntryPoint) -> Option<&str> {
    let mut inputs = point.inputs.iter().filter(|_| point.stage == ShaderKind::VERTEX);
    inputs.find(|input| input.system_value == SystemValue::UNDEFINED).map(|input| &*input.semantic)
}

/// The members of a constant buffer that the compiler did not mark as unused.
pub fn used_members(shader: &Reflection, binding: &reflect::Binding) -> Reading {
    let members = binding.buffer.and_then(|at| shader.buffers.get(at)).map_or(&[][..], |buffer| &buffer.members);
    let used = members.iter().filter(|member| member.used != Some(false));
    let end = match members {
        // FXC's programs declare only whole rows, of which one word may be all that is read.
        [] => binding.size.unwrap_or(0).saturating_sub(12),
        _ => used.map(|member| member.offset.saturating_add(member.size)).max().unwrap_or(0),
    };
    Reading { end, is_indexed: false }
}
