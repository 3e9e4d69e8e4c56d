//! `dxschema sign`.

use std::path::PathBuf;

use anyhow::Result;
use dxschema_shader::Shader;

use crate::Answer;
use crate::edits::{self, Checks};
use crate::files::Output;

/// Validate a shader, and write the digest that Direct3D checks before it loads one
///
/// Only the sixteen bytes of the digest change. A shader model in preview gets the preview marker instead.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema sign lit_ps.dxil -o lit_ps.dxil
  dxschema sign build/shaders -o build/shaders
  dxschema sign lit_ps.dxil --bypass -o unchecked.dxil")]
pub struct Args {
    /// A container, or `-` for standard input. With several, or with folders, -o names a folder
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Write the marker that tells Direct3D to skip the check
    #[arg(long)]
    bypass: bool,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    let edit = if args.bypass { Shader::bypass } else { Shader::sign };
    edits::each(&args.paths, &args.output, args.checks.strictness(), edit, |_, _| {})
}
