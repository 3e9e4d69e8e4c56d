//! `dxschema scan`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use dxschema_runtime::Container;
use dxschema_runtime::container::PartType;
use dxschema_shader::Reflection;
use dxschema_text::scan::{self, Found};
use serde_json::json;

use crate::files::{self, Output};
use crate::text::{NAME, Table, paint, printable};
use crate::{Answer, CannotRun, containers, folders, warn};

/// The most containers in one file, sound or not.
const MAX_FOUND: usize = 1_000_000;
/// How much of the name of a file or an array goes into the name of an output.
const LONGEST_NAME: usize = 48;

/// Find the containers inside archives, effects and C headers
///
/// Looks for containers that are stored uncompressed, and for C arrays such as -Fh writes. The exit status is 1 if there
/// is none.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema scan game.pak
  dxschema scan lit_ps.h water.fxo -o found && dxschema validate found")]
pub struct Args {
    /// Files of any kind, folders of them, or `-` for standard input
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// Write each container into this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Print one line of JSON per container
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Answer> {
    if args.output.as_deref().is_some_and(files::is_stream) {
        bail!(CannotRun("there may be several containers; name a folder with -o".to_owned()));
    }
    let candidates = folders::candidates(&args.paths);
    // An output may come before the input that it would replace is read.
    candidates.iter().for_each(|candidate| files::protect(&candidate.path));
    let mut folder = args.output.as_deref().map(|path| Folder { path, uses: HashMap::new() });
    let (listing, mut is_any, mut failure) = (Output::from(PathBuf::from("-")), false, None);
    let report = |error: anyhow::Error| crate::fail(&crate::describe(&error));
    for path in candidates.iter().map(|candidate| &candidate.path) {
        match containers::read(path) {
            Ok(file) => is_any |= list(args, path, &file, folder.as_mut(), &listing)?,
            // The failure that is kept decides the exit status.
            Err(error) if failure.as_ref().is_some_and(anyhow::Error::is::<CannotRun>) => report(error),
            Err(error) => failure.replace(error).into_iter().for_each(report),
        }
    }
    failure.map_or(Ok(()), Err)?;
    if !is_any {
        crate::note("No container was found. Compressed archives must be unpacked first.");
    }
    Ok(is_any.into())
}

/// Whether the file holds a container.
fn list(args: &Args, path: &Path, file: &[u8], mut folder: Option<&mut Folder<'_>>, listing: &Output) -> Result<bool> {
    let (label, all) = (files::label(path), scan::containers(file).take(MAX_FOUND + 1).collect::<Vec<_>>());
    ensure!(all.len() <= MAX_FOUND, "{label} holds more than the limit of {MAX_FOUND} containers");
    let (mut table, mut lines) = (Table::new(&[]), String::new());
    for found in &all {
        let bytes = match &found.bytes {
            Ok(bytes) => bytes,
            Err(error) => {
                warn(&format!("{label}: the container {} is damaged: {error}", place(found)));
                continue;
            }
        };
        let container = Container::parse(bytes)?;
        let written = folder.as_mut().map(|folder| folder.write(path, found, &container)).transpose()?;
        let (content, written) = (content(&container), written.map(|path| path.display().to_string()));
        if args.json {
            let Found { array, offset, depth, .. } = found;
            let (file, size) = (path.to_string_lossy(), bytes.len());
            let line = json!({
                "file": file, "array": array, "offset": offset, "size": size, "depth": depth, "content": content,
                "output": written,
            });
            lines += &crate::json::line(&line);
        } else {
            let (place, size) = ("  ".repeat(found.depth) + &place(found), format!("{:>7} bytes", bytes.len()));
            let cells = [printable(&label), place, size, paint(NAME, content)];
            table.row(cells.into_iter().chain(written.as_deref().map(printable)));
        }
    }
    table.write(&mut lines, 0);
    if args.json { listing.plain(&lines) } else { listing.styled(&lines) }?;
    Ok(!lines.is_empty())
}

fn place(found: &Found<'_>) -> String {
    match (&found.array, found.offset) {
        (Some(array), 0) => format!("in {array}[]"),
        (Some(array), offset) => format!("in {array}[] at {offset}"),
        (None, offset) => format!("at {offset}"),
    }
}

/// A shader's profile, or else what its first part is.
fn content(container: &Container<'_>) -> String {
    let profile = Reflection::of(container).ok().and_then(|shader| {
        Some(format!("{}_{}", shader.stage?.profile_name()?, shader.shader_model?.to_string().replace('.', "_")))
    });
    let first = || PartType::from(container.parts().next()?.tag()).description().map(str::to_lowercase);
    profile.or_else(first).unwrap_or_else(|| "container".to_owned())
}

/// Where containers are written.
struct Folder<'a> {
    path: &'a Path,
    /// How often each name has been wanted, in lower case, since not every file system tells the cases apart.
    uses: HashMap<String, usize>,
}

impl Folder<'_> {
    /// Names it after its file and its array or offset, as in `lit.g_main.dxil` and `game.4096.dxbc`.
    fn write(&mut self, source: &Path, found: &Found<'_>, container: &Container<'_>) -> Result<PathBuf> {
        let short = |name: &str| {
            let safe = name.chars().map(|it| if it.is_alphanumeric() || it == '-' { it } else { '_' });
            safe.take(LONGEST_NAME).collect::<String>()
        };
        let stem = if files::is_stream(source) { None } else { source.file_stem() };
        let stem = stem.map_or("input".into(), |stem| stem.to_string_lossy());
        let array = found.array.as_deref().filter(|array| !array.is_empty()).map(short);
        let offset = (array.is_none() || found.offset > 0).then(|| found.offset.to_string());
        let mut name = [Some(short(&stem)), array, offset].into_iter().flatten().collect::<Vec<_>>().join(".");
        let uses = self.uses.entry(name.to_lowercase()).and_modify(|uses| *uses += 1).or_insert(1);
        name.extend((*uses > 1).then(|| format!("~{uses}")));

        let extension = if container.part(PartType::DXIL).is_some() { "dxil" } else { "dxbc" };
        let path = self.path.join(format!("{name}.{extension}"));
        files::create_folder(self.path)?;
        files::write(&path, container.bytes()).map(|()| path)
    }
}
