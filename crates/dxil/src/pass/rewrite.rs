//! What the passes share: replacing many instructions at once, and tidying up after those that are gone.

use crate::model::Item;
use crate::{Constant, FunctionId, InstructionId, Module, Type, Value};

/// The functions that have a body.
pub(super) fn bodies(module: &Module) -> Vec<FunctionId> {
    module.functions().filter(|&function| !module[function].blocks.is_empty()).collect()
}

/// Instructions that are to go, each with the value that takes its place.
pub(super) struct Replacements {
    values: Vec<Option<Value>>,
    is_empty: bool,
}

impl Replacements {
    pub fn new(module: &Module) -> Self {
        Self { values: vec![None; module.instruction_count()], is_empty: true }
    }

    /// What stands for a value in the end. Chains are cut short as they are followed.
    pub fn resolve(&mut self, start: Value) -> Value {
        let next = |values: &[Option<Value>], value| {
            if let Value::Instruction(id) = value { values[id.index()] } else { None }
        };
        let mut end = start;
        while let Some(value) = next(&self.values, end) {
            end = value;
        }
        let mut step = start;
        while let (Value::Instruction(id), Some(value)) = (step, next(&self.values, step)) {
            (self.values[id.index()], step) = (Some(end), value);
        }
        end
    }

    /// Says whether `old` will go, which it cannot if it would stand for itself.
    ///
    /// DXIL lets a phi take `undef` where it forbids other instructions to. Zero is one of the values that it may have.
    pub fn insert(&mut self, module: &mut Module, old: InstructionId, new: Value) -> bool {
        let (mut new, ty) = (self.resolve(new), module.type_of(old));
        if module.is_undef(new) && !matches!(module[ty], Type::Struct { .. } | Type::Pointer { .. }) {
            new = module.add_constant(ty, Constant::Null);
        }
        let is_other = new != Value::from(old);
        if is_other {
            (self.values[old.index()], self.is_empty) = (Some(new), false);
        }
        is_other
    }

    /// Says whether there were any.
    pub fn apply(mut self, module: &mut Module) -> bool {
        if self.is_empty {
            return false;
        }
        module.map_values(|value| self.resolve(value));
        for function in bodies(module) {
            module.retain_instructions(function, |_, id| self.values[id.index()].is_none());
        }
        true
    }
}

/// Makes debug information say `undef` of the instructions that are in no block any more.
pub(super) fn forget_removed(module: &mut Module) {
    let mut is_placed = vec![false; module.instruction_count()];
    module.functions().flat_map(|function| module[function].instructions()).for_each(|id| is_placed[id.index()] = true);
    for index in 0..module.metadata.len() {
        if let Item::Value(Value::Instruction(id)) = module.metadata[index]
            && !is_placed[id.index()]
        {
            module.metadata[index] = Item::Value(module.add_constant(module.type_of(id), Constant::Undef));
        }
    }
}
