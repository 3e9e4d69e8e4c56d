//! `dxschema strip`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use dxschema_runtime::Tag;
use dxschema_shader::Shader;
use dxschema_shader::edit::Strip;

use crate::files::Output;
use crate::{Answer, containers, edits, warn};

/// Remove debug information, names or parts
///
/// All that is asked for goes, or nothing is written. The output has the input's kind of digest, and its HASH, by which
/// debuggers find the PDB.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true).multiple(true), after_help = "Examples:
  dxschema strip build/shaders --names -o shipped
  dxschema strip lit_ps.dxil --debug --reflection -o shipped.dxil
  dxschema strip lit_ps.dxil --names -o shipped.dxil
  dxschema strip lit_ps.dxil --part HASH --part ILDN -o lit_ps.dxil")]
pub struct Args {
    /// A shader, library or effect, or `-` for standard input. With several, or with folders, -o names a folder
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Remove source text, paths and debug information, wherever they are
    #[arg(long, group = "what")]
    debug: bool,
    /// Remove the parts that only reflection uses
    #[arg(long, group = "what")]
    reflection: bool,
    /// Remove the source's identifiers; implies --debug and --reflection
    #[arg(long, group = "what")]
    names: bool,
    /// Remove the application's private data
    #[arg(long, group = "what")]
    private: bool,
    /// Remove every root signature
    #[arg(long, group = "what")]
    root_signature: bool,
    /// Remove the parts with this tag; may be repeated
    #[arg(long = "part", group = "what", value_name = "TAG", value_parser = containers::tag)]
    parts: Vec<Tag>,
    #[command(flatten)]
    checks: edits::Checks,
    #[command(flatten)]
    output: Output,
}

impl Args {
    fn what(&self) -> impl Iterator<Item = Strip> {
        let options = [
            (self.debug, Strip::Debug),
            (self.reflection, Strip::Reflection),
            (self.names, Strip::Names),
            (self.private, Strip::Private),
            (self.root_signature, Strip::RootSignature),
        ];
        options
            .into_iter()
            .filter_map(|(is_given, what)| is_given.then_some(what))
            .chain(self.parts.iter().copied().map(Strip::Part))
    }
}

pub fn run(args: &Args) -> Result<Answer> {
    let warn_of_absent = |path: &Path, shader: &Shader| {
        let Ok(container) = shader.container() else { return };
        let absent = args.parts.iter().filter_map(|&tag| containers::part(path, &container, tag).err());
        absent.for_each(|absent| warn(&absent.to_string()));
    };
    edits::each(&args.paths, &args.output, args.checks.strictness(), |shader| shader.strip(args.what()), warn_of_absent)
}
