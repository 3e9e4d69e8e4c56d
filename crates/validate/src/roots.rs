//! Root signatures, embedded or given, and the shaders that they must serve.

use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::reflect::{Binding, Reflection};
use dxschema_root_signature::check_whole;
use dxschema_root_signature::pieces::{Needs, about, as_embedded, check_embeddable, check_fit};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::semantics::SemanticKind;

use super::link::{self, Stage};
use super::policy::as_warning;
use super::{Checker, Content, constants_read};

impl Checker<'_> {
    /// Checks both on their own, and returns the embedded one.
    pub(super) fn root_signatures(&mut self, content: Content) -> Option<RootSignature> {
        let of_given = self.options.root_signature.iter().flat_map(check_whole);
        self.findings.extend(of_given.map(|finding| about("the given root signature", finding)));
        let embedded = self.container.decode::<RootSignature>().ok()??;
        let is_alone = content == Content::Interface;
        self.findings.extend(check_whole(&embedded).into_iter().map(|it| if is_alone { it } else { as_embedded(it) }));
        Some(embedded)
    }

    pub(super) fn dxil_bindings(&mut self, analysed: &Analysed<'_>, embedded: Option<&RootSignature>) {
        let (given, metadata) = (self.options.root_signature.as_ref(), &analysed.metadata);
        if metadata.kind == ShaderKind::LIBRARY {
            return self.library(analysed);
        }
        if given.or(embedded).is_none() {
            return;
        }
        let mut bindings: Vec<Binding> = metadata.resources.iter().map(|resource| resource.binding.clone()).collect();
        // The names are in `STAT`, which has no say in the verdict.
        let named = self.reflection().iter().flat_map(|reflection| &reflection.bindings);
        for (binding, named) in bindings.iter_mut().zip(named).filter(|(_, named)| !named.name.is_empty()) {
            if (binding.class, binding.space, binding.register) == (named.class, named.space, named.register) {
                binding.name.clone_from(&named.name);
            }
        }
        let inputs = metadata.entries.iter().filter(|_| metadata.kind == ShaderKind::VERTEX);
        let mut inputs = inputs.flat_map(|entry| &entry.signatures[0]);
        let needs = Needs {
            stage: metadata.kind,
            features: analysed.survey.flags.to_feature(),
            vertex_input: inputs.find(|input| input.kind == SemanticKind::ARBITRARY).map(|it| it.name.to_string()),
            bindings: &bindings,
            reading: constants_read::when_asked(analysed),
        };
        if let Some(root) = embedded {
            self.findings.extend(needs.check(root).into_iter().map(as_embedded).chain(check_embeddable(root)));
        }
        self.findings.extend(given.into_iter().flat_map(|root| needs.check(root)));
    }

    /// The host can add to all that a library says about its state object, or override it, so these are warnings.
    fn library(&mut self, analysed: &Analysed<'_>) {
        let (given, metadata) = (self.options.root_signature.as_ref(), &analysed.metadata);
        let says_more = !metadata.subobjects.is_empty()
            || metadata.entries.iter().any(|entry| entry.point.node.is_some() || !entry.root_signature.is_empty());
        if self.options.libraries_are_linked || !(says_more || given.is_some()) {
            return;
        }
        // What keeps it from being reflected is reported with its part.
        let Ok(reflection) = Reflection::of(&self.container) else { return };
        let findings = link::check_libraries(&[Stage::new(&reflection).with_code(analysed)], given);
        self.findings.extend(findings.into_iter().map(as_warning));
        self.reflection.get_or_init(|| Ok(reflection));
    }

    pub(super) fn fxc_bindings(&mut self, shader: &Reflection, embedded: Option<&RootSignature>) {
        if let Some((root, needs)) = embedded.zip(Needs::of(shader)) {
            self.findings.extend(needs.check(root).into_iter().map(as_embedded));
        }
        self.findings.extend(self.options.root_signature.iter().flat_map(|root| check_fit(root, shader)));
    }
}
