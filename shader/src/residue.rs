//! What removing parts from a container cannot take out of its program.

use dxschema::resources::{ResourceKind, SamplerKind};

use crate::BitcodeError;
use crate::dxil::metadata::{Metadata, Reader};
use crate::dxil::module::Module;
use crate::dxil::types::Type;

/// The first operand of the record in `dx.typeAnnotations` that describes structs.
const STRUCT_ANNOTATIONS: u32 = 0;

/// What a DXIL module tells about its source, beyond what a device needs to run it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Residue {
    /// Whether it has debug information.
    pub has_debug_info: bool,
    /// Whether it has the text of its source files.
    pub has_source: bool,
    /// Whether it has a root signature, as a whole or for an entry point or as a subobject.
    pub has_root_signature: bool,
    /// Whether it describes the members of its structs and buffers.
    pub has_members: bool,
    /// The names of its resources.
    pub resource_names: Vec<String>,
    /// The names of its structs, buffers and global variables, without DXIL's own and HLSL's resource types.
    pub other_names: Vec<String>,
}

impl Residue {
    /// Looks through the bitcode of a `DXIL`, `ILDB` or `STAT` part. No function body is decoded.
    pub fn of(bitcode: &[u8]) -> Result<Self, BitcodeError> {
        let module = Module::parse(bitcode)?;
        let metadata = Metadata::read(&module)?;
        let has = |name| module.named(name).is_some_and(|node| node.len() > 0);
        let mut has_members = false;
        for record in Reader::new(&module).named("dx.typeAnnotations").iter() {
            let [kind] = record.list("type annotations")?.first()?;
            has_members |= kind.u32()? == STRUCT_ANNOTATIONS;
        }
        let types = module.types.all().iter().filter_map(|ty| match *ty {
            Type::Struct { name, .. } => Some(module.types.name(name)),
            _ => None,
        });
        let globals = module.globals.iter().map(|global| module.name(global.name));
        let mut other_names: Vec<_> = types.chain(globals).filter_map(|name| declared(&name.to_string())).collect();
        other_names.sort_unstable();
        other_names.dedup();
        Ok(Self {
            has_debug_info: has("llvm.dbg.cu"),
            // The first DXC releases used the second name.
            has_source: has("dx.source.contents") || has("llvm.dbg.contents"),
            has_root_signature: !metadata.root_signature.is_empty()
                || metadata.entries.iter().any(|entry| !entry.root_signature.is_empty())
                || metadata.subobjects.iter().any(|subobject| subobject.content.as_root_signature().is_some()),
            has_members,
            resource_names: (metadata.resources.into_iter().map(|resource| resource.binding.name))
                .filter(|name| !name.is_empty())
                .collect(),
            other_names,
        })
    }
}

/// The name in the source behind one such as `struct.Light` or `\x01?tile@@3PAMA`, unless it is a resource type or DXIL's own.
fn declared(symbol: &str) -> Option<String> {
    let prefixes = ["dx.alignment.legacy.", "hostlayout.", "struct.", "class.", "\x01?"];
    let name = prefixes.iter().fold(symbol, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
    let name = name.split(['<', '@', '.']).next()?;
    let resource = ["RW", "RasterizerOrdered", "Append", "Consume"]
        .iter()
        .find_map(|access| name.strip_prefix(access))
        .unwrap_or(name);
    let is_built_in = matches!(name, "" | "dx" | "llvm" | "matrix" | "$Globals")
        || ResourceKind::values().iter().any(|kind| kind.hlsl_name() == Some(resource))
        || SamplerKind::values().iter().any(|kind| kind.hlsl_name() == Some(name));
    (!is_built_in).then(|| name.to_owned())
}
