//! Reads inputs and writes outputs, where `-` is standard input or output.
//!
//! No output may be a file that was read, unless the command is one of those that `commands` lists as an edit or a
//! conversion.

mod depfile;
mod destination;
mod inputs;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use self::depfile::Depfile;
use self::destination::Destination;
pub use self::destination::is_draft;
pub use self::inputs::{allow_replacing, allow_replacing_inputs, protect};
use crate::{CannotRun, unless_pipe_closed};

/// The largest input that any command reads.
pub const MAX_FILE_SIZE: u64 = dxschema_project::folders::MAX_FILE_SIZE;

/// How messages name `path`.
pub fn label(path: &Path) -> String {
    if is_stream(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// Whether `path` stands for standard input or output.
pub fn is_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Opens a file of any size, and gives that size if it is known.
pub fn open(path: &Path) -> Result<(Box<dyn Read>, Option<u64>)> {
    protect(path);
    if is_stream(path) {
        return Ok((Box::new(io::stdin()), None));
    }
    let file = File::open(path).map_err(|error| cannot_read(path, &error))?;
    let size = file.metadata().map_err(|error| cannot_read(path, &error))?.len();
    Ok((Box::new(file), Some(size)))
}

/// The failure to open or read `path`.
pub fn cannot_read(path: &Path, error: &io::Error) -> CannotRun {
    CannotRun(format!("cannot read {}: {error}", label(path)))
}

/// Reads a whole file.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let (source, size) = open(path)?;
    read_rest(path, source, size.unwrap_or(0))
}

/// Reads what [`open`] gave, which has at least `known_size` bytes.
pub fn read_rest(path: &Path, source: impl Read, known_size: u64) -> Result<Vec<u8>> {
    let unreadable = |error| cannot_read(path, &error);
    if known_size <= MAX_FILE_SIZE {
        let mut bytes = Vec::with_capacity(known_size as usize);
        if source.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 <= MAX_FILE_SIZE {
            return Ok(bytes);
        }
    }
    bail!("{} is larger than the limit of {} MiB", label(path), MAX_FILE_SIZE >> 20)
}

/// Reads a whole text file.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(dxschema_diagnostic::decode(&read(path)?).with_context(|| label(path))?.into_owned())
}

/// Writes bytes. A file is replaced whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    destination(path)?.write(&|out| out.write_all(bytes)).map_err(|error| cannot_write(path, error))
}

/// Makes a folder for outputs, with those around it.
pub fn create_folder(path: &Path) -> Result<()> {
    Ok(std::fs::create_dir_all(path).map_err(|error| CannotRun(format!("cannot create {}: {error}", label(path))))?)
}

/// Where `path` leads, unless writing there would destroy something.
fn destination(path: &Path) -> Result<Destination> {
    let destination = Destination::of(path).map_err(|error| cannot_write(path, error))?;
    let Some(existing) = destination.existing() else { return Ok(destination) };
    let reason = if matches!(destination, Destination::File(_)) && is_pdb(existing.as_file()) {
        // It holds more than the container that commands read from it.
        "it is a PDB, which this output would destroy".to_owned()
    } else if let Some(input) = inputs::same_as(&existing) {
        let alias = if input == path && !is_stream(path) { String::new() } else { format!(" as {}", label(&input)) };
        format!("this command reads it{alias}")
    } else {
        return Ok(destination);
    };
    Err(cannot_write(path, format_args!("{reason}; name another file with -o")))
}

fn cannot_write(path: &Path, reason: impl Display) -> anyhow::Error {
    let name = if is_stream(path) { "standard output".to_owned() } else { label(path) };
    CannotRun(format!("cannot write {name}: {reason}")).into()
}

fn is_pdb(file: &File) -> bool {
    let mut start = Vec::new();
    file.take(64).read_to_end(&mut start).is_ok() && dxschema_runtime::pdb::has_magic(&start)
}

/// Where a command's text goes.
#[derive(clap::Args)]
pub struct Output {
    /// Write to FILE instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl From<PathBuf> for Output {
    fn from(output: PathBuf) -> Self {
        Self { output: Some(output) }
    }
}

impl Output {
    /// The path given, or `-`.
    pub fn path(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("-"))
    }

    /// Whether `-o` was given.
    pub fn is_given(&self) -> bool {
        self.output.is_some()
    }

    /// Writes text for people. Its colours are kept only on a terminal.
    pub fn styled(&self, text: &str) -> Result<()> {
        let written = match destination(self.path())? {
            Destination::StandardOutput => unless_pipe_closed(anstream::stdout().lock().write_all(text.as_bytes())),
            other => other.write(&|out| out.write_all(crate::text::unstyled(text).as_bytes())),
        };
        written.map_err(|error| cannot_write(self.path(), error))
    }

    /// Writes text as it is.
    pub fn plain(&self, text: &str) -> Result<()> {
        write(self.path(), text.as_bytes())
    }

    /// Writes one JSON document, without holding its text.
    pub fn json(&self, value: &impl serde_core::Serialize) -> Result<()> {
        let content = |out: &mut dyn Write| {
            let mut out = crate::json::Escaping(io::BufWriter::new(out));
            serde_json::to_writer_pretty(&mut out, value)?;
            out.write_all(b"\n").and_then(|()| out.flush())
        };
        destination(self.path())?.write(&content).map_err(|error| cannot_write(self.path(), error))
    }
}
