//! Compares enums and flag sets. Our names are often our own, so numbers decide.

use anyhow::{Result, ensure};
use dxschema_codegen::project::Row;

use super::Ours;

/// Upstream's rows for one of our tables.
pub struct List {
    pub table: &'static str,
    /// What upstream calls it.
    pub source: &'static str,
    pub rows: Vec<(String, u64)>,
}

/// A name that counts or masks the others, or stands for none of them.
fn is_marker(name: &str) -> bool {
    let starts = ["Last", "Num", "MaxValue", "Invalid", "NextUnused", "Reserved", "Valid"];
    let is_word = |start: &&str| name.strip_prefix(start).is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    starts.iter().any(is_word) || name.ends_with("Mask")
}

pub fn differences(ours: &Ours, lists: &[List]) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for List { table, source, rows } in lists {
        ensure!(!rows.is_empty(), "cannot find `{source}` in the checkout; it may have moved or been renamed");
        let own = ours.rows(table)?;
        let (is_flags, bits) = (own.iter().any(|row| row.is_flag()), own.iter().fold(0, |all, row| all | row.value()));
        for (name, value) in rows.iter().filter(|(name, _)| !is_marker(name)) {
            let is_namesake = |row: &&Row<'_>| row.name().eq_ignore_ascii_case(name);
            if let Some(row) = own.iter().find(is_namesake).filter(|row| row.value() != *value) {
                found.push(format!("changed row {table} {name}: {} here, {value} upstream", row.value()));
            } else if is_flags && value.is_power_of_two() && value & bits == 0 {
                found.push(new_row(table, name, &format!("bit = {}", value.ilog2())));
            } else if !is_flags && own.iter().all(|row| row.value() != *value) {
                let is_tag = super::text::tag(name) == Some(*value);
                found.push(new_row(
                    table,
                    name,
                    &if is_tag { format!("value = \"{name}\"") } else { format!("value = {value}") },
                ));
            }
        }
    }
    Ok(found)
}

fn new_row(table: &str, name: &str, number: &str) -> String {
    format!("new row {table} {name}\n  {{ {number}, name = \"{name}\", doc = \"\" }},")
}
