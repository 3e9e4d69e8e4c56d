//! Changes that reach across a function or the module.

use std::collections::BTreeSet;

use super::{BlockId, FunctionId, GlobalId, Instruction, InstructionId, Item, MetadataId, Module};
use super::{TypeError, TypeId, Value};
use crate::generated::qualifiers::AttachmentKind;

const DEBUG_PREFIX: &[u8] = b"llvm.dbg.";

/// A place in a function: that of an instruction, or the end of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The function.
    pub function: FunctionId,
    /// The block.
    pub block: BlockId,
    /// How many instructions of the block come before.
    pub index: usize,
}

impl Position {
    /// Before the first instruction of a function.
    pub fn start_of(function: FunctionId) -> Self {
        Self { function, block: BlockId::default(), index: 0 }
    }

    /// The place after this one.
    #[must_use]
    pub const fn next(self) -> Self {
        Self { index: self.index + 1, ..self }
    }
}

impl Module {
    /// Searches a function for an instruction.
    pub fn position(&self, function: FunctionId, instruction: InstructionId) -> Option<Position> {
        self[function].block_ids().find_map(|block| {
            let index = self[function][block].instructions.iter().position(|&id| id == instruction)?;
            Some(Position { function, block, index })
        })
    }

    /// Stores an instruction that is in no block yet: put its id into [`Block::instructions`](super::Block).
    ///
    /// # Errors
    /// If the types of its operands do not fit.
    #[inline]
    pub fn add_instruction(&mut self, instruction: Instruction) -> Result<InstructionId, TypeError> {
        let ty = self.result_type(&instruction)?;
        Ok(self.place(instruction, ty))
    }

    /// Inserts an instruction before the one at `at`, whose source location it shares.
    ///
    /// # Errors
    /// If the types of its operands do not fit.
    pub fn insert(&mut self, at: Position, instruction: Instruction) -> Result<InstructionId, TypeError> {
        let id = self.add_instruction(instruction)?;
        let next = self[at.function][at.block].instructions.get(at.index);
        self.attach(id, AttachmentKind::DEBUG, next.and_then(|&next| self.location_node(next)));
        self[at.function][at.block].instructions.insert(at.index, id);
        Ok(id)
    }

    /// Takes the instruction at `at` out of its block. Nothing may still use it when the module is written.
    pub fn remove(&mut self, at: Position) -> InstructionId {
        self[at.function][at.block].instructions.remove(at.index)
    }

    /// Moves the instructions from `at` on into a new block, which comes last in the function, and jumps there instead.
    ///
    /// Phis stay where they are, and those of the successors now name the new block. Other ids stay valid.
    pub fn split_block(&mut self, at: Position) -> BlockId {
        let Position { function, block, index } = at;
        let (index, rest) = (index.max(self.phis(function, block).count()), self.add_block(function));
        self[function][rest].instructions = self[function][block].instructions.split_off(index);
        let jump = self.place(Instruction::Jump { target: rest }, TypeId::VOID);
        let location = self[function][rest].instructions.first().and_then(|&first| self.location_node(first));
        self.attach(jump, AttachmentKind::DEBUG, location);
        self[function][block].instructions.push(jump);
        let successors: BTreeSet<BlockId> =
            self.terminator(function, rest).into_iter().flat_map(Instruction::successors).collect();
        for phi in successors.into_iter().flat_map(|next| self.phis(function, next)).collect::<Vec<_>>() {
            self[phi].for_each_block_mut(|from| *from = if *from == block { rest } else { *from });
        }
        rest
    }

    /// Keeps only the instructions of a function for which `keep` is true.
    pub fn retain_instructions(&mut self, function: FunctionId, mut keep: impl FnMut(&Self, InstructionId) -> bool) {
        for block in self[function].block_ids() {
            let all = &self[function][block].instructions;
            let mut kept = Vec::with_capacity(all.len());
            kept.extend(all.iter().copied().filter(|&id| keep(self, id)));
            self[function][block].instructions = kept;
        }
    }

    /// Takes a function out of the module. Metadata that refers to it becomes `null`; nothing else may.
    pub fn remove_function(&mut self, function: FunctionId) {
        self.function_order.retain(|&id| id != function);
    }

    /// Takes a global variable out of the module. Metadata that refers to it becomes `null`; nothing else may.
    pub fn remove_global(&mut self, global: GlobalId) {
        self.global_order.retain(|&id| id != global);
    }

    /// Removes what LLVM counts as debug information: source locations, calls to `llvm.dbg.*` with their declarations,
    /// and the roots `llvm.dbg.*`. Says whether there was any.
    pub fn strip_debug_information(&mut self) -> bool {
        let is_debug = |module: &Self, function| module.name(function).0.starts_with(DEBUG_PREFIX);
        let before = (self.function_order.len(), self.named_metadata.len());
        let (declarations, others): (Vec<_>, Vec<_>) = self.functions().partition(|&id| is_debug(self, id));
        if !declarations.is_empty() {
            for &function in &others {
                let keep = |module: &Self, id: InstructionId| {
                    !module[id].as_call().is_some_and(|(callee, _)| is_debug(module, callee))
                };
                self.retain_instructions(function, keep);
            }
        }
        self.function_order = others;
        let text = &self.text;
        self.named_metadata.retain(|named| !text[named.name.0.range()].starts_with(DEBUG_PREFIX));
        let locations = self.instructions.iter_mut().filter_map(|placed| placed.location.take());
        locations.count() > 0 || before != (self.function_order.len(), self.named_metadata.len())
    }

    /// Whether it has a function or root that [`strip_debug_information`](Self::strip_debug_information) removes.
    pub(crate) fn declares_debug_information(&self) -> bool {
        let roots = self.named_metadata.iter().map(|root| self.text(root.name));
        self.functions().map(|id| self.name(id)).chain(roots).any(|name| name.0.starts_with(DEBUG_PREFIX))
    }

    /// The module flag with this name, such as `Debug Info Version`.
    pub fn module_flag(&self, name: impl AsRef<[u8]>) -> Option<MetadataId> {
        self.named("llvm.module.flags")?.nodes.iter().find_map(|&flag| match *self.tuple(flag)? {
            [_, Some(key), value, ..] if self.string(key)?.0 == name.as_ref() => value,
            _ => None,
        })
    }
}

impl Module {
    /// While a function is read or parsed, arguments from `first` on stand in for values that are defined later. This
    /// puts the `real` ones in their place, in `users` and in the metadata from `first_item` on.
    pub(crate) fn replace_stand_ins(
        &mut self,
        first: usize,
        users: &[InstructionId],
        first_item: usize,
        real: impl Fn(usize) -> Value,
    ) {
        let replace = |value: &mut Value| {
            if let Value::Argument(id) = *value
                && let Some(index) = id.index().checked_sub(first)
            {
                *value = real(index);
            }
        };
        users.iter().for_each(|&user| self[user].for_each_value_mut(replace));
        for item in &mut self.metadata[first_item..] {
            if let Item::Value(value) = item {
                replace(value);
            }
        }
        self.arguments.truncate(first);
    }
}
