//! `dxschema diff`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use dxschema_shader::Shader;
use dxschema_text::diff::{self, Change, Report};
use serde_json::{Value, json};

use crate::batch::{Batch, Outcome, Said, Tally};
use crate::files::{self, Output};
use crate::folders::{self, Candidate};
use crate::pdbs::Pdbs;
use crate::text::{ERROR, GOOD, HEADING, counted, paint, printable};
use crate::{Answer, CannotRun, containers, warn};

const JSON: &str = r#"Print JSON; for folders, one line per file

{"status": "identical"|"equivalent"|"changed"|"added"|"removed", "same": whether the exit status is 0,
 "costs": {KEY: {"old", "new"}}, "lines": [{"place", "text", "old", "new"}],
 "changes": [{"topic", "message", "hunks": [[lines that start with "-", "+" or " "]]}],
 "echoes": [parts that repeat a change], "layouts": [what is only laid out in another way]}

`topic` is target, settings, features, bindings, signatures, library, root-signature, code, parts or digest."#;

/// Say what changed between two containers or two builds, by meaning
///
/// Costs come first, and with debug information the lines of the source that account for them.
///
/// The exit status is 1 if anything differs, including the kind of digest. It is 0 if the files are equal, or if they
/// only lay the same contents out in another way. The containers in two folders are matched by their paths,
/// and those that grew most come first.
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
    /// Also list the fields that only repeat a change, and for folders every changed instruction
    #[arg(long)]
    all: bool,
    /// Print JSON; for folders, one line per file
    #[arg(long, long_help = JSON)]
    json: bool,
    #[command(flatten)]
    pdbs: Pdbs,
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
    let report = compare(args, (&args.old, containers::open(&args.old)?), (&args.new, containers::open(&args.new)?))?;
    if args.json {
        args.output.json(&json(&report))?;
    } else {
        args.output.styled(&report.styled())?;
    }
    Ok(report.is_same().into())
}

fn compare(args: &Args, old: (&Path, Shader), new: (&Path, Shader)) -> Result<Report> {
    let mut options = diff::Options::default();
    options.all = args.all;
    let labels = format!("{} and {}", files::label(old.0), files::label(new.0));
    let is_same = old.1.bytes() == new.1.bytes();
    let [old, new] = [old, new].map(|(path, shader)| if is_same { shader } else { args.pdbs.attach(path, shader) });
    let report = diff::shaders(&old, &new, &options).with_context(|| labels.clone())?;
    report.warnings.iter().for_each(|warning| warn(&format!("{labels}: {warning}")));
    Ok(report)
}

fn two_folders(args: &Args) -> Result<Answer> {
    let mut pairs: BTreeMap<PathBuf, Pair> = BTreeMap::new();
    folders::by_inner_path(&args.old).for_each(|(path, own)| pairs.entry(path).or_default().old = Some(own));
    folders::by_inner_path(&args.new).for_each(|(path, own)| pairs.entry(path).or_default().new = Some(own));
    let work = |(path, pair): &(PathBuf, Pair)| {
        let name = path.to_string_lossy();
        let described = pair.describe(args, &name).transpose()?;
        let growth = described.as_ref().ok().and_then(|&(.., growth)| growth);
        Some((growth, Outcome::new(&name, &name, described.map(|(said, answer, _)| (said, answer)), args.json)))
    };
    let (mut batch, mut tally, mut outcomes) = (Batch::new(&args.output, args.json), Tally::default(), Vec::new());
    batch.run(&Vec::from_iter(pairs), None, work, |outcome, _| outcomes.push(outcome))?;
    outcomes.sort_by_key(|&(growth, _)| Reverse(growth));
    outcomes.into_iter().for_each(|(_, outcome)| tally.add(outcome, batch.text()));
    let summary = match (tally.noes, counted(tally.files, "file")) {
        (0, files) => format!("{} {files} compared\n", paint(GOOD, "same:")),
        (count, files) => format!("{} {count} of {files}\n", paint(ERROR, "different:")),
    };
    tally.finish(batch, &summary)
}

impl Pair {
    /// With how many instructions it has grown, if it has changed. `None` if neither file is a container.
    fn describe(&self, args: &Args, name: &str) -> Result<Option<(Said, Answer, Option<i64>)>> {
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
                return Ok(Some((said, Answer::No, None)));
            }
        };
        let parse = |(path, bytes)| anyhow::Ok((path, Shader::from_vec(bytes).with_context(|| files::label(path))?));
        let mut report = compare(args, parse(old)?, parse(new)?)?;
        let said = match (args.json, report.is_same()) {
            (true, _) => Said::Json(json(&report)),
            (false, true) => Said::Text(String::new()),
            (false, false) => {
                report.changes.iter_mut().filter(|_| !args.all).for_each(shorten);
                let lines: String = report.styled().lines().map(|line| format!("  {line}\n")).collect();
                Said::Text(format!("{name} changed:\n{lines}"))
            }
        };
        Ok(Some((said, report.is_same().into(), (!report.is_same()).then(|| report.growth()))))
    }
}

/// Among many shaders, one's instructions should not bury the next.
fn shorten(change: &mut Change) {
    const MOST_LINES: usize = 24;
    if change.hunks.iter().map(Vec::len).sum::<usize>() > MOST_LINES {
        change.hunks.clear();
        change.message += "; --all shows them";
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
        "costs": report.costs.iter().map(|own| (own.key, json!({"old": own.old, "new": own.new}))).collect::<Value>(),
        "lines": report.lines.iter().map(|own| json!({"place": own.place, "text": own.text, "old": own.old, "new": own.new})).collect::<Value>(),
        "changes": report.changes.iter().map(change).collect::<Value>(),
        "echoes": report.echoes,
        "layouts": report.layouts,
    })
}
