//! Records, parts, files and unions.

use std::collections::{BTreeSet, HashMap};

use super::{Declared, Expr, Field, Type};
use crate::mistakes::Span;

/// A record, a part, a file, or a union, whose variants are its fields.
#[derive(Default)]
pub struct Record {
    pub declared: Declared,
    pub kind: Kind,
    /// In stored order. Blocks are flattened, and what a model has besides, such as `tail`, is here too.
    pub fields: Vec<Field>,
    /// The position of each field, by its name in the schema.
    pub field_positions: HashMap<String, usize>,
    /// Those declared, and those that it only hands on.
    pub params: Vec<Param>,
    pub stated_size: Option<(usize, Span)>,
    /// The size of each revision, if it grows.
    pub growth: Option<Sizes>,
    pub follows_its_targets: bool,
    pub requirements: Vec<Requirement>,
    /// Whether a field had a mistake, so that what follows from the fields would mislead.
    pub is_broken: bool,

    /// Whether it is a union that something follows, so that it must hold a variant.
    pub is_closed: bool,
    pub footprint: Footprint,
    /// How many fields it has with those of the records inside it, where a list counts as one element.
    pub weight: usize,
    pub needs: Needs,
    /// The order of reading.
    pub steps: Vec<Step>,
}

#[derive(Default)]
pub enum Kind {
    #[default]
    Record,
    Part(Part),
    File {
        /// The byte to pad with.
        fill: u8,
        /// What a new layout pads its size to.
        align: usize,
    },
    Union {
        by: Selector,
    },
}

/// What selects the variant of a union.
#[derive(Clone, Copy, PartialEq)]
pub enum Selector {
    Enum(usize),
    Tag,
}

impl Selector {
    pub fn value(self) -> Type {
        if let Self::Enum(of) = self { Type::Enum(of) } else { Type::Tag }
    }
}

/// An offset in a part, and the bytes to look for there.
pub type Probe = (usize, [u8; 4]);

#[derive(Default)]
pub struct Part {
    pub tags: Vec<([u8; 4], Span)>,
    pub probe: Option<Probe>,
    /// For each tag that it shares: a probe, and whether that must match.
    pub probes: Vec<([u8; 4], Probe, bool)>,
    /// The byte to pad with, under each tag for which it is not 0.
    pub fills: Vec<([u8; 4], u8)>,
    /// The enum of its section kinds.
    pub sections: Option<usize>,
}

impl Record {
    pub fn part(&self) -> Option<&Part> {
        if let Kind::Part(part) = &self.kind { Some(part) } else { None }
    }

    /// Whether it is a part or a file, from whose start offsets count.
    pub fn is_root(&self) -> bool {
        matches!(self.kind, Kind::Part(_) | Kind::File { .. })
    }

    pub fn is_union(&self) -> bool {
        matches!(self.kind, Kind::Union { .. })
    }

    /// Whether it is a record that can be read and written outside any part.
    pub fn stands_alone(&self) -> bool {
        matches!(self.kind, Kind::Record)
            && self.params.is_empty()
            && !self.needs.has_offsets()
            && !self.needs.has_checksums
            && self.needs.tables.is_empty()
    }

    pub fn kind_name(&self) -> &'static str {
        match self.kind {
            Kind::Record => "record",
            Kind::Part(_) => "part",
            Kind::File { .. } => "file",
            Kind::Union { .. } => "union",
        }
    }

    pub fn view_name(&self) -> String {
        format!("{}View", self.declared.rust.trim_end_matches('_'))
    }
}

#[derive(Clone, Default)]
pub struct Sizes {
    pub bytes: Vec<usize>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Param {
    pub declared: Declared,
    pub value: Type,
    pub is_optional: bool,
}

/// What a record or a field takes up where it stands.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Footprint {
    pub min: usize,
    pub is_fixed: bool,
    /// Whether it takes all that is left.
    pub is_open: bool,
    /// Whether it does so even when every union holds a variant.
    pub is_greedy: bool,
}

/// What a record, or anything that it holds, needs from its part.
#[derive(Clone, Default, PartialEq)]
pub struct Needs {
    pub pools: BTreeSet<String>,
    /// The lists that an `index` names.
    pub tables: BTreeSet<String>,
    /// Whether an offset points into the part outside any pool.
    pub part_offsets: bool,
    pub has_rules: bool,
    pub has_checksums: bool,
    /// Whether its model can have neither `Eq` nor `Hash`.
    pub has_floats: bool,
}

impl Needs {
    pub fn has_offsets(&self) -> bool {
        self.part_offsets || !self.pools.is_empty()
    }
}

/// A rule as it applies to one record.
pub struct Requirement {
    pub rule: usize,
    pub at: Option<usize>,
    pub holds: Expr,
    /// Text, and what to show after each piece but the last.
    pub message: (Vec<String>, Vec<Expr>),
}

#[derive(Clone, Copy)]
pub enum Step {
    Read(usize),
    /// Steps over a field of this size that depends on a later one.
    Defer(usize, usize),
    Resume(usize),
}
