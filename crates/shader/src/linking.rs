//! Shaders as the stages of a pipeline.

use dxschema_runtime::{Error, Finding, Result};
use dxschema_validate::link::{self, Stage};

use crate::shader::Shader;

impl Shader {
    /// Checks that graphics stages, in pipeline order, or the libraries of a state object fit together. They are not
    /// validated.
    pub fn link(shaders: &[&Self], options: &link::Options) -> Vec<Finding> {
        let stages = shaders.iter().map(|shader| shader.as_stage()).collect::<Result<Vec<_>>>();
        stages.map_or_else(|error| vec![damaged("a shader", &error)], |stages| link::check(&stages, options))
    }

    /// Like [`link`](Self::link), with names for the messages. A file that could not be parsed is a finding.
    pub fn link_files<'a>(
        files: impl IntoIterator<Item = (&'a str, std::result::Result<&'a Self, &'a Error>)>,
        options: &link::Options,
    ) -> Vec<Finding> {
        let (mut stages, mut findings) = (Vec::new(), Vec::new());
        for (name, shader) in files {
            match shader.map_err(Error::clone).and_then(Self::as_stage) {
                Ok(stage) => stages.push(stage.named(name)),
                Err(error) => findings.push(damaged(name, &error)),
            }
        }
        if findings.is_empty() { link::check(&stages, options) } else { findings }
    }

    /// What [`link::check`] takes, with the code as well as the reflection.
    pub fn as_stage(&self) -> Result<Stage<'_>> {
        let stage = Stage::new(self.shared_reflection()?);
        Ok(if self.is_dxil() { stage.with_code(self.analysed()?) } else { stage })
    }
}

fn damaged(name: &str, error: &Error) -> Finding {
    link::LINK_STAGE.finding(format!("{name} is damaged: {error}"))
}
