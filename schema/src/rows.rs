//! The rows of checked tables as plain data, for tools that make or compare something of their own.

use crate::ir::{Cell, Column, ColumnKind, Declared, Enum, Items};
use crate::names;

/// A row of an enum or flag set, or an operand that a row lists. A column that it lacks reads as an empty cell.
#[derive(Clone, Copy)]
pub struct Row<'t> {
    items: &'t Items,
    declared: &'t Declared,
    value: u64,
    is_flag: bool,
    columns: &'t [Column],
    cells: &'t [Option<Cell>],
}

impl<'t> Row<'t> {
    /// Every row of the enum or flag set with this name, aliases too.
    pub(crate) fn all(items: &'t Items, name: &str) -> Option<Vec<Self>> {
        let of = items.enums.iter().find(|it| it.declared.name == name)?;
        Some((0..of.rows.len()).map(|position| Self::new(items, of, position)).collect())
    }

    fn new(items: &'t Items, of: &'t Enum, position: usize) -> Self {
        let row = &of.rows[position];
        Self {
            items,
            declared: &row.declared,
            value: row.value,
            is_flag: of.is_flags,
            columns: &of.columns,
            cells: &row.cells,
        }
    }

    /// As the table spells it.
    pub fn name(self) -> &'t str {
        &self.declared.name
    }

    /// The name of a row's constant, or of an operand's field.
    pub fn rust_name(self) -> &'t str {
        &self.declared.rust
    }

    /// The name that a Rust type for it has.
    pub fn type_name(self) -> String {
        names::type_name(self.name())
    }

    /// Its description.
    pub fn doc(self) -> &'t str {
        &self.declared.doc
    }

    /// A row's number, a flag's mask, or an operand's position.
    pub fn value(self) -> u64 {
        self.value
    }

    /// Whether it is a row of a flag set.
    pub fn is_flag(self) -> bool {
        self.is_flag
    }

    /// A cell of text, a name or a version.
    pub fn text(self, column: &str) -> Option<String> {
        match self.cell(column)?.1 {
            Cell::Text(text) => Some(text.clone()),
            Cell::Version((major, minor)) => Some(format!("{major}.{minor}")),
            _ => None,
        }
    }

    /// A cell that holds a number.
    pub fn integer(self, column: &str) -> Option<i128> {
        if let Cell::Int(number) = self.cell(column)?.1 { Some(*number) } else { None }
    }

    /// The rows that a cell names, or the operands that it lists.
    pub fn list(self, column: &str) -> Vec<Self> {
        let items = self.items;
        match self.cell(column) {
            Some((ColumnKind::Enum(of) | ColumnKind::EnumList(of) | ColumnKind::Flags(of), Cell::Rows(rows))) => {
                rows.iter().map(|&position| Self::new(items, &items.enums[of], position)).collect()
            }
            Some((ColumnKind::Operands(of), Cell::Operands(operands))) => {
                let (columns, numbered) = (&items.operand_types[of].columns, operands.iter().zip(0..));
                numbered
                    .map(|(it, value)| Self {
                        items,
                        declared: &it.declared,
                        value,
                        is_flag: false,
                        columns,
                        cells: &it.cells,
                    })
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The one row that a cell names.
    pub fn row(self, column: &str) -> Option<Self> {
        self.list(column).first().copied()
    }

    fn cell(self, column: &str) -> Option<(ColumnKind, &'t Cell)> {
        let position = self.columns.iter().position(|it| it.declared.name == column)?;
        Some((self.columns[position].kind, self.cells[position].as_ref()?))
    }
}
