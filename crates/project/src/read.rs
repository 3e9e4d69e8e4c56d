//! Turns the text of a project file into a [`Project`].

use std::path::{Path, PathBuf};

use dxschema_diagnostic::{ParseError, did_you_mean, quoted};
use dxschema_hlsl::CommandLine;
use dxschema_runtime::components::VertexFormat;
use dxschema_shader::stats::{Budget, Measure};
use dxschema_validate::link::{Format, InputElement};
use dxschema_validate::{self as validate};
use toml::Spanned;

use crate::error::{Error, Mistake};
use crate::file::{self, File, Versioned, Word};
use crate::input;
use crate::project::{BindingsSettings, Pipeline, Project, RootSignatureFile};

const VERSION: i64 = 1;
const MAX_SIZE: u64 = 16 << 20;
const STREAMS: u32 = 4;

type Result<T> = std::result::Result<T, ParseError>;

impl Project {
    /// Reads a project file, or the `dxschema.toml` in a folder. The files that it names are not opened yet.
    pub fn open(path: impl AsRef<Path>) -> std::result::Result<Self, Error> {
        let path = path.as_ref();
        let path = if path.is_dir() { path.join(Self::FILE_NAME) } else { path.to_owned() };
        match input::read(&path, MAX_SIZE) {
            Ok(bytes) => Self::parse(&bytes, path),
            Err(source) => Err(Error::Unreadable { path, source }),
        }
    }

    /// Like [`open`](Self::open), for the bytes of the file at `path`.
    pub fn parse(bytes: &[u8], path: impl Into<PathBuf>) -> std::result::Result<Self, Error> {
        let path = path.into();
        let (text, project) = match dxschema_diagnostic::decode(bytes) {
            Ok(text) => (text.to_string(), project(&text, &path)),
            Err(error) => (String::new(), Err(ParseError::new(0..0, error))),
        };
        project.map_err(|error| Error::Mistake(Mistake { file: path.display().to_string(), text, error }))
    }
}

fn project(text: &str, path: &Path) -> Result<Project> {
    let misread = |error: toml::de::Error| ParseError::new(error.span().unwrap_or_default(), error.message());
    match toml::from_str::<Versioned>(text).map_err(misread)?.version {
        Some(version) if *version.get_ref() == VERSION => {}
        Some(version) => {
            return Err(mistake(&version, format!("this release of dxschema reads only version {VERSION}")));
        }
        None => {
            return Err(
                ParseError::new(0..0, "it has no version").with_help(format!("start it with `version = {VERSION}`"))
            );
        }
    }
    let (file, folder) = (toml::from_str::<File>(text).map_err(misread)?, path.parent().unwrap_or(Path::new("")));
    if file.shaders.is_empty() && file.pipeline.is_empty() && file.bindings.shaders.is_none() {
        let help = "add `shaders = [\"FOLDER\"]`, or a `[pipeline.NAME]`".to_owned();
        return Err(ParseError::new(0..0, "it declares no shaders").with_help(help));
    }
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line = |name: &Word| u32::try_from(line_ends.partition_point(|&end| end < name.span().start) + 1).ok();
    let mut pipelines: Vec<_> = file.pipeline.iter().collect();
    pipelines.sort_by_key(|(name, _)| name.span().start);
    let pipeline = |(name, own): (&Word, &file::Pipeline)| {
        let budget = if own.budget.is_empty() { Budget::default() } else { budget(&[&file.budget, &own.budget])? };
        Ok(Pipeline { name: name.get_ref().clone(), line: line(name), budget, ..pipeline(own, folder)? })
    };
    Ok(Project {
        path: path.to_owned(),
        shaders: each(&file.shaders, |word| below(folder, word))?,
        hlsl: file.hlsl_options.as_ref().map(|words| hlsl(words, folder)).transpose()?.unwrap_or_default(),
        policy: policy(&file.policy)?,
        budget: budget(&[&file.budget])?,
        pipelines: pipelines.into_iter().map(pipeline).collect::<Result<_>>()?,
        bindings: bindings(&file, folder)?,
    })
}

fn bindings(file: &File, folder: &Path) -> Result<BindingsSettings> {
    let own = &file.bindings;
    let stages = file.pipeline.values().flat_map(|pipeline| pipeline.stages.get_ref());
    let shaders = own.shaders.clone().unwrap_or_else(|| file.shaders.iter().chain(stages).cloned().collect());
    Ok(BindingsSettings {
        shaders: each(&shaders, |word| below(folder, word))?,
        lang: own.lang,
        output: own.output.as_ref().map(|word| below(folder, word)).transpose()?,
        namespace: own.namespace.clone(),
        structs: own.structs.clone(),
        all_structs: own.all_structs,
        types: own.types.clone().into_iter().collect(),
        headers: own.headers.clone(),
    })
}

fn mistake<T>(value: &Spanned<T>, message: impl std::fmt::Display) -> ParseError {
    ParseError::new(value.span(), message)
}

fn each<T, U>(values: &[T], read: impl Fn(&T) -> Result<U>) -> Result<Vec<U>> {
    values.iter().map(read).collect()
}

fn below(folder: &Path, path: &Word) -> Result<PathBuf> {
    match path.get_ref().as_str() {
        "" => Err(mistake(path, "the path is empty")),
        // `"shaders\blur.dxil"` has a backspace in it.
        text if text.contains(char::is_control) => {
            Err(mistake(path, "the path has a control character; write `/` for `\\`"))
        }
        text => Ok(joined(folder, text)),
    }
}

/// A file that is written on Windows works everywhere.
fn joined(folder: &Path, path: &str) -> PathBuf {
    folder.join(path.replace('\\', "/"))
}

fn hlsl(words: &Spanned<Vec<String>>, folder: &Path) -> Result<CommandLine> {
    let mut line = CommandLine::parse(words.get_ref()).map_err(|error| mistake(words, error))?;
    if let Some(word) = line.files.first() {
        return Err(mistake(words, format!("{} is no option of DXC", quoted(&*word.to_string_lossy()))));
    }
    line.include_folders.iter_mut().for_each(|path| *path = joined(folder, &path.to_string_lossy()));
    Ok(line)
}

fn policy(policy: &file::Policy) -> Result<validate::Options> {
    let mut options = validate::Options::default();
    (options.deny_warnings, options.allow_unsigned) = (policy.deny_warnings, policy.allow_unsigned);
    options.allowed_rules = each(&policy.allow, rule)?;
    let model = |word: &Word| word.get_ref().trim().parse().map_err(|error| mistake(word, error));
    options.max_shader_model = policy.max_shader_model.as_ref().map(model).transpose()?;
    for word in &policy.deny_features {
        options.denied_features |= validate::find_features(word.get_ref()).map_err(|error| mistake(word, error))?;
    }
    Ok(options)
}

/// A later table's limit replaces an earlier one's.
fn budget(tables: &[&file::Budget]) -> Result<Budget> {
    let mut limits = Vec::new();
    for table in tables {
        let start = limits.len();
        for (name, &most) in *table {
            let measure: Measure = name.get_ref().parse().map_err(|error| mistake(name, error))?;
            if limits[start..].iter().any(|&(earlier, _)| earlier == measure) {
                return Err(mistake(name, format!("this budget limits the {measure} twice, under two names")));
            }
            limits.push((measure, most));
        }
    }
    Ok(limits.into_iter().collect())
}

fn rule(word: &Word) -> Result<String> {
    validate::rule_named(word.get_ref().trim()).map(str::to_owned).map_err(|error| mistake(word, error))
}

fn pipeline(own: &file::Pipeline, folder: &Path) -> Result<Pipeline> {
    if own.stages.get_ref().is_empty() {
        return Err(mistake(&own.stages, "a pipeline needs at least one stage"));
    }
    let mut pipeline =
        Pipeline { stages: each(own.stages.get_ref(), |word| below(folder, word))?, ..Pipeline::default() };
    pipeline.root_signature = match (&own.root_signature, &own.root_signature_name) {
        (Some(path), name) => {
            Some(RootSignatureFile { path: below(folder, path)?, name: name.clone().map(Word::into_inner) })
        }
        (None, Some(name)) => return Err(mistake(name, "this needs a `root-signature` to choose from")),
        (None, None) => None,
    };
    pipeline.rasterized_stream = match &own.stream {
        Some(stream) if *stream.get_ref() >= STREAMS => return Err(mistake(stream, "the streams are 0 to 3")),
        stream => stream.as_ref().map_or(0, |stream| *stream.get_ref()),
    };
    pipeline.allowed_rules = each(&own.allow, rule)?;
    let description = &mut pipeline.description;
    description.input_layout = own.input_layout.as_ref().map(|layout| each(layout, input_element)).transpose()?;
    description.render_targets = own.render_targets.as_ref().map(|formats| each(formats, format)).transpose()?;
    description.depth_stencil = own.depth_stencil.as_ref().map(format).transpose()?;
    Ok(pipeline)
}

fn format(word: &Word) -> Result<Format> {
    let name = word.get_ref().trim().to_ascii_uppercase();
    let name = name.strip_prefix("DXGI_FORMAT_").unwrap_or(&name);
    Format::names().find(|&(own, _)| own == name).map(|(_, format)| format).ok_or_else(|| {
        let help = did_you_mean(name, Format::names().map(|(name, _)| name));
        mistake(word, format!("{} is no format of a vertex or a target", quoted(name))).with_help(help)
    })
}

fn input_element(own: &file::InputElement) -> Result<InputElement> {
    let mut element = InputElement::default();
    element.format = VertexFormat(format(&own.format)?.0);
    if element.format.size().is_none() {
        return Err(mistake(&own.format, "a vertex buffer cannot hold this format"));
    }
    let semantic = own.semantic.get_ref().trim();
    let (name, index) = semantic.split_at(semantic.trim_end_matches(|last: char| last.is_ascii_digit()).len());
    let index = if index.is_empty() { Some(0) } else { index.parse().ok() };
    element.index = index
        .filter(|_| !name.is_empty())
        .ok_or_else(|| mistake(&own.semantic, "expected a semantic such as `TEXCOORD1`"))?;
    (element.semantic, element.slot, element.offset, element.per_instance) =
        (name.to_owned(), own.slot, own.offset, own.per_instance);
    Ok(element)
}
