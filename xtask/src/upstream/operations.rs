//! Compares DXIL operations, column by column.

use anyhow::{Result, ensure};
use dxschema_codegen::project::Row;

use super::Ours;

/// What upstream says of an operation.
pub struct Operation {
    pub value: u64,
    pub name: String,
    /// The columns that upstream has, each with its cell as our table would spell it. An empty cell is `None`.
    pub cells: Vec<(&'static str, Option<String>)>,
}

/// A cell of text.
pub fn quoted(text: &str) -> Option<String> {
    Some(format!("\"{text}\""))
}

/// A cell that lists names.
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Option<String> {
    let names: Vec<String> = names.into_iter().filter_map(|name| quoted(name.as_ref())).collect();
    (!names.is_empty()).then(|| format!("[{}]", names.join(", ")))
}

fn own_cell(row: Row<'_>, column: &str) -> Option<String> {
    match column {
        "name" => quoted(row.name()),
        "result" | "attribute" => quoted(row.row(column)?.name()),
        "overloads" | "stages" => listed(row.list(column).into_iter().map(Row::name)),
        "operands" => {
            let typed = |operand: Row<'_>| format!("{}: {}", operand.name(), operand.row("ty").map_or("", Row::name));
            listed(row.list(column).into_iter().map(typed))
        }
        _ => quoted(&row.text(column)?),
    }
}

pub fn differences(ours: &Ours, theirs: &[Operation]) -> Result<Vec<String>> {
    ensure!(!theirs.is_empty(), "cannot find the operations in the checkout; their form may have changed");
    let (rows, mut found) = (ours.rows("Operation")?, Vec::new());
    for operation in theirs {
        let Operation { value, name, cells } = operation;
        let is_reserved = |class: Option<String>| class.as_deref() == Some("\"reserved\"");
        let stays_reserved = cells.iter().any(|(column, cell)| *column == "class" && is_reserved(cell.clone()));
        match rows.iter().find(|row| row.value() == *value) {
            Some(&row) if stays_reserved || !is_reserved(own_cell(row, "class")) => {
                let changed =
                    cells.iter().filter(|(column, cell)| own_cell(row, column) != *cell).map(|(column, cell)| {
                        let [own, cell] =
                            [own_cell(row, column), cell.clone()].map(|it| it.unwrap_or("nothing".into()));
                        format!("\n  {column}: {own} here, {cell} upstream")
                    });
                let changed: String = changed.collect();
                found.extend(
                    (!changed.is_empty()).then(|| format!("changed operation {value} {}{changed}", row.name())),
                );
            }
            _ => found.push(format!("new operation {value} {name}\n  {}", operation.row())),
        }
    }
    Ok(found)
}

impl Operation {
    /// A row to start from.
    fn row(&self) -> String {
        let cell = |(column, cell): &(&str, Option<String>)| Some(format!(", {column} = {}", cell.as_ref()?));
        let cells: String = self.cells.iter().filter(|(column, _)| *column != "name").filter_map(cell).collect();
        let value = if self.value > 0xFFFF { format!("{:#X}", self.value) } else { self.value.to_string() };
        format!("{{ value = {value}, name = \"{}\"{cells}, doc = \"\" }},", self.name)
    }
}
