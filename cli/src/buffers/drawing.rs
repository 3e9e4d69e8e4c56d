//! Buffers for people: a table of members, then each row of a constant buffer as a line of cells.

use std::fmt::Write;
use std::ops::Range;

use anyhow::Result;
use dxschema_shader::buffer::{Buffer, Member, Packing};
use dxschema_text::cells::{self, Cell};
use dxschema_text::reflection::{Budget, default_value};

use crate::text::{FAINT, HEADING, NAME, Table, counted, paint, printable};

const ROW: u64 = dxschema_layout::cbuffer::ROW_SIZE as u64;
const COLUMNS_PER_BYTE: usize = 4;

/// Draws each buffer and totals the padding. The text is styled.
pub fn draw(buffers: &[Buffer]) -> Result<String> {
    let (mut out, mut budget) = (String::new(), Budget::default());
    for buffer in buffers {
        let (name, size) = (paint(HEADING, printable(&buffer.name)), counted(buffer.size as usize, "byte"));
        let has_rows = buffer.packing == Packing::Constant;
        let extent = match has_rows {
            true => format!("{size} in {}", counted((buffer.padded_size() / ROW) as usize, "row")),
            false => format!("a stride of {size}"),
        };
        let gap = if out.is_empty() { "" } else { "\n" };
        writeln!(out, "{gap}{name}: {extent}, {}", waste(std::slice::from_ref(buffer)))?;
        if buffer.members.is_empty() {
            continue;
        }
        let mut table = Table::new(&["offset", "size", "name", "type"]);
        list(&buffer.members, 0, 0, &mut table, &mut budget)?;
        out.push('\n');
        table.write(&mut out, 2);
        if !has_rows {
            continue;
        }

        let cells = cells::of(buffer, &mut budget)?;
        let mut rows = Rows { out: &mut out, at: 0, register: 'c' };
        rows.header();
        cells.iter().for_each(|cell| rows.cell(cell));
        rows.pad_to(buffer.padded_size().max(rows.at.next_multiple_of(ROW)));
    }
    if buffers.len() > 1 {
        writeln!(out, "\n{}: {}", paint(HEADING, counted(buffers.len(), "buffer")), waste(buffers))?;
    }
    Ok(out)
}

/// Draws rows that are named by the letter `register`, from labelled ranges of bytes that do not overlap.
pub fn draw_rows(out: &mut String, register: char, mut cells: Vec<(Range<u64>, String)>) {
    cells.sort_by_key(|(bytes, _)| bytes.start);
    let mut rows = Rows { out, at: 0, register };
    rows.header();
    for (Range { start, end }, label) in cells {
        rows.cell(&Cell { start, end, label, is_omission: false });
    }
    rows.pad_to(rows.at.next_multiple_of(ROW));
}

fn waste(buffers: &[Buffer]) -> String {
    match (buffers.iter().map(Buffer::padding).sum::<u64>(), buffers.iter().map(Buffer::padded_size).sum::<u64>()) {
        (0, _) => "no padding".to_owned(),
        (wasted, total) => {
            format!("{wasted} of {total} bytes wasted on padding ({}%)", (wasted * 100 + total / 2) / total)
        }
    }
}

fn list(members: &[Member], start: u64, depth: usize, table: &mut Table, budget: &mut Budget) -> Result<()> {
    for member in members {
        let (offset, mut ty) = (start + u64::from(member.offset), printable(&member.ty.to_string()));
        budget.spend(member.name.len() + ty.len(), depth)?;
        ty.extend(
            member.bits.map(|bits| format!(", {} from bit {}", counted(bits.width as usize, "bit"), bits.offset)),
        );
        ty.extend(default_value(member, budget)?.map(|value| printable(&format!(" = {value}"))));
        ty.extend(member.is_base.then_some(", a base"));
        ty.extend((member.used == Some(false)).then_some(", unused"));
        let name = "  ".repeat(depth) + &paint(NAME, printable(&member.name));
        table.row([format!("{offset:6}"), format!("{:4}", member.size), name, ty]);
        if let Some(structure) = member.ty.as_struct() {
            list(structure.members(), offset, depth + 1, table, budget)?;
        }
    }
    Ok(())
}

/// Writes cells from left to right, starting a line at each row.
struct Rows<'a> {
    out: &'a mut String,
    at: u64,
    /// The letter before a row's number.
    register: char,
}

impl Rows<'_> {
    fn header(&mut self) {
        let titles = format!("{:1$}{2:3$}{4:3$}{5:3$}w", "", 16, "x", 4 * COLUMNS_PER_BYTE, "y", "z");
        self.out.extend(["\n", &paint(FAINT, titles), "\n"]);
    }

    fn start_line(&mut self) {
        self.out.push_str(&paint(
            FAINT,
            format_args!("  {:<6}{:>6} ", format!("{}{}", self.register, self.at / ROW), self.at),
        ));
    }

    /// One line for all the rows up to `end`.
    fn omit(&mut self, end: u64, label: &str) {
        self.start_line();
        let rows = counted(((end - self.at) / ROW) as usize, "row");
        self.out.extend([&paint(FAINT, format_args!("⋮ {rows}: {label}")), "\n"]);
        self.at = end;
    }

    /// Fills the bytes up to `end` with a label, or as padding.
    fn fill(&mut self, end: u64, label: Option<&str>) {
        while self.at < end {
            if self.at.is_multiple_of(ROW) {
                self.start_line();
            }
            let stop = end.min((self.at + 1).next_multiple_of(ROW));
            let width = (stop - self.at) as usize * COLUMNS_PER_BYTE - 1;
            self.out.push('│');
            self.out.push_str(
                &label.map_or_else(|| paint(FAINT, "·".repeat(width)), |label| paint(NAME, fit(label, width))),
            );
            self.at = stop;
            if stop.is_multiple_of(ROW) {
                self.out.push_str("│\n");
            }
        }
    }

    fn pad_to(&mut self, end: u64) {
        self.fill(end.min(self.at.next_multiple_of(ROW)), None);
        if end >= self.at + 2 * ROW {
            self.omit(end - end % ROW, "padding");
        }
        self.fill(end, None);
    }

    fn cell(&mut self, cell: &Cell) {
        self.pad_to(cell.start);
        if !cell.is_omission {
            self.fill(cell.end, Some(&cell.label));
        } else if self.at.is_multiple_of(ROW) && cell.end >= self.at + ROW {
            self.omit(cell.end - cell.end % ROW, &cell.label);
        }
    }
}

/// `label` in `width` columns. A long one loses its start, since its end tells it from its neighbours.
fn fit(label: &str, width: usize) -> String {
    match label.chars().count().checked_sub(width) {
        Some(excess @ 1..) => std::iter::once('…').chain(label.chars().skip(excess + 1)).collect(),
        _ => format!("{label:width$}"),
    }
}
