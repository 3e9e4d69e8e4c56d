//! `dxschema sources`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use dxschema_shader::debug::{Export, Sources};
use serde_json::{Value, json};

use crate::files::{self, Output};
use crate::pdbs::Pdbs;
use crate::text::{Table, counted, printable};
use crate::{Answer, CannotRun, containers};

/// List or write the source files in debug information, and print the command that compiles them
///
/// The command is to be run in the folder that -o names. No file is written outside it, and none there is replaced.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema sources lit_ps.pdb
  dxschema sources shipped/lit_ps.dxil --pdb build/pdbs -o lit_source")]
pub struct Args {
    /// A PDB, a shader with debug information, or `-` for standard input
    file: PathBuf,
    /// Write the files into this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pdbs: Pdbs,
}

pub fn run(args: &Args) -> Result<Answer> {
    let (shader, label) = (args.pdbs.attach(&args.file, containers::open(&args.file)?), files::label(&args.file));
    let Some(sources) = shader.sources().context(label.clone())? else {
        bail!("{label} has no source in it; compile with -Zi or -Zs, and give its PDB or --pdb DIR");
    };
    let export = sources.export().context(label)?;
    args.output.iter().try_for_each(|folder| write(folder, &sources, &export))?;

    let words: Vec<String> = export.arguments.iter().map(|argument| printable(argument)).collect();
    let command = format!("{} {}", sources.compiler, shlex::try_join(words.iter().map(String::as_str))?);
    let (output, files) = (Output::from(PathBuf::from("-")), sources.files.iter().zip(&export.paths));
    if args.json {
        let files = files.map(
            |(file, path)| json!({"name": file.path, "path": path.to_string_lossy(), "size": file.contents.len()}),
        );
        output.json(&json!({"files": files.collect::<Value>(), "arguments": export.arguments, "command": command}))?;
    } else {
        let (mut table, mut text) = (Table::new(&[]), String::new());
        for (file, path) in files {
            let origin = (path != Path::new(file.path.trim_start_matches("./")))
                .then(|| format!("from {}", printable(&file.path)));
            table.row(
                [printable(&path.to_string_lossy()), counted(file.contents.len(), "byte")].into_iter().chain(origin),
            );
        }
        table.write(&mut text, 0);
        output.plain(&format!("{text}\n{command}\n"))?;
    }
    Ok(Answer::Yes)
}

/// Looks at every place before it writes any.
fn write(folder: &Path, sources: &Sources, export: &Export) -> Result<()> {
    if files::is_stream(folder) {
        bail!(CannotRun("-o names a folder here".to_owned()));
    }
    let files = || sources.files.iter().zip(&export.paths).map(|(file, path)| (&file.contents, folder.join(path)));
    for (contents, path) in files() {
        let refusal = match path.ancestors().take_while(|&step| step != folder).find(|step| step.is_symlink()) {
            Some(link) => format!("{} is a link, which may lead out of the folder", link.display()),
            None if path.exists() && !(path.is_file() && std::fs::read(&path).is_ok_and(|own| own == *contents)) => {
                format!("{} exists with other contents", path.display())
            }
            None => continue,
        };
        bail!(CannotRun(format!("{refusal}; nothing was written, so name an empty folder")));
    }
    for (contents, path) in files().filter(|(_, path)| !path.exists()) {
        path.parent().into_iter().try_for_each(files::create_folder)?;
        files::write(&path, contents)?;
    }
    Ok(())
}
