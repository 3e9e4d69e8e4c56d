//! `dxschema generate`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use dxschema_codegen::project::Tables;
use dxschema_codegen::{CHeader, Folder, Options, Schema};

use crate::excerpt::Rendered;
use crate::files::{self, Depfile, Output};
use crate::{Answer, CannotRun};

/// Check a schema and write its Rust or C
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema generate engine.toml -o src/engine.rs
  dxschema generate engine.toml --lang c -o engine.h
  dxschema generate schemas -o src/generated
  dxschema generate --builtin --lang c -o dxschema.h
  dxschema generate --json-schema -o dxschema.schema.json")]
pub struct Args {
    /// The schema, a TOML file; or a folder of them, for a file each in the folder that -o names
    #[arg(value_name = "SCHEMA", required_unless_present_any = ["builtin", "json_schema"])]
    schema: Option<PathBuf>,
    /// Write the built-in tables instead: as Rust, a module each in the folder that -o names, and as C one header
    #[arg(long, conflicts_with = "schema")]
    builtin: bool,
    /// Describe the schema language itself as a JSON Schema, with which editors complete and explain keys
    #[arg(long, conflicts_with_all = ["schema", "builtin", "lang"])]
    json_schema: bool,
    /// The language to write
    #[arg(long, value_enum, default_value_t = Language::Rust)]
    lang: Language,
    /// The path by which Rust reaches the dxschema crate
    #[arg(long, value_name = "PATH", default_value = "::dxschema")]
    runtime: String,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    depfile: Depfile,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    /// Views, models, readers and writers
    Rust,
    /// Constants, lists, names and packed structs, in C11 that is also C++
    C,
}

pub fn run(args: &Args) -> Result<Answer> {
    let options = Options::default().runtime(&args.runtime).map_err(cannot_run)?;
    let output = &args.output;
    match (&args.schema, args.lang) {
        _ if args.json_schema => {
            let described: serde_json::Value = serde_json::from_str(&dxschema_codegen::json_schema())?;
            output.plain(&format!("{described:#}\n"))?
        }
        (None, Language::Rust) => {
            write_all(output_folder(output, "--builtin")?, &Tables::builtin()?.modules(&options))?
        }
        (None, Language::C) => write_header(output, "dxschema.h".as_ref(), &Tables::builtin()?.c()?)?,
        (Some(path), _) if !files::is_stream(path) && path.is_dir() => write_folder(path, args, &options)?,
        (Some(path), language) => {
            let schema = load_schema(path)?;
            match language {
                Language::Rust => output.plain(&schema.rust(&options))?,
                Language::C => write_header(output, &path.with_extension("h"), &schema.c().map_err(rendered)?)?,
            }
        }
    }
    args.depfile
        .write(output, args.schema.iter().filter(|path| path.is_dir()).cloned().collect::<Vec<_>>().as_slice())?;
    Ok(Answer::Yes)
}

/// Reads and checks a schema and its imports, none of which an output may then replace.
pub fn load_schema(path: &Path) -> Result<Schema> {
    let schema = Schema::from_text(files::label(path), &files::read_text(path)?).map_err(rendered)?;
    schema.files().for_each(files::protect);
    Ok(schema)
}

/// Writes a header to the output, or under the file name of `usual` if that is a folder.
fn write_header(output: &Output, usual: &Path, header: &CHeader) -> Result<()> {
    match usual.file_name().filter(|_| !files::is_stream(output.path()) && output.path().is_dir()) {
        Some(name) => files::write(&output.path().join(name), header.text().as_bytes())?,
        None => output.plain(header.text())?,
    }
    header.left_out().iter().for_each(|sentence| crate::note(sentence));
    Ok(())
}

fn write_folder(path: &Path, args: &Args, options: &Options) -> Result<()> {
    let target = output_folder(&args.output, "a folder of schemas")?;
    let folder = Folder::load(path).map_err(rendered)?;
    folder.files().for_each(files::protect);
    let headers = match args.lang {
        Language::Rust => return write_all(target, &folder.rust(options)),
        Language::C => folder.c().map_err(rendered)?,
    };
    let texts: Vec<(String, String)> =
        headers.iter().map(|(name, header)| (name.clone(), header.text().into())).collect();
    write_all(target, &texts)?;
    let left_out: BTreeSet<&String> = headers.iter().flat_map(|(_, header)| header.left_out()).collect();
    left_out.into_iter().for_each(|sentence| crate::note(sentence));
    Ok(())
}

fn output_folder<'o>(output: &'o Output, what: &str) -> Result<&'o Path> {
    if files::is_stream(output.path()) {
        return Err(CannotRun(format!("{what} writes several files; name a folder with -o")).into());
    }
    Ok(output.path())
}

fn write_all(folder: &Path, outputs: &[(String, String)]) -> Result<()> {
    files::create_folder(folder)?;
    outputs.iter().try_for_each(|(name, text)| files::write(&folder.join(name), text.as_bytes()))
}

fn rendered(error: dxschema_codegen::Error) -> Rendered {
    Rendered(error.to_string())
}

fn cannot_run(error: dxschema_codegen::Error) -> CannotRun {
    CannotRun(error.to_string().trim_start_matches("error: ").to_owned())
}
