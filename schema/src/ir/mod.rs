//! A checked schema. Emitters accept nothing else, and so cannot fail.

mod expressions;
mod fields;
pub mod footprints;
mod records;
mod storage;
mod values;

pub use expressions::*;
pub use fields::*;
pub use records::*;
pub use storage::*;
pub use values::*;

use crate::mistakes::Span;
use crate::source::Source;

/// The newest version of the schema language.
pub const LANGUAGE_VERSION: i128 = 1;

/// Every item of every file read. Items refer to each other by position in these lists.
#[derive(Default)]
pub struct Items {
    pub sources: Vec<Source>,
    /// The `doc` of each source.
    pub file_docs: Vec<String>,
    pub enums: Vec<Enum>,
    pub operand_types: Vec<OperandType>,
    pub matrices: Vec<Matrix>,
    /// Records, parts and unions.
    pub records: Vec<Record>,
    pub formulas: Vec<Formula>,
    pub rules: Vec<Rule>,
}

impl Items {
    /// The built-in files, or the user's, in the order of their names.
    pub fn files(&self, builtin: bool) -> Vec<usize> {
        let mut files: Vec<usize> =
            (0..self.sources.len()).filter(|&file| self.sources[file].builtin == builtin).collect();
        files.sort_by_key(|&file| &self.sources[file].stem);
        files
    }

    /// Every operand, of any row, that has this type.
    pub fn operands_of_type(&self, of: usize) -> impl Iterator<Item = &Operand> {
        self.enums.iter().flat_map(move |it| {
            let columns = (0..it.columns.len()).filter(move |&at| it.columns[at].kind == ColumnKind::Operands(of));
            columns.flat_map(|column| it.rows.iter().flat_map(move |row| row.operands(column)))
        })
    }

    /// The text that `span` covers.
    pub fn text(&self, span: Span) -> &str {
        self.sources[span.file].text.get(span.start..span.end).unwrap_or_default()
    }
}

/// What every named thing has.
#[derive(Clone, Default)]
pub struct Declared {
    /// As the schema writes it.
    pub name: String,
    /// As Rust spells it, without `r#`.
    pub rust: String,
    pub doc: String,
    pub span: Span,
}

/// An integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Int {
    pub signed: bool,
    pub bytes: usize,
}

impl Int {
    pub const NAMES: [&str; 8] = ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"];
    pub const U32: Self = Self { signed: false, bytes: 4 };

    /// The narrowest unsigned type with this many bits.
    pub fn holding(bits: u32) -> Self {
        Self { signed: false, bytes: bits.div_ceil(8).next_power_of_two() as usize }
    }

    pub fn named(name: &str) -> Option<Self> {
        let position = Self::NAMES.iter().position(|known| *known == name)?;
        Some(Self { signed: position >= 4, bytes: 1 << (position % 4) })
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[usize::from(self.signed) * 4 + self.bytes.ilog2() as usize]
    }

    pub fn bits(self) -> u32 {
        self.bytes as u32 * 8
    }

    pub fn range(self) -> std::ops::RangeInclusive<i128> {
        let values: i128 = 1 << self.bits();
        if self.signed { -values / 2..=values / 2 - 1 } else { 0..=values - 1 }
    }
}

/// A check with an id. Its constant is `declared.rust`.
pub struct Rule {
    pub declared: Declared,
    pub is_warning: bool,
    /// The record that it is on, unless it is checked by hand.
    pub on: Option<usize>,
    /// What Microsoft's validator calls it.
    pub dxv: Option<String>,
    /// Why no input can break it.
    pub unreachable: Option<String>,
}
