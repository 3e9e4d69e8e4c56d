//! `dxschema reflect`.

mod report;

use std::path::PathBuf;

use anyhow::{Context, Result};
use dxschema_shader::Shader;
use dxschema_text::reflection;

use crate::batch::{self, Said};
use crate::files::{self, Output};
use crate::text::{HEADING, paint, printable};
use crate::{Answer, containers};

/// Show a shader's stage, bindings, constant buffers and signatures
///
/// Reads what DXC or FXC compiled: a shader, a library, a root signature or a PDB.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema reflect lit_ps.dxil
  dxschema reflect lit_ps.dxbc --json | jq '.bindings[] | select(.class == \"srv\")'
  dxschema reflect build/shaders --json | jq -r 'select(any(.bindings[]; .count == null)).file'")]
pub struct Args {
    /// Containers, PDBs, folders to search for containers, or `-` for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Print JSON; for folders or several files, one line per file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    let Some(path) = batch::single(&args.paths) else {
        return batch::describe_each(&args.paths, &args.output, args.json, |label, bytes| {
            let shader = Shader::parse(bytes)?;
            let said = match args.json {
                true => Said::Json(reflection::json(&shader)?),
                false => Said::Text(format!("{}: {}\n", paint(HEADING, printable(label)), report::shader(&shader)?)),
            };
            Ok((said, Answer::Yes))
        });
    };
    let shader = containers::open(path)?;
    if args.json {
        args.output.json(&reflection::json(&shader).with_context(|| files::label(path))?)?;
    } else {
        args.output.styled(&report::shader(&shader).with_context(|| files::label(path))?)?;
    }
    Ok(Answer::Yes)
}
