//! Containers as YAML.

mod llvm;
mod mistakes;
mod own;

use dxschema_text::yaml::{self, Converted, Options};

fn try_build(text: &str) -> Result<Converted<Vec<u8>>, String> {
    yaml::to_container(text, &Options::default()).map_err(|error| error.to_string())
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
