//! `dxschema layout`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use dxschema_runtime::resources::ResourceKind;
use dxschema_shader::buffer::{Buffer, Element, Packing};
use dxschema_shader::{Reflection, Shader};
use serde_json::json;

use crate::files::{self, Output};
use crate::hlsl_file::{self, HlslFile, no_such_struct};
use crate::{Answer, CannotRun, buffers, containers};

const JSON: &str = r#"Print JSON

{"cbuffers": [{"name", "size", "padding", "members"}], "structs": the same, for --struct}

A buffer's size is the end of its last member, and a struct's is its stride. Offsets count from the buffer's
start. An array of structs has the members of its first element."#;

/// Lay out constant buffers and structured buffers as DXC does
///
/// Shows the offset and size of each member, and draws each 16-byte row with its padding.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema layout lit.hlsl
  dxschema layout lit.hlsl --json --enable-16bit-types -I common -D MAX_LIGHTS=8
  dxschema layout -T ps_6_6 -E main -Zpr -Fo lit.dxil lit.hlsl
  dxschema layout particles.hlsl --struct Particle
  dxschema layout lit.hlsl --rust -o src/lit_buffers.rs
  dxschema layout lit_ps.dxil --rust")]
pub struct Args {
    /// HLSL source, a compiled shader, or `-` for standard input
    file: PathBuf,
    /// Lay this struct out as the element of a structured buffer; or name such a buffer. It may be repeated
    #[arg(long = "struct", value_name = "NAME")]
    structs: Vec<String>,
    /// Print JSON
    #[arg(long, long_help = JSON)]
    json: bool,
    /// Print Rust structs that derive `ConstantBuffer` or `Structured`, and have the same layout
    #[arg(long, conflicts_with = "json")]
    rust: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    compiler: hlsl_file::Options,
}

/// The constant buffers of a file, and the elements that were asked for.
struct Layouts {
    buffers: Vec<Buffer>,
    elements: Vec<Buffer>,
}

pub fn run(args: &Args) -> Result<Answer> {
    let bytes = containers::read(&args.file)?;
    let read = if containers::is_compiled(&args.file, &bytes) { from_shader } else { from_source };
    let Layouts { buffers, elements } = read(args, &bytes)?;
    let shown = if args.structs.is_empty() { &buffers } else { &elements };
    shown.iter().for_each(warn_about_misalignment);
    if args.json {
        let mut document = json!({"cbuffers": buffers::json(&buffers)?});
        if !elements.is_empty() {
            document["structs"] = buffers::json(&elements)?;
        }
        args.output.json(&document)?;
    } else if args.rust {
        args.output.plain(&buffers::rust(shown)?)?;
    } else if shown.is_empty() {
        args.output.plain("No constant buffers.\n")?;
    } else {
        args.output.styled(&buffers::draw(shown)?)?;
    }
    Ok(Answer::Yes)
}

fn from_shader(args: &Args, bytes: &[u8]) -> Result<Layouts> {
    let label = files::label(&args.file);
    if args.compiler != hlsl_file::Options::default() {
        bail!(CannotRun(format!("{label} is already compiled, so options for compiling it cannot apply")));
    }
    let shader = Shader::parse(bytes).and_then(|shader| shader.reflect()).with_context(|| label.clone())?;
    let all = || std::iter::once(&*shader).chain(&shader.embedded);
    let takes_buffers = |own: &&Reflection| own.bindings.iter().any(|binding| binding.kind == ResourceKind::CBUFFER);
    for own in all().filter(|own| takes_buffers(own) || !args.structs.is_empty()) {
        ensure!(
            !own.names_stripped,
            "{label}: the members of its buffers were stripped; lay out its source, or the unstripped shader"
        );
        ensure!(!own.members_missing, "{label}: its compiler left out the members of its buffers; lay out its source");
    }
    // The shaders of an effect or library each repeat the buffers that they use.
    let mut seen = HashSet::new();
    let inner = shader.embedded.iter().flat_map(|own| &own.buffers).filter(|buffer| seen.insert(&buffer.name));

    let bound =
        all().flat_map(|own| &own.bindings).filter_map(|binding| Some((&binding.name, binding.element.as_ref()?)));
    let records = shader.records.iter().map(|record| (&record.layout.name, &record.layout));
    let known: Vec<_> = bound.chain(records).collect();
    let element = |name: &String| {
        let found = known.iter().find(|(buffer, element)| element.name == *name || *buffer == name);
        let missing = || no_such_struct(&args.file, name, known.iter().map(|(_, element)| element.name.as_str()));
        found.map(|&(_, element)| element.clone()).ok_or_else(missing)
    };
    let elements = args.structs.iter().map(element).collect::<Result<_>>()?;
    let mut buffers: Vec<_> = shader.buffers.iter().chain(inner).cloned().collect();
    // A layout is the same as from source. What is used is for `reflect` to say.
    buffers.iter_mut().flat_map(|buffer| &mut buffer.members).for_each(|member| member.used = None);
    Ok(Layouts { buffers, elements })
}

fn from_source(args: &Args, bytes: &[u8]) -> Result<Layouts> {
    let mut file = HlslFile::new(&args.file, bytes, &args.compiler)?;
    file.options.types.clone_from(&args.structs);
    let declarations = file.declarations()?;
    let element = |name: &String| {
        let missing = || no_such_struct(&args.file, name, declarations.struct_names());
        declarations.element(name).ok_or_else(missing)?.map_err(|error| file.error(&error))
    };
    let elements: Vec<_> = args.structs.iter().map(element).collect::<Result<_>>()?;
    // Only JSON shows both.
    if !elements.is_empty() && !args.json {
        return Ok(Layouts { buffers: Vec::new(), elements });
    }
    declarations.warnings().iter().for_each(|warning| file.warn(warning));
    Ok(Layouts { buffers: declarations.constant_buffers().map_err(|error| file.error(&error))?, elements })
}

/// DXC lets `packoffset` put a 64-bit value anywhere that a 32-bit one fits.
fn warn_about_misalignment(buffer: &Buffer) {
    for member in buffer.members.iter().filter(|_| buffer.packing == Packing::Constant) {
        let Element::Numeric(numeric) = member.ty.element else { continue };
        let (name, offset) = (&member.name, member.offset);
        if let Some(fault) = numeric.misalignment(offset, member.size) {
            crate::warn(&format!("`{name}` at offset {offset} of `{}` {fault}, which DXC does not check", buffer.name));
        }
    }
}
