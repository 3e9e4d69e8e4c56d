//! Merges equal metadata, as LLVM does whenever some is made.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{DebugNode, Metadata, MetadataId, Module, Value};

/// For each piece of a module's metadata, the one that stands for all that equal it.
#[derive(Default)]
pub(crate) struct Unique {
    /// `None` for a global that has been removed.
    standing_for: Vec<Option<MetadataId>>,
}

impl Unique {
    pub fn new(module: &Module) -> Self {
        let count = module.metadata_count();
        let mut unique = Self { standing_for: (0..count).map(|index| Some(MetadataId::new(index))).collect() };
        let (mut is_seen, mut stack) = (vec![false; count], Vec::new());
        let (hasher, mut table) = (RandomState::default(), HashTable::<(u64, MetadataId)>::with_capacity(count));
        let is_removed = module.removed_globals();
        // Half of all metadata is a constant, and those have one id each already.
        let mut of_constant = vec![None; module.constant_count()];
        for root in (0..count).map(MetadataId::new) {
            if let Some(Value::Constant(id)) = module.wrapped_value(root) {
                unique.standing_for[root.index()] = Some(*of_constant[id.index()].get_or_insert(root));
                is_seen[root.index()] = true;
            }
        }
        for root in (0..count).map(MetadataId::new) {
            if is_seen[root.index()] {
                continue;
            }
            stack.push((root, false));
            // Operands first. One that leads back to a node in progress stands for itself.
            while let Some((id, has_operands_done)) = stack.pop() {
                if !has_operands_done {
                    if std::mem::replace(&mut is_seen[id.index()], true) {
                        continue;
                    }
                    let height = stack.len();
                    module.for_each_operand(id, |operand| {
                        if !is_seen[operand.index()] {
                            stack.push((operand, false));
                        }
                    });
                    if stack.len() > height {
                        stack.insert(height, (id, true));
                        continue;
                    }
                }
                if module.wrapped_value(id).is_some_and(&is_removed) {
                    unique.standing_for[id.index()] = None;
                } else if !module.is_distinct(id) {
                    let hash = unique.hash(module, id, hasher.build_hasher());
                    let entry =
                        table.entry(hash, |&(own, other)| own == hash && unique.equal(module, id, other), |e| e.0);
                    unique.standing_for[id.index()] = Some(entry.or_insert((hash, id)).get().1);
                }
            }
        }
        unique
    }

    #[inline]
    pub fn get(&self, id: impl Into<Option<MetadataId>>) -> Option<MetadataId> {
        self.standing_for[id.into()?.index()]
    }

    fn merged(&self, node: &DebugNode) -> DebugNode {
        let mut node = node.clone();
        node.for_each_operand_mut(|operand| *operand = self.get(*operand));
        node
    }

    fn hash(&self, module: &Module, id: MetadataId, mut hasher: impl Hasher) -> u64 {
        match module.metadata(id) {
            Metadata::String(text) => hasher.write(text.0),
            Metadata::Value(value) => value.hash(&mut hasher),
            Metadata::Tuple(operands) => {
                operands
                    .iter()
                    .for_each(|&operand| hasher.write_u32(self.get(operand).map_or(0, |id| !(id.index() as u32))));
            }
            Metadata::Debug(node) => self.merged(node).hash(&mut hasher),
            Metadata::Unread => id.hash(&mut hasher),
        }
        hasher.finish()
    }

    fn equal(&self, module: &Module, first: MetadataId, second: MetadataId) -> bool {
        let merged = |operand: &Option<MetadataId>| self.get(*operand);
        match (module.metadata(first), module.metadata(second)) {
            (Metadata::Tuple(first), Metadata::Tuple(second)) => first.iter().map(merged).eq(second.iter().map(merged)),
            (Metadata::Debug(first), Metadata::Debug(second)) => self.merged(first) == self.merged(second),
            (first, second) => first == second && first != Metadata::Unread,
        }
    }
}

impl Module {
    /// Calls `visit` with all metadata that a tuple or debug node refers to.
    #[inline]
    pub fn for_each_operand(&self, node: MetadataId, visit: impl FnMut(MetadataId)) {
        match self.metadata(node) {
            Metadata::Tuple(operands) => operands.iter().flatten().copied().for_each(visit),
            Metadata::Debug(node) => node.for_each_operand(visit),
            _ => {}
        }
    }

    /// Makes a node distinct if it refers to itself, as LLVM does.
    pub(crate) fn distinguish_if_cyclic(&mut self, node: MetadataId) {
        let mut is_cyclic = false;
        self.for_each_operand(node, |operand| is_cyclic |= operand == node);
        if is_cyclic {
            self.set_distinct(node, true);
        }
    }

    /// A test for the functions and global variables that have been taken out.
    fn removed_globals(&self) -> impl Fn(Value) -> bool {
        let (mut globals, mut functions) = (vec![true; self.global_count()], vec![true; self.function_count()]);
        self.globals().for_each(|id| globals[id.index()] = false);
        self.functions().for_each(|id| functions[id.index()] = false);
        move |value| match value {
            Value::Global(id) => globals[id.index()],
            Value::Function(id) => functions[id.index()],
            _ => false,
        }
    }
}
