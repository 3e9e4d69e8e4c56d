//! Reads an HLSL file for a command, and points into it.

use std::path::Path;

use anyhow::Result;
use dxschema::cbuffer::{Order, Rules};
use dxschema_shader::hlsl::{self, Declarations};

use crate::{excerpt, files};

/// The compiler options that change what a declaration means.
#[derive(clap::Args, Default, PartialEq)]
#[group(id = "compiler")]
#[command(next_help_heading = "How the source is compiled")]
pub struct Options {
    /// As DXC's -enable-16bit-types: `half` has 16 bits, and `int16_t` and its kin exist
    #[arg(long)]
    pub enable_16bit_types: bool,
    /// As DXC's -Zpr: matrices are row-major unless they say otherwise
    #[arg(long)]
    row_major: bool,
    /// Define a macro, as 1 unless a value is given
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// State that a macro is not defined
    #[arg(short = 'U', long = "undefine", value_name = "NAME")]
    undefines: Vec<String>,
}

/// The text of an HLSL file.
pub struct HlslFile {
    label: String,
    source: String,
}

impl HlslFile {
    /// Reads the file at `path`.
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(path, files::read(path)?)
    }

    /// The file whose bytes were read from `path`.
    pub fn new(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        Ok(Self { label: files::label(path), source: files::text_of(path, bytes)? })
    }

    /// What it declares.
    pub fn declarations(&self, given: &Options) -> Result<Declarations> {
        let mut options = hlsl::Options::default();
        let order = if given.row_major { Order::RowMajor } else { Order::ColumnMajor };
        options.rules = Rules::new(given.enable_16bit_types, order);
        let defines = given.defines.iter().map(|define| define.split_once('=').unwrap_or((define, "1")));
        options.defines = defines.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        options.undefines.clone_from(&given.undefines);
        hlsl::read(&self.source, &options).map_err(|error| self.error(&error))
    }

    /// `error` with its excerpt.
    pub fn error(&self, error: &hlsl::Error) -> anyhow::Error {
        excerpt::error_at(&self.label, &self.source, error.span().range(), error.message(), error.help()).into()
    }

    /// Says that the answer holds only if the includes change nothing.
    pub fn warn_about_includes(&self, declarations: &Declarations) {
        if let [first, others @ ..] = declarations.includes() {
            let (label, line) = (&self.label, self.source[..first.start].matches('\n').count() + 1);
            let which = if others.is_empty() { "is".to_owned() } else { format!("and {} more are", others.len()) };
            crate::warn(&format!("{label}:{line}: this `#include` {which} not read, so nothing declared there counts"));
        }
    }
}
