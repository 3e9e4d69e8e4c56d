//! Reads inputs and writes outputs, where `-` is standard input or output.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::{CannotRun, unless_pipe_closed};

/// The largest input that any command reads.
pub const MAX_FILE_SIZE: u64 = 256 << 20;

/// How messages name `path`.
pub fn label(path: &Path) -> String {
    if is_stream(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// Whether `path` stands for standard input or output.
pub fn is_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Reads a whole file.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error: io::Error| CannotRun(format!("cannot read {}: {error}", label(path)));
    let (source, known_size): (Box<dyn Read>, u64) = if is_stream(path) {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        (Box::new(file), size)
    };
    if known_size <= MAX_FILE_SIZE {
        let mut bytes = Vec::with_capacity(known_size as usize);
        if source.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 <= MAX_FILE_SIZE {
            return Ok(bytes);
        }
    }
    bail!("{} is larger than the limit of {} MiB", label(path), MAX_FILE_SIZE >> 20)
}

/// Reads a whole UTF-8 file, without its byte-order mark.
pub fn read_text(path: &Path) -> Result<String> {
    text_of(path, read(path)?)
}

/// The bytes that were read from `path` as text, without a byte-order mark.
pub fn text_of(path: &Path, bytes: Vec<u8>) -> Result<String> {
    match String::from_utf8(bytes) {
        Ok(text) => Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text)),
        Err(error) => {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
            bail!("{}:{line}: the text is not UTF-8; save the file in that encoding", label(path))
        }
    }
}

/// Writes bytes. A file is replaced whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let result = if is_stream(path) {
        let mut stdout = io::stdout().lock();
        unless_pipe_closed(stdout.write_all(bytes).and_then(|()| stdout.flush()))
    } else if is_pdb(path) {
        // It holds more than the container that commands read from it.
        bail!(CannotRun(format!(
            "{} is a PDB, which this output would destroy; name another file with -o",
            label(path)
        )));
    } else {
        replace(path, bytes)
    };
    let name = if is_stream(path) { "standard output".to_owned() } else { label(path) };
    Ok(result.map_err(|error| CannotRun(format!("cannot write {name}: {error}")))?)
}

fn is_pdb(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok()
        && dxschema::pdb::has_magic(&start)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe is written to, not replaced.
        return fs::write(path, bytes);
    }
    let target = if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    // `File::create_new` gives the permissions of any new file, where `tempfile`'s own are private.
    let mut draft = tempfile::Builder::new().make_in(target.parent().unwrap_or(&target), |at| File::create_new(at))?;
    draft.write_all(bytes)?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.persist(target).map(drop).map_err(|error| error.error)
}

/// Where a command's text goes.
#[derive(clap::Args)]
pub struct Output {
    /// Write to FILE instead of standard output
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
}

impl Output {
    /// The path given, or `-`.
    pub fn path(&self) -> &Path {
        &self.output
    }

    /// Writes text for people. Its colours are kept only on a terminal.
    pub fn styled(&self, text: &str) -> Result<()> {
        if is_stream(&self.output) {
            let result = unless_pipe_closed(anstream::stdout().lock().write_all(text.as_bytes()));
            return Ok(result.map_err(|error| CannotRun(format!("cannot write standard output: {error}")))?);
        }
        self.plain(&anstream::adapter::strip_str(text).to_string())
    }

    /// Writes text as it is.
    pub fn plain(&self, text: &str) -> Result<()> {
        write(&self.output, text.as_bytes())
    }

    /// Writes one JSON document.
    pub fn json(&self, value: &serde_json::Value) -> Result<()> {
        self.plain(&format!("{value:#}\n"))
    }
}
