//! A schema between its TOML and its checked items: `lower` fills it in, and `check` completes it.

use std::collections::BTreeMap;

use crate::ir::Items;
use crate::mistakes::{Mistakes, Span};
use crate::scope::Scope;
use crate::source::Source;

pub struct Draft<'t> {
    pub items: Items,
    pub sources: &'t [Source],
    pub mistakes: &'t Mistakes,
    pub scope: Scope<'t>,
    /// The position that each rule will have, by its id.
    pub rule_positions: BTreeMap<&'t str, usize>,
}

impl Draft<'_> {
    /// The row of an enum or flag set that `name` means.
    pub fn row(&self, of: usize, name: &str, span: Span) -> Option<usize> {
        let of = &self.items.enums[of];
        let position = of.row_positions.get(name).copied().or_else(|| {
            let known = of.rows.iter().map(|row| row.declared.name.as_str());
            self.mistakes.unknown(span, &format!("`{}` row", of.declared.name), name, known).none()
        })?;
        Some(of.rows[position].alias_of.unwrap_or(position))
    }
}
