//! `dxschema reflect`.

mod json;
pub(super) mod properties;
mod report;

use std::path::PathBuf;

use anyhow::{Context, Result};
use dxschema_shader::Reflection;

use crate::files::{self, Output};
use crate::{Answer, containers};

/// Show a shader's stage, bindings, constant buffers and signatures
///
/// Reads what DXC or FXC compiled: a shader, a library, a root signature or a PDB.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema reflect lit_ps.dxil
  dxschema reflect lit_ps.dxbc --json | jq '.bindings[] | select(.class == \"srv\")'")]
pub struct Args {
    /// A container or PDB, or `-` for standard input
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    let shader = Reflection::parse(&containers::read(&args.file)?).with_context(|| files::label(&args.file))?;
    if args.json {
        args.output.json(&json::shader(&shader)?)?;
    } else {
        args.output.styled(&report::shader(&shader)?)?;
    }
    Ok(Answer::Yes)
}
