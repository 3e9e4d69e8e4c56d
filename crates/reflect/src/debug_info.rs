//! What a module holds for debuggers alone, and a validator does not accept in a program.

use std::collections::HashMap;

use dxschema_dxil::dx::records::NamedNode;
use dxschema_dxil::{FunctionId, InstructionId, MetadataId, Module};

/// The roots in which DXC keeps the source and its command line.
const SOURCE: [NamedNode; 5] = [
    NamedNode::SOURCE_CONTENTS,
    NamedNode::SOURCE_DEFINES,
    NamedNode::SOURCE_MAIN_FILE_NAME,
    NamedNode::SOURCE_ARGUMENTS,
    NamedNode::BINDING_TABLE,
];

const PRODUCERS: &str = "llvm.ident";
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

fn origin_note(hash: [u8; 16]) -> String {
    format!("stripped from {:032x}", u128::from_be_bytes(hash))
}

/// Records that a module was stripped from the one with this hash, which its container keeps as the key to the PDB.
pub fn note_origin(module: &mut Module, hash: [u8; 16]) {
    let note = module.add_string(origin_note(hash));
    let note = module.add_tuple([Some(note)]);
    let producers = module.named(PRODUCERS).map(|root| root.nodes.clone()).unwrap_or_default();
    module.set_named(PRODUCERS, producers.into_iter().chain([note]));
}

/// Whether some bitcode has such a note.
pub fn has_origin(bitcode: &[u8], hash: [u8; 16]) -> bool {
    let Ok(module) = Module::read_declarations(bitcode) else { return false };
    let text = |&node: &MetadataId| module.string((*module.tuple(node)?.first()?)?);
    module
        .named(PRODUCERS)
        .is_some_and(|root| root.nodes.iter().filter_map(text).any(|text| text.0 == origin_note(hash).as_bytes()))
}

/// Whether an instruction only serves debuggers.
pub fn is_debug_call(module: &Module, id: InstructionId) -> bool {
    module[id].as_call().is_some_and(|(callee, _)| module.name(callee).0.starts_with(b"llvm.dbg."))
}

/// All other instructions of a function.
pub fn code(module: &Module, function: FunctionId) -> impl Iterator<Item = InstructionId> {
    module[function].instructions().filter(|&id| !is_debug_call(module, id))
}

/// Each instruction's counterpart in the module that it was stripped from. Stripping keeps their order.
pub fn twins(module: &Module, debug: &Module) -> HashMap<InstructionId, InstructionId> {
    let by_name: HashMap<_, _> = debug.functions().map(|id| (debug.name(id).0, id)).collect();
    // Stripping the names renames the functions that are not exported, but keeps them in their order too.
    let defined = |module: &Module| module.functions().filter(|&id| module[id].is_defined()).collect::<Vec<_>>();
    let of_function = |(function, in_its_place): (FunctionId, FunctionId)| {
        let twin = by_name.get(module.name(function).0).copied().unwrap_or(in_its_place);
        let pairs = module[function].instructions().zip(code(debug, twin));
        pairs.take_while(|&(own, twin)| module[own].code() == debug[twin].code())
    };
    defined(module).into_iter().zip(defined(debug)).flat_map(of_function).collect()
}
