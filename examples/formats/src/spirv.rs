//! SPIR-V modules: a stream of instructions, each of which states its length in words.

use alloc::vec::Vec;

use dxschema::{NameRef, Record, Result};

dxschema::schema!("spirv.toml");

/// The stage and name of each entry point, read in place.
pub fn entry_points(bytes: &[u8]) -> Result<Vec<(ExecutionModel, NameRef<'_>)>> {
    let mut found = Vec::new();
    for instruction in Module::view(bytes)?.instructions {
        found.extend(instruction?.operands.as_entry_point().map(|entry| (entry.model, entry.name)));
    }
    Ok(found)
}

impl Module {
    /// Renames every entry point that is called `old`.
    pub fn rename_entry_point(&mut self, old: &str, new: &str) {
        for instruction in &mut self.instructions {
            if let Operands::EntryPoint(entry) = &mut instruction.operands
                && entry.name == old
            {
                entry.name = new.into();
            }
        }
    }

    /// Moves every resource of the descriptor set `old` to the set `new`.
    pub fn move_set(&mut self, old: u32, new: u32) {
        for instruction in &mut self.instructions {
            if let Operands::Decorate(fact) = &mut instruction.operands
                && (fact.decoration, &fact.values[..]) == (Decoration::DESCRIPTOR_SET, &[old])
            {
                fact.values[0] = new;
            }
        }
    }

    /// Removes names, source text and line numbers.
    pub fn strip(&mut self) {
        self.instructions.retain(|instruction| !instruction.opcode.is_debug());
    }
}
