//! Enums, flag sets and matrices.

use std::collections::HashMap;

use super::{Declared, Int};

/// An enum, or one numbering of a flag set.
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
}

impl Enum {
    /// The rows that are no aliases.
    pub fn own_rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.alias_of.is_none())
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

#[derive(Clone)]
pub struct Column {
    /// `rust` is the method that reads it.
    pub declared: Declared,
    pub kind: ColumnKind,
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
}

#[derive(Clone, PartialEq)]
pub enum Cell {
    Text(String),
    True,
    Int(i128),
    Version(Version),
    /// Rows of the column's enum or flag set.
    Rows(Vec<usize>),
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
