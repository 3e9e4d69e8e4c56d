//! `dxschema inspect`.

use std::path::PathBuf;

use anyhow::Result;
use dxschema_runtime::Tag;
use dxschema_text::{Inspection, Schemas};

use crate::files::{self, Output};
use crate::text::{HEADING, paint, printable};
use crate::{Answer, containers};

/// Show a container's header, its digest and every part, decoded
///
/// A part that cannot be read is an error, but the others are still shown. Long runs of bytes are summarised, except in
/// JSON.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema inspect lit_ps.dxil
  dxschema inspect lit_ps.pdb --part SRCI
  dxschema inspect lit_ps.dxil --json | jq -r .digest.kind")]
pub struct Args {
    /// A container or PDB, or `-` for standard input
    file: PathBuf,
    /// Show only the parts with this tag; may be repeated
    #[arg(long = "part", value_name = "TAG", value_parser = containers::tag)]
    parts: Vec<Tag>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    let (label, shader) = (files::label(&args.file), containers::open(&args.file)?);
    let container = containers::parts(&args.file, &shader)?;
    args.parts.iter().try_for_each(|&tag| containers::part(&args.file, &container, tag).map(drop))?;
    let is_wanted = |tag| args.parts.is_empty() || args.parts.contains(&tag);
    let inspection = Inspection::of_parts(container, &Schemas::default(), is_wanted);
    if args.json {
        args.output.json(&inspection)?;
    } else {
        args.output.styled(&format!("{}: {}", paint(HEADING, printable(&label)), inspection.styled()))?;
    }
    inspection.errors().for_each(|error| crate::fail(&format!("{label}: {error}")));
    Ok(inspection.errors().next().is_none().into())
}
