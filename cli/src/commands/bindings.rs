//! `dxschema bindings`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use dxschema_hlsl::CommandLine;
use dxschema_host::Bindings;
use dxschema_shader::Reflection;

use crate::files::{self, Depfile, Output};
use crate::hlsl_file::{self, HlslFile};
use crate::{Answer, CannotRun, containers, folders};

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
  dxschema bindings blur.dxil --root-signature blur.rts --lang cpp --namespace engine::gpu")]
pub struct Args {
    /// Compiled shaders, HLSL source, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The language to write
    #[arg(long, value_name = "LANGUAGE")]
    lang: Language,
    /// The namespace of the C++ header
    #[arg(long, value_name = "NAME", default_value = "shaders", value_parser = namespace)]
    namespace: String,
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

fn mapped_type(text: &str) -> Result<(String, String)> {
    let (hlsl, host) = text.split_once('=').context("expected two types, as in float3=glm::vec3")?;
    Bindings::new().map_type(hlsl, host).cpp()?;
    Ok((hlsl.to_owned(), host.to_owned()))
}

pub fn run(args: &Args) -> Result<Answer> {
    let (mut bindings, line) = (Bindings::new(), args.compiler.command_line()?);
    bindings.namespace(&args.namespace).hlsl_options(line.options.clone()).all_structs(args.all_structs);
    args.structs.iter().fold(&mut bindings, Bindings::structure);
    args.headers.iter().fold(&mut bindings, Bindings::header);
    args.types.iter().fold(&mut bindings, |bindings, (hlsl, host)| bindings.map_type(hlsl, host));
    if let Some(path) = &args.root_signature {
        bindings.root_signature(hlsl_file::read_root_signature(
            path,
            args.root_signature_name.as_deref(),
            &args.compiler,
        )?);
    }
    let mut reader = Reader { bindings, line, warned: HashSet::new() };
    args.paths.iter().try_for_each(|path| reader.add_path(path))?;
    reader.bindings.warnings().iter().for_each(|warning| crate::warn(warning));
    let code = match args.lang {
        Language::Rust => reader.bindings.rust()?,
        Language::Cpp => reader.bindings.cpp()?,
    };
    args.depfile.write(&args.output, &folders::below(&args.paths))?;
    args.output.plain(&code)?;
    Ok(Answer::Yes)
}

struct Reader {
    bindings: Bindings,
    line: CommandLine,
    /// A header that many files include is warned about once.
    warned: HashSet<(PathBuf, usize)>,
}

impl Reader {
    /// In a folder, a compiled shader stands for the source of its name beside it.
    fn add_path(&mut self, path: &PathBuf) -> Result<()> {
        if !folders::is_folder(path) {
            return self.add(path, &containers::read(path)?);
        }
        let (mut compiled, mut sources) = (HashSet::new(), Vec::new());
        for candidate in folders::candidates(std::slice::from_ref(path)) {
            if candidate.path.extension().is_some_and(|own| own.eq_ignore_ascii_case("hlsl")) {
                sources.push(candidate.path.clone());
            } else if let Some(bytes) = candidate.read()? {
                self.add(&candidate.path, &bytes)?;
                compiled.insert(candidate.path.with_extension(""));
            }
        }
        if compiled.is_empty() && sources.is_empty() {
            bail!(CannotRun(format!("{} holds no compiled shader and no `.hlsl` file", path.display())));
        }
        sources.retain(|source| !compiled.contains(&source.with_extension("")));
        sources.iter().try_for_each(|source| self.add(source, &files::read(source)?))
    }

    fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        let label = files::label(path);
        if containers::is_compiled(path, bytes) {
            self.bindings.add(&label, Reflection::parse(bytes).context(label.clone())?);
            return Ok(());
        }
        let mut file = HlslFile::compiled_with(path, bytes, &self.line);
        let added = self.bindings.add_source(&label, &mut file.sources);
        if added.as_ref().is_err_and(|error| file.sources.locate(error.span()).path != path) {
            crate::note(&format!("In {}:", crate::text::printable(&label)));
        }
        for warning in file.after_reading(added)? {
            let at = file.sources.locate(warning.span());
            if self.warned.insert((at.path.canonicalize().unwrap_or_default(), at.range.start)) {
                file.warn(&warning);
            }
        }
        Ok(())
    }
}
