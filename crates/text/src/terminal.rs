//! Text for people: colours, aligned tables, and names that cannot disturb a terminal.

use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};
pub use dxschema_diagnostic::printable;

/// The title of a section.
pub const HEADING: Style = Style::new().bold();
/// What matters less: column titles, padding, offsets.
pub const FAINT: Style = Style::new().dimmed();
/// A name that comes from the input.
pub const NAME: Style = AnsiColor::Cyan.on_default();
/// A check that passed.
pub const GOOD: Style = AnsiColor::Green.on_default();
/// A warning.
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
/// An error.
pub const ERROR: Style = AnsiColor::Red.on_default().bold();

/// `text` in a style.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// `text` without its styles.
pub fn unstyled(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// `count` and a noun that takes an `s` in the plural.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// The first `most` items between commas, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let first = items.by_ref().take(most).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

/// Rows of cells in aligned columns. Cells may be painted.
pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A longer cell pushes the rest of its own row along, so one long name does not pad every row.
    const MAX_COLUMN_WIDTH: usize = 60;

    /// A table with these column titles, or with no title row if there are none.
    pub fn new(titles: &[&str]) -> Self {
        let titles: Vec<String> = titles.iter().map(|title| paint(FAINT, title)).collect();
        Self { rows: if titles.is_empty() { Vec::new() } else { vec![titles] } }
    }

    /// Adds a row.
    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// Appends the table to `out`, each line indented by `indent` spaces.
    pub fn write(&self, out: &mut String, indent: usize) {
        let mut widths: Vec<usize> = vec![0; self.rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in &self.rows {
            for (widest, cell) in widths.iter_mut().zip(row) {
                *widest = width(cell).min(Self::MAX_COLUMN_WIDTH).max(*widest);
            }
        }
        for row in &self.rows {
            let mut line = " ".repeat(indent);
            for (cell, widest) in row.iter().zip(&widths) {
                let _ = write!(line, "{cell}{:1$}", "", widest.saturating_sub(width(cell)) + 2);
            }
            out.push_str(line.trim_end());
            out.push('\n');
        }
    }
}

fn width(cell: &str) -> usize {
    anstream::adapter::strip_str(cell).map(|piece| piece.chars().count()).sum()
}
