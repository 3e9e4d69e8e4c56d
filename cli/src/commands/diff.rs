//! `dxschema diff`.
//!
//! A container states most things several times. So the two reflections are compared first, and the parts' fields only
//! where that leaves something unexplained.

mod fields;
mod items;
mod meaning;
mod parts;

use std::path::{Path, PathBuf};

use anyhow::Result;
use dxschema::Container;
use dxschema_shader::Reflection;

use crate::files::{self, Output};
use crate::text::{FAINT, listed, paint, printable};
use crate::{Answer, containers, warn};

/// Say what changed between two containers, by meaning
///
/// The exit status is 1 if anything differs, including the kind of digest. It is 0 if the files are equal, or if they
/// only lay the same contents out in another way.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema diff old/lit_ps.dxil new/lit_ps.dxil
  git show HEAD:lit_ps.dxil | dxschema diff - lit_ps.dxil --all")]
pub struct Args {
    /// The earlier container or PDB, or `-` for standard input
    #[arg(value_name = "A")]
    old: PathBuf,
    /// The later one
    #[arg(value_name = "B")]
    new: PathBuf,
    /// Also list the fields that only repeat a change
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: Output,
}

/// What a change is about. A field that repeats a topic is left out once that topic has a change.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Topic {
    Target,
    Settings,
    Features,
    Bindings,
    Signatures,
    Library,
    RootSignature,
    Code,
}

#[derive(Default)]
struct Report {
    /// A sentence for each change.
    changes: Vec<String>,
    topics: Vec<Topic>,
    /// The parts with fields that were left out.
    echoes: Vec<String>,
    /// What is only laid out in another way.
    layouts: Vec<String>,
}

impl Report {
    fn add(&mut self, topic: Topic, changes: Vec<String>) {
        self.topics.extend((!changes.is_empty() && !self.topics.contains(&topic)).then_some(topic));
        self.changes.extend(changes);
    }
}

pub fn run(args: &Args) -> Result<Answer> {
    containers::one_from_standard_input(&args.old, &args.new)?;
    let (old_bytes, new_bytes) = (containers::read(&args.old)?, containers::read(&args.new)?);
    let (old, new) = (containers::parse(&args.old, &old_bytes)?, containers::parse(&args.new, &new_bytes)?);
    if old_bytes == new_bytes {
        args.output.plain("The containers are identical.\n")?;
        return Ok(Answer::Yes);
    }

    let mut report = Report::default();
    if let (Some(old), Some(new)) = (reflect(&args.old, &old), reflect(&args.new, &new)) {
        meaning::compare(old, new, &mut report);
    }
    parts::compare(&old, &new, args.all, &mut report);
    let (before, after) = (old.digest_kind(), new.digest_kind());
    if before != after {
        let which = if report.changes.is_empty() { "only the digest changed, from" } else { "the digest changed from" };
        report.changes.push(format!("{which} {before} to {after}"));
    }

    let mut out: String = report.changes.iter().map(|change| printable(change) + "\n").collect();
    let layouts = listed(&report.layouts, 24);
    let footnotes = [
        (!report.echoes.is_empty())
            .then(|| format!("These changes also show in {}; --all lists the fields.", listed(&report.echoes, 24))),
        match (report.changes.is_empty(), layouts.is_empty()) {
            (true, true) => Some("The meaning is the same. Only the bytes of two wrong digests differ.".to_owned()),
            (true, false) => Some(format!("The meaning is the same. Only the layout differs: {layouts}.")),
            (false, false) => Some(format!("The layout differs too: {layouts}.")),
            (false, true) => None,
        },
    ];
    out.extend(footnotes.into_iter().flatten().map(|footnote| paint(FAINT, footnote) + "\n"));
    args.output.styled(&out)?;
    Ok(report.changes.is_empty().into())
}

fn reflect(path: &Path, container: &Container<'_>) -> Option<Reflection> {
    let unreadable = |error: &_| warn(&format!("{}: {error}; only the parts' fields are compared", files::label(path)));
    Reflection::of(container).inspect_err(unreadable).ok()
}
