//! `dxschema to-yaml`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use dxschema_shader::Shader;
use dxschema_text::{Schemas, yaml};

use crate::files::{self, MAX_FILE_SIZE, Output};
use crate::{Answer, containers};

/// The text of a larger one could not be read back, and would take gigabytes.
const MAX_SIZE: usize = 96 << 20;

/// Write a container as YAML that can be edited and converted back
///
/// Our own form loses nothing. LLVM's is what obj2yaml prints, and a warning names whatever it cannot hold.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema to-yaml lit_ps.dxil -o lit_ps.yaml
  dxschema to-yaml lit_ps.dxil | sed 's/max_anisotropy: 8/max_anisotropy: 16/' | dxschema from-yaml - -o sharper.dxil
  dxschema to-yaml --llvm lit_ps.dxil | FileCheck lit_ps.test")]
pub struct Args {
    /// A container or PDB, or `-` for standard input
    file: PathBuf,
    /// Write LLVM's form, as obj2yaml does
    #[arg(long)]
    llvm: bool,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub fn loses_nothing(&self) -> bool {
        !self.llvm
    }
}

pub fn run(args: &Args) -> Result<Answer> {
    let (label, file) = (files::label(&args.file), containers::read(&args.file)?);
    ensure!(file.len() <= MAX_SIZE, "{label} is larger than the limit of {} MiB for YAML", MAX_SIZE >> 20);
    let shader = Shader::from_vec(file).with_context(|| label.clone())?;
    let bytes = containers::parts(&args.file, &shader).map(|_| shader.bytes())?;
    let converted =
        if args.llvm { yaml::from_container_as_llvm(bytes) } else { yaml::from_container(bytes, &Schemas::default()) };
    let converted = converted.context(label.clone())?;
    converted.warnings.iter().for_each(|warning| crate::warn(&format!("{label}: {warning}")));
    if converted.output.len() as u64 > MAX_FILE_SIZE {
        crate::warn(&format!("{label}: the text is larger than the {} MiB that from-yaml reads", MAX_FILE_SIZE >> 20));
    }
    args.output.plain(&converted.output)?;
    Ok(Answer::Yes)
}
