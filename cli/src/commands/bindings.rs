//! `dxschema bindings`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use dxschema_host::Bindings;
use dxschema_shader::Reflection;

use crate::files::{self, Output};
use crate::hlsl_file::{self, HlslFile};
use crate::{Answer, containers};

/// Write types and constants for the host program
///
/// Each constant buffer, structured buffer element, payload and node record becomes a struct, and a struct that several
/// shaders share is written once. Each shader gets constants for its registers, thread group and root parameters.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema bindings lit_vs.dxil lit_ps.dxil --lang cpp -o lit.h
  dxschema bindings shaders/*.hlsl -I shaders/common --lang rust -o src/shaders.rs
  dxschema bindings blur.dxil --root-signature blur.rts --lang cpp --namespace engine::gpu")]
pub struct Args {
    /// Compiled shaders or HLSL source
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The language to write
    #[arg(long, value_name = "LANGUAGE")]
    lang: Language,
    /// The namespace of the C++ header
    #[arg(long, value_name = "NAME", default_value = "shaders", value_parser = namespace)]
    namespace: String,
    /// Take root parameters from this root signature, not from each shader's own: a container, HLSL source or bare text
    #[arg(long, value_name = "FILE")]
    root_signature: Option<PathBuf>,
    /// In HLSL source with several root signatures, the macro, subobject or entry point to take
    #[arg(long, value_name = "NAME", requires = "root_signature")]
    root_signature_name: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    compiler: hlsl_file::Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    /// Structs that derive `ConstantBuffer` or `Structured`
    Rust,
    /// A C++17 header
    #[value(alias = "c++")]
    Cpp,
}

fn namespace(name: &str) -> Result<String, dxschema_host::Error> {
    Bindings::new().namespace(name).cpp().map(|_| name.to_owned())
}

pub fn run(args: &Args) -> Result<Answer> {
    let mut bindings = Bindings::new();
    bindings.namespace(&args.namespace);
    if let Some(path) = &args.root_signature {
        bindings.root_signature(hlsl_file::read_root_signature(
            path,
            args.root_signature_name.as_deref(),
            &args.compiler,
        )?);
    }
    for path in &args.files {
        bindings.add(files::label(path), reflect(path, &args.compiler)?);
    }
    bindings.warnings().iter().for_each(|warning| crate::warn(warning));
    args.output.plain(&match args.lang {
        Language::Rust => bindings.rust()?,
        Language::Cpp => bindings.cpp()?,
    })?;
    Ok(Answer::Yes)
}

fn reflect(path: &Path, compiler: &hlsl_file::Options) -> Result<Reflection> {
    let bytes = containers::read(path)?;
    if containers::is_compiled(path, &bytes) {
        Reflection::parse(&bytes).with_context(|| files::label(path))
    } else {
        HlslFile::new(path, &bytes, compiler).reflection()
    }
}
