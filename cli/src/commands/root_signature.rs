//! `dxschema root-signature`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use dxschema_runtime::Container;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::root_signature_values::RootSignatureVersion;
use dxschema_shader::root_signature::{self, DeriveOptions, Placement};
use dxschema_shader::{Shader, validate};

use crate::files::{self, Output};
use crate::hlsl_file::{self, HlslFile};
use crate::text::listed;
use crate::{Answer, containers, edits, findings};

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
/// Constant buffers become root descriptors, and all else goes into tables. Stages share a slot only for a resource with
/// the same name and layout. The flags allow what the shaders use, and deny the stages that bind nothing. Nothing is
/// promised about descriptors or data unless you ask.
///
/// A BINDING is a name, or a register such as `b0` or `t3,space1`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema root-signature derive lit_vs.dxil lit_ps.dxil -o lit.rts
  dxschema root-signature derive blur.dxil --base engine.rts --root-constants Blur --text
  dxschema root-signature derive sky.dxil --static-sampler 'clamped(addressU=TEXTURE_ADDRESS_CLAMP)' -o sky.rts")]
struct Derive {
    /// The stages of a pipeline, or any shaders that are to share the root signature
    #[arg(value_name = "SHADER", required = true)]
    shaders: Vec<PathBuf>,
    /// Start from this root signature, and add only what it lacks: a container, HLSL source or bare text
    #[arg(long, value_name = "FILE")]
    base: Option<PathBuf>,
    /// In a base with several root signatures, the macro, subobject or entry point to take
    #[arg(long, value_name = "NAME", requires = "base")]
    base_name: Option<String>,
    /// Make root constants of this constant buffer
    #[arg(long, value_name = "BINDING")]
    root_constants: Vec<String>,
    /// Make a root descriptor of this constant, raw or structured buffer
    #[arg(long, value_name = "BINDING")]
    root_view: Vec<String>,
    /// Make a static sampler of this one. SETTINGS are arguments of HLSL's `StaticSampler`
    #[arg(long, value_name = "BINDING[(SETTINGS)]", value_parser = static_sampler)]
    static_sampler: Vec<(String, Placement)>,
    /// Promise that all descriptors of a table are written before it is set, and stay until the commands have run
    #[arg(long)]
    static_descriptors: bool,
    /// Promise that the data behind constant buffers and read-only views does not change while they are set
    #[arg(long)]
    static_data: bool,
    #[command(flatten)]
    result: Written,
    #[command(flatten)]
    compiler: hlsl_file::Options,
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
    checks: edits::Checks,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    depfile: files::Depfile,
}

fn version(text: &str) -> Result<RootSignatureVersion, String> {
    let known = || RootSignatureVersion::values().iter().filter_map(|version| version.number_name());
    RootSignatureVersion::from_number_name(text).ok_or_else(|| format!("the versions are {}", listed(known(), 8)))
}

fn static_sampler(text: &str) -> Result<(String, Placement), &'static str> {
    let (name, settings) = text.split_once('(').unwrap_or((text, ")"));
    let settings = settings.trim_end().strip_suffix(')').ok_or("the settings lack their closing `)`")?;
    Ok((name.trim().to_owned(), Placement::StaticSampler(settings.to_owned())))
}

pub fn run(args: &Args) -> Result<Answer> {
    match &args.source {
        Source::Derive(args) => derive(args),
        Source::Compile(args) => compile(args),
    }
}

fn derive(args: &Derive) -> Result<Answer> {
    let shaders = args.shaders.iter().map(|path| shader(path)).collect::<Result<Vec<_>>>()?;
    let mut options = DeriveOptions::default();
    let read = |path| hlsl_file::read_root_signature(path, args.base_name.as_deref(), &args.compiler);
    options.base = args.base.as_deref().map(read).transpose()?;
    options.placements.extend(args.root_constants.iter().map(|name| (name.clone(), Placement::Constants)));
    options.placements.extend(args.root_view.iter().map(|name| (name.clone(), Placement::View)));
    options.placements.extend_from_slice(&args.static_sampler);
    (options.static_descriptors, options.static_data) = (args.static_descriptors, args.static_data);
    let reflections = shaders.iter().map(Shader::reflect).collect::<Result<Vec<_>, _>>()?;
    let root = root_signature::derive_with(reflections.iter().map(Arc::as_ref), &options)?;
    // Only the code says whether a buffer can be root constants.
    let mut policy = validate::Options::default();
    policy.root_signature = Some(root.clone());
    let mut found = shaders.iter().filter(|_| !args.root_constants.is_empty()).flat_map(|it| it.validate_with(&policy));
    if let Some(finding) = found.find(|finding| finding.rule == root_signature::ROOT_CONSTANTS_INDEXED.id) {
        bail!("{finding}");
    }
    args.result.write("the derived root signature", &root)
}

fn shader(path: &Path) -> Result<Shader> {
    let (label, file) = (files::label(path), containers::open(path)?);
    let shader = file.reflect().context(label.clone())?;
    ensure!(shader.holds_shader(), "{label} holds no shader");
    Ok(file)
}

fn compile(args: &Compile) -> Result<Answer> {
    let (label, bytes) = (files::label(&args.file), files::read(&args.file)?);
    ensure!(!Container::has_magic(&bytes), "{label} is compiled already; `extract --root-signature` takes its own out");
    let mut options = root_signature::Options::default();
    (options.name, options.version) = (args.name.clone(), args.version);
    let root = HlslFile::new(&args.file, &bytes, &args.compiler)?.root_signature(options)?;
    args.result.write(&label, &root)
}

impl Written {
    fn write(&self, label: &str, root: &RootSignature) -> Result<Answer> {
        let found = root_signature::check_whole(root);
        if found.iter().any(|finding| self.checks.strictness().refuses(finding)) {
            return Err(edits::refusal(
                label,
                dxschema_runtime::Error::invalid("the root signature is invalid").with_findings(found),
            ));
        }
        found.iter().for_each(|finding| crate::note(&findings::line(finding)));
        self.depfile.write(&self.output, &[])?;
        if self.text {
            self.output.plain(&root_signature::to_text(root))?;
        } else {
            containers::write(&self.output, &root_signature::to_container(root)?)?;
        }
        Ok(Answer::Yes)
    }
}
