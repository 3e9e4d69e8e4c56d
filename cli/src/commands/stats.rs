//! `dxschema stats`.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use dxschema_runtime::ErrorKind;
use dxschema_shader::Shader;
use dxschema_shader::stats::{Measure, Stats};
use dxschema_text::stats;
use serde_json::Value;

use crate::batch::{self, Batch, Outcome, Said, Tally};
use crate::files::{self, Output};
use crate::folders::{self, Candidate};
use crate::pdbs::Pdbs;
use crate::text::{FAINT, HEADING, counted, grouped, listed, paint, printable};
use crate::{Answer, containers};

const CAVEAT: &str = "These figures describe the compiler's output, and not what a driver makes of it.";

/// Show what shaders cost: instructions by kind, loops, live values and memory
///
/// The figures are counted from the code, so stripped shaders have them too. They describe DXIL or FXC's tokens, and
/// not what a driver makes of those. With debug information, one shader's costs are also given by function and line.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema stats lit_ps.dxil --pdb build/pdbs
  dxschema stats build/shaders --sort samples
  dxschema stats build/shaders --json | jq 'select(.live_values > 64).file'")]
pub struct Args {
    /// Containers, PDBs, folders to search for containers, or `-` for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Put the highest first: `instructions`, `samples`, `live_values`, `size` or any other figure. `file` is the default
    #[arg(long, value_name = "KEY", value_parser = order)]
    sort: Option<Order>,
    /// How many functions and lines of one shader to show
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Print one line of JSON per file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pdbs: Pdbs,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy)]
enum Order {
    File,
    Highest(Measure),
}

fn order(key: &str) -> dxschema_runtime::Result<Order> {
    if ["file", "name"].contains(&key) { Ok(Order::File) } else { key.parse().map(Order::Highest) }
}

pub fn run(args: &Args) -> Result<Answer> {
    match batch::single(&args.paths).filter(|_| !args.json) {
        Some(path) => one(args, path),
        None => many(args),
    }
}

fn one(args: &Args, path: &Path) -> Result<Answer> {
    let (shader, label) = (args.pdbs.attach(path, containers::open(path)?), files::label(path));
    let mut text =
        format!("{}\n{}", paint(HEADING, printable(&label)), stats::styled(&shader.stats().context(label.clone())?));
    if let Some(costs) = shader.source_costs().context(label.clone())? {
        text += &stats::source_styled(&costs, &shader.sources().context(label)?.unwrap_or_default(), args.top);
    }
    args.output.styled(&format!("{text}\n{}\n", paint(FAINT, CAVEAT)))?;
    Ok(Answer::Yes)
}

/// Lines are written as they come, unless they must be sorted.
fn many(args: &Args) -> Result<Answer> {
    let (candidates, is_single) = (folders::candidates(&args.paths), batch::single(&args.paths).is_some());
    let sorted_by = if let Some(Order::Highest(measure)) = args.sort { Some(measure) } else { None };
    let columns: Vec<(Measure, String)> =
        (Measure::MAIN.into_iter().chain(sorted_by.filter(|own| !Measure::MAIN.contains(own))))
            .map(|measure| (measure, format!("{measure:>9}  ")))
            .collect();
    let work = |&at: &usize| {
        let path = &candidates[at].path;
        let (stats, said) = match count(args, &candidates[at], is_single).transpose()? {
            Ok((stats, Some(json))) => (Some(stats), Ok(Said::Json(json))),
            Ok((stats, None)) => (Some(stats.clone()), Ok(Said::Text(row(&columns, &stats, path)))),
            Err(error) => (None, Err(error)),
        };
        let said = said.map(|said| (said, Answer::Yes));
        Some((path, stats, Outcome::new(&path.to_string_lossy(), &files::label(path), said, args.json)))
    };
    let (mut batch, mut tally) = (Batch::new(&args.output, args.json), Tally::default());
    let titles =
        || paint(FAINT, columns.iter().map(|(_, title)| &title[..]).chain(["file"]).collect::<String>()) + "\n";
    let (mut titles, mut held, mut programs, mut instructions) = ((!args.json).then(titles), Vec::new(), Vec::new(), 0);
    batch.run(&Vec::from_iter(0..candidates.len()), None, work, |(path, stats, outcome), text| {
        text.extend(titles.take());
        match sorted_by {
            Some(measure) => held.push((Reverse(stats.as_ref().map(|stats| stats.get(measure))), outcome)),
            None => tally.add(outcome, text),
        }
        if let Some(stats) = stats.filter(|_| !args.json) {
            programs.push((stats.program, path.as_path()));
            instructions += u64::from(stats.instructions);
        }
    })?;
    held.sort_by_key(|(figure, _)| *figure);
    held.into_iter().for_each(|(_, outcome)| tally.add(outcome, batch.text()));
    let total = format!("{} with {} instructions.", counted(programs.len(), "shader"), grouped(instructions));
    tally.finish(batch, &format!("\n{}{total} {}\n", same_programs(programs), paint(FAINT, CAVEAT)))
}

/// `None` for a file among several that has no program, such as a root signature.
fn count(args: &Args, candidate: &Candidate, is_single: bool) -> Result<Option<(Stats, Option<Value>)>> {
    let Some(shader) = candidate.read()?.map(Shader::from_vec).transpose()? else { return Ok(None) };
    let stats = match shader.stats() {
        Err(error) if error.kind() == ErrorKind::Unsupported && !is_single => return Ok(None),
        stats => stats?,
    };
    let mut json = args.json.then(|| stats::json(&stats));
    if let Some(Value::Object(keys)) = &mut json {
        keys.extend(args.pdbs.attach(&candidate.path, shader).source_costs()?.iter().flat_map(stats::source_json));
    }
    Ok(Some((stats, json)))
}

/// Each figure stands under its column's title.
fn row(columns: &[(Measure, String)], stats: &Stats, path: &Path) -> String {
    let cell =
        |(measure, title): &(Measure, String)| format!("{:>1$}  ", grouped(stats.get(*measure)), title.len() - 2);
    columns.iter().map(cell).collect::<String>() + &printable(&files::label(path)) + "\n"
}

fn same_programs(mut programs: Vec<([u8; 16], &Path)>) -> String {
    const MOST_NAMED: usize = 20;
    programs.sort_by_key(|&(program, _)| program);
    let mut groups: Vec<_> = programs.chunk_by(|one, next| one.0 == next.0).filter(|group| group.len() > 1).collect();
    groups.sort_by_key(|group| group[0].1);
    let names = |group: &[(_, &Path)]| listed(group.iter().map(|(_, path)| printable(&files::label(path))), MOST_NAMED);
    groups.into_iter().map(|group| ["The same program: ", &names(group), "\n"].concat()).collect()
}
