//! `dxschema scan`.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use dxschema_runtime::Container;
use dxschema_runtime::container::PartType;
use dxschema_shader::Shader;
use dxschema_text::scan::{self, Found};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use crate::files::{self, Output};
use crate::text::{NAME, Table, paint, printable};
use crate::{Answer, CannotRun, containers, folders, warn};

/// How many lines are held, to align their columns, before they are printed.
const HELD: usize = 1024;
/// How much of the name of a file or an array goes into the name of an output.
const LONGEST_NAME: usize = 48;

const JSON: &str = r#"Print one line of JSON per container

{"file", "array": its name or null, "offset": in the file or array, "size", "depth", "content", "output"}"#;

/// Find the containers inside archives, effects and C headers
///
/// Looks for containers that are stored uncompressed, and for C arrays such as -Fh writes. The exit status is 1 if there
/// is none. A file may have any size.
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
    #[arg(long, long_help = JSON)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Answer> {
    if args.output.as_deref().is_some_and(files::is_stream) {
        bail!(CannotRun("there may be several containers; name a folder with -o".to_owned()));
    }
    let candidates = folders::candidates(&args.paths);
    // An output may come before the input that it would replace is read.
    candidates.iter().for_each(|candidate| files::protect(&candidate.path));
    let mut scan = Scan {
        is_json: args.json,
        folder: args.output.as_deref().map(|path| Folder { path, uses: HashMap::new(), file_uses: None }),
        bar: progress(candidates.iter().filter_map(|it| it.path.metadata().ok()).map(|it| it.len()).sum()),
        table: Table::new(&[]),
        lines: String::new(),
        count: 0,
    };
    let mut failure = None;
    for path in candidates.iter().map(|candidate| &candidate.path) {
        let (scanned, report) = (scan.file(path), |error: anyhow::Error| crate::fail(&crate::describe(&error)));
        scan.flush()?;
        match scanned {
            Ok(()) => {}
            Err(Stop::Output(error)) => return Err(error),
            // The failure that is kept decides the exit status.
            Err(Stop::Input(error)) if failure.as_ref().is_some_and(anyhow::Error::is::<CannotRun>) => report(error),
            Err(Stop::Input(error)) => failure.replace(error).into_iter().for_each(report),
        }
    }
    scan.bar.finish_and_clear();
    failure.map_or(Ok(()), Err)?;
    if scan.count == 0 {
        crate::note("No container was found. Compressed archives must be unpacked first.");
    }
    Ok((scan.count > 0).into())
}

/// It draws only if standard error is a terminal.
fn progress(size: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes}").expect("the template is sound");
    ProgressBar::new(size).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Why the search of a file has ended early. The other files are still searched after a bad input.
enum Stop {
    Input(anyhow::Error),
    Output(anyhow::Error),
}

struct Scan<'a> {
    is_json: bool,
    folder: Option<Folder<'a>>,
    bar: ProgressBar,
    /// What has not been printed yet.
    table: Table,
    lines: String,
    count: usize,
}

impl Scan<'_> {
    fn file(&mut self, path: &Path) -> Result<(), Stop> {
        let stream = self.open(path).map_err(Stop::Input)?;
        self.folder.iter_mut().for_each(|folder| folder.file_uses = None);
        scan::each(stream, |found| self.list(path, &found)).map_err(|error| match error.downcast::<io::Error>() {
            Ok(error) => Stop::Input(files::cannot_read(path, &error).into()),
            Err(error) => Stop::Output(error),
        })
    }

    /// A PDB stands for its container, whose blocks may be scattered.
    fn open(&self, path: &Path) -> Result<Box<dyn Read>> {
        let mut stream = BufReader::new(self.bar.wrap_read(files::open(path)?.0));
        if !dxschema_runtime::pdb::has_magic(stream.fill_buf().map_err(|error| files::cannot_read(path, &error))?) {
            return Ok(Box::new(stream));
        }
        let container =
            containers::out_of_pdb(files::read_rest(path, stream, 0)?).with_context(|| files::label(path))?;
        Ok(Box::new(io::Cursor::new(container)))
    }

    fn list(&mut self, path: &Path, found: &Found<'_>) -> Result<()> {
        let label = files::label(path);
        let shader = match found.bytes.as_deref().map_err(Clone::clone).and_then(Shader::parse) {
            Ok(shader) => shader,
            Err(error) => {
                self.bar.suspend(|| warn(&format!("{label}: the container {} is damaged: {error}", place(found))));
                return Ok(());
            }
        };
        let written = self.folder.as_mut().map(|folder| folder.write(path, found, &shader.container()?)).transpose()?;
        let (content, written, size) =
            (content(&shader), written.map(|path| path.display().to_string()), shader.bytes().len());
        if self.is_json {
            let Found { array, offset, depth, .. } = found;
            let line = json!({
                "file": path.to_string_lossy(), "array": array, "offset": offset, "size": size, "depth": depth,
                "content": content, "output": written,
            });
            self.lines += &crate::json::line(&line);
        } else {
            let (place, size) = ("  ".repeat(found.depth) + &place(found), format!("{size:>7} bytes"));
            let cells = [printable(&label), place, size, paint(NAME, content)];
            self.table.row(cells.into_iter().chain(written.as_deref().map(printable)));
        }
        self.count += 1;
        if self.count.is_multiple_of(HELD) { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let (mut lines, listing) = (std::mem::take(&mut self.lines), Output::from(PathBuf::from("-")));
        std::mem::replace(&mut self.table, Table::new(&[])).write(&mut lines, 0);
        self.bar.suspend(|| if self.is_json { listing.plain(&lines) } else { listing.styled(&lines) })
    }
}

fn place(found: &Found<'_>) -> String {
    match (&found.array, found.offset) {
        (Some(array), 0) => format!("in {array}[]"),
        (Some(array), offset) => format!("in {array}[] at {offset}"),
        (None, offset) => format!("at {offset}"),
    }
}

/// A shader's profile, or else what its first part is.
fn content(shader: &Shader) -> String {
    let profile = shader.reflect().ok().and_then(|shader| {
        Some(format!("{}_{}", shader.stage?.profile_name()?, shader.shader_model?.to_string().replace('.', "_")))
    });
    let first = || PartType::from(shader.container().ok()?.parts().next()?.tag()).description().map(str::to_lowercase);
    profile.or_else(first).unwrap_or_else(|| "container".to_owned())
}

/// Where containers are written.
struct Folder<'a> {
    path: &'a Path,
    /// How often each name has been wanted, in lower case, since not every file system tells the cases apart.
    uses: HashMap<String, usize>,
    /// The count for the file that is being searched. Its offsets all differ, so they need not be remembered.
    file_uses: Option<usize>,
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
        let stem = short(&stem);
        let mut count = |name: String| *self.uses.entry(name.to_lowercase()).and_modify(|uses| *uses += 1).or_insert(1);
        let mut name = [Some(stem.clone()), array, offset].into_iter().flatten().collect::<Vec<_>>().join(".");
        let uses = match (&found.array, self.file_uses) {
            (Some(array), _) => {
                name += if array.is_empty() { ".array" } else { "" };
                count(name.clone())
            }
            (None, Some(uses)) => uses,
            (None, None) => *self.file_uses.insert(count(stem)),
        };
        name.extend((uses > 1).then(|| format!("~{uses}")));

        let extension = if container.part(PartType::DXIL).is_some() { "dxil" } else { "dxbc" };
        let path = self.path.join(format!("{name}.{extension}"));
        files::create_folder(self.path)?;
        files::write(&path, container.bytes()).map(|()| path)
    }
}
