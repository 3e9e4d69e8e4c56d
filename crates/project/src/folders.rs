//! Finds the compiled shaders in folders.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The largest shader that is read.
pub const MAX_FILE_SIZE: u64 = 256 << 20;

/// A path that may hold a container.
#[derive(Debug)]
pub struct Candidate {
    /// As it was given, or starting with the folder that was.
    pub path: PathBuf,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    /// It was named, or has a container's extension.
    Expected,
    /// Its first bytes decide.
    Possible,
    /// A folder that could not be listed.
    Unlisted(String),
}

/// Whether a file has a container's extension, so that it counts as one even if it is empty or damaged.
pub fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["dxil", "dxbc", "cso"].iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// The same for every spelling of a path.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The file at `path` or, if that is a folder, the files below it, by name.
pub fn candidates(path: &Path) -> Vec<Candidate> {
    if !path.is_dir() {
        return vec![Candidate::named(path)];
    }
    // Sorting whole paths as bytes is much faster than by their components, and the same for siblings.
    let walk = WalkDir::new(path).sort_by(|left, right| left.path().as_os_str().cmp(right.path().as_os_str()));
    let found = walk.into_iter().filter_map(|entry| match entry {
        Ok(entry) => Candidate::in_folder(entry),
        Err(error) => {
            let reason = error.io_error().map(ToString::to_string).unwrap_or_default();
            Some(Candidate { path: error.path().unwrap_or(path).to_owned(), kind: Kind::Unlisted(reason) })
        }
    });
    found.collect()
}

impl Candidate {
    /// A file that is meant to be a container, whatever it holds.
    pub fn named(path: &Path) -> Self {
        Self { path: path.to_owned(), kind: Kind::Expected }
    }

    /// Links to files count. Links to folders do not, since they can form loops.
    fn in_folder(entry: walkdir::DirEntry) -> Option<Self> {
        // macOS keeps the attributes of `a.dxil` in `._a.dxil` on file systems that have no place for them.
        if entry.file_name().as_encoded_bytes().starts_with(b"._") {
            return None;
        }
        let path = entry.path();
        let is_expected = has_extension(path);
        let is_link_to_check = || entry.path_is_symlink() && (path.is_file() || (is_expected && !path.exists()));
        let kind = if is_expected { Kind::Expected } else { Kind::Possible };
        (entry.file_type().is_file() || is_link_to_check()).then(|| Self { path: entry.into_path(), kind })
    }

    /// Whether it is to be read as a container. It fails for a folder that could not be listed.
    pub fn is_container(&self) -> io::Result<bool> {
        match &self.kind {
            Kind::Expected => Ok(true),
            // If the start cannot be read, reading the whole says why.
            Kind::Possible => Ok(starts_as_container(&self.path).unwrap_or(true)),
            Kind::Unlisted(reason) => Err(io::Error::other(reason.clone())),
        }
    }
}

fn starts_as_container(path: &Path) -> io::Result<bool> {
    let mut start = Vec::with_capacity(4);
    File::open(path)?.take(4).read_to_end(&mut start)?;
    Ok(dxschema_runtime::Container::has_magic(&start) || dxschema_fxc::is_effect(&start))
}
