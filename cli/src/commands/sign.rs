//! `dxschema sign`.

use std::path::PathBuf;

use anyhow::Result;

use crate::Answer;
use crate::edits::{self, Checks};
use crate::files::Output;

/// Validate a shader, and write the digest that Direct3D checks before it loads one
///
/// Only the sixteen bytes of the digest change. A shader model in preview gets the preview marker instead.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema sign lit_ps.dxil -o lit_ps.dxil
  dxschema sign lit_ps.dxil --bypass -o unchecked.dxil")]
pub struct Args {
    /// A container or PDB, or `-` for standard input
    file: PathBuf,
    /// Write the marker that tells Direct3D to skip the check
    #[arg(long)]
    bypass: bool,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    let shader = args.checks.open(&args.file)?;
    edits::write(&args.output, &args.file, if args.bypass { shader.bypass() } else { shader.sign() })
}
