//! Compares generated files with those on disk. Updating and checking share this one path.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use anyhow::{Context, Result};
use similar::TextDiff;

/// The files that should exist, by path from the root.
#[derive(Default)]
pub struct Wanted {
    files: BTreeMap<PathBuf, String>,
    /// Folders that hold nothing else.
    folders: Vec<PathBuf>,
}

impl Wanted {
    pub fn file(&mut self, path: impl Into<PathBuf>, text: String) {
        self.files.insert(path.into(), text);
    }

    pub fn folder(&mut self, folder: &str, files: impl IntoIterator<Item = (String, String)>) {
        self.folders.push(folder.into());
        for (name, text) in files {
            self.file(Path::new(folder).join(name), text);
        }
    }
}

/// A file that is not as it should be.
pub struct Change {
    pub path: PathBuf,
    found: Option<String>,
    wanted: Option<String>,
}

/// The text of a file, if it exists.
pub fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Every difference between `wanted` and the files below `root`.
pub fn changes(root: &Path, wanted: &Wanted) -> Result<Vec<Change>> {
    let mut paths: BTreeSet<PathBuf> = wanted.files.keys().cloned().collect();
    for folder in wanted.folders.iter().map(|folder| root.join(folder)).filter(|folder| folder.exists()) {
        for entry in walkdir::WalkDir::new(folder) {
            let entry = entry?;
            if !entry.file_type().is_dir() {
                paths.insert(entry.path().strip_prefix(root)?.to_owned());
            }
        }
    }
    let mut changes = Vec::new();
    for path in paths {
        let change = Change { found: read(&root.join(&path))?, wanted: wanted.files.get(&path).cloned(), path };
        if change.found != change.wanted {
            changes.push(change);
        }
    }
    Ok(changes)
}

impl Change {
    pub fn apply(&self, root: &Path) -> Result<()> {
        let path = root.join(&self.path);
        let result = match &self.wanted {
            Some(text) => fs::create_dir_all(path.parent().unwrap_or(root)).and_then(|()| fs::write(&path, text)),
            None => fs::remove_file(&path),
        };
        result.with_context(|| format!("cannot update {}", path.display()))
    }

    pub fn verb(&self) -> &'static str {
        if self.wanted.is_some() { "wrote" } else { "removed" }
    }

    pub fn difference(&self) -> String {
        let [found, wanted] = [&self.found, &self.wanted].map(|text| text.as_deref().unwrap_or_default());
        TextDiff::from_lines(found, wanted).unified_diff().header("on disk", "from the tables").to_string()
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = match (&self.found, &self.wanted) {
            (None, _) => "is missing",
            (_, None) => "comes from no table",
            _ => "is stale or was edited",
        };
        write!(formatter, "{} {state}", self.path.display())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_edited_and_orphaned_files_are_found_and_mended() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        fs::create_dir_all(root.join("out/deeper")).unwrap();
        for (name, text) in [("out/same", "1\n"), ("out/edited", "mine\n"), ("out/deeper/old", ""), ("other", "")] {
            fs::write(root.join(name), text).unwrap();
        }
        let mut wanted = Wanted::default();
        wanted.folder("out", ["same", "edited", "new"].map(|name| (name.to_owned(), "1\n".to_owned())));

        let found = changes(root, &wanted).unwrap();
        let said: Vec<String> = found.iter().map(|change| change.to_string().replace('\\', "/")).collect();
        assert_eq!(
            said,
            ["out/deeper/old comes from no table", "out/edited is stale or was edited", "out/new is missing"]
        );
        assert!(found[1].difference().contains("-mine\n+1\n"));

        found.iter().for_each(|change| change.apply(root).unwrap());
        assert!(changes(root, &wanted).unwrap().is_empty());
        assert!(root.join("other").exists());
    }
}
