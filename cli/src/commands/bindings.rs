//! `dxschema bindings`.

mod reader;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use dxschema_host::Bindings;
use dxschema_project::{Language, Project};
use reader::Reader;

use crate::files::{self, Depfile, Output};
use crate::{Answer, CannotRun, folders, hlsl_file};

/// Write types and constants for the host program
///
/// Each constant buffer, structured buffer element, payload and node record becomes a struct, and source also gives its
/// enums and `static const` values. What shaders share is written once, and what differs goes into each one's namespace,
/// beside the constants for its registers, thread group and root parameters.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema bindings lit_vs.dxil lit_ps.dxil --lang cpp -o lit.h
  dxschema bindings shaders -I shaders/common --all-structs --lang rust -o src/shaders.rs
  dxschema bindings shaders --lang cpp --type float3=glm::vec3 --header '<glm/glm.hpp>' -o gpu.h --depfile gpu.d
  dxschema bindings blur.dxil --root-signature blur.rts --lang cpp --namespace engine::gpu
  dxschema bindings dxschema.toml")]
pub struct Args {
    /// Compiled shaders, HLSL source, or folders of them; or a project file, whose settings the options add to
    #[arg(value_name = "PATH", default_value = Project::FILE_NAME)]
    paths: Vec<PathBuf>,
    /// The language to write
    #[arg(long, value_name = "LANGUAGE", value_parser = language())]
    lang: Option<Language>,
    /// The namespace of the C++ header [default: shaders]
    #[arg(long, value_name = "NAME", value_parser = namespace)]
    namespace: Option<String>,
    /// Also write this struct of the source, though no binding names it. It may be repeated
    #[arg(long = "struct", value_name = "NAME")]
    structs: Vec<String>,
    /// Also write every struct of the source that can be laid out
    #[arg(long)]
    all_structs: bool,
    /// Write a type of your own for a vector, matrix, scalar or struct. It may be repeated
    #[arg(long = "type", value_name = "HLSL=HOST", value_parser = mapped_type)]
    types: Vec<(String, String)>,
    /// Have the C++ header include this one, for those types. It may be repeated
    #[arg(long = "header", value_name = "NAME")]
    headers: Vec<String>,
    /// Take root parameters from this root signature, not from each shader's own: a container, HLSL source or bare text
    #[arg(long, value_name = "FILE")]
    root_signature: Option<PathBuf>,
    /// In HLSL source with several root signatures, the macro, subobject or entry point to take
    #[arg(long, value_name = "NAME", requires = "root_signature")]
    root_signature_name: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    depfile: Depfile,
    #[command(flatten)]
    compiler: hlsl_file::Options,
}

fn language() -> impl TypedValueParser<Value = Language> {
    let names = PossibleValuesParser::new([PossibleValue::new("rust"), PossibleValue::new("cpp").alias("c++")]);
    names.map(|name| if name == "rust" { Language::Rust } else { Language::Cpp })
}

fn namespace(name: &str) -> Result<String, dxschema_host::Error> {
    Bindings::new().namespace(name).cpp().map(|_| name.to_owned())
}

fn mapped_type(text: &str) -> Result<(String, String)> {
    let (hlsl, host) = text.split_once('=').context("expected two types, as in float3=glm::vec3")?;
    Bindings::new().map_type(hlsl, host).cpp()?;
    Ok((hlsl.to_owned(), host.to_owned()))
}

/// The project that `paths` name, or else one that has only them.
fn project(paths: &[PathBuf]) -> Result<Project> {
    let is_project = |path: &Path| path.extension().is_some_and(|own| own.eq_ignore_ascii_case("toml"));
    match paths {
        [path] if is_project(path) => {
            files::protect(path);
            super::check::open(path)
        }
        _ if paths.iter().any(|path| is_project(path)) => {
            bail!(CannotRun("a project file must be the only path".to_owned()))
        }
        _ => {
            let mut project = Project::default();
            project.bindings.shaders = paths.to_vec();
            Ok(project)
        }
    }
}

pub fn run(args: &Args) -> Result<Answer> {
    let Project { bindings: settings, hlsl, pipelines, .. } = project(&args.paths)?;
    let lang = args
        .lang
        .or(settings.lang)
        .ok_or_else(|| CannotRun("name a language with `--lang cpp` or `--lang rust`".to_owned()))?;
    let output = settings.output.filter(|_| !args.output.is_given()).map(Output::from);
    let output = output.as_ref().unwrap_or(&args.output);

    let (mut bindings, line) = (Bindings::new(), args.compiler.added_to(hlsl)?);
    let all_structs = settings.all_structs || args.all_structs;
    bindings.hlsl_options(line.options.clone()).all_structs(all_structs);
    settings.namespace.iter().chain(&args.namespace).fold(&mut bindings, Bindings::namespace);
    settings.structs.iter().chain(&args.structs).fold(&mut bindings, Bindings::structure);
    settings.headers.iter().chain(&args.headers).fold(&mut bindings, Bindings::header);
    settings
        .types
        .iter()
        .chain(&args.types)
        .fold(&mut bindings, |bindings, (hlsl, host)| bindings.map_type(hlsl, host));
    if let Some(path) = &args.root_signature {
        bindings.root_signature(hlsl_file::root_signature_compiled_with(
            path,
            args.root_signature_name.as_deref(),
            &line,
        )?);
    }
    let mut reader = Reader::new(bindings, line);
    if args.root_signature.is_none() {
        reader.follow(&pipelines)?;
    }
    let wants_structs = all_structs || !settings.structs.is_empty() || !args.structs.is_empty();
    settings.shaders.iter().try_for_each(|path| reader.add_path(path, wants_structs))?;
    reader.bindings.warnings().iter().for_each(|warning| crate::warn(warning));
    let code = match lang {
        Language::Rust => reader.bindings.rust()?,
        Language::Cpp => reader.bindings.cpp()?,
    };
    args.depfile.write(output, &folders::below(&settings.shaders))?;
    output.plain(&code)?;
    Ok(Answer::Yes)
}
