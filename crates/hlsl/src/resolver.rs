//! Where included files come from.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::MAX_SOURCE_SIZE;

/// Gives the files that `#include` names. The preprocessor decides which paths to try, and in what order.
///
/// [`Disk`] is one, and so is a `HashMap` from paths to texts.
pub trait Resolver {
    /// The one name of the file at `path`, however the path is spelled, or `None` if there is no such file.
    /// `#pragma once` compares these names.
    fn find(&self, path: &Path) -> Option<PathBuf>;

    /// The bytes of a file that [`find`](Self::find) has named.
    fn read(&self, name: &Path) -> io::Result<Vec<u8>>;

    /// The names in `folder`, among which an include is sought whose letters have another case.
    fn list(&self, _folder: &Path) -> Vec<OsString> {
        Vec::new()
    }
}

/// The ordinary files of the file system. It finds no folder, device or pipe.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Resolver for Disk {
    fn find(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok().filter(|name| name.is_file())
    }

    fn read(&self, name: &Path) -> io::Result<Vec<u8>> {
        // Enough to pass the limit even in UTF-16, so that a file which is cut short is refused.
        let mut bytes = Vec::new();
        File::open(name)?.take(3 * MAX_SOURCE_SIZE as u64).read_to_end(&mut bytes).map(|_| bytes)
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name()).collect()
    }
}

/// Files in memory. Their paths have no `.`, and `..` only at the start.
impl<T: AsRef<[u8]>> Resolver for HashMap<PathBuf, T> {
    fn find(&self, path: &Path) -> Option<PathBuf> {
        Some(normalized(path)).filter(|name| self.contains_key(name))
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        let folder = normalized(folder);
        self.keys().filter_map(|path| Some(path.strip_prefix(&folder).ok()?.iter().next()?.to_owned())).collect()
    }

    fn read(&self, name: &Path) -> io::Result<Vec<u8>> {
        self.get(name).map(|text| text.as_ref().to_vec()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

fn normalized(path: &Path) -> PathBuf {
    let mut name = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if name.file_name().is_some() => _ = name.pop(),
            other => name.push(other),
        }
    }
    name
}
