//! What a project demands or forgives, beyond the rules themselves.

use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::shader_flags::FeatureFlags;
use dxschema_runtime::{Error, Finding, Rule, Severity, Version};

use crate::generated::validation::SHADER_MODEL_DENIED;

/// What is demanded of a container besides being valid.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whether the digest may be absent or a bypass marker. A wrong digest is an error in any case.
    pub allow_unsigned: bool,
    /// A root signature that must cover the shader's bindings. An embedded one is checked as well.
    pub root_signature: Option<RootSignature>,
    /// The features that the shader must not need.
    pub denied_features: FeatureFlags,
    /// The latest shader model that a program may be compiled for.
    pub max_shader_model: Option<Version>,
    /// The rules that are not reported, each by its [id](Rule::id) or by [dxv's name](Rule::dxv).
    pub allowed_rules: Vec<String>,
    /// Whether the warnings that are not allowed become errors.
    pub deny_warnings: bool,
    /// Whether to leave what a library says about its state object to [`link`](crate::link), which sees the other
    /// libraries too.
    pub libraries_are_linked: bool,
}

/// Every rule that a finding can name.
pub fn rules() -> impl Iterator<Item = Rule> {
    [
        dxschema_runtime::RULES,
        dxschema_dxil::verify::RULES,
        dxschema_fxc::RULES,
        dxschema_reflect::generated::RULES,
        dxschema_root_signature::generated::RULES,
        crate::generated::RULES,
    ]
    .into_iter()
    .flatten()
    .copied()
}

/// The spelling of a rule's id, or of dxv's name for it, that [`Options::allowed_rules`] takes. Case does not count.
pub fn rule_named(name: &str) -> Result<&'static str, Error> {
    let known = || rules().flat_map(|rule| [Some(rule.id), rule.dxv]).flatten();
    known().find(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let hint = dxschema_diagnostic::did_you_mean(name, known());
        let hint = hint.as_deref().unwrap_or("a finding shows its rule in square brackets");
        Error::invalid(format_args!("no rule has this name; {hint}"))
    })
}

impl Options {
    /// The finding for a program whose shader model is too late.
    pub(super) fn judge_model(&self, model: Version) -> Option<Finding> {
        let limit = self.max_shader_model.filter(|&limit| model > limit)?;
        let message = format!("it is compiled for shader model {model}, but the limit is {limit}");
        Some(SHADER_MODEL_DENIED.finding(message))
    }

    /// Drops the findings that are allowed, and makes errors of the warnings that are denied.
    pub fn apply(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        let names = |finding: &Finding, name: &str| finding.rule == name || finding.dxv == Some(name);
        findings.retain(|finding| !self.allowed_rules.iter().any(|name| names(finding, name)));
        if self.deny_warnings {
            findings.iter_mut().for_each(|finding| finding.severity = Severity::Error);
        }
        findings
    }
}

pub(super) fn as_warning(mut finding: Finding) -> Finding {
    finding.severity = Severity::Warning;
    finding
}
