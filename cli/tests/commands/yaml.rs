//! `to-yaml` and `from-yaml`. Loops over many files call the library, to save starting a process for each.

mod llvm;
mod mistakes;
mod own;

use dxschema_cli::yaml::{self, Converted, Options};

fn try_build(text: &str) -> Result<Converted<Vec<u8>>, String> {
    let built = yaml::to_container("test.yaml", text, &Options::default());
    built.map_err(|error| anstream::adapter::strip_str(&error.0).to_string())
}

#[track_caller]
fn build(text: &str) -> Vec<u8> {
    try_build(text).map(|built| built.output).unwrap_or_else(|error| panic!("{error}"))
}

/// `text` with the first `from` replaced. It must be there.
#[track_caller]
fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "no `{from}` in:\n{text}");
    text.replacen(from, to, 1)
}
