//! `dxschema layout`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use dxschema::Container;
use dxschema::resources::ResourceKind;
use dxschema_shader::Reflection;
use dxschema_shader::buffer::{Buffer, Element};
use serde_json::json;

use crate::files::{self, Output};
use crate::hlsl_file::{self, HlslFile};
use crate::{Answer, CannotRun, buffers, containers};

/// Lay out constant buffers as DXC does
///
/// Shows the offset and size of each member, and draws each 16-byte row with its padding.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema layout lit.hlsl
  dxschema layout lit.hlsl --json --enable-16bit-types -D MAX_LIGHTS=8
  dxschema layout lit.hlsl --rust -o src/lit_buffers.rs
  dxschema layout lit_ps.dxil --rust")]
pub struct Args {
    /// HLSL source, a compiled shader, or `-` for standard input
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
    let bytes = containers::read(&args.file)?;
    // Text may start with the same four letters, but has no NUL, which a container's version does.
    let is_compiled = Container::has_magic(&bytes) && bytes.contains(&0);
    let buffers = if is_compiled { from_shader(args, &bytes)? } else { from_source(args, bytes)? };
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

fn from_shader(args: &Args, bytes: &[u8]) -> Result<Vec<Buffer>> {
    let label = files::label(&args.file);
    if args.compiler != hlsl_file::Options::default() {
        bail!(CannotRun(format!("{label} is already compiled, so options for compiling it cannot apply")));
    }
    let shader = Reflection::parse(bytes).with_context(|| label.clone())?;
    let all = || std::iter::once(&shader).chain(&shader.embedded);
    let takes_buffers = |own: &Reflection| own.bindings.iter().any(|binding| binding.kind == ResourceKind::CBUFFER);
    if all().any(|own| own.names_stripped && takes_buffers(own)) {
        bail!("{label}: the members of its buffers were stripped; lay out its source, or the unstripped shader");
    }
    // The shaders of an effect or library each repeat the buffers that they use.
    let mut seen = HashSet::new();
    let inner = shader.embedded.iter().flat_map(|own| &own.buffers).filter(|buffer| seen.insert(&buffer.name));
    Ok(shader.buffers.iter().chain(inner).cloned().collect())
}

fn from_source(args: &Args, bytes: Vec<u8>) -> Result<Vec<Buffer>> {
    let file = HlslFile::new(&args.file, bytes)?;
    let declarations = file.declarations(&args.compiler)?;
    let buffers = declarations.constant_buffers().map_err(|error| file.error(&error))?;
    file.warn_about_includes(&declarations);
    Ok(buffers)
}

/// DXC lets `packoffset` put a 64-bit value anywhere that a 32-bit one fits.
fn warn_about_misalignment(buffer: &Buffer) {
    for member in &buffer.members {
        let Element::Numeric(numeric) = member.ty.element else { continue };
        let (name, offset) = (&member.name, member.offset);
        if let Some(fault) = numeric.misalignment(offset, member.size) {
            crate::warn(&format!("`{name}` at offset {offset} of `{}` {fault}, which DXC does not check", buffer.name));
        }
    }
}
