//! Finds the PDBs of shaders, for the commands that show source lines.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use dxschema_runtime::Finding;
use dxschema_runtime::container::PartType;
use dxschema_shader::Shader;
use walkdir::WalkDir;

use crate::{files, warn};

/// Where PDBs are kept.
#[derive(clap::Args, Default)]
pub struct Pdbs {
    /// Look in this folder and below for each shader's PDB, by its hash; may be repeated
    #[arg(long = "pdb", value_name = "DIR", value_parser = existing)]
    folders: Vec<PathBuf>,
    /// Made only when a PDB is not under its usual name, since that takes reading them all.
    #[arg(skip)]
    by_hash: OnceLock<HashMap<[u8; 16], PathBuf>>,
}

impl Pdbs {
    /// The shader from `path` with its PDB, if the folders have that.
    pub fn attach(&self, path: &Path, shader: Shader) -> Shader {
        let has_own = || shader.container().is_ok_and(|container| container.part(PartType::ILDB).is_some());
        if self.folders.is_empty() || !shader.is_dxil() || has_own() {
            return shader;
        }
        let hash = shader.hash();
        let usual = hash.map(|hash| format!("{:032x}.pdb", u128::from_be_bytes(hash)));
        let given = shader.pdb_name().and_then(|name| Some(name.rsplit(['/', '\\', ':']).next()?.to_owned()));
        let by_name =
            usual.iter().chain(&given).flat_map(|name| self.folders.iter().map(move |folder| folder.join(name)));
        let by_hash = std::iter::once_with(|| self.by_hash.get_or_init(|| self.index()).get(&hash?).cloned()).flatten();
        let found = by_name.chain(by_hash).find_map(|pdb| shader.with_pdb(&read(&pdb)?).ok());
        found.unwrap_or_else(|| {
            warn(&format!("{}: no PDB with its hash was found", files::label(path)));
            shader
        })
    }

    /// Gives the findings of the shader at `path` their source lines. Its PDB is looked for only if one could have a line.
    pub fn locate(&self, path: &Path, findings: &mut [Finding], file: impl FnOnce() -> Option<Vec<u8>>) {
        let lacks_line = |finding: &Finding| finding.place.as_ref().is_some_and(|place| place.file.is_none());
        let file = (!self.folders.is_empty() && findings.iter().any(lacks_line)).then(file).flatten();
        let Some(shader) = file.and_then(|file| Shader::from_vec(file).ok()) else { return };
        // A policy drops whole rules, so the findings of each rule that is left come in the same order.
        let mut places = HashMap::<_, VecDeque<_>>::new();
        for located in self.attach(path, shader).validate() {
            places.entry((located.rule, located.message)).or_default().extend(located.place);
        }
        for finding in findings.iter_mut().filter(|finding| lacks_line(finding)) {
            let place = places.get_mut(&(finding.rule, finding.message.clone())).and_then(VecDeque::pop_front);
            finding.place = place.or(finding.place.take());
        }
    }

    fn index(&self) -> HashMap<[u8; 16], PathBuf> {
        let paths = self
            .folders
            .iter()
            .flat_map(|folder| WalkDir::new(folder).sort_by_file_name())
            .flatten()
            .map(walkdir::DirEntry::into_path);
        let is_pdb = |path: &PathBuf| {
            path.extension().is_some_and(|own| ["pdb", "lld"].iter().any(|known| own.eq_ignore_ascii_case(known)))
        };
        paths.filter(is_pdb).filter_map(|path| Some((read(&path)?.hash()?, path))).collect()
    }
}

/// A folder may hold other compilers' PDBs too.
fn read(path: &Path) -> Option<Shader> {
    Shader::from_vec(path.is_file().then(|| files::read(path).ok())??).ok()
}

fn existing(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.exists()).ok_or("there is no such folder")
}
