//! The checks that apply to FXC's shaders, libraries and effects.

mod definitions;
mod signatures;

use dxschema_fxc::Program;
use dxschema_fxc::tables::rules::TOKENS_MALFORMED;
use dxschema_runtime::container::PartType;
use dxschema_runtime::legacy::{LibraryHeader, TokenProgram};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resource_definitions::ResourceDefinitions;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::shader_flags::FeatureInfo;
use dxschema_runtime::{Finding, Tag};

use super::{Checker, Options, rules};
use crate::generated::fxc_rules::{LIBRARY_FUNCTIONS, TOKENS_FEATURE_MISSING, TOKENS_FEATURE_UNNEEDED};
use dxschema_reflect::fxc::Bundle;
use dxschema_reflect::reflect::Reflection;

/// An `fx_5_0` file, of which only the shaders are containers.
pub(super) fn effect(file: &[u8], options: &Options) -> Vec<Finding> {
    match Bundle::parse(file) {
        Ok(effect) => inner_findings(effect, options),
        Err(error) => vec![rules::CONTAINER_MALFORMED.finding(format!("the effect is cut short: {error}"))],
    }
}

/// Checks each shader of a library or an effect as a file of its own.
fn inner_findings(bundle: Bundle<'_>, options: &Options) -> Vec<Finding> {
    let shaders = match bundle.shaders() {
        Ok(shaders) => shaders,
        Err(error) => return vec![rules::PART_UNREADABLE.finding(error.to_string())],
    };
    let mut findings = Vec::new();
    for (index, shader) in shaders.into_iter().enumerate() {
        // Only a plain shader is entered, so that this never goes deeper.
        let own = match (Bundle::of(shader), shader.find::<TokenProgram>()) {
            (Bundle::Shader(_), Some(_)) => super::findings(shader.bytes(), options),
            _ => vec![LIBRARY_FUNCTIONS.finding("it is not one shader or function")],
        };
        findings.extend(own.into_iter().map(|mut finding| {
            finding.message = format!("in shader {index}: {}", finding.message);
            finding
        }));
    }
    findings
}

impl Checker<'_> {
    pub(super) fn fxc(&mut self, embedded: Option<&RootSignature>) {
        let (before, program) = (self.findings.len(), self.fxc_program());
        let definitions = self.container.decode::<ResourceDefinitions>().ok().flatten();
        if let Some(definitions) = &definitions {
            self.add_in(PartType::RDEF.into(), definitions::check(definitions, program.as_ref().map(|(_, own)| own)));
        }
        if let Some((_, program)) = &program {
            self.fxc_listed_features(program);
        }
        self.fxc_inner();
        let shader = match Reflection::of(&self.container) {
            Ok(shader) => shader,
            Err(_) if !self.unreadable.is_empty() || self.findings[before..].iter().any(Finding::is_error) => return,
            Err(error) => return self.add(rules::PART_UNREADABLE.finding(error.to_string())),
        };
        let has_signatures = self.fxc_signatures(&shader);
        if let Some((tag, program)) = &program {
            if let Some(definitions) = &definitions {
                self.add_in(*tag, definitions::check_bindings(program, definitions, &shader.bindings));
            }
            if let Some(point) = shader.entry_point().filter(|_| has_signatures) {
                self.add_in(*tag, signatures::check_declarations(program, point));
            }
        }
        self.fxc_bindings(&shader, embedded);
        self.fxc_features(&shader);
    }

    fn add_in(&mut self, tag: Tag, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(findings.into_iter().map(|finding| finding.in_part(tag)));
    }

    /// Checks the program on its own, and gives it if it can be read.
    fn fxc_program(&mut self) -> Option<(Tag, Program)> {
        let part = self.container.find::<TokenProgram>().filter(|part| !self.unreadable.contains(&part.tag()))?;
        let program = Program::read(part.data());
        let findings =
            program.as_ref().map_or_else(|error| vec![TOKENS_MALFORMED.finding(error.to_string())], Program::check);
        self.findings.extend(findings.into_iter().map(|finding| finding.in_part(part.tag())));
        Some((part.tag(), program.ok()?))
    }

    fn fxc_listed_features(&mut self, program: &Program) {
        let Ok(listed) = self.container.view::<FeatureInfo>() else { return };
        let (listed, features) = (listed.map(|info| info.flags).unwrap_or_default(), program.features());
        let missing = features.needed.difference(listed).iter();
        let missing =
            missing.map(|own| TOKENS_FEATURE_MISSING.finding(format!("the program needs {own}, which is not listed")));
        let unneeded = listed.difference(features.needed | features.undecided).iter();
        let unneeded = unneeded
            .map(|own| TOKENS_FEATURE_UNNEEDED.finding(format!("{own} is listed, but the program does without it")));
        self.add_in(PartType::SFI0.into(), missing.chain(unneeded));
    }

    fn fxc_inner(&mut self) {
        let bundle = Bundle::of(self.container);
        if let Ok(Some(header)) = self.container.view::<LibraryHeader>() {
            let (named, stored) = (header.functions.len(), bundle.inner().count());
            if named != stored {
                let message = format!("it names {named} functions, but the library has {stored} LIBF parts");
                self.add(LIBRARY_FUNCTIONS.finding(message).in_part(PartType::LIBH));
            }
        }
        if !matches!(bundle, Bundle::Shader(_)) {
            // Their bindings, features and shader models are checked with those of the whole.
            let options = Options { allow_unsigned: self.options.allow_unsigned, ..Options::default() };
            self.findings.extend(inner_findings(bundle, &options));
        }
    }

    /// Says whether the shader has all its signatures.
    fn fxc_signatures(&mut self, shader: &Reflection) -> bool {
        let Some(point) = shader.entry_point() else { return false };
        let is_tessellation = [ShaderKind::HULL, ShaderKind::DOMAIN].contains(&point.stage);
        let mut has_all = true;
        for usual in [PartType::ISGN, PartType::OSGN].into_iter().chain(is_tessellation.then_some(PartType::PCSG)) {
            if !self.container.parts().any(|part| PartType::from(part.tag()).signature() == usual.signature()) {
                self.missing(usual, "this shader");
                has_all = false;
            }
        }
        for rows in [&point.inputs, &point.outputs, &point.patch_or_primitive] {
            self.findings.extend(signatures::overlaps(rows));
        }
        has_all
    }
}
