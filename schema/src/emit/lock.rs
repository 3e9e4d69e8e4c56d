//! Takes the snapshot of the tables that `tables.lock` holds.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;

use super::reference::cell_text;
use super::{Module, module_name};
use crate::ir::footprints::fixed_offsets;
use crate::ir::{Cell, ColumnKind, Content, Declared, Enum, Items, Record, Role};

/// One line of a snapshot.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    /// What it is about.
    pub key: String,
    /// What the tables say about that.
    pub value: String,
    /// Whether stored schemas, YAML, listings or project files rely on it. Otherwise it is only there for review.
    pub is_relied_on: bool,
}

fn relied_on(key: String, value: impl ToString) -> Fact {
    Fact { key, value: value.to_string(), is_relied_on: true }
}

fn for_review(key: String, value: impl ToString) -> Fact {
    Fact { is_relied_on: false, ..relied_on(key, value) }
}

/// The facts of all built-in items. Of other tables, those of the rules and of the `instruction_sets`.
pub fn facts(items: &Items, builtin: bool, instruction_sets: &[(&str, &str)]) -> Vec<Fact> {
    let mut all: Vec<Fact> = Vec::new();
    for rule in items.rules.iter().filter(|rule| items.sources[rule.declared.span.file].builtin == builtin) {
        let key = format!("rule {}", rule.declared.name);
        all.extend(rule.is_warning.then(|| for_review(format!("{key} severity"), "warning")));
        all.push(relied_on(key, "exists"));
    }
    for of in &items.enums {
        let is_named = |(name, column): &&(&str, &str)| {
            *name == of.declared.name && of.columns.iter().any(|own| own.declared.name == *column)
        };
        if let Some((_, spelling)) = instruction_sets.iter().find(is_named) {
            of_instructions(items, of, spelling, &mut all);
        } else if builtin {
            of_enum(items, of, &mut all);
        }
    }
    if builtin {
        let module = Module::new(items, BTreeSet::new(), None);
        items.records.iter().for_each(|record| of_record(&module, record, &mut all));
    }
    all
}

fn path(items: &Items, declared: &Declared) -> String {
    format!("{}::{}", module_name(&items.sources[declared.span.file].stem), declared.name)
}

/// A stored listing has an instruction's number or its `spelling`, and never the name of its row.
fn of_instructions(items: &Items, of: &Enum, spelling: &str, all: &mut Vec<Fact>) {
    for row in of.own_rows() {
        let key = format!("{} {:03}", of.declared.name, row.value);
        let mut cells = vec![row.declared.name.clone()];
        for (column, cell) in of.columns.iter().zip(&row.cells) {
            let name = &column.declared.name;
            match cell {
                Some(Cell::Text(text)) if name == spelling => all.push(relied_on(key.clone(), text)),
                Some(cell) => cells.push(format!("{name} {}", cell_text(items, column.kind, cell).replace('`', ""))),
                None => {}
            }
        }
        all.push(for_review(format!("{key} row"), cells.join("; ")));
    }
}

fn of_enum(items: &Items, of: &Enum, all: &mut Vec<Fact>) {
    let name = path(items, &of.declared);
    all.push(relied_on(name.clone(), format!("{} {}", if of.is_flags { "flags" } else { "enum" }, of.repr.name())));
    all.extend(of.rows.iter().map(|row| relied_on(format!("{name}::{}", row.declared.name), row.value)));
    let named = |of: usize| items.enums[of].declared.name.clone();
    for column in &of.columns {
        let key = format!("{name}.{}", column.declared.name);
        // A schema's expressions can read columns of these types.
        all.push(match column.kind {
            ColumnKind::Bool => relied_on(key, "bool"),
            ColumnKind::Int(int) => relied_on(key, int.name()),
            ColumnKind::Enum(of) | ColumnKind::Flags(of) => relied_on(key, named(of)),
            _ => for_review(key, "column"),
        });
    }
}

fn of_record(module: &Module<'_>, record: &Record, all: &mut Vec<Fact>) {
    let compact = |tokens: TokenStream| tokens.to_string().replace(' ', "").replace("support::", "");
    let name = path(module.items, &record.declared);
    all.push(relied_on(name.clone(), record.kind_name()));
    all.extend(record.stands_alone().then(|| relied_on(format!("{name} can be held by"), "any record")));
    all.extend((!record.needs.has_floats).then(|| for_review(format!("{name} derives"), "Eq, Hash")));
    for (position, (tag, _)) in record.part().iter().flat_map(|part| part.tags.iter().enumerate()) {
        all.push(relied_on(format!("{name} tag {position}"), tag.escape_ascii()));
    }
    for (field, offset) in record.fields.iter().zip(fixed_offsets(module.items, record)) {
        if field.role != Role::Stored {
            continue;
        }
        let mut shape = compact(module.model_type(field));
        shape.extend(offset.map(|offset| format!(", at {offset}")));
        shape.extend(field.stored_int().map(|int| format!(", stored as {}", int.name())));
        if let Content::Bits { range, .. } = &field.content {
            shape += &format!(", bits {range:?}");
        }
        // A stored document leaves out what has its default.
        shape.extend(module.default_value(field).map(|default| format!(", default {}", compact(default))));
        all.push(relied_on(format!("{name}.{}", field.declared.rust), shape));
    }
}
