//! The profile, the versions, the target and the named metadata.

use dxschema_dxil::dx::Reader;
use dxschema_dxil::dx::records::{AnnotationSubject, Annotations, NamedNode};
use dxschema_runtime::Version;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_models::ShaderModel;

use super::{Declarations, Report};
use crate::generated::module_rules as rules;

const TRIPLE: &str = "dxil-ms-dx";

/// The named metadata of LLVM's own that a shader may keep.
const LLVM_NODES: [&str; 2] = ["llvm.ident", "llvm.module.flags"];

impl Declarations<'_> {
    pub(super) fn versions(&self, reader: &Reader<'_>, report: &mut Report) {
        let (kind, model, dxil) = (self.metadata.kind, self.metadata.shader_model, self.metadata.dxil_version);
        let (first, last) =
            (kind.first_model().unwrap_or(ShaderModel::MODEL_6_0.version()), ShaderModel::NEWEST.version());
        let is_offline = (kind, model) == (ShaderKind::LIBRARY, ShaderModel::OFFLINE.version());
        if !(first..=last).contains(&model) && !is_offline {
            let profile = kind.profile_name().unwrap_or_default();
            let message = format!("the shader model is {model}, but `{profile}` has only {first} to {last}");
            report.module(rules::SHADER_MODEL_UNKNOWN, message);
        }

        let newest = ShaderModel::NEWEST.dxil_version().unwrap_or_default();
        for (what, version, rule) in [
            ("validator", self.metadata.validator.0, rules::VALIDATOR_VERSION_UNSUPPORTED),
            ("DXIL", dxil, rules::DXIL_VERSION_UNSUPPORTED),
        ] {
            if rule == rules::VALIDATOR_VERSION_UNSUPPORTED && self.metadata.is_offline() {
                report
                    .module(rules::LIBRARY_OFFLINE, "the library is only for linking; validate what is linked from it");
            } else if version.major != 1 || version > newest {
                report.module(rule, format!("the {what} version is {version}, but must be 1.0 to {newest}"));
            }
        }
        let expected = Version::new(1, model.minor.min(newest.minor));
        if dxil != expected {
            let message = format!("the DXIL version is {dxil}, but shader model {model} goes with {expected}");
            report.module(rules::DXIL_VERSION_MISMATCH, message);
        }
        if self.module.triple != TRIPLE.as_bytes() {
            let triple = dxschema_runtime::NameRef(&self.module.triple);
            report.module(rules::TARGET_TRIPLE, format!("the target triple is `{triple:.64}`, but must be `{TRIPLE}`"));
        }
        self.named_nodes(report);
        if dxil.major == 1 && dxil.minor >= 2 {
            annotation_groups(reader, report);
        }
    }

    fn named_nodes(&self, report: &mut Report) {
        for named in &self.module.named_metadata {
            let name = self.module.text(named.name);
            let text = name.to_str().unwrap_or_default();
            let why = match NamedNode::from_key_name(text) {
                Some(node) if node.is_final() => continue,
                None if LLVM_NODES.contains(&text) => continue,
                Some(NamedNode::ROOT_SIGNATURE | NamedNode::SUBOBJECTS) => "belongs in a part of the container",
                Some(_) => "is only for the compiler and for tools",
                None if text.starts_with("llvm.dbg.") => "is debug information, which belongs in `ILDB`",
                None => "is unknown",
            };
            report.module(rules::METADATA_UNKNOWN_NODE, format!("the named metadata `{name:.256}` {why}; remove it"));
        }
    }
}

fn annotation_groups(reader: &Reader<'_>, report: &mut Report) {
    for (index, link) in reader.named(NamedNode::TYPE_ANNOTATIONS).enumerate() {
        let Ok(Annotations { subject, pairs, .. }) = reader.record(link) else { continue };
        let fault = match AnnotationSubject(subject) {
            subject if !subject.is_known() => format!("starts with {subject}, not 0 for structs or 1 for functions"),
            _ if reader.operands(pairs).is_empty() => "annotates nothing".to_owned(),
            _ => continue,
        };
        report.module(rules::ANNOTATION_GROUP, format!("node {index} of `dx.typeAnnotations` {fault}"));
    }
}
