//! The line of the source that each instruction comes from.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use dxschema_dxil::{DebugNode, InstructionId, Module};
use dxschema_reflect::debug_info;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Error, NameRef, Result};

use crate::shader::Shader;

/// Scopes may refer to each other in a cycle.
const DEEPEST_SCOPE: usize = 256;

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct SourceLine {
    /// The file, as the compiler found it.
    pub file: Arc<str>,
    /// From 1.
    pub number: u32,
}

impl SourceLine {
    /// The file without its folders, whether it was compiled on Windows or not.
    pub fn file_name(&self) -> &str {
        self.file.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

/// Such as `lit.hlsl:12`.
impl fmt::Display for SourceLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.260}:{}", self.file_name(), self.number)
    }
}

pub(crate) struct Origin {
    pub line: SourceLine,
    /// The function of the source, which may have been inlined.
    pub function: Arc<str>,
}

impl Shader {
    /// The origins of the instructions of [`module`](Self::module), if there is debug information.
    pub(crate) fn origins(&self) -> Result<Option<HashMap<InstructionId, Origin>>> {
        if !self.is_dxil() {
            return Ok(None);
        }
        let module = self.module()?;
        if debug_info::is_in(module) {
            let all = module.functions().flat_map(|function| module[function].instructions());
            return Ok(Some(origins(module, all.map(|id| (id, id)))));
        }
        let pdb = self.pdb();
        let mut holders = [self].into_iter().chain(&pdb).filter_map(|holder| holder.container().ok());
        let Some(part) = holders.find_map(|holder| holder.part(PartType::ILDB)) else { return Ok(None) };
        let debug =
            Module::read(part.view::<Program>()?.bitcode).map_err(|error| Error::from(error).in_part(part.tag()))?;
        Ok(Some(origins(&debug, debug_info::twins(module, &debug))))
    }
}

/// `twins` pairs each instruction with its counterpart in `debug`.
fn origins(
    debug: &Module,
    twins: impl IntoIterator<Item = (InstructionId, InstructionId)>,
) -> HashMap<InstructionId, Origin> {
    // By address, so that a long name is read once.
    let mut texts = HashMap::new();
    let mut text = |name: NameRef<'_>| -> Arc<str> {
        Arc::clone(
            texts.entry((name.0.as_ptr(), name.0.len())).or_insert_with(|| String::from_utf8_lossy(name.0).into()),
        )
    };
    let origin = |(id, twin)| {
        let location = debug.location(twin).filter(|location| location.line != 0)?;
        let scopes = std::iter::successors(debug.debug_node(debug.location_node(twin)?), |node| {
            debug.debug_node(node.field("scope")?)
        });
        let function = scopes.take(DEEPEST_SCOPE).find(|scope| matches!(scope, DebugNode::Subprogram { .. }));
        let function = function.and_then(|function| debug.string(function.field("name")?)).unwrap_or(NameRef(b""));
        Some((
            id,
            Origin { line: SourceLine { file: text(location.file), number: location.line }, function: text(function) },
        ))
    };
    twins.into_iter().filter_map(origin).collect()
}
