//! Refuses a schema whose tables are too large to generate in reasonable memory, before any work is done on it.

use crate::load::node::{Node, Value};

const MAX_ITEMS: usize = 1 << 16;
const MAX_ROWS: usize = 1 << 16;
const MAX_COLUMNS: usize = 256;
/// Rows times columns times numberings. One table is formatted at a time, at about a kilobyte for each cell.
const MAX_CELLS: usize = 1 << 19;
const MAX_NUMBERINGS: usize = 16;
const MAX_PARAMS: usize = 64;

/// How many entries or elements `key` has. A wrong type is reported by whoever reads it.
fn length(node: Node<'_>, key: &str) -> usize {
    match node.get(key).map(|node| node.value) {
        Some(Value::Array(elements)) => elements.len(),
        Some(Value::Table(entries)) => entries.len(),
        _ => 0,
    }
}

/// Checks the tables of these `kinds` in all files.
pub fn check(roots: &[Node<'_>], kinds: &[&str]) {
    let lists = roots.iter().flat_map(|root| kinds.iter().filter_map(|kind| root.get(kind)));
    let items = lists.filter(|list| matches!(list.value, Value::Table(_))).flat_map(Node::entries);
    for (position, item) in items.enumerate() {
        if position == MAX_ITEMS {
            item.mistakes.report(item.key_span, format!("the schema has more than the limit of {MAX_ITEMS} items"));
            return;
        }
        let [rows, columns, numberings, params] =
            ["rows", "columns", "numberings", "params"].map(|key| length(item, key));
        let counts = [
            (rows, MAX_ROWS, "rows"),
            (columns, MAX_COLUMNS, "columns"),
            (numberings, MAX_NUMBERINGS, "numberings"),
            (params, MAX_PARAMS, "parameters"),
            (rows.saturating_mul(columns).saturating_mul(numberings.max(1)), MAX_CELLS, "cells"),
        ];
        if let Some((count, limit, what)) = counts.into_iter().find(|(count, limit, _)| count > limit) {
            item.mistakes
                .report(item.key_span, format!("`{}` has {count} {what}, past the limit of {limit}", item.key));
        }
    }
}
