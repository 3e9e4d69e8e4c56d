//! A set of shaders, and the code for all of them.

use std::path::{Path, PathBuf};

use dxschema_diagnostic::printable;
use dxschema_runtime::Finding;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_shader::Reflection;
use dxschema_shader::hlsl::{self, Disk, Sources};
use dxschema_shader::root_signature;

use crate::shader::Shader;
use crate::types::Types;
use crate::{Error, Result, cpp, is_compiled, reflect_source, rust};

/// The shaders of a program. A type that several of them share is written once, and each gets constants of its own.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    shaders: Vec<Shader>,
    root_signature: Option<RootSignature>,
    namespace: Option<String>,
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

    /// Adds a shader that is reflected already. `file` names it in errors, and its stem names its constants.
    pub fn add(&mut self, file: impl Into<String>, reflection: Reflection) -> &mut Self {
        self.shaders.push(Shader { file: file.into(), reflection });
        self
    }

    /// Reads and adds a compiled shader, or HLSL source with all that it includes.
    pub fn add_file(&mut self, path: impl AsRef<Path>) -> Result<&mut Self> {
        let (path, file) = (path.as_ref(), path.as_ref().display().to_string());
        let bytes = std::fs::read(path).map_err(|error| Error::new(format!("cannot read {file}: {error}")))?;
        if is_compiled(&bytes) {
            self.files.push(path.to_owned());
            let reflection = Reflection::parse(&bytes).map_err(|error| Error::new(format!("{file}: {error}")))?;
            return Ok(self.add(file, reflection));
        }
        let mut sources = Sources::new(path, &bytes).with_includes(Disk, &self.include_folders);
        let reflected = reflect_source(&mut sources, &self.hlsl);
        let describe = |error: &hlsl::Error| {
            let help = error.help().map(|help| format!(" ({help})")).unwrap_or_default();
            format!("{}: {error}{help}", sources.locate(error.span()))
        };
        self.files.extend(sources.paths().map(Path::to_owned));
        // A missing file is the likely cause of an error.
        let missing = sources.warnings().iter().map(describe);
        let (reflection, warnings) = reflected.map_err(|error| {
            Error::new([describe(&error)].into_iter().chain(missing.clone().take(1)).collect::<Vec<_>>().join("; "))
        })?;
        self.source_warnings.extend(missing.chain(warnings.iter().map(describe)));
        Ok(self.add(file, reflection))
    }

    /// Rust that derives `ConstantBuffer` and `Structured`, with a module of constants for each shader.
    pub fn rust(&self) -> Result<String> {
        self.check_root_signatures()?;
        rust::file(&Types::of(&self.shaders)?, &self.shaders, self.root_signature.as_ref())
    }

    /// A C++17 header that needs only the standard library.
    pub fn cpp(&self) -> Result<String> {
        self.check_root_signatures()?;
        let namespace = self.namespace.as_deref().unwrap_or("shaders");
        cpp::header(namespace, &Types::of(&self.shaders)?, &self.shaders, self.root_signature.as_ref())
    }

    /// What the code lacks, and what was odd in the source files. Each is one line that is safe to print.
    pub fn warnings(&self) -> Vec<String> {
        let own = self.shaders.iter().flat_map(|shader| {
            self.omissions(&shader.reflection).into_iter().map(|omission| format!("{}: {omission}", shader.file))
        });
        self.source_warnings.iter().cloned().chain(own).map(|warning| printable(&warning)).collect()
    }

    /// What a build script prints, so that Cargo shows the warnings and runs it again when a file has changed.
    pub fn cargo_instructions(&self) -> String {
        // A line end in a path would start an instruction of its own.
        let paths = self.files.iter().map(|path| path.display().to_string().replace(['\n', '\r'], " "));
        let warnings = self.warnings().into_iter().map(|warning| format!("cargo::warning={warning}\n"));
        paths.map(|path| format!("cargo::rerun-if-changed={path}\n")).chain(warnings).collect()
    }

    fn root_findings(&self, shader: &Reflection) -> Vec<Finding> {
        match &self.root_signature {
            Some(root) => root_signature::check_shader(root, shader),
            None => root_signature::check_own(shader),
        }
    }

    fn check_root_signatures(&self) -> Result<()> {
        self.shaders.iter().try_for_each(|shader| {
            let error = self.root_findings(&shader.reflection).into_iter().find(Finding::is_error);
            error.map_or(Ok(()), |it| {
                Err(Error::new(format!("the root signature does not serve {}: {it}", shader.file)))
            })
        })
    }

    fn omissions(&self, shader: &Reflection) -> Vec<String> {
        let mut omissions = Vec::new();
        if shader.members_missing {
            omissions.push("a buffer gets no type, because the file lacks its members".to_owned());
        }
        omissions.extend(self.root_findings(shader).iter().filter(|it| !it.is_error()).map(ToString::to_string));
        omissions
    }
}
