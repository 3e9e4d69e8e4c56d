//! A set of shaders, and the code for all of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use dxschema_diagnostic::{did_you_mean, printable, quoted};
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::{ErrorKind, Finding, Severity};
use dxschema_shader::Reflection;
use dxschema_shader::hlsl::{self, Declarations, Disk, Sources};
use dxschema_shader::root_signature;

use crate::input::Input;
use crate::mapping::Mapping;
use crate::shader::{Declared, Shader};
use crate::types::{Form, Types};
use crate::{Error, Result, cpp, is_compiled, rust, source};

/// The shaders of a program. A type that several of them share is written once, and each gets constants of its own.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    /// In the order of their files' names, so that the order in which they were added changes nothing.
    shaders: Vec<Shader>,
    root_signature: Option<RootSignature>,
    namespace: Option<String>,
    mapping: Mapping,
    headers: Vec<String>,
    /// The structs that were asked for, and whether a source has each.
    structs: Vec<(String, bool)>,
    has_all_structs: bool,
    has_source: bool,
    /// Those of all sources, for a hint.
    struct_names: BTreeSet<String>,
    hlsl: hlsl::Options,
    include_folders: Vec<PathBuf>,
    files: Vec<PathBuf>,
    source_warnings: Vec<String>,
}

impl Bindings {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// How the HLSL files that are added from here on are compiled.
    pub fn hlsl_options(&mut self, options: hlsl::Options) -> &mut Self {
        self.hlsl = options;
        self
    }

    /// A folder in which those files' `#include` looks.
    pub fn include_folder(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        self.include_folders.push(folder.into());
        self
    }

    /// The root signature that gives the root parameters, in the place of any that a shader holds.
    pub fn root_signature(&mut self, root_signature: RootSignature) -> &mut Self {
        self.root_signature = Some(root_signature);
        self
    }

    /// The namespace of the C++ header, which may be nested as in `engine::gpu`. The default is `shaders`.
    pub fn namespace(&mut self, namespace: impl Into<String>) -> &mut Self {
        self.namespace = Some(namespace.into());
        self
    }

    /// Also writes this struct of the HLSL files that are added from here on, as the element of a structured buffer.
    pub fn structure(&mut self, name: impl Into<String>) -> &mut Self {
        self.structs.push((name.into(), false));
        self
    }

    /// Likewise every struct that can be laid out.
    pub fn all_structs(&mut self, all: bool) -> &mut Self {
        self.has_all_structs = all;
        self
    }

    /// Writes `host`, such as `glm::vec3`, for a member of the scalar, vector, matrix or struct type `hlsl`. The code
    /// then compiles only if that leaves every member in its place.
    pub fn map_type(&mut self, hlsl: &str, host: impl Into<String>) -> &mut Self {
        self.mapping.insert(hlsl, host.into());
        self
    }

    /// Has the C++ header include another, such as `<glm/glm.hpp>` or `handles.h`, which declares mapped types.
    pub fn header(&mut self, header: impl Into<String>) -> &mut Self {
        self.headers.push(header.into());
        self
    }

    /// Adds a shader that is reflected already. `file` names it in errors, and its stem names its constants.
    pub fn add(&mut self, file: impl Into<String>, reflection: Reflection) -> &mut Self {
        self.insert(Shader { file: file.into(), reflection, ..Shader::default() });
        self
    }

    /// Like [`add`](Self::add), for a stage of a pipeline that has this root signature.
    pub fn add_stage(&mut self, file: impl Into<String>, reflection: Reflection, root: RootSignature) -> &mut Self {
        self.insert(Shader { file: file.into(), reflection, root: Some(root), ..Shader::default() });
        self
    }

    fn insert(&mut self, shader: Shader) {
        let at = self.shaders.partition_point(|earlier| earlier.file <= shader.file);
        if self.shaders[..at].last() != Some(&shader) {
            self.shaders.insert(at, shader);
        }
    }

    /// Adds HLSL source, and gives the warnings about it. `sources` locates them, and an error.
    pub fn add_source(
        &mut self,
        file: impl Into<String>,
        sources: &mut Sources,
    ) -> std::result::Result<Vec<hlsl::Error>, hlsl::Error> {
        let declarations = self.read(sources)?;
        let (reflection, warnings) = source::reflect(&declarations, &self.hlsl)?;
        let declared = self.declared(&declarations)?;
        self.insert(Shader { file: file.into(), reflection, root: None, declared });
        Ok([sources.warnings(), &warnings].concat())
    }

    /// Gives compiled shaders, by the names that they were [added](Self::add) under, what only their source has: the
    /// structs that were asked for, enums and constants. The result is that of [`add_source`](Self::add_source).
    pub fn add_source_of(
        &mut self,
        files: &[String],
        sources: &mut Sources,
    ) -> std::result::Result<Vec<hlsl::Error>, hlsl::Error> {
        let declarations = self.read(sources)?;
        let declared = self.declared(&declarations)?;
        let known: BTreeSet<_> = declared.structs.iter().map(|own| (&own.name, own.size)).collect();
        for file in files {
            let first = self.shaders.partition_point(|earlier| earlier.file < *file);
            for shader in self.shaders[first..].iter_mut().take_while(|shader| shader.file == *file) {
                // A compiled record may lack the names of its members, and would then count as another type.
                shader.reflection.records.retain(|own| !known.contains(&(&own.layout.name, own.layout.size)));
                shader.declared = declared.clone();
            }
        }
        Ok(sources.warnings().to_vec())
    }

    fn read(&mut self, sources: &mut Sources) -> std::result::Result<Declarations, hlsl::Error> {
        let mut options = self.hlsl.clone();
        options.types.extend(self.structs.iter().map(|(name, _)| name.clone()));
        self.has_source = true;
        source::read(sources, options)
    }

    fn declared(&mut self, declarations: &Declarations) -> std::result::Result<Declared, hlsl::Error> {
        let mut structs = declarations.records()?;
        for (name, is_found) in &mut self.structs {
            let element = declarations.element(name).transpose()?;
            *is_found |= element.is_some();
            structs.extend(element);
        }
        if self.has_all_structs {
            structs.extend(declarations.elements());
        }
        self.struct_names.extend(declarations.struct_names().map(str::to_owned));
        Ok(Declared {
            structs,
            constants: declarations.constants().to_vec(),
            unknown_constants: declarations.unknown_constants().map(str::to_owned).collect(),
            enumerations: declarations.enumerations().to_vec(),
        })
    }

    /// Reads and adds a compiled shader, or HLSL source with all that it includes.
    pub fn add_file(&mut self, path: impl AsRef<Path>) -> Result<&mut Self> {
        let (path, file) = (path.as_ref(), path.as_ref().display().to_string());
        let bytes = std::fs::read(path)
            .map_err(|error| Error::wrap(ErrorKind::Invalid, error).context(format_args!("cannot read {file}")))?;
        if is_compiled(&bytes) {
            self.files.push(path.to_owned());
            let reflection = Reflection::parse(&bytes).map_err(|error| error.context(&file))?;
            return Ok(self.add(file, reflection));
        }
        let mut sources = Sources::new(path, &bytes).with_includes(Disk, &self.include_folders);
        let added = self.add_source(file, &mut sources);
        let describe = |error: &hlsl::Error| sources.explain(error).to_string();
        self.files.extend(sources.paths().map(Path::to_owned));
        let warnings =
            added.map_err(|error| Error::malformed(describe(&error)).of_kind(error.kind()).caused_by(error))?;
        self.source_warnings.extend(warnings.iter().map(describe));
        Ok(self)
    }

    /// Rust that derives `ConstantBuffer` and `Structured`, with a module of constants for each shader.
    pub fn rust(&self) -> Result<String> {
        rust::file(&self.input()?)
    }

    /// A C++17 header that needs only the standard library.
    pub fn cpp(&self) -> Result<String> {
        let namespace = self.namespace.as_deref().unwrap_or("shaders");
        cpp::header(&self.input()?, namespace, &self.headers)
    }

    fn input(&self) -> Result<Input<'_>> {
        self.mapping.check()?;
        self.check_root_signatures()?;
        if self.has_all_structs && !self.has_source {
            return Err(Error::invalid("all structs are asked for, but only HLSL source has them; add the source"));
        }
        let types = Types::of(&self.shaders);
        let is_missing = |name: &str| types.definitions.iter().all(|definition| definition.name != name);
        if let Some((name, _)) = self.structs.iter().find(|(name, is_found)| !is_found && is_missing(name)) {
            let hint = did_you_mean(name, self.struct_names.iter().map(String::as_str)).map(|hint| format!("; {hint}"));
            return Err(Error::invalid(format!("no file declares a struct `{name}`{}", hint.unwrap_or_default())));
        }
        Ok(Input { types, shaders: &self.shaders, root: self.root_signature.as_ref(), mapping: &self.mapping })
    }

    /// What the code lacks, and what was odd in the source files. Each is one line that is safe to print.
    pub fn warnings(&self) -> Vec<String> {
        let own = self.shaders.iter().flat_map(|shader| {
            self.omissions(shader).into_iter().map(|omission| format!("{}: {omission}", shader.file))
        });
        let all = self.source_warnings.iter().cloned().chain(own).chain(self.unknown_types());
        all.map(|warning| printable(&warning)).collect()
    }

    /// It is no error, since one list of types may serve several headers.
    fn unknown_types(&self) -> Vec<String> {
        let types = Types::of(if self.mapping.structs().next().is_some() { &self.shaders } else { &[] });
        let names = types.definitions.iter().filter(|own| own.form != Form::Buffer).map(|own| own.name);
        let names = names.chain(self.struct_names.iter().map(String::as_str));
        let known: BTreeSet<_> = names.flat_map(Mapping::keys_of_struct).collect();
        let unknown = self.mapping.structs().filter(|name| !known.contains(*name));
        unknown
            .map(|name| format!("{} is mapped to a type of yours, but no shader has such a type", quoted(name)))
            .collect()
    }

    /// What a build script prints, so that Cargo shows the warnings and runs it again when a file has changed.
    pub fn cargo_instructions(&self) -> String {
        // A line end in a path would start an instruction of its own.
        let paths = self.files.iter().map(|path| path.display().to_string().replace(['\n', '\r'], " "));
        let warnings = self.warnings().into_iter().map(|warning| format!("cargo::warning={warning}\n"));
        paths.map(|path| format!("cargo::rerun-if-changed={path}\n")).chain(warnings).collect()
    }

    fn root_findings(&self, Shader { reflection, root, .. }: &Shader) -> Vec<Finding> {
        if let Some(root) = self.root_signature.as_ref().or(root.as_ref()) {
            return root_signature::check_shader(root, reflection);
        }
        let mut findings = root_signature::check_own(reflection);
        // DXC compares source with its own root signature only in what the code uses, which is not known here.
        if let Some(root) = reflection.root_signature.as_ref().filter(|_| reflection.shader_model.is_none()) {
            let alone: BTreeSet<_> = root_signature::check_whole(root).iter().map(|finding| finding.rule).collect();
            findings
                .iter_mut()
                .filter(|own| !alone.contains(own.rule))
                .for_each(|own| own.severity = Severity::Warning);
        }
        findings
    }

    fn check_root_signatures(&self) -> Result<()> {
        self.shaders.iter().try_for_each(|shader| {
            let error = self.root_findings(shader).into_iter().find(Finding::is_error);
            error.map_or(Ok(()), |it| {
                Err(Error::invalid(format!("the root signature does not serve {}: {it}", shader.file)))
            })
        })
    }

    fn omissions(&self, shader: &Shader) -> Vec<String> {
        let mut omissions = Vec::new();
        if shader.reflection.members_missing {
            omissions.push("a buffer gets no type, because the file lacks its members".to_owned());
        }
        omissions.extend(self.root_findings(shader).iter().filter(|it| !it.is_error()).map(ToString::to_string));
        omissions
    }
}
