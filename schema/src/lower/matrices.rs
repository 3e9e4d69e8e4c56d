//! Lowers matrices.

use std::collections::HashMap;

use super::{columns, declared_by_key};
use crate::draft::Draft;
use crate::ir::{Matrix, MatrixCell, MatrixRow};
use crate::keys::items as keys;
use crate::load::node::{Node, Value};
use crate::mistakes::Span;
use crate::names;
use crate::scope::Item;

impl<'t> Draft<'t> {
    pub fn matrix(&mut self, node: Node<'t>) -> Option<()> {
        let declared = declared_by_key(node.table_of(&keys::MATRIX)?, names::type_name)?;
        self.scope.declare(&declared, Item::Matrix);
        let axes = node.require("axes").and_then(|axes| match axes.elements()[..] {
            [rows, columns] => self.enum_named_by(rows, "matrix axis").zip(self.enum_named_by(columns, "matrix axis")),
            _ => self.mistakes.report(axes.span, "a matrix has two axes").none(),
        });
        let cell = self.enum_named_by(node.require("cell")?, "enum")?;
        let default = node.require("default").and_then(|default| self.row_named_by(cell, default));
        let axes: [usize; 2] = axes?.into();
        let mut rows = Vec::new();
        for (row, row_node) in self.along(axes[0], node.require("rows")?.entries()) {
            let entries = row_node.entries().into_iter().filter(|entry| entry.key != "doc").collect();
            let cells = self.along(axes[1], entries).into_iter();
            let cells = cells.filter_map(|(column, node)| self.matrix_cell(column, cell, node)).collect();
            rows.push(MatrixRow { row, doc: row_node.doc(), cells });
        }
        self.items.matrices.push(Matrix { declared, axes, cell, default: default?, rows });
        Some(())
    }

    /// Pairs each entry with the row of `axis` that its key names.
    fn along(&self, axis: usize, entries: Vec<Node<'t>>) -> Vec<(usize, Node<'t>)> {
        let mut seen: HashMap<usize, Span> = HashMap::new();
        let place = |entry: Node<'t>| {
            let row = self.row(axis, entry.key, entry.key_span)?;
            if let Some(first) = seen.insert(row, entry.key_span) {
                self.mistakes.report(entry.key_span, "this is a second name for a row given already").earlier(first);
            }
            Some((row, entry))
        };
        entries.into_iter().filter_map(place).collect()
    }

    fn matrix_cell(&self, column: usize, of: usize, node: Node<'t>) -> Option<MatrixCell> {
        let is = if let Value::String(_) = node.value { node } else { node.table_of(&keys::CELL)?.require("is")? };
        Some(MatrixCell { column, since: node.get("since").and_then(columns::version), is: self.row_named_by(of, is)? })
    }
}
