//! Enums, flag sets and matrices.

use std::collections::HashMap;

use super::{Declared, Int};

/// An enum, one numbering of a flag set, or further columns for either.
#[derive(Clone)]
pub struct Enum {
    pub declared: Declared,
    pub repr: Int,
    pub is_flags: bool,
    pub rows: Vec<Row>,
    /// The position of each row, by its name in the schema.
    pub row_positions: HashMap<String, usize>,
    /// The position of the row with the highest value.
    pub widest_row: Option<usize>,
    pub columns: Vec<Column>,
    /// To the other numberings of the same flags.
    pub conversions: Vec<Conversion>,
    pub model: Option<Model>,
    /// The enum that it only adds columns to. It is then a trait, and no type.
    pub extends: Option<usize>,
    /// The enum whose numbers its values or bits are.
    pub numbered_as: Option<usize>,
}

impl Enum {
    pub fn new(declared: Declared, repr: Int, is_flags: bool, rows: Vec<Row>, names: HashMap<String, usize>) -> Self {
        let widest_row = (0..rows.len()).max_by_key(|&row| rows[row].value);
        let (columns, conversions, model, extends, numbered_as) = Default::default();
        let row_positions = names;
        Self {
            declared,
            repr,
            is_flags,
            rows,
            row_positions,
            widest_row,
            columns,
            conversions,
            model,
            extends,
            numbered_as,
        }
    }

    /// Whether some of its values are four characters, which are stored as they are spelt in any byte order.
    pub fn has_tags(&self) -> bool {
        self.rows.iter().any(|row| row.is_tag)
    }

    /// The rows that are no aliases.
    pub fn own_rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.alias_of.is_none())
    }

    /// The column that gives a Rust type for each row, if the rows are kinds of operand.
    pub fn holds_column(&self) -> Option<usize> {
        self.columns.iter().position(|column| column.kind == ColumnKind::Rust)
    }

    /// The names of the enums that borrow an operand of these kinds.
    pub fn borrowed_names(&self) -> [String; 2] {
        ["Ref", "Mut"].map(|suffix| format!("{}{suffix}", self.declared.rust))
    }
}

#[derive(Clone)]
pub struct Row {
    pub declared: Declared,
    /// For a flag, its mask.
    pub value: u64,
    /// Whether the schema gives the value as four characters.
    pub is_tag: bool,
    pub alias_of: Option<usize>,
    /// One per column.
    pub cells: Vec<Option<Cell>>,
}

impl Row {
    /// What it lists in a column of operands.
    pub fn operands(&self, column: usize) -> &[Operand] {
        if let Some(Cell::Operands(operands)) = &self.cells[column] { operands } else { &[] }
    }
}

#[derive(Clone)]
pub struct Column {
    /// `rust` is the method that reads it.
    pub declared: Declared,
    pub kind: ColumnKind,
    /// Whether every row must fill it in.
    pub required: bool,
}

impl Column {
    /// Whether its method gives an `Option`.
    pub fn is_optional(&self) -> bool {
        use ColumnKind::{Enum, Int, Name, Rule, Text, Version};
        !self.required && matches!(self.kind, Name { .. } | Text | Int(_) | Version | Enum(_) | Rule)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum ColumnKind {
    /// With `inherits`, a row that gives none has its own name.
    Name {
        ignore_case: bool,
        inherits: bool,
    },
    Text,
    Bool,
    Int(Int),
    Version,
    Enum(usize),
    EnumList(usize),
    Flags(usize),
    Rule,
    /// A Rust type.
    Rust,
    /// A list of this operand type.
    Operands(usize),
    /// Text that names the operands in the column `of`.
    Template {
        of: usize,
        styles: Option<usize>,
    },
}

#[derive(Clone)]
pub enum Cell {
    Text(String),
    True,
    Int(i128),
    Version(Version),
    /// Rows of the column's enum or flag set.
    Rows(Vec<usize>),
    Rule(usize),
    Operands(Vec<Operand>),
    Template(Vec<Piece>),
}

/// What rows say about each of their operands.
pub struct OperandType {
    pub declared: Declared,
    pub columns: Vec<Column>,
}

#[derive(Clone)]
pub struct Operand {
    pub declared: Declared,
    /// One per column of its type.
    pub cells: Vec<Option<Cell>>,
}

impl Operand {
    /// The row of `kinds` that the first column of a model's operand names.
    pub fn kind<'e>(&self, kinds: &'e Enum) -> &'e Row {
        let Some(Cell::Rows(rows)) = &self.cells[0] else { unreachable!("the column is required") };
        &kinds.rows[rows[0]]
    }
}

#[derive(Clone)]
pub enum Piece {
    Text(String),
    /// The position of an operand, and a row of the column's styles.
    Operand(usize, Option<usize>),
}

/// A Rust enum with a variant for each row, and a field for each of its operands.
#[derive(Clone)]
pub struct Model {
    pub declared: Declared,
    /// The column that lists the operands.
    pub column: usize,
    pub operand_type: usize,
    /// The enum that says what each operand holds.
    pub kinds: usize,
    pub derives: Vec<String>,
    /// Whether it is a trait, with a struct for each row, instead.
    pub has_structs: bool,
}

/// Major and minor.
pub type Version = (u32, u32);

#[derive(Clone)]
pub struct Conversion {
    pub method: String,
    pub target: usize,
    /// Each row of the target that can be set, and when.
    pub rows: Vec<(usize, FlagTest)>,
}

/// A condition on the flags of the numbering converted from.
#[derive(Clone)]
pub enum FlagTest {
    Set(usize),
    Not(Box<Self>),
    And(Box<Self>, Box<Self>),
    Or(Box<Self>, Box<Self>),
}

/// A sparse table with an enum on each axis and in each cell.
pub struct Matrix {
    pub declared: Declared,
    pub axes: [usize; 2],
    pub cell: usize,
    pub default: usize,
    pub rows: Vec<MatrixRow>,
}

pub struct MatrixRow {
    pub row: usize,
    pub doc: String,
    pub cells: Vec<MatrixCell>,
}

pub struct MatrixCell {
    pub column: usize,
    pub is: usize,
    pub since: Option<Version>,
}
