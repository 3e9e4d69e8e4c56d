//! `dxschema disassemble`.

use anyhow::{Result, bail};

use crate::{Answer, CannotRun};

/// Print the program in a shader
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args) -> Result<Answer> {
    bail!(CannotRun("this command is not written yet".to_owned()))
}
