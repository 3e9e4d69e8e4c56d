//! `dxschema stats`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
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
use crate::text::{FAINT, HEADING, Table, counted, grouped, listed, paint, printable};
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

/// What is kept of a shader until all can be put in order.
struct Row<'a> {
    path: &'a Path,
    stats: Stats,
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

fn many(args: &Args) -> Result<Answer> {
    let (candidates, is_single) = (folders::candidates(&args.paths), batch::single(&args.paths).is_some());
    let measure = if let Some(Order::Highest(measure)) = args.sort { Some(measure) } else { None };
    let work = |&at: &usize| {
        let (path, counted) = (&candidates[at].path, count(args, &candidates[at], is_single).transpose()?);
        let row = counted.as_ref().ok().map(|(stats, _)| Row { path, stats: stats.clone() });
        let said = counted.map(|(_, json)| (json.map_or(Said::Text(String::new()), Said::Json), Answer::Yes));
        Some((row, Outcome::new(&path.to_string_lossy(), &files::label(path), said, args.json)))
    };
    let (mut batch, mut tally, mut rows, mut held) =
        (Batch::new(&args.output, args.json), Tally::default(), Vec::new(), Vec::new());
    batch.run(&Vec::from_iter(0..candidates.len()), None, work, |(row, outcome), text| {
        match measure.filter(|_| args.json) {
            Some(measure) => held.push((Reverse(row.as_ref().map(|row| row.stats.get(measure))), outcome)),
            None => tally.add(outcome, text),
        }
        rows.extend(row.filter(|_| !args.json));
    })?;
    held.sort_by_key(|(figure, _)| *figure);
    held.into_iter().for_each(|(_, outcome)| tally.add(outcome, batch.text()));
    rows.sort_by_key(|row| measure.map(|measure| Reverse(row.stats.get(measure))));
    tally.finish(batch, &table(&rows, measure))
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

fn table(rows: &[Row<'_>], sorted_by: Option<Measure>) -> String {
    let columns: Vec<Measure> =
        Measure::MAIN.into_iter().chain(sorted_by.filter(|own| !Measure::MAIN.contains(own))).collect();
    let titles: Vec<String> = columns.iter().map(|measure| format!("{measure:>7}")).collect();
    let mut table = Table::new(&titles.iter().map(String::as_str).chain(["file"]).collect::<Vec<_>>());
    let name = |row: &Row<'_>| printable(&files::label(row.path));
    let mut programs = BTreeMap::<_, Vec<&Row<'_>>>::new();
    for row in rows {
        let figures = columns
            .iter()
            .zip(&titles)
            .map(|(&measure, title)| format!("{:>1$}", grouped(row.stats.get(measure)), title.len()));
        table.row(figures.chain([name(row)]));
        programs.entry(row.stats.program).or_default().push(row);
    }
    let mut out = String::new();
    table.write(&mut out, 0);
    let mut twins: Vec<_> = programs.into_values().filter(|twins| twins.len() > 1).collect();
    twins.sort_by_key(|twins| twins[0].path);
    out.push('\n');
    out.extend(
        twins
            .iter()
            .map(|twins| format!("The same program: {}\n", listed(twins.iter().map(|row| name(row)), usize::MAX))),
    );
    let instructions = grouped(rows.iter().map(|row| u64::from(row.stats.instructions)).sum());
    format!("{out}{} with {instructions} instructions. {}\n", counted(rows.len(), "shader"), paint(FAINT, CAVEAT))
}
