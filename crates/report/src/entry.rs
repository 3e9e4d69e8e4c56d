//! What the page knows of every file.

use dxschema_runtime::{ErrorKind, Finding};
use dxschema_shader::Shader;
use dxschema_shader::stats::Stats;
use dxschema_shader::validate::FILE_UNREADABLE;
use dxschema_text::diff::{self, Topic};

/// A summary of one file, which is small enough to keep for each of a build.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub(crate) name: String,
    /// Such as `ps_6_6`.
    pub(crate) profile: String,
    pub(crate) stats: Option<Stats>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) is_added: bool,
    pub(crate) is_removed: bool,
    /// How it differs from the earlier build's, without the instructions.
    pub(crate) change: Option<diff::Report>,
}

impl Entry {
    /// Counts and validates a shader.
    pub fn new(name: &str, shader: &Shader) -> Self {
        let profile = shader.reflect().ok().and_then(|shader| {
            let model = shader.shader_model?;
            Some(format!("{}_{}_{}", shader.stage?.profile_name()?, model.major, model.minor))
        });
        let (stats, mut findings) = (shader.stats(), shader.validate());
        if let Some(error) = stats.as_ref().err().filter(|error| error.kind() == ErrorKind::Limit) {
            findings.push(FILE_UNREADABLE.finding(error.to_string()));
        }
        Self {
            name: name.to_owned(),
            profile: profile.unwrap_or_default(),
            stats: stats.ok(),
            findings,
            ..Self::default()
        }
    }

    /// A file that is no shader, and why.
    pub fn unreadable(name: &str, reason: &str) -> Self {
        Self { name: name.to_owned(), findings: vec![FILE_UNREADABLE.finding(reason)], ..Self::default() }
    }

    /// A shader that only the earlier build has.
    pub fn removed(name: &str, earlier: &Shader) -> Self {
        Self { name: name.to_owned(), stats: earlier.stats().ok(), is_removed: true, ..Self::default() }
    }

    /// Like [`new`](Self::new), with what has changed since the earlier build, which may lack the shader.
    pub fn against(name: &str, shader: &Shader, earlier: Option<&Shader>) -> Self {
        let change = earlier.and_then(|earlier| diff::shaders(earlier, shader, &diff::Options::default()).ok());
        let mut change = change.filter(|change| !change.is_same());
        if let Some(report) = &mut change {
            // The fields of parts may quote the source.
            report.changes.retain(|change| ![Topic::Parts, Topic::Code].contains(&change.topic));
        }
        Self { is_added: earlier.is_none(), change, ..Self::new(name, shader) }
    }

    pub(crate) fn errors(&self) -> usize {
        self.findings.iter().filter(|finding| finding.is_error()).count()
    }

    pub(crate) fn instructions(&self) -> u32 {
        self.stats.as_ref().map_or(0, |stats| stats.instructions)
    }

    /// How many instructions the build has more because of it.
    pub(crate) fn growth(&self) -> i64 {
        let whole = i64::from(self.instructions()) * (i64::from(self.is_added) - i64::from(self.is_removed));
        self.change.as_ref().map_or(whole, diff::Report::growth)
    }
}
