//! `dxschema link`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use dxschema_runtime::program::ShaderKind;
use dxschema_shader::{Shader, link};
use dxschema_text::findings as forms;
use serde_json::json;

use crate::findings::{self, Format, Style};
use crate::policy::{Leniency, NamedRoot};
use crate::text::{GOOD, counted, paint};
use crate::{Answer, CannotRun, files};

/// Check that the stages of a pipeline, or the libraries of a state object, fit together
///
/// Each graphics stage is compared with the one before it: semantics, registers, components and types, and also patch
/// constants, control points, primitives and payloads. The stages need not make a whole pipeline.
///
/// Libraries are checked as one whole ray tracing pipeline or work graph: hit groups, associations, root signatures,
/// payload and record sizes, recursion and missing nodes.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema link lit_vs.dxil lit_ps.dxil
  dxschema link terrain_{vs,hs,ds,ps}.dxil --root-signature terrain.rts --json
  dxschema link rays.dxil materials.dxil")]
pub struct Args {
    /// Two or more shaders in pipeline order, or one or more libraries
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The geometry shader stream that is rasterized
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..4))]
    stream: u32,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    leniency: Leniency,
    #[command(flatten)]
    root: NamedRoot,
}

pub fn run(args: &Args) -> Result<Answer> {
    let mut options = link::Options::default();
    (options.rasterized_stream, options.root_signature) = (args.stream, args.root.read()?);
    let names: Vec<String> = args.files.iter().map(|path| files::label(path)).collect();
    let files = args.files.iter().map(|path| files::read(path)).collect::<Result<Vec<_>>>()?;
    let shaders: Vec<_> = files.into_iter().map(Shader::from_vec).collect();
    let stage = |shader: &dxschema_runtime::Result<Shader>| shader.as_ref().ok()?.reflect().ok()?.stage;
    let is_state_object = stage(&shaders[0]) == Some(ShaderKind::LIBRARY);
    if shaders.len() < 2 && !is_state_object {
        bail!(CannotRun("there is nothing to link with; name two or more stages, or a library".to_owned()));
    }
    let named = names.iter().map(String::as_str).zip(shaders.iter().map(Result::as_ref));
    let found = args.leniency.options().apply(Shader::link_files(named, &options));

    let (ok, output) = (findings::are_ok(&found), &args.style.output);
    let lines =
        |form: fn(Option<&str>, &_) -> String, file| found.iter().map(|it| form(file, it) + "\n").collect::<String>();
    // A finding is about two files, and these forms place it in one.
    let first = &*names[0];
    match args.style.format() {
        Format::Json => output.json(&json!({ "ok": ok, "findings": forms::json(&found) })),
        Format::Sarif => output.json(&forms::sarif(found.iter().map(|finding| (first, finding)))),
        Format::Github => output.plain(&lines(forms::github, Some(first))),
        Format::Msbuild => output.plain(&lines(forms::msbuild, Some(first))),
        Format::Plain => {
            let fit = if is_state_object {
                "the state object is whole".to_owned()
            } else {
                format!("{} fit together", counted(names.len(), "stage"))
            };
            let summary = if ok { format!("{} {fit}\n", paint(GOOD, "ok:")) } else { String::new() };
            output.styled(&(lines(forms::styled, None) + &summary))
        }
    }?;
    Ok(ok.into())
}
