//! Validates a project's shaders and links its pipelines, on all processors.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use dxschema_diagnostic::quoted;
use dxschema_hlsl::{Disk, Sources};
use dxschema_root_signature as root_signature;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::{Container, ErrorKind, Finding, Place};
use dxschema_shader::Shader;
use dxschema_validate::link::{self, PIPELINE_ROOT_SIGNATURE};
use dxschema_validate::{self as validate, FILE_UNREADABLE};
use rayon::prelude::*;

use crate::folders::{self, Candidate, MAX_FILE_SIZE, identity};
use crate::input;
use crate::project::{Pipeline, Project, RootSignatureFile};

/// What checking a project gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Each shader once, and then each pipeline. The order does not depend on the number of threads.
    pub checked: Vec<Checked>,
    /// Every file that was read, for a build system to watch.
    pub files: Vec<PathBuf>,
}

impl Report {
    /// Whether no finding is an error.
    pub fn is_ok(&self) -> bool {
        !self.checked.iter().flat_map(|checked| &checked.findings).any(Finding::is_error)
    }
}

/// A shader or a pipeline, and what is wrong with it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The shader, or the project file for a pipeline.
    pub file: PathBuf,
    /// The name of the pipeline.
    pub pipeline: Option<String>,
    /// What the policy leaves of the findings. Those of a pipeline are placed at its line of the project file.
    pub findings: Vec<Finding>,
}

/// A root signature or why there is none, and the files that were read for it.
type Root = (Result<RootSignature, Finding>, Vec<PathBuf>);

/// The pipelines of each stage, by its [`identity`].
type Linked<'a> = HashMap<PathBuf, Vec<&'a Pipeline>>;

impl Project {
    /// Validates every shader in its folders and pipelines, and checks each pipeline as a whole. It uses rayon's threads.
    pub fn check(&self) -> Report {
        let stages: Vec<&PathBuf> = self.pipelines.iter().flat_map(|pipeline| &pipeline.stages).collect();
        let mut linked = Linked::new();
        for pipeline in &self.pipelines {
            pipeline.stages.iter().for_each(|path| linked.entry(identity(path)).or_default().push(pipeline));
        }
        let mut candidates: Vec<Candidate> = self.shaders.iter().flat_map(|path| folders::candidates(path)).collect();
        // A stage that is missing is reported with its pipeline.
        candidates.extend(stages.into_iter().filter(|path| path.is_file()).flat_map(|path| folders::candidates(path)));
        let mut seen = HashSet::new();
        candidates.retain(|candidate| seen.insert(identity(&candidate.path)));
        let mut checked: Vec<Checked> = candidates.par_iter().filter_map(|it| self.check_shader(it, &linked)).collect();
        checked.extend(self.empty_folders(&checked));
        if self.shaders.is_empty() && self.pipelines.is_empty() {
            let finding = FILE_UNREADABLE.finding("it has neither `shaders` nor a pipeline, so nothing was checked");
            checked.push(Checked { file: self.path.clone(), pipeline: None, findings: vec![finding] });
        }

        let named: BTreeSet<_> =
            self.pipelines.iter().filter_map(|pipeline| pipeline.root_signature.as_ref()).collect();
        let roots: BTreeMap<_, Root> = named.into_par_iter().map(|file| (file, self.root_signature(file))).collect();
        let mut files: Vec<PathBuf> = checked.iter().map(|checked| checked.file.clone()).collect();
        files.extend(roots.values().flat_map(|(_, files)| files).chain([&self.path]).cloned());
        checked.par_extend(self.pipelines.par_iter().map(|pipeline| self.check_pipeline(pipeline, &roots)));
        Report { checked, files }
    }

    /// `None` for a file in a folder that is no container.
    fn check_shader(&self, candidate: &Candidate, linked: &Linked<'_>) -> Option<Checked> {
        let path = &candidate.path;
        let read = |is_container: bool| is_container.then(|| input::read(path, MAX_FILE_SIZE)).transpose();
        let findings = match candidate.is_container().and_then(read).transpose()? {
            Ok(bytes) => {
                let mut policy = self.policy.clone();
                let pipelines = linked.get(&identity(path)).map_or(&[][..], Vec::as_slice);
                policy.libraries_are_linked = !pipelines.is_empty();
                [validate::check(&bytes, &policy), policy.apply(self.check_costs(bytes, pipelines))].concat()
            }
            Err(error) => vec![unreadable(path, &error)],
        };
        Some(Checked { file: path.clone(), pipeline: None, findings })
    }

    /// A shader must keep to the budget of each of its pipelines that has one, or else to the project's.
    fn check_costs(&self, file: Vec<u8>, pipelines: &[&Pipeline]) -> Vec<Finding> {
        let mut budgets: Vec<_> = pipelines.iter().map(|own| &own.budget).filter(|own| !own.is_empty()).collect();
        budgets.extend((budgets.is_empty() && !self.budget.is_empty()).then_some(&self.budget));
        if budgets.is_empty() {
            return Vec::new();
        }
        let mut findings: Vec<Finding> = match Shader::from_vec(file).and_then(|shader| shader.stats()) {
            Ok(stats) => budgets.iter().flat_map(|budget| budget.check(&stats)).collect(),
            Err(error) if error.kind() == ErrorKind::Limit => vec![FILE_UNREADABLE.finding(error.to_string())],
            // A root signature costs nothing, and validation reports a damaged program.
            Err(_) => Vec::new(),
        };
        let mut seen = HashSet::new();
        findings.retain(|finding| seen.insert(finding.message.clone()));
        findings
    }

    /// A folder without shaders would pass only because they have not been built.
    fn empty_folders(&self, checked: &[Checked]) -> Vec<Checked> {
        let filled: HashSet<PathBuf> = checked.iter().filter_map(|it| it.file.parent()).map(identity).collect();
        let filled: HashSet<&Path> = filled.iter().flat_map(|folder| folder.ancestors()).collect();
        let empty = self.shaders.iter().filter(|path| path.is_dir() && !filled.contains(&*identity(path)));
        let finding = || FILE_UNREADABLE.finding("there is no compiled shader in this folder");
        empty.map(|folder| Checked { file: folder.clone(), pipeline: None, findings: vec![finding()] }).collect()
    }

    fn check_pipeline(&self, pipeline: &Pipeline, roots: &BTreeMap<&RootSignatureFile, Root>) -> Checked {
        let root = pipeline.root_signature.as_ref().map(|file| roots[file].0.clone()).transpose();
        let mut policy = self.policy.clone();
        policy.allowed_rules.extend_from_slice(&pipeline.allowed_rules);
        // Allowing a rule must not hide that nothing was checked.
        let mut findings =
            root.and_then(|root| link(pipeline, root)).map_or_else(|it| vec![it], |all| policy.apply(all));
        for finding in &mut findings {
            finding.message = format!("pipeline {}: {}", quoted(&pipeline.name), finding.message);
            finding.place.get_or_insert_with(|| place(&self.path, pipeline.line));
        }
        Checked { file: self.path.clone(), pipeline: Some(pipeline.name.clone()), findings }
    }

    fn root_signature(&self, RootSignatureFile { path, name }: &RootSignatureFile) -> Root {
        let bytes = match input::read(path, MAX_FILE_SIZE) {
            Ok(bytes) => bytes,
            Err(error) => return (Err(unreadable(path, &error)), Vec::new()),
        };
        if Container::has_magic(&bytes) {
            let root =
                Shader::from_vec(bytes).and_then(|file| root_signature::held_by(&*file.reflect()?, name.as_deref()));
            let finding = |error| PIPELINE_ROOT_SIGNATURE.finding(format!("{}: {error}", path.display()));
            return (root.map_err(finding), vec![path.clone()]);
        }
        let mut sources = Sources::new(path, &bytes).with_includes(Disk, &self.hlsl.include_folders);
        let mut options = root_signature::Options::default();
        (options.name, options.source) = (name.clone(), self.hlsl.options.clone());
        let root = root_signature::parse_sources(&mut sources, &options).map_err(|error| {
            let help = error.help().map(|help| format!("; {help}")).unwrap_or_default();
            let (mut finding, at) =
                (PIPELINE_ROOT_SIGNATURE.finding(format!("{error}{help}")), sources.locate(error.span()));
            let line = dxschema_diagnostic::line_at(at.text, at.range.start);
            finding.place = Some(place(at.path, line.try_into().ok()));
            finding
        });
        (root, sources.paths().map(Path::to_owned).collect())
    }
}

/// The error is that of a stage that cannot be read.
fn link(pipeline: &Pipeline, root: Option<RootSignature>) -> Result<Vec<Finding>, Finding> {
    let read =
        |path: &PathBuf| input::read(path, MAX_FILE_SIZE).map(Shader::from_vec).map_err(|it| unreadable(path, &it));
    let shaders = pipeline.stages.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let names: Vec<_> = pipeline.stages.iter().map(|path| path.to_string_lossy()).collect();
    let mut options = link::Options::default();
    (options.root_signature, options.rasterized_stream) = (root, pipeline.rasterized_stream);
    options.description = Some(pipeline.description.clone());
    Ok(Shader::link_files(names.iter().map(|name| &**name).zip(shaders.iter().map(Result::as_ref)), &options))
}

fn unreadable(path: &Path, error: &io::Error) -> Finding {
    FILE_UNREADABLE.finding(format!("cannot read {}: {error}", path.display()))
}

fn place(file: &Path, line: Option<u32>) -> Box<Place> {
    let mut place = Place::default();
    (place.file, place.line) = (Some(file.display().to_string()), line);
    Box::new(place)
}
