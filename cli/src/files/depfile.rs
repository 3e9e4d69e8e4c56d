//! Tells Make and Ninja which files an output was made from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Result, bail};

use super::{Output, inputs, is_stream, label};
use crate::CannotRun;

/// Where the list of inputs goes.
#[derive(clap::Args)]
pub struct Depfile {
    /// Also write the files that were read to FILE, as a rule for Make and Ninja
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
}

impl Depfile {
    /// Writes a rule for `output` that names every file read so far, and the `folders` that were searched for them.
    pub fn write(&self, output: &Output, folders: &[PathBuf]) -> Result<()> {
        let Some(path) = &self.depfile else { return Ok(()) };
        if is_stream(output.path()) || absolute(path).ok() == absolute(output.path()).ok() {
            bail!(CannotRun("--depfile needs -o to name another file".to_owned()));
        }
        // A build system may read the rule from another folder than the one that it runs the command in.
        let read: BTreeSet<_> = inputs::all()
            .into_iter()
            .filter(|path| !is_stream(path))
            .chain(folders.to_vec())
            .map(absolute)
            .collect::<Result<_, _>>()?;
        let mut rule = escaped(output.path())? + ":";
        for input in &read {
            rule += &format!(" \\\n  {}", escaped(input)?);
        }
        super::write(path, (rule + "\n").as_bytes())
    }
}

/// `path` as one word of a rule.
fn escaped(path: &Path) -> Result<String> {
    // Make and Ninja have no spelling in common for these.
    let text = path.to_str().map(|text| text.replace(std::path::MAIN_SEPARATOR, "/"));
    let Some(text) = text.filter(|text| !text.contains(|next: char| next.is_control() || "\\;|".contains(next))) else {
        bail!(CannotRun(format!("a depfile cannot name {}", label(path))));
    };
    let escape = |(at, next): (usize, char)| match next {
        ':' if at == 1 && cfg!(windows) => next.to_string(),
        ' ' | '#' | ':' => format!("\\{next}"),
        '$' => "$$".to_owned(),
        _ => next.to_string(),
    };
    Ok(text.char_indices().map(escape).collect())
}
