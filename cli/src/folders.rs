//! Finds the containers in folders.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use dxschema_runtime::Container;
use walkdir::WalkDir;

use crate::{CannotRun, containers, files};

/// A path that may hold a container.
pub struct Candidate {
    /// As it was given, or starting with the folder that was.
    pub path: PathBuf,
    kind: Kind,
}

enum Kind {
    /// It was named, or has a container's extension.
    Expected,
    /// Its first bytes decide.
    Possible,
    /// A folder that could not be listed.
    Unlisted(String),
}

/// Whether `path` names a folder. `-` never does.
pub fn is_folder(path: &Path) -> bool {
    !files::is_stream(path) && path.is_dir()
}

/// The files that `paths` name or hold: in the order given, and within a folder by name.
pub fn candidates(paths: &[PathBuf]) -> Vec<Candidate> {
    let mut found = Vec::new();
    for path in paths {
        if !is_folder(path) {
            found.push(Candidate { path: path.clone(), kind: Kind::Expected });
            continue;
        }
        // Sorting whole paths as bytes is much faster than by their components, and the same for siblings.
        let walk = WalkDir::new(path).sort_by(|left, right| left.path().as_os_str().cmp(right.path().as_os_str()));
        found.extend(walk.into_iter().filter_map(|entry| match entry {
            Ok(entry) => Candidate::in_folder(entry),
            Err(error) => {
                let reason = error.io_error().map(ToString::to_string).unwrap_or_default();
                Some(Candidate { path: error.path().unwrap_or(path).to_owned(), kind: Kind::Unlisted(reason) })
            }
        }));
    }
    found
}

/// The folders that `paths` name or hold.
pub fn below(paths: &[PathBuf]) -> Vec<PathBuf> {
    let entries = paths.iter().filter(|path| is_folder(path)).flat_map(WalkDir::new).flatten();
    entries.filter(|entry| entry.depth() == 0 || entry.file_type().is_dir()).map(walkdir::DirEntry::into_path).collect()
}

/// The files in a folder, each with its path below that. For a file, that is its name.
pub fn by_inner_path(path: &Path) -> impl Iterator<Item = (PathBuf, Candidate)> {
    let start = if is_folder(path) { path } else { path.parent().unwrap_or(path) };
    candidates(&[path.to_owned()])
        .into_iter()
        .map(move |own| (own.path.strip_prefix(start).unwrap_or(&own.path).to_owned(), own))
}

impl Candidate {
    /// Links to files count. Links to folders do not, since they can form loops.
    fn in_folder(entry: walkdir::DirEntry) -> Option<Self> {
        // macOS keeps the attributes of `a.dxil` in `._a.dxil` on file systems that have no place for them.
        if entry.file_name().as_encoded_bytes().starts_with(b"._") || files::is_draft(entry.file_name()) {
            return None;
        }
        let path = entry.path();
        let is_expected = containers::has_extension(path);
        let is_link_to_check = || entry.path_is_symlink() && (path.is_file() || (is_expected && !path.exists()));
        let kind = if is_expected { Kind::Expected } else { Kind::Possible };
        (entry.file_type().is_file() || is_link_to_check()).then(|| Self { path: entry.into_path(), kind })
    }

    /// Whether it is not plainly another kind of file. If its start cannot be read, reading the whole says why.
    pub fn may_be_container(&self) -> bool {
        !matches!(self.kind, Kind::Possible) || starts_as_container(&self.path).unwrap_or(true)
    }

    /// Its bytes, or `None` if it turns out to be another kind of file.
    pub fn read(&self) -> Result<Option<Vec<u8>>> {
        match &self.kind {
            Kind::Unlisted(reason) => Err(CannotRun(format!("cannot read {}: {reason}", self.path.display())).into()),
            _ if !self.may_be_container() => Ok(None),
            _ => files::read(&self.path).map(Some),
        }
    }
}

fn starts_as_container(path: &Path) -> io::Result<bool> {
    let mut start = Vec::with_capacity(4);
    File::open(path)?.take(4).read_to_end(&mut start)?;
    Ok(Container::has_magic(&start) || dxschema_fxc::is_effect(&start))
}
