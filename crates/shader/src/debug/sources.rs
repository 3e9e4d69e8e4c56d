//! The source files and the command line, from whichever part has them.

use std::collections::{BTreeSet, HashMap};

use dxschema_dxil::Module;
use dxschema_dxil::dx::records::NamedNode;
use dxschema_runtime::container::PartType;
use dxschema_runtime::debug_info::{PdbInfo, SourceInfo, SourceSectionContent};
use dxschema_runtime::part::Context;
use dxschema_runtime::program::Program;
use dxschema_runtime::runtime_data::RuntimeData;
use dxschema_runtime::{Container, Error, Name, Part, Result};

use super::{SourceLine, fxc_pdb};
use crate::shader::Shader;

const DXC: &str = "dxc";

/// The bytes of a line that are quoted.
const LONGEST_LINE: usize = 160;

/// What a shader was compiled from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sources {
    /// The command of the compiler: `dxc` or `fxc`.
    pub compiler: &'static str,
    /// The main file, and then all that it includes.
    pub files: Vec<SourceFile>,
    /// The compiler's arguments, without the main file.
    pub arguments: Vec<String>,
}

/// A file that the compiler read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceFile {
    /// Its path as the compiler found it. It comes from the shader, so never write there: see [`Sources::export`].
    pub path: String,
    /// Its bytes.
    pub contents: Vec<u8>,
}

impl Shader {
    /// Its source files and the compiler's arguments, or `None` if it has no debug information that holds them.
    pub fn sources(&self) -> Result<Option<Sources>> {
        for holder in [self].into_iter().chain(&self.pdb()) {
            if let Some(sources) = holder.container().ok().map(|container| stored_in(&container)).transpose()?.flatten()
            {
                return Ok(Some(sources).filter(|sources| !sources.files.is_empty()));
            }
        }
        Ok(None)
    }
}

impl Sources {
    /// A function that gives the text of a line, without the spaces around it.
    pub fn lines<'a>(&'a self) -> impl Fn(&SourceLine) -> Option<String> + use<'a> {
        let lines =
            |file: &'a SourceFile| (SourceFile::key(&file.path), file.contents.split(|&byte| byte == b'\n').collect());
        let files: HashMap<String, Vec<&[u8]>> = self.files.iter().map(lines).collect();
        move |line| {
            let text =
                files.get(&SourceFile::key(&line.file))?.get((line.number as usize).checked_sub(1)?)?.trim_ascii();
            Some(String::from_utf8_lossy(&text[..text.len().min(LONGEST_LINE)]).into_owned())
        }
    }
}

impl SourceFile {
    /// Whether a line is in it.
    pub fn holds(&self, line: &SourceLine) -> bool {
        Self::key(&self.path) == Self::key(&line.file)
    }

    /// DXC spells one path in several ways.
    fn key(path: &str) -> String {
        path.split(['/', '\\']).filter(|step| !["", "."].contains(step)).collect::<Vec<_>>().join("/")
    }

    fn new(path: &[u8], contents: &[u8]) -> Self {
        Self { path: text(path), contents: contents.to_vec() }
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn stored_in(container: &Container<'_>) -> Result<Option<Sources>> {
    if let Some(part) = container.part(PartType::SPDB) {
        let (files, arguments) = fxc_pdb::read(part.data()).map_err(|error| error.in_part(part.tag()))?;
        let files = files.into_iter().map(|(path, contents)| SourceFile { path: text(&path), contents }).collect();
        return Ok(Some(Sources { compiler: "fxc", files, arguments }));
    }
    if let Some(info) = container.decode::<SourceInfo>()? {
        return Ok(Some(of_source_info(&info)));
    }
    if let Some(info) = container.decode::<PdbInfo>()? {
        return of_pdb_info(&info).map(Some).map_err(|error| error.in_part(PartType::PDBI));
    }
    let Some(part) = container.part(PartType::ILDB).or_else(|| container.part(PartType::DXIL)) else { return Ok(None) };
    let module = Module::read_declarations(part.view::<Program>()?.bitcode)
        .map_err(|error| Error::from(error).in_part(part.tag()))?;
    of_module(&module, part.data().len())
}

fn of_source_info(info: &SourceInfo) -> Sources {
    let (mut names, mut contents, mut arguments) = (&[][..], &[][..], Vec::new());
    for section in &info.sections {
        match &section.content {
            SourceSectionContent::Names(own) => names = &own.files,
            SourceSectionContent::Contents(own) => contents = &own.files,
            SourceSectionContent::Arguments(own) => {
                arguments = options(own.arguments.iter().map(|own| (&own.name, &own.value)))
            }
            _ => {}
        }
    }
    let files =
        names.iter().zip(contents).map(|(path, own)| SourceFile::new(path.name.as_bytes(), own.text.as_bytes()));
    Sources { compiler: DXC, files: files.collect(), arguments }
}

fn of_pdb_info(info: &PdbInfo) -> Result<Sources> {
    let data = RuntimeData::decode(&info.data, Context::new(PartType::RDAT))?;
    let Some(compilation) = data.pdb_compilations.first() else { return Ok(Sources::default()) };
    let mut seen = BTreeSet::new();
    let files = compilation
        .sources
        .iter()
        .filter(|&&row| seen.insert(row))
        .filter_map(|&row| data.pdb_sources.get(row as usize));
    Ok(Sources {
        compiler: DXC,
        files: files.map(|file| SourceFile::new(file.name.as_bytes(), file.content.as_bytes())).collect(),
        arguments: options(compilation.arguments.as_chunks().0.iter().map(|[name, value]| (&name.name, &value.name))),
    })
}

/// From the names of options with their values. The input file has no name.
fn options<'a>(pairs: impl Iterator<Item = (&'a Name, &'a Name)>) -> Vec<String> {
    let words = |(name, value): (&Name, &Name)| {
        let (name, value) = (text(name.as_bytes()), text(value.as_bytes()));
        match value.as_str() {
            _ if name.is_empty() => vec![],
            "" => vec![format!("-{name}")],
            _ if name.ends_with('=') => vec![format!("-{name}{value}")],
            _ => vec![format!("-{name}"), value],
        }
    };
    without_repeated_macros(pairs.flat_map(words).collect())
}

/// DXC stores each `-D` twice: in its place, and again at the end.
fn without_repeated_macros(mut arguments: Vec<String>) -> Vec<String> {
    let macros: Vec<&String> = arguments.windows(2).filter(|pair| pair[0] == "-D").map(|pair| &pair[1]).collect();
    let (first, second) = macros.split_at(macros.len() / 2);
    let start = arguments.len() - 2 * second.len();
    if first == second && arguments[start..].iter().step_by(2).all(|option| option == "-D") {
        arguments.truncate(start);
    }
    arguments
}

/// Nodes can share a string, so `size`, that of the bitcode, bounds what they may add up to.
fn of_module(module: &Module, size: usize) -> Result<Option<Sources>> {
    let mut room = size.saturating_mul(4);
    let mut strings = |root: NamedNode, older: &str| {
        let root = module.named(root.key_name().unwrap_or_default()).or_else(|| module.named(older));
        let mut lists = Vec::new();
        for list in root.iter().flat_map(|root| &root.nodes).filter_map(|&node| module.tuple(node)) {
            let list: Vec<&[u8]> = list.iter().filter_map(|&operand| Some(module.string(operand?)?.0)).collect();
            let left = room.checked_sub(list.iter().map(|string| string.len() + 1).sum());
            room = left.ok_or_else(|| {
                Error::limit("the source files repeat more than the limit of four times the module's size")
            })?;
            lists.push(list);
        }
        Ok::<_, Error>(lists)
    };
    // The first releases of DXC used the second names.
    let files = strings(NamedNode::SOURCE_CONTENTS, "llvm.dbg.contents")?;
    let files: Vec<SourceFile> =
        files.iter().filter_map(|file| Some(SourceFile::new(file.first()?, file.get(1)?))).collect();
    let mut arguments: Vec<String> =
        strings(NamedNode::SOURCE_ARGUMENTS, "llvm.dbg.args")?.concat().into_iter().map(text).collect();
    arguments.retain(|argument| files.first().is_none_or(|main| main.path != *argument));
    Ok((!files.is_empty()).then(|| Sources { compiler: DXC, files, arguments: without_repeated_macros(arguments) }))
}
