//! What the commands that write a container share: what stops them, and how their result is reported.

use std::path::Path;

use anyhow::{Context, Result, bail};
use dxschema_runtime::{DigestKind, Finding};
use dxschema_shader::{Shader, Strictness};

use crate::files::{self, Output};
use crate::text::{counted, listed};
use crate::{Answer, containers, findings, note, warn};

/// What stops a command from writing its container.
#[derive(clap::Args)]
pub struct Checks {
    /// Write the result although it has errors
    #[arg(long, conflicts_with = "strict")]
    allow_invalid: bool,
    /// Write nothing if the result has a new warning either
    #[arg(long)]
    strict: bool,
}

impl Checks {
    /// The same, for the library.
    pub fn strictness(&self) -> Strictness {
        match (self.allow_invalid, self.strict) {
            (true, _) => Strictness::AllowInvalid,
            (_, true) => Strictness::Strict,
            _ => Strictness::Normal,
        }
    }

    /// Reads the shader that is to be edited.
    pub fn open(&self, path: &Path) -> Result<Shader> {
        Ok(containers::open(path)?.with_strictness(self.strictness()))
    }
}

/// Writes the result of an edit of `input`, or shows why there is none.
pub fn write(output: &Output, input: &Path, edited: dxschema_runtime::Result<Shader>) -> Result<Answer> {
    let label = files::label(input);
    let edited = match edited {
        Err(error) if !error.findings().is_empty() => return refuse(&label, error.findings()),
        edited => edited.with_context(|| label.clone())?,
    };
    let notes = edited.notes();
    show(&notes.findings);
    containers::write(output, edited.bytes())?;
    let mut inherited: Vec<&str> = notes.inherited.iter().filter(|it| it.is_error()).map(|it| it.rule).collect();
    if !inherited.is_empty() {
        let errors = counted(inherited.len(), "error");
        inherited.dedup();
        warn(&format!("{label}: the output still has {errors} of the input's: {}", listed(inherited, 4)));
    }
    if !notes.dropped.is_empty() {
        warn(&format!("left out {}, which described the old program", listed(&notes.dropped, notes.dropped.len())));
    }
    if edited.container().is_ok_and(|container| container.digest_kind() == DigestKind::Wrong) {
        warn(&format!(
            "{label}: the input's digest is wrong, so the output's is too; `dxschema sign` writes a true one"
        ));
    }
    Ok(Answer::Yes)
}

/// Shows the findings that have stopped an edit.
pub fn refuse(label: &str, found: &[Finding]) -> Result<Answer> {
    show(found);
    match found.iter().filter(|finding| finding.is_error()).count() {
        0 => bail!("{label}: nothing was written, because of --strict and {}", counted(found.len(), "warning")),
        errors => bail!(
            "{label}: nothing was written, because of {}; --allow-invalid overrides that",
            counted(errors, "error")
        ),
    }
}

fn show(found: &[Finding]) {
    found.iter().for_each(|finding| note(&findings::line(finding)));
}
