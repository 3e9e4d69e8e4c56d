//! `dxschema assemble`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use dxschema_diagnostic::ParseError;
use dxschema_runtime::Container;
use dxschema_shader::Shader;
use dxschema_shader::assemble::Source;

use crate::edits::{self, Checks};
use crate::files::{self, Output};
use crate::{Answer, CannotRun, containers, excerpt};

/// Build a signed container from a listing or from bare DXIL bitcode
///
/// Derives the parts that DXC writes for the module's validator version: the features, the signatures, the pipeline
/// state or a library's runtime data, and the hash. The result is validated, and an error stops it.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema assemble blur.bc -o blur.dxil
  dxschema assemble edited.ll --into lit_ps.dxil -o lit_ps.dxil
  dxschema assemble edited.asm --into old_ps.dxbc -o old_ps.dxbc")]
pub struct Args {
    /// A listing as `disassemble`, DXC or FXC prints it, or LLVM 3.7 bitcode, or `-` for standard input
    module: PathBuf,
    /// Replace the program of this container, and keep its other parts that still apply. FXC's listings need it
    #[arg(long, value_name = "FILE")]
    into: Option<PathBuf>,
    #[command(flatten)]
    checks: Checks,
    /// Where the container goes, or `-` for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<Answer> {
    args.into.iter().try_for_each(|into| containers::one_from_standard_input(&args.module, into))?;
    let (input, label) = (files::read(&args.module)?, files::label(&args.module));
    ensure!(
        !Container::has_magic(&input),
        "{label} is a container already; `dxschema extract --bitcode` gives its module"
    );
    let into = args.into.as_deref().map(|path| args.checks.open(path)).transpose()?;
    let is_bitcode = dxschema_dxil::is_bitcode(&input);
    let text = &*dxschema_diagnostic::decode_lossy(if is_bitcode { &[] } else { &input });
    ensure!(!text.contains('\0'), "{label} is neither LLVM bitcode nor a listing");
    // Comments may be in any code page, but a name in one would change.
    let is_garbled = |line: &str| {
        line.split(';').next().and_then(|it| it.split("//").next()).is_some_and(|code| code.contains('\u{fffd}'))
    };
    if !is_bitcode && text.contains('\u{fffd}') && text.lines().any(is_garbled) {
        dxschema_diagnostic::decode(&input).with_context(|| label.clone())?;
    }
    let source = if is_bitcode { Source::Bitcode(&input) } else { Source::Listing(text) };
    let assembled = match into {
        Some(shader) => shader.with_program(source),
        None if dxschema_fxc::is_listing(text) => {
            bail!(CannotRun(format!(
                "{label}: FXC's listing lacks the other parts, so it needs a container; name one with --into"
            )))
        }
        None => Shader::assemble_with(source, args.checks.strictness()),
    };
    if let Some(mistake) = assembled.as_ref().err().and_then(|error| error.cause::<ParseError>()) {
        bail!(excerpt::error_at(&label, text, mistake.span(), mistake.message(), mistake.help()));
    }
    assembled.iter().try_for_each(|shader| refuse_to_lose(&args.output, shader))?;
    edits::write(&Output::from(args.output.clone()), &args.module, assembled)
}

/// A listing has neither the root signature nor the subobjects, so the file that it came from may hold the only copy.
fn refuse_to_lose(output: &Path, new: &Shader) -> Result<()> {
    let holds = |shader: &Shader| {
        shader.reflect().map_or([false; 2], |it| [it.root_signature.is_some(), !it.subobjects.is_empty()])
    };
    let Some(Ok(old)) = (!files::is_stream(output) && output.is_file()).then(|| containers::open(output)) else {
        return Ok(());
    };
    for (what, (had, has)) in ["root signature", "subobjects"].into_iter().zip(holds(&old).into_iter().zip(holds(new)))
    {
        if had && !has {
            let label = files::label(output);
            bail!(CannotRun(format!(
                "cannot write {label}: it would lose its {what}; add `--into {label}`, or delete it first"
            )));
        }
    }
    Ok(())
}
