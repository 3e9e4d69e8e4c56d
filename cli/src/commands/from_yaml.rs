//! `dxschema from-yaml`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use dxschema_runtime::Container;
use dxschema_text::yaml;

use crate::edits::{self, Checks};
use crate::{Answer, containers, excerpt, files};

/// Build a container from YAML, in our own form or in LLVM's
///
/// A document tagged `!dxcontainer` is LLVM's, and is built as yaml2obj builds it. A container that is
/// to be signed, or that `to-yaml` described, is validated, and an error that it did not have then stops it.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema from-yaml lit_ps.yaml -o lit_ps.dxil
  dxschema from-yaml llvm_test.yaml --docnum 2 -D STAGE=5 -o test.dxil")]
pub struct Args {
    /// A YAML file, or `-` for standard input
    file: PathBuf,
    /// Where to write the container, or `-` for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Validate and sign the container, whatever the document says of its digest
    #[arg(long)]
    sign: bool,
    /// Read the Nth document of the file
    #[arg(long, value_name = "N")]
    docnum: Option<NonZeroUsize>,
    /// In LLVM's form, replace the macro NAME, which stands in double square brackets
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE", value_parser = definition)]
    defines: Vec<(String, String)>,
    #[command(flatten)]
    checks: Checks,
}

impl Args {
    /// The file may have other documents, or macros with other values.
    pub fn loses_nothing(&self) -> bool {
        self.docnum.is_none() && self.defines.is_empty()
    }
}

fn definition(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("expected NAME=VALUE")
}

pub fn run(args: &Args) -> Result<Answer> {
    let (label, bytes) = (files::label(&args.file), files::read(&args.file)?);
    ensure!(!Container::has_magic(&bytes), "{label} is a container, not YAML; `to-yaml` converts the other way");
    let mut options = yaml::Options::default();
    (options.sign, options.document, options.macros) = (args.sign, args.docnum.map(Into::into), args.defines.clone());
    options.strictness = args.checks.strictness();
    let text = dxschema_diagnostic::decode(&bytes).with_context(|| label.clone())?;
    let built = yaml::to_container(&text, &options).map_err(|error| match error.as_refusal() {
        Some(refusal) => edits::refusal(&label, refusal.clone()),
        None => excerpt::error_at(&label, error.text(), error.span(), error.message(), error.help()).into(),
    })?;
    edits::show(&built.findings);
    built.warnings.iter().for_each(|warning| crate::warn(&format!("{label}: {warning}")));
    containers::write(&args.output.clone().into(), &built.output)?;
    Ok(Answer::Yes)
}
