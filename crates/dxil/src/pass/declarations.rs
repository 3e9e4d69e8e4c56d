//! Functions and global variables that nothing needs.

use crate::dx::records::NamedNode;
use crate::{Linkage, MetadataId, Module, Symbol, Value};

/// Removes the functions and global variables that nothing leads to, such as the declaration of an operation after its
/// last call. Validation refuses those.
///
/// Entry points, a library's exports and its resources stay.
pub fn remove_unused_declarations(module: &mut Module) -> bool {
    let needed = needed(module);
    let before = module.function_order.len() + module.global_order.len();
    module.function_order.retain(|&id| needed.contains(id.into()));
    module.global_order.retain(|&id| needed.contains(id.into()));
    let is_changed = module.function_order.len() + module.global_order.len() < before;
    if is_changed {
        drop_annotations(module, &needed);
    }
    is_changed
}

fn needed(module: &Module) -> Needed {
    let is_exported = |symbol: Symbol, is_defined| is_defined && !Linkage::is_local(symbol.linkage);
    let functions = module.functions().filter(|&id| is_exported(module[id].symbol, module[id].is_defined()));
    // Group-shared memory has external linkage, but validation refuses it unused, even in a library.
    let globals = module.globals().filter(|&id| {
        module[id].address_space() == 0 && is_exported(module[id].symbol, module[id].initializer.is_some())
    });
    let roots =
        [NamedNode::ENTRY_POINTS, NamedNode::RESOURCES].into_iter().filter_map(|root| module.named(root.key_name()?));
    let mut needed = Needed::new(module);
    functions.map(Value::from).chain(globals.map(Value::from)).for_each(|value| needed.add(value));
    module.aliases().for_each(|id| needed.add(module[id].target));
    roots.flat_map(|root| &root.nodes).for_each(|&node| needed.add(node.into()));

    while let Some(value) = needed.pending.pop() {
        match value {
            Value::Function(id) => {
                module[id].constants().for_each(|value| needed.add(value));
                module[id].instructions().for_each(|id| {
                    module[id].for_each_value(|value| match value {
                        Value::Instruction(_) => {}
                        // A variable's node would lead to all of the debug information, which keeps nothing alive.
                        Value::Metadata(id) if module.wrapped_value(id).is_none() => {}
                        _ => needed.add(value),
                    });
                });
            }
            Value::Global(id) => module[id].initializer.into_iter().for_each(|value| needed.add(value)),
            Value::Constant(id) => module[id].for_each_value(|part| needed.add(part)),
            Value::Metadata(id) => {
                module.wrapped_value(id).into_iter().for_each(|value| needed.add(value));
                module.for_each_operand(id, |operand| needed.add(operand.into()));
            }
            _ => {}
        }
    }
    needed
}

/// The constants, functions, global variables and metadata that have been met.
struct Needed {
    met: [Vec<bool>; 4],
    /// Those that have yet to be looked into.
    pending: Vec<Value>,
}

impl Needed {
    fn new(module: &Module) -> Self {
        let counts = [module.constant_count(), module.function_count(), module.global_count(), module.metadata_count()];
        Self { met: counts.map(|count| vec![false; count]), pending: Vec::new() }
    }

    #[inline(always)]
    fn place(value: Value) -> Option<(usize, usize)> {
        Some(match value {
            Value::Constant(id) => (0, id.index()),
            Value::Function(id) => (1, id.index()),
            Value::Global(id) => (2, id.index()),
            Value::Metadata(id) => (3, id.index()),
            _ => return None,
        })
    }

    #[inline]
    fn add(&mut self, value: Value) {
        if Self::place(value).is_some_and(|(kind, index)| !std::mem::replace(&mut self.met[kind][index], true)) {
            self.pending.push(value);
        }
    }

    fn contains(&self, value: Value) -> bool {
        Self::place(value).is_some_and(|(kind, index)| self.met[kind][index])
    }
}

/// A group of annotations is its subject, and then pairs of what is annotated and how.
fn drop_annotations(module: &mut Module, needed: &Needed) {
    let Some(key) = NamedNode::TYPE_ANNOTATIONS.key_name() else { return };
    let Some(mut groups) = module.named(key).map(|root| root.nodes.to_vec()) else { return };
    groups.retain(|&group| {
        let Some([subject, pairs @ ..]) = module.tuple(group) else { return true };
        let is_gone = |pair: &&[Option<MetadataId>]| {
            matches!(pair[0].and_then(|id| module.wrapped_value(id)), Some(it @ Value::Function(_)) if !needed.contains(it))
        };
        let kept: Vec<_> = [subject].into_iter().chain(pairs.chunks(2).filter(|it| !is_gone(it)).flatten()).copied().collect();
        let has_pairs = kept.len() > 1;
        module.set_tuple(group, kept);
        has_pairs
    });
    if groups.is_empty() {
        module.remove_named(key);
    } else {
        module.set_named(key, groups);
    }
}
