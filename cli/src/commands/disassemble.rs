//! `dxschema disassemble`.

mod colour;

use std::path::PathBuf;

use anyhow::{Context, Result};
use dxschema_shader::listing::Options;

use crate::files::{self, Output};
use crate::pdbs::Pdbs;
use crate::{Answer, containers};

/// Print the program in a shader
///
/// The text is what `dxc -dumpbin` or `fxc /dumpbin` prints, and `assemble` takes it back.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema disassemble lit_ps.dxil
  dxschema disassemble rays.dxil --function ClosestHit
  dxschema disassemble old_ps.dxbc --exact -o old_ps.asm")]
pub struct Args {
    /// A container, a PDB or bare bitcode, or `-` for standard input
    file: PathBuf,
    /// Print only this function of a DXIL module
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Also print what FXC's listing rounds or leaves out
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    pdbs: Pdbs,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    let mut options = Options::default();
    (options.function, options.exact) = (args.function.clone(), args.exact);
    let shader = args.pdbs.attach(&args.file, containers::open(&args.file)?);
    let text = shader.disassemble_with(&options).with_context(|| files::label(&args.file))?;
    let has_colour = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    if has_colour && files::is_stream(args.output.path()) {
        args.output.styled(&colour::painted(&text))?;
    } else {
        args.output.plain(&text)?;
    }
    Ok(Answer::Yes)
}
