//! Root signatures, embedded or given, and the bindings that they must cover.

use dxschema::program::ShaderKind;
use dxschema::root_signature::RootSignature;
use dxschema::{Finding, Part};

use super::{Checker, rules};
use crate::dxil::metadata::Metadata;
use crate::reflect::{self, Reflection};
use crate::root_signature::{self, Binding, check_bindings, check_embedded};

impl Checker<'_> {
    /// Checks both on their own, and returns the embedded one.
    pub(super) fn root_signatures(&mut self) -> Option<RootSignature> {
        if let Some(given) = &self.options.root_signature {
            for finding in given.check().into_iter().chain(root_signature::check(given)).filter(Finding::is_error) {
                self.add(with_context("the given root signature is invalid", finding));
            }
        }
        let embedded = self.container.decode::<RootSignature>().ok()??;
        self.findings.extend(root_signature::check(&embedded));
        Some(embedded)
    }

    pub(super) fn dxil_bindings(&mut self, metadata: &Metadata, embedded: Option<&RootSignature>) {
        let given = self.options.root_signature.as_ref();
        let check = |bindings: &[Binding<'_>]| {
            let own = embedded.map(|root| check_embedded(root, metadata.kind, bindings));
            own.into_iter().flatten().chain(against_given(given, metadata.kind, bindings)).collect::<Vec<_>>()
        };
        let findings = check(&bound(metadata.resources.iter().map(|resource| &resource.binding)));
        if findings.is_empty() {
            return;
        }
        // The names are in `STAT`, which is not worth decoding for a shader that passes. It has no say in the verdict.
        let reflection = Reflection::of(&self.container).unwrap_or_default();
        let named = bound(&reflection.bindings);
        let mut bindings = bound(metadata.resources.iter().map(|resource| &resource.binding));
        for (binding, named) in bindings.iter_mut().zip(named) {
            if (Binding { name: binding.name, ..named }) == *binding {
                binding.name = named.name.or(binding.name);
            }
        }
        self.findings.extend(check(&bindings));
    }

    pub(super) fn fxc_bindings(&mut self, container: &Reflection, embedded: Option<&RootSignature>) {
        // A root signature beside an effect's shaders is not theirs, and checking each against it would be quadratic.
        let inner = container.embedded.iter().map(|shader| (shader, None));
        for (shader, embedded) in std::iter::once((container, embedded)).chain(inner) {
            let (Some(stage), bindings) = (shader.stage, bound(&shader.bindings)) else { continue };
            self.findings.extend(embedded.into_iter().flat_map(|root| check_bindings(root, stage, &bindings)));
            self.findings.extend(against_given(self.options.root_signature.as_ref(), stage, &bindings));
        }
    }
}

/// The bindings that have registers.
fn bound<'a>(bindings: impl IntoIterator<Item = &'a reflect::Binding>) -> Vec<Binding<'a>> {
    let assigned = bindings.into_iter().filter(|binding| binding.register != reflect::Binding::UNASSIGNED);
    let convert = |binding: &'a reflect::Binding| {
        Binding::new(binding.resource_type(), binding.space, binding.register, binding.last_register())
            .named(&binding.name)
    };
    assigned.map(convert).collect()
}

fn against_given(given: Option<&RootSignature>, stage: ShaderKind, bindings: &[Binding<'_>]) -> Vec<Finding> {
    let findings = given.into_iter().flat_map(|root| check_bindings(root, stage, bindings));
    let soften = |finding: Finding| match stage {
        ShaderKind::LIBRARY => rules::ROOT_LIBRARY_BINDING_UNCOVERED
            .finding(format!("{}, unless a local root signature binds it", finding.message)),
        _ => finding,
    };
    findings.map(soften).collect()
}

/// A finding that is not about the container being checked.
fn with_context(context: &str, mut finding: Finding) -> Finding {
    finding.part = None;
    finding.message = format!("{context}: {finding}");
    finding.at("")
}
