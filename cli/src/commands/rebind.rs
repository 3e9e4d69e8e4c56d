//! `dxschema rebind`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use dxschema_shader::edit::{self, Move};

use crate::files::{self, Output};
use crate::{Answer, containers, findings};

/// Move bindings to other registers and spaces
///
/// The program and every part that names a register change together, and the output has the input's kind of digest.
/// All moves happen at once, so two bindings can change places.
#[derive(clap::Args)]
#[command(
    override_usage = "dxschema rebind <FILE> --move <FROM=TO>... [OPTIONS]",
    after_help = "Examples:
  dxschema rebind lit_ps.dxil --move albedo=t3 -o lit_ps.dxil
  dxschema rebind lit_ps.dxil --move b0=b1 --move b1=b0,space2 -o moved.dxil"
)]
pub struct Args {
    /// A container or PDB, or `-` for standard input
    file: PathBuf,
    /// FROM is a binding's name or first register. A register is `t3` or `t3,space1`; may be repeated
    #[arg(long = "move", value_name = "FROM=TO", required = true, num_args = 1..)]
    moves: Vec<Move>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    let bytes = containers::read(&args.file)?;
    let edited = edit::rebind(&bytes, &args.moves).with_context(|| files::label(&args.file))?;
    containers::write_edited_bytes(&args.output, &edited.bytes)?;
    edited.findings.iter().for_each(|finding| crate::note(&findings::line(finding)));
    Ok(Answer::Yes)
}
