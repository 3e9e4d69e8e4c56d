//! Adds files and folders to a set of bindings.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use dxschema_hlsl::{self as hlsl, CommandLine, Sources};
use dxschema_host::Bindings;
use dxschema_project::Pipeline;
use dxschema_project::folders::identity;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_shader::Shader;

use crate::hlsl_file::{HlslFile, root_signature_compiled_with};
use crate::{CannotRun, containers, files, folders};

pub struct Reader {
    pub bindings: Bindings,
    line: CommandLine,
    /// A header that many files include is warned about once.
    warned: HashSet<(PathBuf, usize)>,
    /// The files so far, since a folder may hold one that is also named.
    added: HashSet<PathBuf>,
    /// The root signatures that pipelines give each stage, without repeats. `None` is the one that it holds.
    roots: HashMap<PathBuf, Vec<Option<RootSignature>>>,
}

impl Reader {
    pub fn new(bindings: Bindings, line: CommandLine) -> Self {
        Self { bindings, line, warned: HashSet::new(), added: HashSet::new(), roots: HashMap::new() }
    }

    /// Has the stages that are added from here on take their root parameters from their pipelines.
    pub fn follow(&mut self, pipelines: &[Pipeline]) -> Result<()> {
        let mut read = BTreeMap::new();
        for Pipeline { stages, root_signature, .. } in pipelines {
            if let Some(file) = root_signature.as_ref().filter(|file| !read.contains_key(file)) {
                read.insert(file, root_signature_compiled_with(&file.path, file.name.as_deref(), &self.line)?);
            }
            let root = root_signature.as_ref().map(|file| read[file].clone());
            for stage in stages {
                let roots = self.roots.entry(identity(stage)).or_default();
                roots.extend((!roots.contains(&root)).then(|| root.clone()));
            }
        }
        Ok(())
    }

    /// In a folder, a compiled shader stands for the source of its name beside it, but for any structs that are wanted.
    pub fn add_path(&mut self, path: &PathBuf, wants_structs: bool) -> Result<()> {
        if !folders::is_folder(path) {
            return self.add(path, &containers::read(path)?);
        }
        let (mut compiled, mut sources) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for candidate in folders::candidates(std::slice::from_ref(path)) {
            if candidate.path.extension().is_some_and(|own| own.eq_ignore_ascii_case("hlsl")) {
                sources.push(candidate.path.clone());
            } else if let Some(bytes) = candidate.read()? {
                self.add(&candidate.path, &bytes)?;
                compiled.entry(candidate.path.with_extension("")).or_default().push(files::label(&candidate.path));
            }
        }
        if compiled.is_empty() && sources.is_empty() {
            bail!(CannotRun(format!("{} holds no compiled shader and no `.hlsl` file", path.display())));
        }
        sources.iter().try_for_each(|source| match compiled.get(&source.with_extension("")) {
            None => self.add(source, &files::read(source)?),
            Some(_) if !wants_structs => Ok(()),
            Some(shaders) => self.read(source, &files::read(source)?, |all, text| all.add_source_of(shaders, text)),
        })
    }

    fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        let (label, file) = (files::label(path), identity(path));
        // A link of another name is a shader of that name.
        if !self.added.insert(file.join(path.file_name().unwrap_or_default())) {
            return Ok(());
        }
        if containers::is_compiled(path, bytes) {
            let reflection = Shader::parse(bytes).and_then(|shader| shader.reflect()).context(label.clone())?;
            let mut shader = std::sync::Arc::unwrap_or_clone(reflection);
            match self.roots.get(&file).map_or(&[][..], Vec::as_slice) {
                [Some(root)] => self.bindings.add_stage(&label, shader, root.clone()),
                [] | [None] => self.bindings.add(&label, shader),
                _ => {
                    crate::warn(&format!(
                        "{label}: it gets no root parameters, as its pipelines have different root signatures"
                    ));
                    shader.root_signature = None;
                    self.bindings.add(&label, shader)
                }
            };
            return Ok(());
        }
        self.read(path, bytes, |all, text| all.add_source(&label, text))
    }

    /// Has `add` read a source file, and shows its warnings.
    fn read(
        &mut self,
        path: &Path,
        bytes: &[u8],
        add: impl FnOnce(&mut Bindings, &mut Sources) -> Result<Vec<hlsl::Error>, hlsl::Error>,
    ) -> Result<()> {
        let mut file = HlslFile::compiled_with(path, bytes, &self.line);
        let added = add(&mut self.bindings, &mut file.sources);
        if added.as_ref().is_err_and(|error| file.sources.locate(error.span()).path != path) {
            crate::note(&format!("In {}:", crate::text::printable(&files::label(path))));
        }
        for warning in file.after_reading(added)? {
            let at = file.sources.locate(warning.span());
            if self.warned.insert((identity(at.path), at.range.start)) {
                file.warn(&warning);
            }
        }
        Ok(())
    }
}
