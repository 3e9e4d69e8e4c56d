//! The one way out. Every edit ends here: its result is read back and validated, and only then gets a digest.
//!
//! A digest tells Direct3D that a shader has been validated, so nothing else in this crate hands out a signed file.

use std::collections::BTreeMap;

use dxschema_runtime::shader_models::ShaderModel;
use dxschema_runtime::{ContainerBuf, DigestKind, Error, Finding, Result, Rule, Tag};
use dxschema_validate::generated::validation::DIGEST_WRONG;

use crate::blame::{self, EditNotes, Strictness};
use crate::form::Form;
use crate::shader::Shader;

/// An edited file, with the parts that follow from its programs, that has not been validated.
pub(crate) struct Draft {
    /// Its digest may be anything.
    pub bytes: Vec<u8>,
    /// What the edit has found, and the file no longer shows.
    pub findings: Vec<Finding>,
    /// What is worth knowing, but no flaw of the result. It stops nothing.
    pub hints: Vec<Finding>,
    /// A rule whose findings are just what was asked for.
    pub excused: Option<Rule>,
    pub dropped: Vec<Tag>,
    pub digest: Digest,
}

/// The digest that a [`Draft`] is to get.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Digest {
    /// The kind that the input had.
    Kept,
    /// The kind that DXC gives its shader model.
    Signed,
    Of(DigestKind),
}

/// What a [`Draft`] was made from, whose findings it does not answer for.
#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    None,
    Shader(&'a Shader),
    /// One that is gone, and had so many findings of each rule. The draft has its digest already.
    Elsewhere(&'a BTreeMap<String, usize>),
}

impl Draft {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self {
            bytes,
            findings: Vec::new(),
            hints: Vec::new(),
            excused: None,
            dropped: Vec::new(),
            digest: Digest::Kept,
        }
    }

    pub fn release(self, input: Input<'_>, strictness: Strictness) -> Result<Shader> {
        let shader = Shader::from_vec(self.bytes)?.with_strictness(strictness);
        let mut found = [self.findings, shader.flaws()].concat();
        found.retain(|finding| self.excused.is_none_or(|rule| rule.id != finding.rule));
        let [findings, inherited] = input.split(found);
        let refused = findings.iter().filter(|finding| strictness.refuses(finding));
        if let Some(example) = refused.clone().min_by_key(|finding| !finding.is_error()) {
            let others = Some(refused.count() - 1).filter(|&more| more > 0).map(|more| format!(" (and {more} more)"));
            let reason = format!("the result would not be valid: {example}{}", others.unwrap_or_default());
            return Err(Error::invalid(reason).with_findings(findings));
        }
        // To forgive an error is not to vouch for it.
        let is_forgiven = strictness != Strictness::AllowInvalid && inherited.iter().any(Finding::is_error);
        let bytes = with_digest(&shader, if is_forgiven { Digest::Kept } else { self.digest }, input)?;
        Ok(shader
            .sealed(bytes, EditNotes { findings: [findings, self.hints].concat(), inherited, dropped: self.dropped }))
    }
}

impl Input<'_> {
    fn split(self, found: Vec<Finding>) -> [Vec<Finding>; 2] {
        match self {
            Self::Shader(input) if !found.is_empty() => {
                let known = input.flaws();
                blame::split(found, known.iter().map(|finding| (finding.rule, 1)), &known)
            }
            Self::Elsewhere(rules) => blame::split(found, rules.iter().map(|(rule, &count)| (&**rule, count)), &[]),
            _ => [found, Vec::new()],
        }
    }
}

fn with_digest(draft: &Shader, digest: Digest, input: Input<'_>) -> Result<Vec<u8>> {
    if draft.form() == Form::Effect {
        return Ok(draft.bytes().to_vec());
    }
    let mut parts = ContainerBuf::from(draft.container()?);
    match (digest, input) {
        (Digest::Kept, Input::Shader(input)) => parts.sign_like(&input.container()?)?,
        (Digest::Kept, Input::Elsewhere(_)) => {}
        (Digest::Kept, Input::None) => parts.sign(DigestKind::Unsigned)?,
        (Digest::Of(kind), _) => parts.sign(kind)?,
        (Digest::Signed, _) => parts.sign(match draft.analysed() {
            Ok(analysed) if analysed.metadata.shader_model == ShaderModel::OFFLINE.version() => DigestKind::Unsigned,
            Ok(analysed) if analysed.is_preview() => DigestKind::PreviewBypass,
            _ => DigestKind::Retail,
        })?,
    }
    parts.to_bytes()
}

impl Shader {
    /// How many findings of each rule it has, but for its digest. [`accept`](Self::accept) needs that to judge an edit.
    pub fn broken_rules(&self) -> BTreeMap<&'static str, usize> {
        let mut counts = BTreeMap::new();
        self.flaws().iter().for_each(|finding| *counts.entry(finding.rule).or_default() += 1);
        counts
    }

    /// Validates a container that was edited and given its digest elsewhere, as in a text.
    ///
    /// It does not answer for the [`broken_rules`](Self::broken_rules) of the shader that it was made from.
    pub fn accept(edited: Vec<u8>, broken_rules: &BTreeMap<String, usize>, strictness: Strictness) -> Result<Self> {
        Draft::new(edited).release(Input::Elsewhere(broken_rules), strictness)
    }

    /// Ends an edit of this shader.
    pub(crate) fn release(&self, draft: Draft) -> Result<Self> {
        self.expect_whole()?;
        draft.release(Input::Shader(self), self.strictness())
    }

    /// Refuses to edit a piece of a container.
    pub(crate) fn expect_whole(&self) -> Result<()> {
        if self.form().is_bare() {
            return Err(Error::unsupported("this is only a piece of a container; assemble or edit a whole one"));
        }
        Ok(())
    }

    /// Its findings, but for those about its own digest.
    pub(crate) fn flaws(&self) -> Vec<Finding> {
        let mut options = dxschema_validate::Options::default();
        options.allow_unsigned = true;
        let mut findings = self.validate_with(&options);
        findings.retain(|finding| finding.rule != DIGEST_WRONG.id || finding.part.is_some());
        findings
    }
}
