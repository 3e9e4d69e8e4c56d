//! `dxschema strip`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, ContainerBuf, RawPart, Tag};
use dxschema_shader::Residue;
use dxschema_shader::edit::{self, Strip};

use crate::files::{self, Output};
use crate::text::listed;
use crate::{Answer, containers, warn};

/// How many names a warning quotes.
const QUOTED: usize = 4;

/// Remove parts, debug information or names, and say what remains
///
/// The remaining parts are put end to end, and the output has the input's kind of digest.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true).multiple(true), after_help = "Examples:
  dxschema strip lit_ps.dxil --debug --reflection -o shipped.dxil
  dxschema strip lit_ps.dxil --names -o shipped.dxil
  dxschema strip lit_ps.dxil --part HASH --part ILDN -o lit_ps.dxil")]
pub struct Args {
    /// A container or PDB, or `-` for standard input
    file: PathBuf,
    /// Remove the parts that only debuggers use, and debug information in the program
    #[arg(long, group = "what")]
    debug: bool,
    /// Remove the parts that only reflection uses
    #[arg(long, group = "what")]
    reflection: bool,
    /// Rewrite the module without the source's identifiers; implies --debug and --reflection
    #[arg(long, group = "what")]
    names: bool,
    /// Remove the application's private data
    #[arg(long, group = "what")]
    private: bool,
    /// Remove the root signature
    #[arg(long, group = "what")]
    root_signature: bool,
    /// Remove the parts with this tag; may be repeated
    #[arg(long = "part", group = "what", value_name = "TAG", value_parser = containers::tag)]
    parts: Vec<Tag>,
    #[command(flatten)]
    output: Output,
}

impl Args {
    fn removes(&self, tag: Tag) -> bool {
        let kind = PartType::from(tag);
        (self.debug && kind.is_debug())
            || (self.reflection && kind.is_reflection())
            || (self.private && kind.is_private())
            || (self.root_signature && kind == PartType::RTS0)
            || self.parts.contains(&tag)
    }
}

pub fn run(args: &Args) -> Result<Answer> {
    let bytes = containers::read(&args.file)?;
    let container = containers::parse(&args.file, &bytes)?;
    let rewritten = if args.names {
        Some(edit::strip(&container, Strip::Names).with_context(|| files::label(&args.file))?)
    } else {
        // A program that cannot be rewritten stays, and gets a warning below.
        args.debug.then(|| edit::strip(&container, Strip::Debug).ok()).flatten()
    };
    let rewritten = rewritten.as_ref().map_or(Ok(container), |edited| Container::parse(&edited.bytes))?;
    let mut stripped = ContainerBuf::from(rewritten);
    stripped.retain(|part| !args.removes(part.tag));
    containers::write_edited(&args.output, &container, stripped)?;

    for &tag in &args.parts {
        let kind = PartType::from(tag);
        match containers::part(&args.file, &container, tag) {
            Err(absent) => warn(&absent.to_string()),
            Ok(_) if kind.holds_program() || kind.required_in_shader() || kind.required_in_library() => {
                warn(&format!("without its {tag} part, the output may not load as a shader"));
            }
            Ok(_) => {}
        }
    }
    for part in rewritten.parts().filter(|part| !args.removes(part.tag())) {
        for remainder in remainders(args, &part) {
            warn(&format!("{}: the {} part {remainder}", files::label(&args.file), part.tag()));
        }
    }
    Ok(Answer::Yes)
}

/// What a part that stays has of the things that were to be removed. Each entry continues "the part".
fn remainders(args: &Args, part: &RawPart<'_>) -> Vec<String> {
    let kind = PartType::from(part.tag());
    if !(args.names || args.debug || args.reflection || args.root_signature) {
        return Vec::new();
    }
    if part.is::<Program>() {
        let bitcode = part.view::<Program>().map_err(|error| error.to_string()).map(|program| program.bitcode);
        return match bitcode.and_then(|bitcode| Residue::of(bitcode).map_err(|error| error.to_string())) {
            Ok(residue) => in_program(args, kind, &residue),
            Err(error) => vec![format!("cannot be read, so it may still hold what was to be removed: {error}")],
        };
    }
    let remainder = if kind.is_private() {
        ((args.debug || args.names) && dxschema_runtime::pdb::has_magic(part.data()))
            .then_some("still holds a PDB; --private removes it")
    } else if kind.is_debug() {
        (args.reflection && kind != PartType::ILDN).then_some("still holds source or its names; --debug removes it")
    } else if kind == PartType::RDAT {
        (args.reflection && !args.names)
            .then_some("still names the library's functions and resources, but Direct3D needs it")
    } else if kind == PartType::IFCE {
        (args.reflection || args.names).then_some("still names the shader's classes, but Direct3D needs it")
    } else {
        // FXC nests whole containers in the parts of libraries and effects.
        let is_nest = part.schema().is_none() && part.data().windows(4).any(Container::has_magic);
        is_nest.then_some("holds containers of its own, which were not stripped")
    };
    remainder.map(str::to_owned).into_iter().collect()
}

fn in_program(args: &Args, kind: PartType, residue: &Residue) -> Vec<String> {
    let names = |what: &str, names: &[String]| {
        let quoted = names.iter().map(|name| format!("`{name}`"));
        (args.reflection && !names.is_empty()).then(|| format!("the names of {what} ({})", listed(quoted, QUOTED)))
    };
    let plain = |is_there: bool, what: &str| is_there.then(|| what.to_owned());
    let things = [
        plain(args.debug && residue.has_debug_info, "debug information"),
        plain(args.debug && residue.has_source, "the source code"),
        plain(args.root_signature && residue.has_root_signature, "a root signature"),
        names("resources", &residue.resource_names),
        plain(args.reflection && residue.has_members, "the names and layout of members"),
        names("types and variables", &residue.other_names),
    ];
    let things: Vec<String> = things.into_iter().flatten().collect();
    let remedy = match kind {
        _ if kind.is_debug() => "--debug removes that part",
        _ if kind.is_reflection() => "--reflection removes that part",
        _ if args.reflection => "--names rewrites it without names",
        _ => "`disassemble` and `assemble --into` can change it",
    };
    if things.is_empty() { Vec::new() } else { vec![format!("still holds {}; {remedy}", things.join(", "))] }
}
