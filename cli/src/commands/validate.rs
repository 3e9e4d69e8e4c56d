//! `dxschema validate`.

mod options;

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use dxschema::Finding;
use dxschema_shader::validate::{self, FILE_UNREADABLE};
use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;
use serde_json::json;

use crate::files::{self, Output};
use crate::folders::{self, Candidate};
use crate::text::{ERROR, GOOD, counted, paint, printable};
use crate::{Answer, CannotRun, findings};

/// The files whose reports are held at once, to be printed in order.
const BATCH: usize = 512;

/// Check shaders, libraries and root signatures, without a GPU
///
/// Refuses what Microsoft's dxv refuses, checks the digest and HASH, and warns of what would fail only on a GPU.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema validate build/shaders
  dxschema validate lit_vs.dxil lit_ps.dxil --root-signature lit_root.hlsl
  dxschema validate build/shaders --deny-feature doubles --deny-feature int64 --json
  dxschema validate build/shaders --max-shader-model 6.5 --deny-warnings --allow root-too-large")]
pub struct Args {
    /// Containers, PDBs, folders to search for containers, or `-` for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Print one line of JSON per file
    #[arg(long)]
    json: bool,
    /// Check this many files at a time [default: one per processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    demands: options::Demands,
}

/// What checking one file gave.
struct Report {
    text: String,
    ok: bool,
    warnings: usize,
    /// Why the file could not be read.
    failure: Option<CannotRun>,
}

#[derive(Default)]
struct Totals {
    files: usize,
    invalid: usize,
    unreadable: usize,
    warnings: usize,
}

pub fn run(args: &Args) -> Result<Answer> {
    let options = args.demands.options()?;
    let candidates = folders::candidates(&args.paths);
    let threads = args.jobs.map_or(0, NonZero::get).min(BATCH);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(if candidates.len() > 1 { threads } else { 1 }).build();
    let pool = pool.map_err(|error| CannotRun(format!("cannot start threads: {error}")))?;
    // It draws only if standard error is a terminal.
    let bar = ProgressBar::new(candidates.len() as u64).with_finish(ProgressFinish::AndClear);

    let (mut totals, mut text) = (Totals::default(), String::new());
    for batch in candidates.chunks(BATCH) {
        let check = |candidate| {
            let report = Report::of(candidate, &options, args.json);
            bar.inc(1);
            report
        };
        let reports: Vec<Report> = pool.install(|| batch.par_iter().with_max_len(4).filter_map(check).collect());
        bar.suspend(|| {
            reports.into_iter().for_each(|report| totals.add(report, &mut text));
            // A file is written whole at the end.
            if files::is_stream(args.output.path()) { write(args, &std::mem::take(&mut text)) } else { Ok(()) }
        })?;
    }
    drop(bar);

    if totals.files == 0 {
        return Err(CannotRun("there is no container to check in the folders given".to_owned()).into());
    }
    if !args.json {
        text += &totals.summary();
    }
    write(args, &text)?;
    if totals.unreadable > 0 {
        return Err(CannotRun(format!("{} could not be read", counted(totals.unreadable, "file"))).into());
    }
    Ok((totals.invalid == 0).into())
}

fn write(args: &Args, text: &str) -> Result<()> {
    if args.json { args.output.plain(text) } else { args.output.styled(text) }
}

impl Report {
    /// `None` for a file in a folder that is no container.
    fn of(candidate: &Candidate, options: &validate::Options, as_json: bool) -> Option<Self> {
        let (found, failure) = match candidate.read().transpose()? {
            Ok(bytes) => (validate::check(&bytes, options), None),
            Err(error) => (vec![FILE_UNREADABLE.finding(error.to_string())], error.downcast().ok()),
        };
        let ok = findings::are_ok(&found);
        let text = if as_json {
            let file = candidate.path.to_string_lossy();
            format!("{}\n", json!({ "file": file, "ok": ok, "findings": findings::json(&found) }))
        } else if failure.is_some() {
            String::new()
        } else {
            let line = |finding: &Finding| {
                format!("{}: {}\n", printable(&files::label(&candidate.path)), findings::line(finding))
            };
            found.iter().map(line).collect()
        };
        Some(Self { text, ok, warnings: found.iter().filter(|finding| !finding.is_error()).count(), failure })
    }
}

impl Totals {
    fn add(&mut self, report: Report, text: &mut String) {
        text.push_str(&report.text);
        self.files += 1;
        self.invalid += usize::from(!report.ok);
        self.warnings += report.warnings;
        if let Some(CannotRun(reason)) = report.failure {
            self.unreadable += 1;
            crate::note(&format!("{} {}", paint(ERROR, "error:"), printable(&reason)));
        }
    }

    fn summary(&self) -> String {
        let files = counted(self.files, "file");
        let warnings =
            if self.warnings > 0 { format!(", {}", counted(self.warnings, "warning")) } else { String::new() };
        match self.invalid {
            0 => format!("{} {files} checked{warnings}\n", paint(GOOD, "ok:")),
            invalid => format!("{} {invalid} of {files}{warnings}\n", paint(ERROR, "failed:")),
        }
    }
}
