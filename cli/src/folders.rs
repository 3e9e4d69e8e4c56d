//! Finds the containers in folders.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use anyhow::Result;
use dxschema_project::folders;
use walkdir::WalkDir;

use crate::{CannotRun, files};

/// A path that may hold a container, which is read as this command's inputs are.
pub struct Candidate(folders::Candidate);

/// Whether `path` names a folder. `-` never does.
pub fn is_folder(path: &Path) -> bool {
    !files::is_stream(path) && path.is_dir()
}

/// The files that `paths` name or hold: in the order given, and within a folder by name.
pub fn candidates(paths: &[PathBuf]) -> Vec<Candidate> {
    let is_finished = |found: &folders::Candidate| !found.path.file_name().is_some_and(files::is_draft);
    let of_path = |path: &PathBuf| match is_folder(path) {
        true => folders::candidates(path).into_iter().filter(is_finished).collect(),
        false => vec![folders::Candidate::named(path)],
    };
    paths.iter().flat_map(of_path).map(Candidate).collect()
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
    /// Whether it is not plainly another kind of file.
    pub fn may_be_container(&self) -> bool {
        self.is_container().unwrap_or(true)
    }

    /// Its bytes, or `None` if it turns out to be another kind of file.
    pub fn read(&self) -> Result<Option<Vec<u8>>> {
        let unlisted = |error| CannotRun(format!("cannot read {}: {error}", self.path.display()));
        self.is_container().map_err(unlisted)?.then(|| files::read(&self.path)).transpose()
    }
}

impl Deref for Candidate {
    type Target = folders::Candidate;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
