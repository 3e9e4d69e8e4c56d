//! Reads an HLSL file for a command, with all that it includes, and points into them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use dxschema_diagnostic::{Excerpt, Place, did_you_mean};
use dxschema_hlsl::{self as hlsl, CommandLine, Declarations, Disk, Sources, Target};
use dxschema_layout::cbuffer::Order;
use dxschema_runtime::Container;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_shader::{Shader, root_signature};

use crate::text::listed;
use crate::{CannotRun, excerpt, files};

/// The hidden option that carries each word which is spelled as DXC's.
pub const DXC_OPTION: &str = "dxc";

/// The compiler options that change what a declaration means.
#[derive(clap::Args, Default, PartialEq)]
#[group(id = "compiler")]
#[command(next_help_heading = "How the source is compiled (DXC's own options work too)")]
pub struct Options {
    /// Look for included files in DIR too
    #[arg(short = 'I', long = "include", value_name = "DIR")]
    include_folders: Vec<PathBuf>,
    /// Define a macro, as 1 unless a value is given
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// State that a macro is not defined
    #[arg(short = 'U', long = "undefine", value_name = "NAME")]
    undefines: Vec<String>,
    /// The profile, such as ps_6_6, for source that tests __SHADER_TARGET_STAGE and its kin
    #[arg(short = 'T', long, value_name = "PROFILE")]
    target: Option<Target>,
    /// As DXC's -enable-16bit-types: `half` has 16 bits, and `int16_t` and its kin exist
    #[arg(long)]
    enable_16bit_types: bool,
    /// As DXC's -Zpr: matrices are row-major unless they say otherwise
    #[arg(long)]
    row_major: bool,
    #[arg(long = DXC_OPTION, hide = true, allow_hyphen_values = true)]
    dxc: Vec<String>,
}

impl Options {
    /// What they say together.
    pub fn command_line(&self) -> Result<CommandLine> {
        self.added_to(CommandLine::default())
    }

    /// `line`, followed by these options.
    pub fn added_to(&self, mut line: CommandLine) -> Result<CommandLine> {
        line.extend(&self.dxc).map_err(|error| CannotRun(error.to_string()))?;
        line.include_folders.extend_from_slice(&self.include_folders);
        let options = &mut line.options;
        self.defines.iter().for_each(|define| options.define(define));
        options.undefines.extend_from_slice(&self.undefines);
        options.target = self.target.or(options.target);
        options.rules.native_16bit |= self.enable_16bit_types;
        if self.row_major {
            options.rules.default_order = Order::RowMajor;
        }
        Ok(line)
    }
}

/// An HLSL file, and how it is compiled.
pub struct HlslFile {
    /// Its text, and that of the files that it includes.
    pub sources: Sources,
    /// For the next reading.
    pub options: hlsl::Options,
}

impl HlslFile {
    /// Reads the file at `path`.
    pub fn open(path: &Path, options: &Options) -> Result<Self> {
        Self::new(path, &files::read(path)?, options)
    }

    /// The file whose bytes were read from `path`.
    pub fn new(path: &Path, bytes: &[u8], options: &Options) -> Result<Self> {
        Ok(Self::compiled_with(path, bytes, &options.command_line()?))
    }

    /// The same, with options that are read already.
    pub fn compiled_with(path: &Path, bytes: &[u8], line: &CommandLine) -> Self {
        let sources = Sources::new(path, bytes).with_includes(Disk, &line.include_folders);
        Self { sources, options: line.options.clone() }
    }

    /// What it declares.
    pub fn declarations(&mut self) -> Result<Declarations> {
        let declarations = hlsl::read_sources(&mut self.sources, &self.options);
        self.sources.warnings().iter().for_each(|warning| self.warn(warning));
        self.after_reading(declarations)
    }

    /// The root signature that it is or has.
    pub fn root_signature(&mut self, mut options: root_signature::Options) -> Result<RootSignature> {
        options.source = self.options.clone();
        let root_signature = root_signature::parse_sources(&mut self.sources, &options);
        self.after_reading(root_signature)
    }

    /// Takes note of the files that a reading has opened, and puts its error in place.
    pub fn after_reading<T>(&self, result: Result<T, hlsl::Error>) -> Result<T> {
        self.sources.paths().skip(1).for_each(files::protect);
        result.map_err(|error| self.error(&error))
    }

    /// `error` with its excerpt.
    pub fn error(&self, error: &hlsl::Error) -> anyhow::Error {
        let at = self.sources.locate(error.span());
        excerpt::error_at(&files::label(at.path), at.text, at.range, error.message(), error.help()).into()
    }

    /// Prints `warning` with its excerpt.
    pub fn warn(&self, warning: &hlsl::Error) {
        let at = self.sources.locate(warning.span());
        let label = files::label(at.path);
        let excerpt = Excerpt::warning(warning.message(), Place::new(&label, at.text, at.range));
        crate::note(&excerpt.help(warning.help()).styled());
    }
}

/// The error for a `--struct` that is not among the `known` ones of `file`.
pub fn no_such_struct<'a>(file: &Path, name: &str, known: impl Iterator<Item = &'a str>) -> anyhow::Error {
    let known: Vec<&str> = known.collect();
    let all = || format!("it has {}", listed(known.iter().map(|name| format!("`{name}`")), 12));
    let help = did_you_mean(name, known.iter().copied()).or_else(|| (!known.is_empty()).then(all));
    let help = help.map(|help| format!("; {help}")).unwrap_or_default();
    anyhow!("{} declares no struct `{name}`{help}", files::label(file))
}

/// The root signature in a container, in HLSL source or as bare text. `name` chooses among several.
pub fn read_root_signature(path: &Path, name: Option<&str>, compiler: &Options) -> Result<RootSignature> {
    root_signature_compiled_with(path, name, &compiler.command_line()?)
}

/// The same, with options that are read already.
pub fn root_signature_compiled_with(path: &Path, name: Option<&str>, line: &CommandLine) -> Result<RootSignature> {
    let (bytes, label) = (files::read(path)?, files::label(path));
    if Container::has_magic(&bytes) {
        return Shader::from_vec(bytes)
            .and_then(|file| root_signature::held_by(&*file.reflect()?, name))
            .context(label);
    }
    let mut options = root_signature::Options::default();
    options.name = name.map(str::to_owned);
    HlslFile::compiled_with(path, &bytes, line).root_signature(options)
}
