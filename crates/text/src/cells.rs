//! What a picture of a buffer shows.

use dxschema_runtime::Result;
use dxschema_shader::buffer::{Buffer, Element, Member, Numeric, Order, Shape};

use crate::reflection::Budget;
use crate::terminal::printable;

/// Of a longer array, only the first and the last element are drawn.
const MAX_DRAWN_ELEMENTS: u64 = 4;

/// The cells of a buffer, in the order of their bytes.
pub fn of(buffer: &Buffer, budget: &mut Budget) -> Result<Vec<Cell>> {
    let mut cells = Cells { all: Vec::new(), budget };
    cells.members(buffer.wrapped_struct().map_or(&buffer.members, |inner| inner.members()), 0, "")?;
    cells.all.sort_by_key(|cell| cell.start);
    Ok(cells.all)
}

/// One scalar or vector, or the rows of the array elements that are left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    /// Its first byte.
    pub start: u64,
    /// The byte after its last.
    pub end: u64,
    /// Such as `lamps[0].colour`. It is safe to print.
    pub label: String,
    /// Whether it stands for elements that are left out.
    pub is_omission: bool,
}

struct Cells<'a> {
    all: Vec<Cell>,
    budget: &'a mut Budget,
}

impl Cells<'_> {
    fn members(&mut self, members: &[Member], start: u64, prefix: &str) -> Result<()> {
        for member in members {
            let (start, name) = (start + u64::from(member.offset), printable(&member.name));
            if let (Some(1..), Some(unit)) = (member.bits.map(|bits| bits.offset), self.all.last_mut()) {
                unit.label.extend([",", &name]);
                continue;
            }
            let (count, stride) = (member.ty.element_count().min(u32::MAX.into()), member.ty.element_stride());
            let element_start = |index: u64| start.saturating_add(index.saturating_mul(stride)).min(u32::MAX.into());
            let label = |index| format!("{prefix}{name}{}", subscripts(index, &member.ty.dimensions));
            let step = if count > MAX_DRAWN_ELEMENTS { count - 1 } else { 1 };
            for index in (0..count).step_by(step as usize) {
                let label = label(index);
                self.budget.spend(label.len(), 0)?;
                match &member.ty.element {
                    Element::Numeric(numeric) => self.numeric(*numeric, element_start(index), &label)?,
                    Element::Struct(base) if member.is_base => self.members(base.members(), start, prefix)?,
                    Element::Struct(inner) => self.members(inner.members(), element_start(index), &(label + "."))?,
                }
            }
            if step > 1 {
                let label = format!("{} to {}, laid out alike", label(1), label(count - 2));
                self.all.push(Cell {
                    start: element_start(1),
                    end: element_start(count - 1),
                    label,
                    is_omission: true,
                });
            }
        }
        Ok(())
    }

    fn numeric(&mut self, numeric: Numeric, start: u64, label: &str) -> Result<()> {
        for vector in 0..numeric.vector_count() {
            let label = match numeric.shape {
                _ if numeric.vector_count() == 1 => label.to_owned(),
                Shape::Matrix { order: Order::RowMajor, .. } => format!("{label} row {vector}"),
                _ => format!("{label} col {vector}"),
            };
            self.budget.spend(label.len(), 0)?;
            let start = start + u64::from(vector * numeric.vector_stride());
            let end = start + u64::from(numeric.vector_length() * numeric.scalar.size());
            self.all.push(Cell { start, end, label, is_omission: false });
        }
        Ok(())
    }
}

/// The subscripts of the element that comes `index`th in memory.
fn subscripts(mut index: u64, dimensions: &[u32]) -> String {
    dimensions.iter().rfold(String::new(), |inner, &length| {
        let length = u64::from(length).max(1);
        let subscript = index % length;
        index /= length;
        format!("[{subscript}]{inner}")
    })
}
