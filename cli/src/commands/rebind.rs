//! `dxschema rebind`.

use std::path::PathBuf;

use anyhow::Result;
use dxschema_shader::edit::Move;

use crate::Answer;
use crate::edits::{self, Checks};
use crate::files::Output;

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
    checks: Checks,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    edits::write(&args.output, &args.file, args.checks.open(&args.file)?.rebind(&args.moves))
}
