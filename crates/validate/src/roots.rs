//! Root signatures, embedded or given, and the bindings that they must cover.

use std::cell::OnceCell;

use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::semantics::{SemanticKind, SystemValue};
use dxschema_runtime::{Finding, Part};

use super::root_needs::Needs;
use super::{Checker, constants_read, rules};
use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::reflect::{self, Reflection};
use dxschema_root_signature::{self as root_signature, Binding, check_bindings, check_embedded};

impl Checker<'_> {
    /// Checks both on their own, and returns the embedded one.
    pub(super) fn root_signatures(&mut self) -> Option<RootSignature> {
        if let Some(given) = &self.options.root_signature {
            for finding in given.check().into_iter().chain(root_signature::check(given)) {
                let context =
                    if finding.is_error() { "the given root signature is invalid" } else { "the given root signature" };
                self.add(with_context(context, finding));
            }
        }
        let embedded = self.container.decode::<RootSignature>().ok()??;
        self.findings.extend(root_signature::check(&embedded));
        Some(embedded)
    }

    pub(super) fn dxil_bindings(&mut self, analysed: &Analysed<'_>, embedded: Option<&RootSignature>) {
        let (given, metadata) = (self.options.root_signature.as_ref(), &analysed.metadata);
        if given.or(embedded).is_none() {
            return;
        }
        let resources: Vec<_> = metadata.resources.iter().map(|resource| &resource.binding).collect();
        let mut bindings = bound(resources.iter().copied());
        // The names are in `STAT`, which has no say in the verdict.
        let named = bound(self.reflection().iter().flat_map(|reflection| &reflection.bindings));
        for (binding, named) in bindings.iter_mut().zip(named) {
            let mut renamed = named;
            renamed.name = binding.name;
            if renamed == *binding {
                binding.name = named.name.or(binding.name);
            }
        }
        let mut findings = embedded.map(|root| check_embedded(root, metadata.kind, &bindings)).unwrap_or_default();
        findings.extend(against_given(given, metadata.kind, &bindings));

        let read = OnceCell::new();
        let inputs = metadata.entries.iter().filter(|_| metadata.kind == ShaderKind::VERTEX);
        let mut inputs = inputs.flat_map(|entry| &entry.signatures[0]);
        let needs = Needs {
            stage: metadata.kind,
            features: analysed.survey.flags.to_feature(),
            vertex_input: inputs.find(|input| input.kind == SemanticKind::ARBITRARY).map(|it| it.name.to_string()),
            bytes_read: &|at| read.get_or_init(|| constants_read::of(analysed)).get(at).copied().unwrap_or(0),
            bindings: resources,
        };
        findings.extend(embedded.into_iter().chain(given).flat_map(|root| needs.check(root)));
        self.findings.extend(findings);
    }

    pub(super) fn fxc_bindings(&mut self, container: &Reflection, embedded: Option<&RootSignature>) {
        let given = self.options.root_signature.as_ref();
        // A root signature beside an effect's shaders is not theirs, and checking each against it would be quadratic.
        let inner = container.embedded.iter().map(|shader| (shader, None));
        for (shader, embedded) in std::iter::once((container, embedded)).chain(inner) {
            let (Some(stage), bindings) = (shader.stage, bound(&shader.bindings)) else { continue };
            self.findings.extend(embedded.into_iter().flat_map(|root| check_bindings(root, stage, &bindings)));
            self.findings.extend(against_given(given, stage, &bindings));

            let inputs = shader.entry_point().filter(|_| stage == ShaderKind::VERTEX).map(|point| &point.inputs);
            let input = inputs.into_iter().flatten().find(|input| input.system_value == SystemValue::UNDEFINED);
            let needs = Needs {
                stage,
                features: shader.features,
                vertex_input: input.map(|input| input.semantic.clone()),
                bindings: shader.bindings.iter().collect(),
                bytes_read: &|at| end_of_used(shader, &shader.bindings[at]),
            };
            self.findings.extend(embedded.into_iter().chain(given).flat_map(|root| needs.check(root)));
        }
    }
}

/// The end of the last member of a constant buffer that FXC did not mark as unused.
fn end_of_used(shader: &Reflection, binding: &reflect::Binding) -> u32 {
    let members = binding.buffer.and_then(|at| shader.buffers.get(at)).map_or(&[][..], |buffer| &buffer.members);
    if members.is_empty() {
        // Without `RDEF` only whole rows are known, of which one word may be all that is read.
        return binding.size.unwrap_or(0).saturating_sub(12);
    }
    let used = members.iter().filter(|member| member.used != Some(false));
    used.map(|member| member.offset.saturating_add(member.size)).max().unwrap_or(0)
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
