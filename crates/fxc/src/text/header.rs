//! Notices edits in what a listing shows but cannot assemble: the tables in its header, and a Direct3D 9 program.

use std::collections::BTreeMap;
use std::ops::Range;

use super::ParseError;
use super::cursor::{Cursor, Result};
use super::parse_program::Profile;
use super::print::COMPONENTS;

const LEVEL_9: &str = "the Direct3D 9 program";
const BUFFERS: &str = "Buffer Definitions";

/// How the tables start that do not follow from the code.
const FIRST_COLUMNS: [&str; 2] = ["Name ", "Target "];

/// The rows of a table. Case and spacing are dropped.
#[derive(Default)]
struct Table<'a> {
    title: &'a str,
    start: Range<usize>,
    rows: Vec<(Range<usize>, Vec<String>)>,
}

/// By the program that they come before, their title, and their columns.
type Tables<'a> = BTreeMap<(usize, &'a str, Vec<String>), Table<'a>>;

/// Fails where `edited` has other signatures, bindings, buffers or Direct3D 9 code than `original`.
///
/// Both are listings with their headers. A table may be left out, and one whose columns are those of an older FXC is
/// passed over. Other comments are free.
pub fn compare_headers(edited: &str, original: &str) -> Result<()> {
    let original = tables(original);
    for (key, table) in tables(edited) {
        let expected = match original.get(&key) {
            Some(own) => &own.rows[..],
            None if table.title == LEVEL_9 => &[],
            None => continue,
        };
        let differs = |at: &usize| table.rows.get(*at).map(|row| &row.1) != expected.get(*at).map(|row| &row.1);
        let Some(at) = (0..table.rows.len().max(expected.len())).find(differs) else { continue };
        let span = table.rows.get(at).map_or(table.start, |row| row.0.clone());
        let has = expected.get(at).map_or("nothing".to_owned(), |row| format!("`{:.200}`", row.1.join(" ")));
        let (what, remedy) = match table.title {
            LEVEL_9 => (LEVEL_9.to_owned(), "compile the shader again"),
            title => (format!("the header's `{title:.64}`"), "use `rebind` for a register, and `to-yaml` for all else"),
        };
        let help = format!("the shader has {has} there; to change that, {remedy}");
        return Err(ParseError::new(span, format!("an edit of {what} cannot be assembled")).with_help(help));
    }
    Ok(())
}

fn tables(listing: &str) -> Tables<'_> {
    let mut tables = Tables::new();
    let (mut program, mut title, mut previous, mut end) = (0, "", "", 0);
    // The table that the next line may be a row of.
    let mut open = None;
    for line in listing.split_inclusive(['\n', '\r']) {
        let span = end..end + line.trim_end().len();
        end += line.len();
        let line = line.trim();
        let mut start = |key: (usize, _, Vec<String>)| {
            tables.entry(key.clone()).or_insert_with(|| Table { title: key.1, start: span.clone(), rows: Vec::new() });
            Some(key)
        };
        let in_level_9 = open.as_ref().is_some_and(|(_, title, _)| *title == LEVEL_9);
        let mut row = None;
        match (line.strip_prefix("//").map(str::trim), Cursor::new(line).profile()) {
            _ if line.is_empty() || line.starts_with('#') => continue,
            (None, Some(Profile::Tokens(..))) => (program, title, open) = (program + 1, "", None),
            (None, Some(Profile::Level9)) => open = start((program, LEVEL_9, words(title))),
            (None, None) => row = line.split("//").next().filter(|_| in_level_9),
            (Some(comment), _) => {
                if let Some(own) = comment.strip_suffix(':').filter(|_| previous.is_empty()) {
                    title = own;
                    open = (own == BUFFERS).then(|| start((program, BUFFERS, Vec::new()))).flatten();
                } else if title == BUFFERS {
                    row = Some(comment).filter(|own| own.contains("// Offset:") || own.starts_with(['=', '0']));
                } else if comment.starts_with("---") && FIRST_COLUMNS.iter().any(|own| previous.starts_with(own)) {
                    open = start((program, title, words(previous)));
                } else if comment.is_empty() && !in_level_9 {
                    open = None;
                } else if !in_level_9 && !comment.starts_with("no ") {
                    row = Some(comment);
                }
                previous = comment;
            }
        }
        if let Some((row, table)) = row.zip(open.as_ref().and_then(|key| tables.get_mut(key))) {
            let mut words = words(row);
            // The last column of a signature says what is used, which follows from the code.
            while title.ends_with("signature")
                && words.last().is_some_and(|last| last.chars().all(|own| COMPONENTS.contains(&own)))
            {
                words.pop();
            }
            table.rows.push((span, words));
        }
    }
    tables
}

/// Whether a variable is used follows from the code, so that note is left out.
fn words(row: &str) -> Vec<String> {
    let words = row.split([' ', '\t', ',']).filter(|word| !word.is_empty() && *word != "[unused]");
    words.map(str::to_ascii_lowercase).collect()
}
