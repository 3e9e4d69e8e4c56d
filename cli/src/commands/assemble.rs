//! `dxschema assemble`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use dxschema_runtime::Container;
use dxschema_shader::assemble::{self, Assembly, Error};

use crate::files::{self, Output};
use crate::text::{counted, listed};
use crate::{Answer, CannotRun, containers, excerpt, findings, note, warn};

/// Build a signed container from a listing or from bare DXIL bitcode
///
/// Derives the parts that DXC writes for the module's validator version: the features, the signatures, the pipeline
/// state or a library's runtime data, and the hash. What `validate` would find in the result is shown as warnings.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema assemble blur.bc --strict -o blur.dxil
  dxschema assemble edited.ll --into lit_ps.dxil -o lit_ps.dxil
  dxschema assemble edited.asm --into old_ps.dxbc -o old_ps.dxbc")]
pub struct Args {
    /// A listing as `disassemble`, DXC or FXC prints it, or LLVM 3.7 bitcode, or `-` for standard input
    module: PathBuf,
    /// Replace the program of this container, and keep its other parts that still apply. FXC's listings need it
    #[arg(long, value_name = "FILE")]
    into: Option<PathBuf>,
    /// Write nothing if the result has an error
    #[arg(long)]
    strict: bool,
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
    let into = args.into.as_deref().map(|path| anyhow::Ok((path, containers::read(path)?))).transpose()?;
    let assembly = build(&input, &label, into.as_ref().map(|(path, bytes)| (*path, &bytes[..])))?;

    let (mut found, Assembly { bytes, dropped, .. }) = (assembly.validate(), assembly);
    let errors = found.iter().filter(|finding| finding.is_error()).count();
    for finding in &mut found {
        if !args.strict {
            finding.severity = dxschema_runtime::Severity::Warning;
        }
        note(&findings::line(finding));
    }
    ensure!(!args.strict || errors == 0, "{label}: nothing was written, because of {}", counted(errors, "error"));
    containers::write(&Output::from(args.output.clone()), &bytes)?;
    if !dropped.is_empty() {
        warn(&format!("left out {}, which described the old program", listed(&dropped, dropped.len())));
    }
    Ok(Answer::Yes)
}

fn build(input: &[u8], label: &str, into: Option<(&Path, &[u8])>) -> Result<Assembly> {
    if dxschema_dxil::is_bitcode(input) {
        let container = into.map(|(path, bytes)| containers::parse(path, bytes)).transpose()?;
        let assembly = container.map_or_else(|| assemble::assemble(input), |it| assemble::replace_bitcode(&it, input));
        return assembly.context(label.to_owned());
    }
    let (text, ..) = encoding_rs::UTF_8.decode(input);
    // A blob that was saved whole ends in a NUL.
    let text = text.trim_end_matches('\0');
    ensure!(!text.contains('\0'), "{label} is neither LLVM bitcode nor a listing");
    let assembly = into.map_or_else(|| assemble::assemble_listing(text), |(_, it)| assemble::replace_listing(it, text));
    assembly.map_err(|error| match (error, into) {
        (Error::Listing(error), _) => {
            excerpt::error_at(label, text, error.span(), error.message(), error.help()).into()
        }
        (Error::Container(why), Some((path, _))) => anyhow!("{}: {why}", files::label(path)),
        (Error::Container(why), None) => CannotRun(format!("{label}: {why}; name one with --into")).into(),
        (error, _) => anyhow!("{label}: {error}"),
    })
}
