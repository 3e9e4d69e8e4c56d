//! Refuses a schema whose tables are too large to generate in reasonable memory, before any work is done on it.

use crate::load::node::{Node, Value};

const MAX_ITEMS: usize = 1 << 16;
const MAX_ROWS: usize = 1 << 16;
const MAX_COLUMNS: usize = 256;
/// Rows times columns times numberings. One table is formatted at a time, at about a kilobyte for each cell.
const MAX_CELLS: usize = 1 << 19;
const MAX_NUMBERINGS: usize = 16;
const MAX_PARAMS: usize = 64;
const MAX_FIELDS: usize = 1 << 18;
/// Operators, commas and brackets, in all expressions together.
const MAX_OPERATORS: usize = 1 << 19;

const EXPRESSION_KEYS: [&str; 13] = [
    "if", "size", "count", "stride", "value", "select", "until", "offset", "base", "align", "is", "require", "message",
];

/// What a schema has in all.
#[derive(Default)]
struct Totals {
    items: usize,
    fields: usize,
    operators: usize,
}

impl Totals {
    /// Counts an item or a field, which repeats the conditions of the blocks around it. The parser bounds the depth.
    fn add(&mut self, node: Node<'_>, inherited: usize) {
        self.operators += inherited + EXPRESSION_KEYS.iter().map(|key| operators(node, key)).sum::<usize>();
        self.operators += node.get("zlib").or(node.get("with")).map_or(0, |with| operators(with, "if"));
        let inherited = inherited + operators(node, "if");
        let lists = ["fields", "variants", "bits"].into_iter().filter(|key| length(node, key) > 0);
        for list in lists.filter_map(|key| node.get(key)) {
            for field in if let Value::Array(_) = list.value { list.elements() } else { list.entries() } {
                self.fields += 1;
                self.add(field, inherited);
            }
        }
    }
}

fn operators(node: Node<'_>, key: &str) -> usize {
    let Some(Value::String(text)) = node.get(key).map(|node| node.value) else { return 0 };
    text.bytes().filter(|&byte| byte.is_ascii_punctuation() && byte != b'_').count()
}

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
    let mut totals = Totals::default();
    for item in items {
        totals.items += 1;
        totals.add(item, 0);
        let in_all = [
            (totals.items, MAX_ITEMS, "items"),
            (totals.fields, MAX_FIELDS, "fields"),
            (totals.operators, MAX_OPERATORS, "operators in its expressions"),
        ];
        if let Some((_, limit, what)) = in_all.into_iter().find(|(count, limit, _)| count > limit) {
            item.mistakes.report(item.key_span, format!("the schema has more than the limit of {limit} {what}"));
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
