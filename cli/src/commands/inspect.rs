//! `dxschema inspect`.

mod by_schema;
mod hex;

use std::path::PathBuf;

use anyhow::Result;
use dxschema_runtime::Tag;
use dxschema_text::{Inspection, Schemas};

use crate::files::{self, Output};
use crate::text::{HEADING, paint, printable};
use crate::{Answer, containers};

const JSON: &str = r#"Print JSON

{"size", "version", "digest": {"kind", "value"}, "trailing_size",
 "parts": [{"tag", "offset", "size", "description", "decoded", "unexplained_size",
            "error": {"message", "field", "offset"}}]}

`kind` is retail, debug, bypass, preview-bypass, unsigned or wrong. A part's offset is that of its 8-byte
header, and its size that of its data. `decoded` is null for an unknown or damaged part. In it, an enum is
its name or number, flags are a list, a union is an object with one key, and bytes are hexadecimal digits.

A file that is read with --schema gives {"size", "type", "decoded", "findings", "error"}."#;

/// Show a container's header, its digest and every part, decoded
///
/// A part that cannot be read is an error, but the others are still shown. Long runs of bytes are summarised, except in
/// JSON. With --schema it reads any file, or a part of your own, and applies the schema's rules. A file that does not fit
/// is shown up to the place where reading failed.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema inspect lit_ps.dxil
  dxschema inspect lit_ps.pdb --part SRCI
  dxschema inspect lit_ps.dxil --json | jq -r .digest.kind
  dxschema inspect lit_ps.dxil --part PSV0 --hex
  dxschema inspect icon.png --schema png.toml")]
pub struct Args {
    /// A container or PDB, any file with --schema, or `-` for standard input
    file: PathBuf,
    /// Show only the parts with this tag; may be repeated
    #[arg(long = "part", value_name = "TAG", value_parser = containers::tag)]
    parts: Vec<Tag>,
    /// Read the file, or the parts that it describes, by this schema
    #[arg(long, value_name = "FILE.toml")]
    schema: Option<PathBuf>,
    /// The file, part or record of the schema to read, if it has several
    #[arg(long = "as", value_name = "NAME", requires = "schema")]
    root: Option<String>,
    /// Show the bytes beside the fields that own them, and mark those that no field claims
    #[arg(long)]
    hex: bool,
    /// Print JSON
    #[arg(long, long_help = JSON)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    if args.schema.is_some() || args.hex {
        return by_schema::run(args);
    }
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
