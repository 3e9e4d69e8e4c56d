//! A folder of schemas.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::emit::c::CHeader;
use crate::emit::{self, module_name};
use crate::ir::Items;
use crate::load::{Loader, unreadable};
use crate::mistakes::Error;
use crate::options::Options;
use crate::passes;
use crate::source::Source;

/// The schemas in a folder, checked. Each file becomes a module, so that a type which several import is one type.
///
/// Files that imports join share one set of names. Others may reuse a name.
pub struct Folder {
    /// The items of each set of files that imports join.
    groups: Vec<Items>,
    /// The group and file of each module, by its name.
    modules: BTreeMap<String, (usize, usize)>,
}

impl Folder {
    /// Reads and checks each `.toml` file that is directly in the folder and not hidden, and all that those import.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let schemas = schemas_in(path).map_err(|error| Error::plain(&unreadable(path, &error)))?;
        if schemas.is_empty() {
            return Err(Error::plain(&format!("{} has no .toml file", path.display())));
        }
        // Only reading them all shows which belong together.
        let all = Loader::with_files(&schemas)?;
        all.mistakes.finish(&all.sources)?;
        let groups = Error::gather(joined(&all.sources).map(|paths| passes::run(Loader::with_files(&paths)?)))?;
        let mut modules = BTreeMap::new();
        for (group, items) in groups.iter().enumerate() {
            for file in items.files(false) {
                let (name, label) = (module_name(&items.sources[file].stem), &items.sources[file].label);
                let reserved = matches!(name.as_str(), "mod" | "support").then_some("generated code");
                let other = modules
                    .insert(name.clone(), (group, file))
                    .map(|(group, file)| &*groups[group].sources[file].label);
                if let Some(other) = other.or(reserved) {
                    return Err(Error::plain(&format!(
                        "{label} and {other} both need the name `{name}`; rename the file"
                    )));
                }
            }
        }
        Ok(Self { groups, modules })
    }

    /// The files that were read from disk.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.groups.iter().flat_map(|items| &items.sources).filter_map(|source| source.path.as_deref())
    }

    /// The name and text of a Rust module for each file, and of their `mod.rs`.
    pub fn rust(&self, options: &Options) -> Vec<(String, String)> {
        let runtime = options.runtime_path();
        let modules = self.modules.values().map(|&(group, file)| emit::module(&self.groups[group], file, &runtime));
        modules.chain([emit::folder_root(self.modules.keys().map(String::as_str), &runtime)]).collect()
    }

    /// The name and content of a C header for each file. It fails if two items of one header need the same name in C.
    pub fn c(&self) -> Result<Vec<(String, CHeader)>, Error> {
        let header = |(name, &(group, file))| Ok((format!("{name}.h"), emit::c::for_file(&self.groups[group], file)?));
        Error::gather(self.modules.iter().map(header))
    }
}

impl std::fmt::Debug for Folder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Folder").field(&self.modules.keys()).finish()
    }
}

fn schemas_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths: Vec<PathBuf> = Vec::new();
    for entry in fs::read_dir(folder)? {
        let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        paths.extend((is_toml && !name.as_encoded_bytes().starts_with(b".") && !path.is_dir()).then_some(path));
    }
    paths.sort();
    Ok(paths)
}

/// The paths of each set of the user's files that imports join.
fn joined(sources: &[Source]) -> impl Iterator<Item = Vec<PathBuf>> {
    let mut groups: Vec<usize> = (0..sources.len()).collect();
    for (file, source) in sources.iter().enumerate().filter(|(_, source)| !source.builtin) {
        for &imported in source.visible.iter().filter(|&&imported| !sources[imported].builtin) {
            let (kept, merged) = (groups[file], groups[imported]);
            if kept != merged {
                groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
            }
        }
    }
    let mut paths: BTreeMap<usize, Vec<PathBuf>> = BTreeMap::new();
    for (source, group) in sources.iter().zip(groups).filter(|(source, _)| !source.builtin) {
        paths.entry(group).or_default().push(source.named.clone());
    }
    paths.into_values()
}
