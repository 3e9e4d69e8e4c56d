//! The one check of a shader against a root signature, which every command and macro uses.

use dxschema_reflect::Reflection;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::{Finding, Severity};

use super::bindings::{Binding, Coverage};
use super::check::check_whole;
use super::embedded::as_embedded;
use super::library::Libraries;
use super::needs::Needs;
use crate::generated::root_signature_rules::ROOT_BINDING_NEEDS_TABLE;

/// All that is wrong with a root signature that is named for a shader: on its own, and with what the shader needs.
///
/// It serves the shader if no finding [is an error](Finding::is_error). What a library lacks is only a warning, since the
/// host can still give it a local root signature.
pub fn check_shader(root: &RootSignature, shader: &Reflection) -> Vec<Finding> {
    [check_whole(root), check_fit(root, shader)].concat()
}

/// Like [`check_shader`], for the root signature that the shader holds, if any. What only Direct3D refuses, and dxv does
/// not, is a warning.
pub fn check_own(shader: &Reflection) -> Vec<Finding> {
    shader.root_signature.iter().flat_map(|root| check_shader(root, shader)).map(as_embedded).collect()
}

/// The root signatures of libraries that make one whole state object. `named` is one that the host gives.
pub fn check_libraries(libraries: &[&Reflection], named: Option<&RootSignature>) -> Vec<Finding> {
    Libraries::new(libraries, named).check()
}

/// The second half of [`check_shader`].
pub fn check_fit(root: &RootSignature, shader: &Reflection) -> Vec<Finding> {
    let warning = |mut finding: Finding| {
        finding.severity = Severity::Warning;
        finding
    };
    let of_shader = |shader: &Reflection| match Needs::of(shader) {
        _ if shader.source.is_none() && shader.shader_model.is_none() => of_source(root, shader),
        // Only DXC's libraries say which function uses what.
        Some(Needs { stage: ShaderKind::LIBRARY, .. }) if shader.functions.iter().any(|it| !it.bindings.is_empty()) => {
            Libraries::new(&[shader], Some(root)).check_exports().into_iter().map(warning).collect()
        }
        Some(needs @ Needs { stage: ShaderKind::LIBRARY, .. }) => needs.check(root).into_iter().map(warning).collect(),
        needs => needs.map(|needs| needs.check(root)).unwrap_or_default(),
    };
    std::iter::once(shader).chain(&shader.embedded).flat_map(of_shader).collect()
}

/// Source also declares what no entry point uses, so a root signature need not hold all of it. What it does hold, it
/// must hold in a way that can work.
fn of_source(root: &RootSignature, source: &Reflection) -> Vec<Finding> {
    let coverage = Coverage::new(root, source.stage.unwrap_or(ShaderKind::LIBRARY));
    let bindings = source.bindings.iter().filter(|binding| binding.kind != Default::default()).filter_map(Binding::of);
    let findings = bindings.filter_map(|binding| coverage.check(&binding));
    findings.filter(|finding| finding.rule == ROOT_BINDING_NEEDS_TABLE.id).collect()
}
