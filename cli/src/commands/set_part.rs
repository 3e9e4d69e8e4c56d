//! `dxschema set-part`.

use std::path::PathBuf;

use anyhow::Result;
use dxschema_runtime::container::PartType;
use dxschema_runtime::part::PartSchema;
use dxschema_runtime::{Container, ContainerBuf, Tag};

use crate::files::{self, Output};
use crate::{Answer, containers, warn};

/// Add a part, or replace its data
///
/// A new part goes where DXC would put it, or else last but before PRIV. The output has the input's kind of digest. The
/// data is stored as it is, with a warning if it does not read as that part.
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
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    containers::one_from_standard_input(&args.file, &args.data)?;
    let (bytes, data) = (containers::read(&args.file)?, files::read(&args.data)?);
    files::allow_replacing(&args.file);
    let container = containers::parse(&args.file, &bytes)?;
    let mut edited = ContainerBuf::from(container);
    let doubt = doubt(&edited, args.tag, &data);
    edited.set_data(args.tag, data);
    containers::write_edited(&args.output, &container, edited)?;
    if let Some(doubt) = doubt {
        warn(&format!("{} was stored, but {doubt}", files::label(&args.data)));
    }
    let count = container.parts().filter(|part| part.tag() == args.tag).count();
    if count > 1 {
        warn(&format!("{} has {count} {} parts; only the first was replaced", files::label(&args.file), args.tag));
    }
    Ok(Answer::Yes)
}

/// Why `data` is probably not what belongs under `tag`.
fn doubt(container: &ContainerBuf, tag: Tag, data: &[u8]) -> Option<String> {
    if !PartSchema::builtin().iter().any(|schema| schema.tags().contains(&tag)) || PartType::from(tag).is_private() {
        return None;
    }
    let reason = match PartSchema::builtin().iter().find(|schema| schema.accepts(tag, data)) {
        _ if Container::has_magic(data) => {
            format!("it is a whole container; `dxschema extract --part {tag}` gives the data of its part")
        }
        None => "it does not start as one".to_owned(),
        Some(schema) => match schema.check(data, container.context(tag)) {
            Ok(findings) => findings.iter().find(|finding| finding.is_error())?.to_string(),
            Err(error) => error.to_string(),
        },
    };
    Some(format!("does not read as a valid {tag} part: {reason}"))
}
