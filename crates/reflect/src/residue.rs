//! What removing parts from a container cannot take out of its program.

use dxschema_dxil::Module;
use dxschema_dxil::dx::Reader;
use dxschema_runtime::NameRef;

use crate::mangling::{is_built_in, is_placeholder, struct_name, unmangled};
use crate::metadata::Metadata;
use crate::metadata::annotations::Annotations;
use dxschema_dxil::BitcodeError;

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
        let module = Module::read_declarations(bitcode)?;
        let metadata = Metadata::read(&module)?;
        let has = |name| module.named(name).is_some_and(|named| !named.nodes.is_empty());
        let has_members = !Annotations::read(&Reader::new(&module))?.structs.is_empty();
        let types = module.types().filter_map(|ty| Some(struct_name(module.text(module[ty].name()?))));
        let globals = module.globals().map(|global| unmangled(module.name(global)));
        let mut other_names: Vec<_> = types.chain(globals).filter_map(declared).collect();
        other_names.sort_unstable();
        other_names.dedup();
        Ok(Self {
            has_debug_info: crate::debug_info::is_in(&module),
            // The first DXC releases used the second name.
            has_source: has("dx.source.contents") || has("llvm.dbg.contents"),
            has_root_signature: !metadata.root_signature.is_empty()
                || metadata.entries.iter().any(|entry| !entry.root_signature.is_empty())
                || metadata.subobjects.iter().any(|subobject| subobject.content.as_root_signature().is_some()),
            has_members,
            resource_names: (metadata.resources.into_iter().map(|resource| resource.binding.name))
                .filter(|name| !is_placeholder(name.as_bytes()))
                .collect(),
            other_names,
        })
    }
}

/// A name without template arguments and suffixes, unless it is that of a resource type or DXIL's own.
fn declared(name: NameRef<'_>) -> Option<String> {
    let name = String::from_utf8_lossy(name.0);
    let name = name.split(['<', '.']).next()?;
    (name != "llvm" && !name.split("::").all(is_built_in)).then(|| name.to_owned())
}
