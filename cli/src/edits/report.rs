//! Writes the result of an edit, and says what there is to say about it.

use std::path::Path;

use anyhow::{Result, anyhow};
use dxschema_runtime::{DigestKind, Finding};
use dxschema_shader::Shader;

use crate::files::{self, Output};
use crate::text::{counted, listed};
use crate::{Answer, containers, findings, note, warn};

/// Writes the result of an edit of `input`, or shows why there is none.
pub fn write(output: &Output, input: &Path, edited: dxschema_runtime::Result<Shader>) -> Result<Answer> {
    let label = files::label(input);
    let edited = edited.map_err(|error| refusal(&label, error))?;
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

/// Shows the findings that have stopped an edit, if any have, and gives the command's error.
pub fn refusal(label: &str, error: dxschema_runtime::Error) -> anyhow::Error {
    show(error.findings());
    let nothing = format!("{label}: nothing was written, because of");
    match (error.findings().len(), error.findings().iter().filter(|finding| finding.is_error()).count()) {
        (0, _) => anyhow::Error::new(error).context(label.to_owned()),
        (warnings, 0) => anyhow!("{nothing} --strict and {}", counted(warnings, "warning")),
        (_, errors) => anyhow!("{nothing} {}; --allow-invalid overrides that", counted(errors, "error")),
    }
}

/// Writes findings to standard error.
pub fn show(found: &[Finding]) {
    found.iter().for_each(|finding| note(&findings::line(finding)));
}
