//! What a module holds for debuggers alone, and a validator does not accept in a program.

use dxschema_dxil::dx::records::NamedNode;
use dxschema_dxil::{MetadataId, Module};

/// The roots in which DXC keeps the source and its command line.
const SOURCE: [NamedNode; 5] = [
    NamedNode::SOURCE_CONTENTS,
    NamedNode::SOURCE_DEFINES,
    NamedNode::SOURCE_MAIN_FILE_NAME,
    NamedNode::SOURCE_ARGUMENTS,
    NamedNode::BINDING_TABLE,
];

const MODULE_FLAGS: &str = "llvm.module.flags";
const DEBUG_FLAGS: [&str; 2] = ["Dwarf Version", "Debug Info Version"];

/// Whether the module was compiled with debug information.
pub fn is_in(module: &Module) -> bool {
    module.named_metadata.iter().any(|root| module.text(root.name).0.starts_with(b"llvm.dbg."))
}

/// Removes it with the source text, and says whether there was any of either.
pub fn strip(module: &mut Module) -> bool {
    let sources = SOURCE.iter().filter_map(|root| module.remove_named(root.key_name()?)).count();
    let had_any = module.strip_debug_information() || sources > 0;
    if had_any && let Some(flags) = module.remove_named(MODULE_FLAGS) {
        let key = |flag: MetadataId| module.string((*module.tuple(flag)?.get(1)?)?);
        let is_debug = |flag: MetadataId| key(flag).is_some_and(|key| DEBUG_FLAGS.iter().any(|debug| key == *debug));
        let others: Vec<MetadataId> = flags.nodes.into_iter().filter(|&flag| !is_debug(flag)).collect();
        if !others.is_empty() {
            module.set_named(MODULE_FLAGS, others);
        }
    }
    had_any
}
