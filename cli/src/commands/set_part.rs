//! `dxschema set-part`.

use std::path::PathBuf;

use anyhow::Result;
use dxschema_runtime::container::PartType;
use dxschema_runtime::{Container, Tag};

use crate::edits::{self, Checks};
use crate::files::{self, Output};
use crate::{Answer, containers, warn};

/// Add a part, or replace its data
///
/// A new part goes where DXC would put it, or else last but before PRIV. The parts that follow from a new DXIL part are
/// derived again. The output is validated, and has the input's kind of digest.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema set-part lit_ps.dxil PRIV settings.bin -o lit_ps.dxil
  dxschema extract lit.rts --part RTS0 | dxschema set-part lit_ps.dxil RTS0 - -o lit_ps.dxil")]
pub struct Args {
    /// A container or PDB, or `-` for standard input
    file: PathBuf,
    /// The part's four characters
    #[arg(value_parser = containers::tag)]
    tag: Tag,
    /// The file with the part's data, without its 8-byte header, or `-` for standard input
    data: PathBuf,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    containers::one_from_standard_input(&args.file, &args.data)?;
    let (shader, data) = (args.checks.open(&args.file)?, files::read(&args.data)?);
    files::allow_replacing(&args.file);
    let (tag, kind) = (args.tag, PartType::from(args.tag));
    if Container::has_magic(&data) && kind.is_known() && !kind.is_private() && kind != PartType::LIBF {
        let label = files::label(&args.data);
        warn(&format!("{label} is a whole container; `dxschema extract --part {tag}` gives the data of its part"));
    }
    let answer = edits::write(&args.output, &args.file, shader.set_part(tag, data))?;
    let count = shader.container()?.parts().filter(|part| part.tag() == tag).count();
    if count > 1 {
        warn(&format!("{} has {count} {tag} parts; only the first was replaced", files::label(&args.file)));
    }
    Ok(answer)
}
