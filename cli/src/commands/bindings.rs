//! `dxschema bindings`.

use anyhow::{Result, bail};

use crate::{Answer, CannotRun};

/// Write types and constants for the host program
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args) -> Result<Answer> {
    bail!(CannotRun("this command is not written yet".to_owned()))
}
