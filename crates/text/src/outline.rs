//! A model for people: a line for each field, and a table for each list of records.

use dxschema_runtime::visit::{Value, Visit};

use crate::model::{elements, telling_fields};
use crate::terminal::{FAINT, NAME, Table, paint, unstyled};
use crate::words::words;

const INDENT: usize = 2;
const NOTHING: &str = "-";

/// The outline of any model. It leaves out what is empty or has its usual value, and summarises long runs of bytes.
pub fn plain(model: &dyn Visit) -> String {
    unstyled(&styled(model))
}

/// The [`plain`] text with a terminal's colours.
pub fn styled(model: &dyn Visit) -> String {
    let mut out = String::new();
    append(&mut out, model, 0);
    out
}

pub(crate) fn append(out: &mut String, model: &dyn Visit, indent: usize) {
    let flat = Flat::of(model, false);
    let mut table = Table::new(&[]);
    let filled = flat.cells.iter().filter(|(_, text)| text != NOTHING);
    filled.for_each(|(label, text)| table.row([paint(FAINT, label), text.clone()]));
    let start = out.len();
    table.write(out, indent);
    flat.write_blocks(out, indent);
    if out.len() == start {
        line(out, indent, &paint(FAINT, "none"));
    }
}

/// A record, with the fields of the records inside it pulled up beside its own.
#[derive(Default)]
struct Flat<'a> {
    /// Whether it is a row of a table, where a union takes one column whatever its variant.
    is_row: bool,
    /// Labels and values that fit on a line.
    cells: Vec<(String, String)>,
    /// What goes below them, under a label.
    blocks: Vec<(String, Block<'a>)>,
}

enum Block<'a> {
    Rows(Vec<&'a dyn Visit>),
    Record(&'a dyn Visit),
    #[cfg(feature = "shader")]
    Text(String),
}

impl<'a> Flat<'a> {
    fn of(value: &'a dyn Visit, is_row: bool) -> Self {
        let mut flat = Self { is_row, ..Self::default() };
        flat.add("", value, 0);
        flat.join_versions();
        flat
    }

    fn add(&mut self, label: &str, value: &'a dyn Visit, depth: usize) {
        #[cfg(feature = "shader")]
        if let Some(text) = root_signature(value) {
            return self.blocks.push((String::new(), Block::Text(text)));
        }
        match value.value() {
            Value::Optional(Some(inner)) => self.add(label, inner, depth),
            Value::Variant("unknown" | "unused", inner) if is_blank(inner) => self.cell(label, NOTHING.to_owned()),
            // A sibling field has already said which variant this is.
            Value::Variant(_, inner) if self.is_row => {
                let Self { cells, blocks, .. } = Self::of(inner, false);
                let phrases = cells.iter().filter(|(_, text)| is_filled(text));
                let phrases: Vec<_> =
                    phrases.map(|(label, text)| format!("{label} {text}").trim().to_owned()).collect();
                self.cell(label, if phrases.is_empty() { NOTHING.to_owned() } else { phrases.join(", ") });
                self.blocks.extend(blocks);
            }
            Value::Variant(name, inner) => {
                let is_record = matches!(inner.value(), Value::Record(_));
                self.add(&if is_record { String::new() } else { name.replace('_', " ") }, inner, depth);
            }
            Value::Record(_) if depth > 1 && !label.is_empty() => {
                self.blocks.push((label.to_owned(), Block::Record(value)));
            }
            Value::Record(record) => {
                for (name, field) in telling_fields(record) {
                    let name = name.replace('_', " ");
                    let is_taken = self.cells.iter().any(|(taken, _)| *taken == name);
                    let name = if is_taken {
                        format!("{} {name}", if label.is_empty() { "own" } else { label })
                    } else {
                        name
                    };
                    self.add(&name, field, depth + 1);
                }
            }
            Value::List(list) if elements(list).all(is_empty_list) => self.cell(label, NOTHING.to_owned()),
            shape => match (words(value), shape) {
                (Some(text), Value::Name(name)) if !name.is_empty() => self.cell(label, paint(NAME, text)),
                (Some(text), _) => self.cell(label, text),
                (None, Value::List(list)) => {
                    self.blocks.push((label.to_owned(), Block::Rows(elements(list).collect())))
                }
                (None, _) => {}
            },
        }
    }

    fn cell(&mut self, label: &str, text: String) {
        self.cells.push((label.to_owned(), text));
    }

    /// Shows `major version` 6 and `minor version` 5 as `version` 6.5.
    fn join_versions(&mut self) {
        let majors: Vec<String> = self
            .cells
            .iter()
            .map(|(label, _)| label.clone())
            .filter(|label| label.ends_with("major version"))
            .collect();
        for major in majors {
            let Some(at) = self.cells.iter().position(|(label, _)| *label == major.replace("major", "minor")) else {
                continue;
            };
            let (_, minor) = self.cells.remove(at);
            for cell in self.cells.iter_mut().filter(|(label, _)| *label == major) {
                *cell = (major.replace("major ", ""), format!("{}.{minor}", cell.1));
            }
        }
    }

    fn write_blocks(&self, out: &mut String, indent: usize) {
        for (label, block) in &self.blocks {
            let mut indent = indent;
            if !label.is_empty() {
                line(out, indent, &format!("{label}:"));
                indent += INDENT;
            }
            match block {
                Block::Rows(rows) => table(out, rows, indent),
                Block::Record(record) => append(out, *record, indent),
                #[cfg(feature = "shader")]
                Block::Text(text) => text.lines().for_each(|text| line(out, indent, text)),
            }
        }
    }
}

/// A row for each record, with what does not fit a cell below it. A column that is empty or `no` in all rows is left out.
fn table(out: &mut String, records: &[&dyn Visit], indent: usize) {
    let rows: Vec<Flat<'_>> = records.iter().map(|record| Flat::of(*record, true)).collect();
    let mut columns: Vec<&str> = Vec::new();
    for row in &rows {
        let mut next = 0;
        for (label, _) in &row.cells {
            next = 1 + columns.iter().position(|column| column == label).unwrap_or_else(|| {
                columns.insert(next, label);
                next
            });
        }
    }
    columns.retain(|column| rows.iter().any(|row| is_filled(text_in(row, column))));
    // People look for a row by its name.
    columns.sort_by_key(|column| *column != "name");

    let mut table = Table::new(&[&["#"], &columns[..]].concat());
    for (index, row) in rows.iter().enumerate() {
        let cells = columns.iter().map(|column| text_in(row, column).to_owned());
        table.row(std::iter::once(paint(FAINT, index)).chain(cells));
    }
    let mut text = String::new();
    table.write(&mut text, indent);
    let mut lines = text.split_inclusive('\n');
    out.extend(lines.next());
    for (text, row) in lines.zip(&rows) {
        out.push_str(text);
        row.write_blocks(out, indent + 2 * INDENT);
    }
}

fn is_filled(text: &str) -> bool {
    !matches!(text, NOTHING | "no")
}

fn text_in<'a>(row: &'a Flat<'_>, column: &str) -> &'a str {
    row.cells.iter().find(|(label, _)| label == column).map_or(NOTHING, |(_, text)| text)
}

fn line(out: &mut String, indent: usize, text: &str) {
    out.extend([&" ".repeat(indent), text, "\n"]);
}

fn is_empty_list(value: &dyn Visit) -> bool {
    matches!(value.value(), Value::List(list) if list.count() == 0)
}

/// Whether a value is absent, or bytes that are all zero.
fn is_blank(value: &dyn Visit) -> bool {
    match value.value() {
        Value::Optional(inner) => inner.is_none(),
        Value::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
        _ => false,
    }
}

/// The HLSL text of a root signature, which is a part of its own or bytes in a library's subobject.
#[cfg(feature = "shader")]
fn root_signature(value: &dyn std::any::Any) -> Option<String> {
    use dxschema_shader::root_signature::to_text;
    match value.downcast_ref() {
        Some(content) => crate::settings::root_signature_in(content)?.ok().as_ref().map(to_text),
        None => value.downcast_ref().map(to_text),
    }
}
