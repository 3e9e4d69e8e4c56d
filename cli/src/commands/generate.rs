//! `dxschema generate`.

use std::path::PathBuf;

use anyhow::Result;
use dxschema_codegen::project::Tables;
use dxschema_codegen::{Options, Schema};

use crate::excerpt::Rendered;
use crate::files::{self, Output};
use crate::{Answer, CannotRun};

/// Check a schema and write its Rust
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema generate engine.toml -o src/engine.rs
  dxschema generate --builtin -o generated")]
pub struct Args {
    /// The schema, a TOML file
    #[arg(value_name = "SCHEMA", required_unless_present = "builtin")]
    schema: Option<PathBuf>,
    /// Write the built-in tables instead, a module each, into the folder that -o names
    #[arg(long, conflicts_with = "schema")]
    builtin: bool,
    /// The path by which the code reaches the dxschema crate
    #[arg(long, value_name = "PATH", default_value = "::dxschema")]
    runtime: String,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    let options = Options::default().runtime(&args.runtime).map_err(cannot_run)?;
    let Some(path) = &args.schema else { return write_builtin(&options, &args.output) };
    let schema =
        Schema::from_text(files::label(path), &files::read_text(path)?).map_err(|error| Rendered(error.to_string()))?;
    schema.files().for_each(files::protect);
    args.output.plain(&schema.rust(&options))?;
    Ok(Answer::Yes)
}

fn write_builtin(options: &Options, output: &Output) -> Result<Answer> {
    let folder = output.path();
    if folder.as_os_str() == "-" {
        return Err(CannotRun("--builtin writes several files; name a folder with -o".to_owned()).into());
    }
    std::fs::create_dir_all(folder)
        .map_err(|error| CannotRun(format!("cannot create {}: {error}", folder.display())))?;
    for (name, text) in Tables::builtin()?.modules(options) {
        files::write(&folder.join(name), text.as_bytes())?;
    }
    Ok(Answer::Yes)
}

fn cannot_run(error: dxschema_codegen::Error) -> CannotRun {
    CannotRun(error.to_string().trim_start_matches("error: ").to_owned())
}
