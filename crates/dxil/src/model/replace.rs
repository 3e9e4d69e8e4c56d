//! Puts other values in the place of those that are used.

use foldhash::HashMap;

use super::{Constant, ConstantId, Item, MAX_NESTING, Module, Value};

struct Replacer<F> {
    replacement: F,
    /// What each constant with parts has become.
    rebuilt: HashMap<ConstantId, Value>,
}

impl Module {
    /// Makes everything that uses `old` use `new`. If that has another type, [`write`](Self::write) names the first
    /// instruction that no longer fits. It walks the whole module, so for many values call
    /// [`map_values`](Self::map_values) once.
    pub fn replace_uses(&mut self, old: impl Into<Value>, new: impl Into<Value>) {
        let (old, new) = (old.into(), new.into());
        self.map_values(|value| if value == old { new } else { value });
    }

    /// Replaces each value in instructions, initializers and metadata, and within constants if it stays constant.
    pub fn map_values(&mut self, replacement: impl FnMut(Value) -> Value) {
        let mut replacer = Replacer { replacement, rebuilt: HashMap::default() };
        for index in 0..self.instructions.len() {
            let mut instruction = std::mem::take(&mut self.instructions[index].instruction);
            instruction.for_each_value_mut(|value| *value = replacer.any(self, *value));
            self.instructions[index].instruction = instruction;
        }
        for index in 0..self.metadata.len() {
            if let Item::Value(value) = self.metadata[index] {
                self.metadata[index] = Item::Value(replacer.any(self, value));
            }
        }
        for index in 0..self.globals.len() {
            self.globals[index].initializer = self.globals[index].initializer.map(|it| replacer.constant(self, it, 0));
        }
        for index in 0..self.aliases.len() {
            self.aliases[index].target = replacer.constant(self, self.aliases[index].target, 0);
        }
        for index in 0..self.functions.len() {
            let old = &self.functions[index];
            let new = [old.prefix, old.prologue, old.personality].map(|it| Some(replacer.constant(self, it?, 0)));
            let function = &mut self.functions[index];
            [function.prefix, function.prologue, function.personality] = new;
        }
    }
}

impl<F: FnMut(Value) -> Value> Replacer<F> {
    #[inline]
    fn any(&mut self, module: &mut Module, old: Value) -> Value {
        let new = (self.replacement)(old);
        if new == old { self.inside(module, old, 0) } else { new }
    }

    fn constant(&mut self, module: &mut Module, old: Value, depth: usize) -> Value {
        let new = (self.replacement)(old);
        if new != old && new.is_constant() { new } else { self.inside(module, old, depth) }
    }

    /// A constant never changes, since equal ones have one id. One whose parts are replaced is made anew.
    fn inside(&mut self, module: &mut Module, old: Value, depth: usize) -> Value {
        let Value::Constant(id) = old else { return old };
        if depth > MAX_NESTING || !matches!(module[id], Constant::Aggregate { .. } | Constant::Expression { .. }) {
            return old;
        }
        if let Some(&known) = self.rebuilt.get(&id) {
            return known;
        }
        let mut constant = module[id].clone();
        let change = |part: &mut Value| *part = self.constant(module, *part, depth + 1);
        match &mut constant {
            Constant::Aggregate { elements } => elements.iter_mut().for_each(change),
            Constant::Expression { instruction } => instruction.for_each_value_mut(change),
            _ => {}
        }
        let new = if constant == module[id] { old } else { module.add_constant(module.type_of(id), constant) };
        self.rebuilt.insert(id, new);
        new
    }
}
