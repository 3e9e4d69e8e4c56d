//! `dxschema root-signature`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::root_signature_values::RootSignatureVersion;
use dxschema_runtime::{Container, Part};
use dxschema_shader::reflect::Binding;
use dxschema_shader::{Reflection, root_signature};

use crate::files::{self, Output};
use crate::hlsl_file::{self, HlslFile};
use crate::text::{listed, printable};
use crate::{Answer, containers, findings, warn};

/// Make a root signature from shaders or from text
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    source: Source,
}

#[derive(clap::Subcommand)]
enum Source {
    Derive(Derive),
    Compile(Compile),
}

/// Build a small root signature that serves a set of shaders
///
/// Constant buffers become root descriptors, and all else goes into tables. A resource that several stages bind under
/// one name is visible to all. The flags allow what the shaders use, and deny the stages that bind nothing.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema root-signature derive lit_vs.dxil lit_ps.dxil -o lit.rts
  dxschema root-signature derive blur.dxil --text")]
struct Derive {
    /// The stages of a pipeline, or any shaders that are to share the root signature
    #[arg(value_name = "SHADER", required = true)]
    shaders: Vec<PathBuf>,
    #[command(flatten)]
    result: Written,
}

/// Check a root signature in HLSL's syntax, and write it as a container
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema root-signature compile lit_root.txt -o lit.rts
  dxschema root-signature compile common.hlsl --name MAIN_ROOT --version 1.0 -o main.rts
  echo 'CBV(b0), DescriptorTable(SRV(t0))' | dxschema root-signature compile - --text")]
struct Compile {
    /// The bare text, HLSL source that has it in string literals, or `-` for standard input
    #[arg(value_name = "TEXT")]
    file: PathBuf,
    /// In HLSL source with several root signatures, the macro, subobject or entry point to take
    #[arg(long)]
    name: Option<String>,
    /// 1.0, 1.1 or 1.2 [default: what a comment such as `// rootsig_1_0` at the top says, or 1.1]
    #[arg(long, value_parser = version)]
    version: Option<RootSignatureVersion>,
    #[command(flatten)]
    result: Written,
    #[command(flatten)]
    compiler: hlsl_file::Options,
}

#[derive(clap::Args)]
struct Written {
    /// Write HLSL's syntax instead of a container
    #[arg(long)]
    text: bool,
    #[command(flatten)]
    output: Output,
}

fn version(text: &str) -> Result<RootSignatureVersion, String> {
    let known = || RootSignatureVersion::values().iter().filter_map(|version| version.number_name());
    RootSignatureVersion::from_number_name(text).ok_or_else(|| format!("the versions are {}", listed(known(), 8)))
}

pub fn run(args: &Args) -> Result<Answer> {
    match &args.source {
        Source::Derive(args) => derive(args),
        Source::Compile(args) => compile(args),
    }
}

fn derive(args: &Derive) -> Result<Answer> {
    let shaders = args.shaders.iter().map(|path| shader(path)).collect::<Result<Vec<_>>>()?;
    args.result.write(&root_signature::derive(&shaders)?)
}

fn shader(path: &Path) -> Result<Reflection> {
    let label = files::label(path);
    let shader = Reflection::parse(&containers::read(path)?).context(label.clone())?;
    ensure!(shader.stage.is_some() || !shader.embedded.is_empty(), "{label} holds no shader");
    let unassigned = shader.bindings.iter().filter(|binding| binding.register == Binding::UNASSIGNED);
    let names = listed(unassigned.map(|binding| format!("`{}`", binding.name)), 4);
    if !names.is_empty() {
        warn(&format!("{label}: left out, because only linking gives them registers: {names}"));
    }
    Ok(shader)
}

fn compile(args: &Compile) -> Result<Answer> {
    let (label, bytes) = (files::label(&args.file), files::read(&args.file)?);
    ensure!(!Container::has_magic(&bytes), "{label} is compiled already; `extract --root-signature` takes its own out");
    let mut options = root_signature::Options::default();
    (options.name, options.version) = (args.name.clone(), args.version);
    let root = HlslFile::new(&args.file, &bytes, &args.compiler).root_signature(options)?;
    if root == RootSignature::default() {
        warn(&format!("{label}: the root signature is empty"));
    }
    let found = [root.check(), root_signature::check(&root)].concat();
    found.iter().for_each(|finding| crate::note(&format!("{}: {}", printable(&label), findings::line(finding))));
    if findings::are_ok(&found) { args.result.write(&root) } else { Ok(Answer::No) }
}

impl Written {
    fn write(&self, root: &RootSignature) -> Result<Answer> {
        if self.text {
            self.output.plain(&root_signature::to_text(root))?;
        } else {
            containers::write(&self.output, &root_signature::to_container(root)?)?;
        }
        Ok(Answer::Yes)
    }
}
