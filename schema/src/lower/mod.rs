//! Turns TOML into items: declares every name, then resolves what refers to it.

mod byte_order;
mod codecs;
mod columns;
mod constants;
mod enums;
mod extensions;
mod field_keys;
mod field_types;
mod fields;
mod limits;
mod matrices;
mod offsets;
mod operands;
mod records;
mod rules;

use self::byte_order::ByteOrder;
use crate::draft::Draft;
use crate::ir::{Declared, Items, LANGUAGE_VERSION};
use crate::keys::items as keys;
use crate::load::node::{Node, Value};
use crate::mistakes::{Error, Mistakes};
use crate::scope::Scope;
use crate::source::Source;

const KINDS: [&str; 11] =
    ["enum", "flags", "extend", "operand", "matrix", "record", "union", "part", "file", "formula", "rule"];

/// The items that `documents` declare. It fails only for mistakes that make the rest not worth reading.
pub fn lower<'t>(sources: &'t [Source], documents: &'t [Value], mistakes: &'t Mistakes) -> Result<Draft<'t>, Error> {
    let root = |(file, document)| Node::root(document, file, mistakes);
    let roots: Vec<Node<'_>> = documents.iter().enumerate().map(root).collect();
    roots.iter().filter_map(|root| root.get("version")).for_each(check_version);
    limits::check(&roots, &KINDS);
    mistakes.finish(sources)?;

    let tables = |kind: &str| -> Vec<Node<'_>> {
        roots.iter().filter_map(|root| root.get(kind)).flat_map(Node::entries).collect()
    };
    let scope = Scope::new(sources, mistakes);
    let rule_positions = tables("rule").iter().enumerate().map(|(position, node)| (node.key, position)).collect();
    let mut draft = Draft { items: Items::default(), sources, mistakes, scope, rule_positions };
    draft.items.file_docs =
        roots.iter().map(|root| root.table_of(&keys::SCHEMA).map(Node::doc).unwrap_or_default()).collect();

    let mut value_tables: Vec<enums::Table<'_>> = Vec::new();
    // An enum that takes its numbers from another comes after it.
    let mut enums = tables("enum");
    enums.sort_by_key(|node| node.get("numbered_as").is_some());
    value_tables.extend(enums.into_iter().filter_map(|node| draft.declare_enum(node)));
    value_tables.extend(tables("flags").into_iter().filter_map(|node| draft.declare_flags(node)));
    value_tables.extend(tables("extend").into_iter().filter_map(|node| draft.declare_extension(node)));
    for node in tables("operand") {
        draft.operand_type(node);
    }
    for table in &value_tables {
        draft.fill_columns(table);
    }
    for table in &value_tables {
        draft.model(table);
    }
    for node in tables("matrix") {
        draft.matrix(node);
    }
    let mut records: Vec<(usize, Node<'_>)> = Vec::new();
    for kind in ["record", "union", "part", "file"] {
        records.extend(tables(kind).into_iter().filter_map(|node| Some((draft.declare_record(kind, node)?, node))));
    }
    for node in tables("formula") {
        draft.formula(node);
    }
    let orders: Vec<ByteOrder> = roots.iter().map(|&root| draft.byte_order(root, ByteOrder::default())).collect();
    for &(record, node) in &records {
        draft.fill_record(record, node, draft.byte_order(node, orders[node.span.file].clone()));
    }
    for node in tables("rule") {
        draft.rule(node);
    }
    Ok(draft)
}

fn check_version(node: Node<'_>) {
    match node.value {
        Value::Integer(version) if *version > LANGUAGE_VERSION => {
            let message =
                format!("this schema is version {version}, and this generator reads up to {LANGUAGE_VERSION}");
            node.mistakes.report(node.span, message).help("update dxschema");
        }
        _ => drop(node.integer(1..=LANGUAGE_VERSION)),
    }
}

/// What the table `node` declares under its key, with the Rust name that `spell` gives.
fn declared_by_key(node: Node<'_>, spell: fn(&str) -> String) -> Option<Declared> {
    let name = node.key_name()?;
    Some(Declared { name: name.to_owned(), rust: spell(name), doc: node.doc(), span: node.key_span })
}

/// What the table `node` declares under its `name`.
fn declared_by_name(node: Node<'_>, spell: fn(&str) -> String) -> Option<Declared> {
    let name_node = node.require("name")?;
    let name = name_node.name()?;
    Some(Declared { name: name.to_owned(), rust: spell(name), doc: node.doc(), span: name_node.span })
}
