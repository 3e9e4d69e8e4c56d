//! Functions and global variables that nothing needs.

use foldhash::HashSet;

use crate::dx::records::NamedNode;
use crate::{Linkage, MetadataId, Module, Symbol, Value};

/// Removes the functions and global variables that nothing leads to, such as the declaration of an operation after its
/// last call. Validation refuses those.
///
/// Entry points, a library's exports and its resources stay.
pub fn remove_unused_declarations(module: &mut Module) -> bool {
    let needed = needed(module);
    let before = module.function_order.len() + module.global_order.len();
    module.function_order.retain(|&id| needed.contains(&id.into()));
    module.global_order.retain(|&id| needed.contains(&id.into()));
    let is_changed = module.function_order.len() + module.global_order.len() < before;
    if is_changed {
        drop_annotations(module, &needed);
    }
    is_changed
}

fn needed(module: &Module) -> HashSet<Value> {
    let is_exported = |symbol: Symbol, is_defined| is_defined && !Linkage::is_local(symbol.linkage);
    let functions = module.functions().filter(|&id| is_exported(module[id].symbol, module[id].is_defined()));
    // Group-shared memory has external linkage, but validation refuses it unused, even in a library.
    let globals = module.globals().filter(|&id| {
        module[id].address_space() == 0 && is_exported(module[id].symbol, module[id].initializer.is_some())
    });
    let mut pending: Vec<Value> = functions.map(Value::from).chain(globals.map(Value::from)).collect();
    pending.extend(module.aliases().map(|id| module[id].target));
    let roots =
        [NamedNode::ENTRY_POINTS, NamedNode::RESOURCES].into_iter().filter_map(|root| module.named(root.key_name()?));
    pending.extend(roots.flat_map(|root| &root.nodes).map(|&node| Value::from(node)));

    let mut needed = HashSet::default();
    while let Some(value) = pending.pop() {
        if !needed.insert(value) {
            continue;
        }
        match value {
            Value::Function(id) => {
                pending.extend(module[id].constants());
                // A variable's node would lead to all of the debug information, which keeps nothing alive.
                let mut follow = |value: Value| match value {
                    Value::Metadata(id) if module.wrapped_value(id).is_some() => pending.push(value),
                    Value::Constant(id) => module[id].for_each_value(|part| pending.push(part)),
                    _ if value.is_constant() => pending.push(value),
                    _ => {}
                };
                module[id].instructions().for_each(|id| module[id].for_each_value(&mut follow));
            }
            Value::Global(id) => pending.extend(module[id].initializer),
            Value::Constant(id) => module[id].for_each_value(|part| pending.push(part)),
            Value::Metadata(id) => {
                pending.extend(module.wrapped_value(id));
                module.for_each_operand(id, |operand| pending.push(operand.into()));
            }
            _ => {}
        }
    }
    needed
}

/// A group of annotations is its subject, and then pairs of what is annotated and how.
fn drop_annotations(module: &mut Module, needed: &HashSet<Value>) {
    let Some(key) = NamedNode::TYPE_ANNOTATIONS.key_name() else { return };
    let Some(mut groups) = module.named(key).map(|root| root.nodes.to_vec()) else { return };
    groups.retain(|&group| {
        let Some([subject, pairs @ ..]) = module.tuple(group) else { return true };
        let is_gone = |pair: &&[Option<MetadataId>]| {
            matches!(pair[0].and_then(|id| module.wrapped_value(id)), Some(it @ Value::Function(_)) if !needed.contains(&it))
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
