//! `dxschema validate`.

mod options;

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use dxschema_runtime::Finding;
use dxschema_shader::validate::{self, FILE_UNREADABLE};
use serde_json::json;

use crate::batch::Batch;
use crate::files::{self, Output};
use crate::folders::{self, Candidate};
use crate::text::{ERROR, GOOD, counted, paint, printable};
use crate::{Answer, CannotRun, findings};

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
    let (mut batch, mut totals) = (Batch::new(&args.output, args.json), Totals::default());
    let check = |candidate: &Candidate| Report::of(candidate, &options, args.json);
    batch.run(&candidates, args.jobs, check, |report, text| totals.add(report, text))?;
    if totals.files == 0 {
        return Err(CannotRun("there is no container to check in the folders given".to_owned()).into());
    }
    batch.finish(&totals.summary())?;
    if totals.unreadable > 0 {
        return Err(CannotRun(format!("{} could not be read", counted(totals.unreadable, "file"))).into());
    }
    Ok((totals.invalid == 0).into())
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
            crate::json::line(&json!({ "file": file, "ok": ok, "findings": findings::json(&found) }))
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
            crate::fail(&reason);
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
