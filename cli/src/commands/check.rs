//! `dxschema check`.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use dxschema_project::{Checked, Error, Project};
use dxschema_shader::validate::FILE_UNREADABLE;
use serde_json::json;

use crate::excerpt::Rendered;
use crate::findings::{Report, Style, are_ok};
use crate::pdbs::Pdbs;
use crate::policy::Leniency;
use crate::text::counted;
use crate::{Answer, CannotRun, batch, files};

/// Validate and link every shader and pipeline of a project
///
/// The project file names the folders of compiled shaders, the policy, and each pipeline with its stages, root
/// signature, input layout and target formats.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema check
  dxschema check renderer/dxschema.toml --format github

A project file:
  version = 1
  shaders = [\"build/shaders\"]

  [policy]
  max-shader-model = \"6.6\"

  [pipeline.lit]
  stages = [\"build/shaders/lit_vs.dxil\", \"build/shaders/lit_ps.dxil\"]
  root-signature = \"shaders/lit_root.hlsl\"
  input-layout = [{ semantic = \"POSITION\", format = \"R32G32B32_FLOAT\" }]
  render-targets = [\"R16G16B16A16_FLOAT\"]")]
pub struct Args {
    /// The project file, or its folder
    #[arg(value_name = "PROJECT.toml", default_value = Project::FILE_NAME)]
    project: PathBuf,
    /// Check this many shaders or pipelines at a time [default: one per processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    leniency: Leniency,
    #[command(flatten)]
    pdbs: Pdbs,
}

/// Reads a project file, and shows a mistake in its place.
pub fn open(path: &Path) -> Result<Project> {
    let project = if files::is_stream(path) {
        Project::parse(&files::read(path)?, files::label(path))
    } else {
        Project::open(path)
    };
    project.map_err(|error| match error {
        Error::Mistake(mistake) => Rendered(mistake.styled()).into(),
        error => CannotRun(format!("{:#}", anyhow::Error::from(error))).into(),
    })
}

pub fn run(args: &Args) -> Result<Answer> {
    let mut project = open(&args.project)?;
    args.leniency.add_to(&mut project.policy);
    let found = batch::threads(args.jobs)?.install(|| project.check());
    found.files.iter().for_each(|path| files::protect(path));

    let (mut batch, mut report, mut unreadable) = (args.style.batch(), Report::new(&args.style), 0);
    let has_failed = |it: &&Checked| it.pipeline.is_some() && !are_ok(&it.findings);
    let (pipelines, failed) = (project.pipelines.len(), found.checked.iter().filter(has_failed).count());
    for Checked { file, pipeline, mut findings, .. } in found.checked {
        args.pdbs.locate(&file, &mut findings, || files::read(&file).ok());
        unreadable += findings.iter().filter(|finding| finding.rule == FILE_UNREADABLE.id).count();
        let file = file.to_string_lossy();
        let subject =
            pipeline.map_or_else(|| json!({ "file": file }), |name| json!({ "file": file, "pipeline": name }));
        report.add(&file, subject, findings, batch.text());
    }
    let kinds = [("shader", report.failed - failed, report.checked - pipelines), ("pipeline", failed, pipelines)];
    report.finish(&args.style, batch, &kinds)?;
    if unreadable > 0 {
        bail!(CannotRun(format!("{} could not be read", counted(unreadable, "file"))));
    }
    Ok((report.failed == 0).into())
}
