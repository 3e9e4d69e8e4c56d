//! `dxschema root-signature`.

use anyhow::{Result, bail};

use crate::{Answer, CannotRun};

/// Derive or compile a root signature
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args) -> Result<Answer> {
    bail!(CannotRun("this command is not written yet".to_owned()))
}
