//! What the commands that write a container share: what stops them, and how their results are written.

mod many;
mod report;

use std::path::Path;

use anyhow::Result;
use dxschema_shader::{Shader, Strictness};
pub use many::each;
pub use report::{refusal, show, write};

use crate::containers;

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
