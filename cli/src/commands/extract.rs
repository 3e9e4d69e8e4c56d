//! `dxschema extract`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use dxschema_runtime::Tag;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;

use crate::edits::{self, Checks};
use crate::files::{self, Output};
use crate::{Answer, containers, warn};

/// Write a part's data, the bare bitcode, or the root signature as a container of its own
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true), after_help = "Examples:
  dxschema extract lit_ps.dxil --part PRIV -o settings.bin
  dxschema extract lit_ps.dxil --bitcode -o lit_ps.bc
  dxschema extract lit_ps.dxil --root-signature -o lit.rts")]
pub struct Args {
    /// A container or PDB, or `-` for standard input
    file: PathBuf,
    /// The data of the part with this tag, without its 8-byte header
    #[arg(long, group = "what", value_name = "TAG", value_parser = containers::tag)]
    part: Option<Tag>,
    /// The LLVM bitcode in the DXIL part or, in a PDB, the ILDB part
    #[arg(long, group = "what")]
    bitcode: bool,
    /// The root signature, in a container with the input's kind of digest
    #[arg(long, group = "what")]
    root_signature: bool,
    /// In a library with several root signatures, the subobject or entry point to take
    #[arg(long, requires = "root_signature")]
    name: Option<String>,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    let shader = args.checks.open(&args.file)?;
    let container = shader.container().with_context(|| files::label(&args.file))?;
    let label = || files::label(&args.file);
    if let Some(tag) = args.part {
        containers::write(&args.output, containers::part(&args.file, &container, tag)?.data())?;
        let count = container.parts().filter(|part| part.tag() == tag).count();
        if count > 1 {
            warn(&format!("{} has {count} {tag} parts; this is the first", label()));
        }
    } else if args.bitcode {
        let Some(part) = container.part(PartType::DXIL).or(container.part(PartType::ILDB)) else {
            bail!("{} has no bitcode: it has neither a DXIL nor an ILDB part", label());
        };
        containers::write(&args.output, part.view::<Program>().with_context(label)?.bitcode)?;
    } else {
        return edits::write(&args.output, &args.file, shader.extract_root_signature(args.name.as_deref()));
    }
    Ok(Answer::Yes)
}
