//! `dxschema assemble`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::{Answer, files};

/// Build a signed container around bare DXIL bitcode
///
/// Derives the parts that DXC writes for the module's validator version: the features, the signatures, the pipeline
/// state or a library's runtime data, and the hash. The instructions are not validated.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema assemble blur.bc -o blur.dxil
  dxschema extract lit.dxil --bitcode -o - | dxschema assemble - -o lean.dxil")]
pub struct Args {
    /// LLVM 3.7 bitcode with DXIL's metadata, or `-` for standard input
    module: PathBuf,
    /// Where the container goes, or `-` for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<Answer> {
    let (bitcode, label) = (files::read(&args.module)?, files::label(&args.module));
    ensure!(
        !dxschema::Container::has_magic(&bitcode),
        "{label} is a container already; `dxschema extract --bitcode` gives its module"
    );
    let assembly = dxschema_shader::assemble::assemble(&bitcode).context(label)?;
    for finding in &assembly.findings {
        crate::warn(&finding.message);
    }
    files::write(&args.output, &assembly.bytes)?;
    Ok(Answer::Yes)
}
