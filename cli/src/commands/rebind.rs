//! `dxschema rebind`.

use anyhow::{Result, bail};

use crate::{Answer, CannotRun};

/// Move bindings to other registers
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args) -> Result<Answer> {
    bail!(CannotRun("this command is not written yet".to_owned()))
}
