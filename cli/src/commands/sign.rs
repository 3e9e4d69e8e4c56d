//! `dxschema sign`.

use std::path::PathBuf;

use anyhow::Result;
use dxschema_runtime::{ContainerBuf, DigestKind};

use crate::files::Output;
use crate::{Answer, containers};

/// Write the digest that Direct3D checks before it loads a shader
///
/// Only the sixteen bytes of the digest change. Signing does not check the shader; `validate` does.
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
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    let bytes = containers::read(&args.file)?;
    let mut container = ContainerBuf::from(containers::parse(&args.file, &bytes)?);
    container.sign(if args.bypass { DigestKind::Bypass } else { DigestKind::Retail })?;
    containers::write(&args.output, &container.to_bytes()?)?;
    Ok(Answer::Yes)
}
