//! `dxschema rebuild`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use dxschema_runtime::{ContainerBuf, RawPart};

use crate::edits::{self, Checks};
use crate::files::{self, Output};
use crate::text::counted;
use crate::{Answer, containers, warn};

/// Decode every part into its model and encode it again
///
/// The result is the input, byte for byte. Unknown parts are kept as bytes. So are the bytes of a known part that no
/// field explains, and a warning counts those unless they are padding.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema rebuild lit_ps.dxil | cmp - lit_ps.dxil
  dxschema rebuild patched.dxil --compact -o tidy.dxil")]
pub struct Args {
    /// A container or PDB, or `-` for standard input
    file: PathBuf,
    /// Lay each part out afresh and put the parts end to end, which drops gaps and spare padding
    #[arg(long)]
    compact: bool,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    let shader = args.checks.open(&args.file)?;
    let container = containers::parts(&args.file, &shader)?;
    let mut rebuilt = ContainerBuf::from(container);
    for (raw, part) in container.parts().zip(&mut rebuilt.parts) {
        if let Some(data) = encoded(&raw, args.compact).with_context(|| files::label(&args.file))? {
            part.data = data;
        }
    }
    let outside = rebuilt.parts.iter().map(|part| &part.gap).chain([&rebuilt.slack, &rebuilt.trailing]);
    let unexplained: usize = outside.filter(|bytes| bytes.iter().any(|&byte| byte != 0)).map(Vec::len).sum();
    if unexplained > 0 {
        warn(&format!("{} outside every part, unexplained by any field", counted(unexplained, "byte")));
    }
    if args.compact {
        return edits::write(&args.output, &args.file, shader.compact());
    }
    containers::write(&args.output, &rebuilt.to_bytes()?)?;
    Ok(Answer::Yes)
}

/// A part by way of its model, with a warning about what that does not explain. `None` for an unknown part.
fn encoded(raw: &RawPart<'_>, compact: bool) -> Result<Option<Vec<u8>>> {
    let Some(mut part) = raw.decode_any()? else { return Ok(None) };
    let unexplained = part.unexplained_size();
    if compact && part.has_unknown_content() {
        warn(&format!("{} keeps its layout: it has bytes of unknown meaning, which may hold offsets", raw.tag()));
    } else if compact {
        part.compact();
    }
    let (tag, kept) = (raw.tag(), part.unexplained_size());
    for (size, fate) in [(kept, "copied"), (unexplained - kept, "dropped")].into_iter().filter(|(size, _)| *size > 0) {
        warn(&format!("part {tag}: {} {fate}, unexplained by any field", counted(size, "byte")));
    }
    Ok(Some(part.encode()?))
}
