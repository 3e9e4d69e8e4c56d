//! Reads and writes the containers that commands work on.

use std::io::IsTerminal;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use dxschema_runtime::{Container, ErrorKind, RawPart, Tag};
use dxschema_shader::{Form, Shader};

use crate::files::{self, Output};
use crate::{CannotRun, text};

/// The shader in a file. An error names the file.
pub fn open(path: &Path) -> Result<Shader> {
    Shader::from_vec(files::read(path)?).with_context(|| files::label(path))
}

/// The bytes of a file or, if it is a PDB, of the container inside it.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    out_of_pdb(files::read(path)?).with_context(|| files::label(path))
}

/// The container inside `file` if that is a PDB, or else `file`.
pub fn out_of_pdb(file: Vec<u8>) -> Result<Vec<u8>> {
    Ok(dxschema_runtime::pdb::container(&file)?.unwrap_or(file))
}

/// Whether what [`read`] gave for `path` is a compiler's output, and not HLSL.
pub fn is_compiled(path: &Path, bytes: &[u8]) -> bool {
    let is_foreign = |start: &[u8; 4]| Shader::parse(start).is_err_and(|error| error.kind() == ErrorKind::Unsupported);
    dxschema_project::folders::has_extension(path)
        || dxschema_host::is_compiled(bytes)
        || matches!(Form::of(bytes), Some(Form::Bitcode | Form::Program))
        || bytes.first_chunk().is_some_and(is_foreign)
}

/// The parts of the shader that [`open`] gave for `path`. An error names the file.
pub fn parts<'a>(path: &Path, shader: &'a Shader) -> Result<Container<'a>> {
    let label = files::label(path);
    match shader.form() {
        Form::Container | Form::Pdb => Ok(shader.container()?),
        Form::Effect => bail!(
            "{label} is an `fx_5_0` effect, not a container; `reflect` reads it, and `scan -o` takes its shaders out"
        ),
        _ => bail!("{label} is only a piece of a container; `reflect` and `disassemble` read it"),
    }
}

/// Reads a part's tag from the command line.
pub fn tag(text: &str) -> Result<Tag, &'static str> {
    Tag::from_text(text).ok_or("a tag has four characters, such as PRIV")
}

/// The first part with a tag. An error lists the tags that there are.
pub fn part<'a>(path: &Path, container: &Container<'a>, tag: impl Into<Tag>) -> Result<RawPart<'a>> {
    let tag = tag.into();
    container.part(tag).ok_or_else(|| {
        let others = match container.parts().next() {
            Some(_) => format!("it has {}", text::listed(container.parts().map(|part| part.tag()), 24)),
            None => "it has no parts at all".to_owned(),
        };
        anyhow!("{} has no {tag} part; {others}", files::label(path))
    })
}

/// Writes a container or a piece of one, but not to a terminal, and not if it is too large to be read again.
pub fn write(output: &Output, bytes: &[u8]) -> Result<()> {
    if bytes.len() as u64 > files::MAX_FILE_SIZE {
        bail!("the container would be larger than the limit of {} MiB", files::MAX_FILE_SIZE >> 20);
    }
    if files::is_stream(output.path()) && std::io::stdout().is_terminal() {
        bail!(CannotRun("the output is not text; name a file with -o".to_owned()));
    }
    files::write(output.path(), bytes)
}

/// Refuses to read two inputs from standard input.
pub fn one_from_standard_input(first: &Path, second: &Path) -> Result<()> {
    if files::is_stream(first) && files::is_stream(second) {
        bail!(CannotRun("only one of the two inputs can be standard input".to_owned()));
    }
    Ok(())
}
