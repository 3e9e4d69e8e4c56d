//! What a project file declares.

use std::path::PathBuf;

use dxschema_hlsl::CommandLine;
use dxschema_shader::stats::Budget;
use dxschema_validate::link::Description;

/// The shaders of a program, how they are compiled and used, and what is demanded of them.
///
/// Each path has been joined to the folder of the project file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Project {
    /// The project file.
    pub path: PathBuf,
    /// Compiled shaders, and folders to search for them.
    pub shaders: Vec<PathBuf>,
    /// How HLSL source is read.
    pub hlsl: CommandLine,
    /// What is demanded of every shader and pipeline.
    pub policy: dxschema_validate::Options,
    /// The most that a shader may cost, unless its pipeline has a budget of its own.
    pub budget: Budget,
    /// In the order of the file.
    pub pipelines: Vec<Pipeline>,
    /// How the host's code is written.
    pub bindings: BindingsSettings,
}

impl Project {
    /// The usual name of a project file.
    pub const FILE_NAME: &str = "dxschema.toml";
}

/// A graphics or compute pipeline, or a state object.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Pipeline {
    /// Its name.
    pub name: String,
    /// The line of the project file that declares it, from 1.
    pub line: Option<u32>,
    /// Its shaders in pipeline order, or its libraries.
    pub stages: Vec<PathBuf>,
    /// Its root signature, unless its stages hold it.
    pub root_signature: Option<RootSignatureFile>,
    /// Its input layout and targets.
    pub description: Description,
    /// The geometry shader stream that is rasterized.
    pub rasterized_stream: u32,
    /// The most that each of its stages may cost: the project's limits, and over those its own. It is empty if it has none.
    pub budget: Budget,
    /// The rules that are not reported for it, besides those of the policy.
    pub allowed_rules: Vec<String>,
}

/// Where a root signature is.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct RootSignatureFile {
    /// A container or library that has one, HLSL source, or its bare text.
    pub path: PathBuf,
    /// In a file with several, the macro, subobject or entry point to take.
    pub name: Option<String>,
}

/// What `dxschema bindings` takes from a project file. Each field is like the option of its name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BindingsSettings {
    /// Compiled shaders, HLSL source and folders. Unless the file lists others, those of the project and its pipelines.
    pub shaders: Vec<PathBuf>,
    /// The language.
    pub lang: Option<Language>,
    /// The file to write.
    pub output: Option<PathBuf>,
    /// The namespace of a C++ header.
    pub namespace: Option<String>,
    /// Structs that no binding names.
    pub structs: Vec<String>,
    /// Whether every struct is written.
    pub all_structs: bool,
    /// Types of HLSL, each with the host's type for it.
    pub types: Vec<(String, String)>,
    /// The headers that declare those.
    pub headers: Vec<String>,
}

/// A language for the host's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// Rust.
    Rust,
    /// C++17.
    #[serde(alias = "c++")]
    Cpp,
}
