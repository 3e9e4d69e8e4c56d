//! Applies a schema's rules to what was read, in the order that generated code does.

use dxschema_codegen::ir::{Field, Requirement};
use dxschema_runtime::Rule;
use dxschema_runtime::support::Checker;

use crate::evaluate::Scope;
use crate::node::{Instance, Node};

/// Unless the model `is_whole`, only its checksums are reported, since a rule could look at what was not decoded.
pub fn apply(node: &Node, checker: &mut Checker, is_whole: bool) {
    let (Node::Record(instance) | Node::Union(instance, _)) = node else { return };
    let record = instance.record();
    if let Node::Union(_, held) = node {
        let variant = held.map(|held| &record.fields[held]).zip(instance.values[0].as_ref());
        return variant.into_iter().for_each(|(field, value)| apply_in(field, value, checker, is_whole));
    }
    let fields =
        || record.fields.iter().zip(&instance.values).filter_map(|(field, value)| Some((field, value.as_ref()?)));
    for (field, value) in fields().filter(|(it, _)| record.is_root() && record.needs.tables.contains(&it.declared.name))
    {
        match value {
            Node::List(list) => checker.table(&field.declared.name, list.elements.len()),
            Node::Bytes(bytes) if is_whole => checker.table(&field.declared.name, bytes.len()),
            _ => {}
        }
    }
    record.requirements.iter().filter(|_| is_whole).for_each(|requirement| require(instance, requirement, checker));
    instance.layout.iter().for_each(|layout| checker.checksums(layout));
    fields().for_each(|(field, value)| apply_in(field, value, checker, is_whole));
}

fn require(instance: &Instance, requirement: &'static Requirement, checker: &mut Checker) {
    let (scope, (pieces, shown)) = (Scope::of(instance), &requirement.message);
    if scope.holds(&requirement.holds) {
        return;
    }
    let own = &instance.tables.items.rules[requirement.rule];
    let rule = if own.is_warning { Rule::warning } else { Rule::error }(&own.declared.name, &own.declared.doc);
    let values = shown.iter().map(|expr| scope.shown(expr)).chain([String::new()]);
    let message: String = pieces.iter().zip(values).map(|(piece, value)| format!("{piece}{value}")).collect();
    let at = requirement.at.map_or("", |at| &instance.record().fields[at].declared.rust);
    checker.require(own.dxv.as_ref().map_or(rule, |dxv| rule.with_dxv(dxv)), false, at, format_args!("{message}"));
}

/// Checks a field's `index`, or applies the rules of what it holds.
fn apply_in(field: &'static Field, value: &Node, checker: &mut Checker, is_whole: bool) {
    let (label, Some(value)) = (&field.declared.rust, value.present()) else { return };
    match (value, &field.index) {
        (Node::Bytes(rows), Some((table, _))) => checker.index(label, rows, table),
        (Node::List(list), Some((table, _))) => {
            checker.index(label, &list.elements.iter().filter_map(Node::number).collect::<Vec<i128>>(), table);
        }
        (_, Some((table, _))) => checker.index(label, &value.number(), table),
        _ if field.held_record().is_none() => {}
        (Node::List(list), _) => {
            for (index, element) in list.elements.iter().enumerate() {
                match element {
                    Node::List(_) => apply_in(field, element, checker, is_whole),
                    _ => checker.within(label, Some(index), |checker| apply(element, checker, is_whole)),
                }
            }
        }
        _ => checker.within(label, None, |checker| apply(value, checker, is_whole)),
    }
}
