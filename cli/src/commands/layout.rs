//! `dxschema layout`.

use std::path::PathBuf;

use anyhow::Result;
use dxschema::cbuffer::Scalar;
use dxschema_shader::buffer::{Buffer, Element};
use serde_json::json;

use crate::files::Output;
use crate::hlsl_file::{self, HlslFile};
use crate::{Answer, buffers};

/// Lay out constant buffers as DXC does
///
/// Shows the offset and size of each member, and draws each 16-byte row with its padding.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema layout lit.hlsl
  dxschema layout lit.hlsl --json --enable-16bit-types -D MAX_LIGHTS=8
  dxschema layout lit.hlsl --rust -o src/lit_buffers.rs")]
pub struct Args {
    /// HLSL source, or `-` for standard input
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print Rust structs that derive `ConstantBuffer` and have the same layout
    #[arg(long, conflicts_with = "json")]
    rust: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    compiler: hlsl_file::Options,
}

pub fn run(args: &Args) -> Result<Answer> {
    let buffers = from_source(args)?;
    buffers.iter().for_each(warn_about_misalignment);
    if args.json {
        args.output.json(&json!({"cbuffers": buffers::json(&buffers)?}))?;
    } else if args.rust {
        args.output.plain(&buffers::rust(&buffers)?)?;
    } else if buffers.is_empty() {
        args.output.plain("No constant buffers.\n")?;
    } else {
        args.output.styled(&buffers::draw(&buffers)?)?;
    }
    Ok(Answer::Yes)
}

fn from_source(args: &Args) -> Result<Vec<Buffer>> {
    let file = HlslFile::open(&args.file)?;
    let declarations = file.declarations(&args.compiler)?;
    let buffers = declarations.constant_buffers().map_err(|error| file.error(&error))?;
    file.warn_about_includes(&declarations);
    Ok(buffers)
}

/// DXC lets `packoffset` put a 64-bit value anywhere that a 32-bit one fits.
fn warn_about_misalignment(buffer: &Buffer) {
    for member in &buffer.members {
        let Element::Numeric(numeric) = member.ty.element else { continue };
        let (name, offset, row) = (&member.name, member.offset, dxschema::cbuffer::ROW_SIZE);
        let crosses_row = offset % row > 0 && offset % row + member.size > row;
        if numeric.scalar.size() == Scalar::Double.size() && (crosses_row || !offset.is_multiple_of(8)) {
            let fault = if crosses_row { "crosses a row" } else { "is not aligned to 8 bytes" };
            crate::warn(&format!("`{name}` at offset {offset} of `{}` {fault}, which DXC does not check", buffer.name));
        }
    }
}
