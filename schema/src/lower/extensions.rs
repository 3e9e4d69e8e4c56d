//! Lowers the tables that follow another enum row by row: `extend` tables, and enums that are `numbered_as` another.

use std::collections::{BTreeMap, HashMap};

use super::declared_by_key;
use super::enums::Table;
use crate::draft::Draft;
use crate::ir::{Enum, Row};
use crate::keys::items as keys;
use crate::load::node::{Node, Value};
use crate::mistakes::Span;
use crate::names;
use crate::scope::Item;

/// More rows than this are counted in a message, not listed.
const MAX_LISTED: usize = 8;

impl<'t> Draft<'t> {
    /// Declares an `extend` table. Its rows are those of the enum that it names, with columns of their own.
    pub fn declare_extension(&mut self, node: Node<'t>) -> Option<Table<'t>> {
        let declared = declared_by_key(node.table_of(&keys::EXTEND)?, names::type_name)?;
        let of = node.require("of")?;
        let base = self.scope.find_enum(of.string()?, of.span, "enum or flag set", &[])?;
        let columns = node.require("columns")?.entries();
        let keys: Vec<&str> = columns.iter().map(|column| column.key).chain(["name", "doc"]).collect();
        let before = self.mistakes.count();
        let (mut rows, mut nodes, mut named) = (Vec::new(), Vec::new(), Vec::new());
        for row in node.require("rows")?.elements() {
            let Some(name) = row.table(&keys).and_then(|row| row.require("name")) else { continue };
            let Some(position) = self.row_named_by(base, name) else { continue };
            let mut own = Row { cells: Vec::new(), ..self.items.enums[base].rows[position].clone() };
            (own.declared.doc, own.declared.span) = (row.doc(), name.span);
            rows.push(own);
            nodes.push(row);
            named.push((position, name.span));
        }
        if self.mistakes.count() == before {
            self.account_for_rows(node, base, named);
        }
        self.scope.declare(&declared, Item::Extension);
        let Enum { repr, is_flags, .. } = self.items.enums[base];
        let extension = Enum::new(declared, repr, is_flags, rows, HashMap::new());
        self.items.enums.push(Enum { extends: Some(base), ..extension });
        Some(Table { node, types: vec![(self.items.enums.len() - 1, nodes)] })
    }

    /// Demands that the table `node` has each row of `base` once: among those that it has `named`, or in its `without`.
    pub(super) fn account_for_rows(&self, node: Node<'t>, base: usize, mut named: Vec<(usize, Span)>) {
        let before = self.mistakes.count();
        let mut leaves_out_others = false;
        match node.get("without") {
            Some(word @ Node { value: Value::String(_), .. }) => {
                leaves_out_others = word.choice("word", &["others"]).is_some();
            }
            Some(list) => {
                named.extend(list.elements().into_iter().filter_map(|it| Some((self.row_named_by(base, it)?, it.span))))
            }
            None => {}
        }
        let base = &self.items.enums[base];
        let mut seen: BTreeMap<usize, Span> = BTreeMap::new();
        for (row, span) in named {
            if let Some(first) = seen.insert(row, span) {
                self.mistakes.report(span, format!("`{}` is given twice", base.rows[row].declared.name)).earlier(first);
            }
        }
        let missing = base.own_rows().enumerate().filter(|(position, _)| !seen.contains_key(position));
        let missing: Vec<&str> = missing.map(|(_, row)| row.declared.name.as_str()).collect();
        if missing.is_empty() || leaves_out_others || self.mistakes.count() > before {
            return;
        }
        let listed = missing[..missing.len().min(MAX_LISTED)].join("`, `");
        let more = missing.len().checked_sub(MAX_LISTED + 1).map(|more| format!(" and {} more", more + 1));
        let (own, base, more) = (node.key, &base.declared.name, more.unwrap_or_default());
        self.mistakes
            .report(node.key_span, format!("`{own}` says nothing about `{listed}`{more} of `{base}`"))
            .help("add a row for each, or name it in `without`");
    }
}
