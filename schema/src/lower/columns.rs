//! Fills in the columns of enums and flag sets.

use std::collections::HashMap;

use super::declared_by_key;
use super::enums::Table;
use crate::draft::Draft;
use crate::ir::{Cell, Column, ColumnKind, Declared, Int, Version};
use crate::keys::items as keys;
use crate::load::node::{Node, Value};
use crate::mistakes::Span;
use crate::names::{self, Namespace};
use crate::scope::Item;

/// The methods of every enum or flag set, and of the traits that they implement.
const METHODS: &str = "name from_name values is_known empty all is_empty contains intersects union difference unknown \
                       iter set clone default fmt eq ne cmp hash min max from into";

impl<'t> Draft<'t> {
    pub fn fill_columns(&mut self, table: &Table<'t>) {
        let mut columns: Vec<Column> = Vec::new();
        for node in table.node.get("columns").map(Node::entries).unwrap_or_default() {
            let numbering = table.node.get("numberings").and_then(|numberings| numberings.get(node.key));
            if keys::ROW.names().contains(&node.key) || numbering.is_some() {
                let message = format!("rows already have a key `{}`", node.key);
                self.mistakes.report(node.key_span, message).help("choose another name");
            } else {
                let column = self.column(node, &columns).filter(|column| {
                    let is_refused = column.kind == ColumnKind::Rust && table.node.get("of").is_some();
                    is_refused
                        .then(|| self.mistakes.report(node.key_span, "only an enum can have a column of this type"));
                    !is_refused
                });
                columns.extend(column);
            }
        }
        let is_given = |name: &str| table.types.iter().flat_map(|(_, rows)| rows).any(|row| row.get(name).is_some());
        // LLVM's YAML spells the built-in values, by their own names unless a row says otherwise.
        let is_in_llvm = self.sources[table.node.span.file].builtin && table.node.get("of").is_none();
        for (name, language) in [("hlsl", "HLSL"), ("llvm", "LLVM")] {
            if (is_given(name) || name == "llvm" && is_in_llvm)
                && !columns.iter().any(|column| column.declared.name == name)
            {
                let (rust, doc) = (format!("{name}_name"), format!("Its name in {language}."));
                let declared = Declared { name: name.to_owned(), rust, doc, span: table.node.key_span };
                let kind = ColumnKind::Name { ignore_case: name == "hlsl", inherits: name == "llvm" };
                columns.push(Column { declared, kind, required: false });
            }
        }
        for (position, rows) in &table.types {
            self.claim_methods(*position, &columns);
            for column in &columns {
                let cells = self.cells(*position, column, rows);
                self.items.enums[*position].rows.iter_mut().zip(cells).for_each(|(row, cell)| row.cells.push(cell));
            }
            self.items.enums[*position].columns = columns.clone();
        }
    }

    fn claim_methods(&self, position: usize, columns: &[Column]) {
        let mut methods = Namespace::reserving(&METHODS.split(' ').collect::<Vec<&str>>());
        let of = &self.items.enums[position];
        // A method of the type itself would silently win over one of a trait.
        let base = of.extends.map(|base| &self.items.enums[base]);
        for conversion in &base.unwrap_or(of).conversions {
            let target = &self.items.enums[conversion.target].declared;
            methods.claim(&conversion.method, &target.name, target.span, self.mistakes);
        }
        for Column { declared, kind, .. } in base.iter().flat_map(|base| &base.columns).chain(columns) {
            methods.claim(&declared.rust, &declared.name, declared.span, self.mistakes);
            if matches!(kind, ColumnKind::Name { .. }) {
                methods.claim(&format!("from_{}", declared.rust), &declared.name, declared.span, self.mistakes);
            }
        }
    }

    /// The column that `node` declares after the `earlier` ones.
    pub(super) fn column(&self, node: Node<'t>, earlier: &[Column]) -> Option<Column> {
        let mut declared = declared_by_key(node.table_of(&keys::COLUMN)?, names::field_name)?;
        let type_node = node.require("type")?;
        let find = |name: &str| {
            let also = [&Int::NAMES[..], &keys::COLUMN_TYPES].concat();
            self.scope.find_enum(name.trim(), type_node.span, "column type", &also)
        };
        let kind = match type_node.string()? {
            "name" => {
                declared.rust = names::field_name(&format!("{}_name", declared.name));
                ColumnKind::Name { ignore_case: node.switch("ignore_case"), inherits: declared.name == "llvm" }
            }
            "text" => ColumnKind::Text,
            "bool" => ColumnKind::Bool,
            "version" => ColumnKind::Version,
            // An enum may have one of these names, and wins.
            "rule" if self.scope.peek("rule").is_none() => ColumnKind::Rule,
            "rust" if self.scope.peek("rust").is_none() => ColumnKind::Rust,
            "template" if self.scope.peek("template").is_none() => ColumnKind::Template {
                of: self.operands_column(node.require("of")?, earlier)?.0,
                styles: node.get("styles").and_then(|styles| self.enum_named_by(styles, "enum")),
            },
            name => match (Int::named(name), name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'))) {
                (Some(int), _) => ColumnKind::Int(int),
                (None, Some(element)) => match self.scope.peek(element.trim()) {
                    Some(Item::Operand(of)) => {
                        self.scope.find(element.trim(), type_node.span, "column type", |_| true, &[])?;
                        ColumnKind::Operands(of)
                    }
                    _ => ColumnKind::EnumList(find(element)?),
                },
                (None, None) => match find(name)? {
                    of if self.items.enums[of].is_flags => ColumnKind::Flags(of),
                    of => ColumnKind::Enum(of),
                },
            },
        };
        if let Some(key) = node.get("ignore_case").filter(|_| !matches!(kind, ColumnKind::Name { .. })) {
            self.mistakes.report(key.key_span, "only a column of type `name` can ignore case");
        }
        if let Some(key) =
            node.get("of").or(node.get("styles")).filter(|_| !matches!(kind, ColumnKind::Template { .. }))
        {
            self.mistakes.report(key.key_span, format!("only a column of type `template` has `{}`", key.key));
        }
        if kind == ColumnKind::Rust && earlier.iter().any(|column| column.kind == kind) {
            return self.mistakes.report(type_node.span, "an enum has only one column of type `rust`").none();
        }
        if let Some(key) = node.get("required").filter(|_| matches!(kind, ColumnKind::Name { .. } | ColumnKind::Rule)) {
            self.mistakes.report(key.key_span, "a column of this type cannot be required");
        }
        Some(Column { declared, kind, required: node.switch("required") })
    }

    fn cells(&self, position: usize, column: &Column, nodes: &[Node<'t>]) -> Vec<Option<Cell>> {
        let mut owners: HashMap<String, Span> = HashMap::new();
        let mut cells: Vec<Option<Cell>> = Vec::new();
        for (row, node) in self.items.enums[position].rows.iter().zip(nodes) {
            let given = node.get(&column.declared.name);
            let cell = match (given, column.kind) {
                (Some(given), kind) if row.alias_of.is_some() && !matches!(kind, ColumnKind::Name { .. }) => {
                    self.mistakes.report(given.key_span, "an alias has the columns of the row that it names").none()
                }
                (Some(given), ColumnKind::Template { of, styles }) => {
                    self.template(given, row.operands(of), styles).map(Cell::Template)
                }
                (None, ColumnKind::Name { inherits: true, .. }) if row.alias_of.is_none() => {
                    Some(Cell::Text(row.declared.name.clone()))
                }
                (None, _) if row.alias_of.is_some() => None,
                (given, _) => self.cell_or_none(*node, given, column),
            };
            if let (Some(Cell::Text(name)), ColumnKind::Name { ignore_case, .. }) = (&cell, column.kind) {
                let span = given.map_or(row.declared.span, |given| given.span);
                let key = if ignore_case { name.to_ascii_lowercase() } else { name.clone() };
                if let Some(first) = owners.insert(key, span) {
                    let message = format!("two rows have the `{}` name `{name}`", column.declared.name);
                    self.mistakes.report(span, message).earlier(first);
                }
            }
            cells.push(cell);
        }
        cells
    }

    /// What the row or operand `owner` has in a column. Giving nothing is a mistake if the column is required.
    pub(super) fn cell_or_none(&self, owner: Node<'_>, given: Option<Node<'_>>, column: &Column) -> Option<Cell> {
        if given.is_none() && column.required {
            self.mistakes.report(owner.span, format!("`{}` is missing", column.declared.name));
        }
        self.cell(given?, column.kind)
    }

    fn cell(&self, node: Node<'_>, kind: ColumnKind) -> Option<Cell> {
        match kind {
            ColumnKind::Rust => super::operands::rust_type(node),
            ColumnKind::Operands(of) => Some(Cell::Operands(self.operands(node, of))),
            ColumnKind::Template { .. } => unreachable!("a template is read with its row's operands"),
            ColumnKind::Rule => {
                let id = node.string()?;
                let position = self.rule_positions.get(id).map(|&position| Cell::Rule(position));
                position.or_else(|| {
                    self.mistakes.unknown(node.span, "rule", id, self.rule_positions.keys().copied()).none()
                })
            }
            ColumnKind::Name { .. } if matches!(node.value, Value::Bool(false)) => None,
            ColumnKind::Name { .. } | ColumnKind::Text => Some(Cell::Text(node.string()?.to_owned())),
            ColumnKind::Bool => node.boolean()?.then_some(Cell::True),
            ColumnKind::Int(int) => node.integer(int.range()).map(Cell::Int),
            ColumnKind::Version => version(node).map(Cell::Version),
            ColumnKind::Enum(of) => Some(Cell::Rows(vec![self.row_named_by(of, node)?])),
            ColumnKind::EnumList(of) | ColumnKind::Flags(of) => {
                let rows: Vec<usize> =
                    node.elements().into_iter().filter_map(|row| self.row_named_by(of, row)).collect();
                (!rows.is_empty()).then_some(Cell::Rows(rows))
            }
        }
    }
}

/// A version such as `"6.10"`, which as a TOML number would be 6.1.
pub fn version(node: Node<'_>) -> Option<Version> {
    let parse = |text: &str| text.split_once('.').and_then(|(major, minor)| major.parse().ok().zip(minor.parse().ok()));
    let version = if let Value::String(text) = node.value { parse(text) } else { None };
    version.or_else(|| node.mistakes.report(node.span, "expected a version in quotes, such as \"6.1\"").none())
}
