//! `dxschema diff`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use dxschema_fxc::is_effect;
use dxschema_text::diff::{self, Change, Report};
use serde_json::{Value, json};

use crate::batch::{Batch, Outcome, Said, Tally};
use crate::files::{self, Output};
use crate::folders::{self, Candidate};
use crate::text::{ERROR, GOOD, HEADING, counted, paint, printable};
use crate::{Answer, CannotRun, containers, warn};

/// Say what changed between two containers or two builds, by meaning
///
/// The exit status is 1 if anything differs, including the kind of digest. It is 0 if the files are equal, or if they
/// only lay the same contents out in another way. The containers in two folders are matched by their paths.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema diff old/lit_ps.dxil new/lit_ps.dxil
  git show HEAD:lit_ps.dxil | dxschema diff - lit_ps.dxil --all
  dxschema diff old new --json | jq -r 'select(any(.changes[]?; .topic == \"bindings\")).file'")]
pub struct Args {
    /// The earlier container, PDB or folder, or `-` for standard input
    #[arg(value_name = "A")]
    old: PathBuf,
    /// The later one
    #[arg(value_name = "B")]
    new: PathBuf,
    /// Also list the fields that only repeat a change
    #[arg(long)]
    all: bool,
    /// Print JSON; for folders, one line per file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

/// The files with one path below the two folders.
#[derive(Default)]
struct Pair {
    old: Option<Candidate>,
    new: Option<Candidate>,
}

pub fn run(args: &Args) -> Result<Answer> {
    containers::one_from_standard_input(&args.old, &args.new)?;
    match (folders::is_folder(&args.old), folders::is_folder(&args.new)) {
        (true, true) => two_folders(args),
        (false, false) => two_files(args),
        (is_first, _) => {
            let (folder, other) = if is_first { (&args.old, &args.new) } else { (&args.new, &args.old) };
            bail!(CannotRun(format!("{} is a folder, but {} is not", files::label(folder), files::label(other))))
        }
    }
}

fn two_files(args: &Args) -> Result<Answer> {
    let (old, new) = (containers::read(&args.old)?, containers::read(&args.new)?);
    let report = compare(args, (&args.old, &old), (&args.new, &new))?;
    if args.json {
        args.output.json(&json(&report))?;
    } else {
        args.output.styled(&report.styled())?;
    }
    Ok(report.is_same().into())
}

fn compare(args: &Args, old: (&Path, &[u8]), new: (&Path, &[u8])) -> Result<Report> {
    let mut options = diff::Options::default();
    options.all = args.all;
    if is_effect(old.1) && is_effect(new.1) {
        return Ok(diff::effects(old.1, new.1, &options));
    }
    let report = diff::containers(&containers::parse(old.0, old.1)?, &containers::parse(new.0, new.1)?, &options);
    for warning in &report.warnings {
        warn(&format!("{} and {}: {warning}", files::label(old.0), files::label(new.0)));
    }
    Ok(report)
}

fn two_folders(args: &Args) -> Result<Answer> {
    let mut pairs: BTreeMap<PathBuf, Pair> = BTreeMap::new();
    for (folder, is_old) in [(&args.old, true), (&args.new, false)] {
        for candidate in folders::candidates(std::slice::from_ref(folder)) {
            let pair = pairs.entry(candidate.path.strip_prefix(folder)?.to_owned()).or_default();
            *if is_old { &mut pair.old } else { &mut pair.new } = Some(candidate);
        }
    }
    let work = |(path, pair): &(PathBuf, Pair)| {
        let name = path.to_string_lossy();
        Some(Outcome::new(&name, &name, pair.describe(args, &name).transpose()?, args.json))
    };
    let (mut batch, mut tally) = (Batch::new(&args.output, args.json), Tally::default());
    batch.run(&Vec::from_iter(pairs), None, work, |outcome, text| tally.add(outcome, text))?;
    let summary = match (tally.noes, counted(tally.files, "file")) {
        (0, files) => format!("{} {files} compared\n", paint(GOOD, "same:")),
        (count, files) => format!("{} {count} of {files}\n", paint(ERROR, "different:")),
    };
    tally.finish(batch, &summary)
}

impl Pair {
    /// `None` if neither file is a container.
    fn describe(&self, args: &Args, name: &str) -> Result<Option<(Said, Answer)>> {
        let name = paint(HEADING, printable(name));
        let (old, new) = match (read(self.old.as_ref())?, read(self.new.as_ref())?) {
            (Some(old), Some(new)) => (old, new),
            (None, None) => return Ok(None),
            (old, _) => {
                let status = if old.is_some() { "removed" } else { "added" };
                let said = match args.json {
                    true => Said::Json(json!({"status": status, "same": false, "changes": []})),
                    false => Said::Text(format!("{name} was {status}\n")),
                };
                return Ok(Some((said, Answer::No)));
            }
        };
        let report = compare(args, (old.0, &old.1), (new.0, &new.1))?;
        let said = match (args.json, report.is_same()) {
            (true, _) => Said::Json(json(&report)),
            (false, true) => Said::Text(String::new()),
            (false, false) => {
                let lines: String = report.styled().lines().map(|line| format!("  {line}\n")).collect();
                Said::Text(format!("{name} changed:\n{lines}"))
            }
        };
        Ok(Some((said, report.is_same().into())))
    }
}

fn read(candidate: Option<&Candidate>) -> Result<Option<(&Path, Vec<u8>)>> {
    candidate.map_or(Ok(None), |candidate| Ok(candidate.read()?.map(|bytes| (&*candidate.path, bytes))))
}

fn json(report: &Report) -> Value {
    let change =
        |change: &Change| json!({"topic": change.topic.to_string(), "message": change.message, "hunks": change.hunks});
    let status = match (report.is_identical, report.is_same()) {
        (true, _) => "identical",
        (false, true) => "equivalent",
        (false, false) => "changed",
    };
    json!({
        "status": status,
        "same": report.is_same(),
        "changes": report.changes.iter().map(change).collect::<Value>(),
        "echoes": report.echoes,
        "layouts": report.layouts,
    })
}
