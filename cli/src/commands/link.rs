//! `dxschema link`.

use std::path::PathBuf;

use anyhow::Result;
use dxschema_runtime::Finding;
use dxschema_shader::Reflection;
use dxschema_shader::link::{self, Stage};
use serde_json::json;

use crate::files::{self, Output};
use crate::text::{GOOD, counted, paint};
use crate::{Answer, CannotRun, containers, findings};

/// Check that the stages of a graphics pipeline fit together
///
/// Each stage is compared with the one before it: semantics, registers, components and types, and also patch
/// constants, control points, primitives and payloads. The stages need not make a whole pipeline.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema link lit_vs.dxil lit_ps.dxil
  dxschema link terrain_{vs,hs,ds,ps}.dxil --json")]
pub struct Args {
    /// Two or more shaders, in pipeline order
    #[arg(value_name = "FILE", required = true, num_args = 2..)]
    files: Vec<PathBuf>,
    /// The geometry shader stream that is rasterized
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..4))]
    stream: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    let (mut shaders, mut found) = (Vec::new(), Vec::<Finding>::new());
    for path in &args.files {
        let name = files::label(path);
        match containers::read(path).and_then(|bytes| Ok(Reflection::parse(&bytes)?)) {
            Ok(shader) => shaders.push((shader, name)),
            Err(error) if error.is::<CannotRun>() => return Err(error),
            Err(error) => found.push(link::LINK_STAGE.finding(format!("{name} is damaged: {}", error.root_cause()))),
        }
    }
    if found.is_empty() {
        let mut options = link::Options::default();
        options.rasterized_stream = args.stream;
        let stages: Vec<Stage<'_>> = shaders.iter().map(|(shader, name)| Stage::new(shader).named(name)).collect();
        found = link::check(&stages, &options);
    }

    let ok = findings::are_ok(&found);
    if args.json {
        args.output.json(&json!({ "ok": ok, "findings": findings::json(&found) }))?;
    } else {
        let mut text: String = found.iter().map(|finding| findings::line(finding) + "\n").collect();
        if ok {
            text += &format!("{} {} fit together\n", paint(GOOD, "ok:"), counted(shaders.len(), "stage"));
        }
        args.output.styled(&text)?;
    }
    Ok(ok.into())
}
