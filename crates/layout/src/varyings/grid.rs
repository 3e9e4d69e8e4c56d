//! The registers of a signature, and which elements may share one. Packing and validation use the same rules.

use super::{COLUMNS, Element, Options, Problem, ROWS, Start};
use dxschema_runtime::semantics::{Availability, InterpolationMode, Interpretation, SemanticKind, SignaturePoint};

/// What matters about an element when it is placed.
#[derive(Clone, Copy)]
pub struct Block {
    pub rows: usize,
    pub columns: usize,
    pub interpretation: Interpretation,
    pub mode: InterpolationMode,
    /// The width of a component in the register. DXC gives 64-bit types none.
    bits: Option<u8>,
}

impl Block {
    pub const fn of(element: &Element<'_>, options: Options) -> Self {
        let bits = match element.component_type.bits() {
            Some(16) if options.native_16bit => Some(16),
            Some(1 | 16 | 32) => Some(32),
            _ => None,
        };
        Self {
            rows: element.indices().len(),
            columns: element.columns as usize,
            interpretation: interpretation(element.kind, options),
            mode: element.interpolation,
            bits,
        }
    }

    pub const fn resized(self, rows: usize, columns: usize) -> Self {
        Self { rows, columns, ..self }
    }

    const fn rank(self) -> u8 {
        match self.interpretation.rank() {
            Some(rank) => rank,
            None => 1,
        }
    }

    /// Whether one of its rows has another above it (bit 0) and below it (bit 1).
    const fn links(self, row: usize) -> u8 {
        (row > 0) as u8 | ((row + 1 < self.rows) as u8) << 1
    }
}

/// What a listed element means. A geometry shader's input signature also lists the shadow of its other parameters.
const fn interpretation(kind: SemanticKind, options: Options) -> Interpretation {
    match (options.point, Availability::of(kind, SignaturePoint::GS_IN).is) {
        (SignaturePoint::GSV_IN, Interpretation::SHADOW) => Interpretation::SHADOW,
        _ => kind.interpretation(options.point, options.shader_model),
    }
}

#[derive(Clone, Copy)]
struct Row {
    /// The rank of what each column holds, or 0.
    ranks: [u8; COLUMNS],
    /// The links of all that it holds. The hardware indexes whole rows.
    links: u8,
    /// Whether it holds something that forbids further links.
    is_fixed: bool,
    mode: InterpolationMode,
    bits: Option<u8>,
}

impl Row {
    const fn conflict(&self, block: Block, links: u8, column: usize) -> Option<Problem<'static>> {
        let merged = self.links | links;
        if self.links != 0 && block.interpretation.refuses_indexing()
            || self.is_fixed && merged != self.links
            || matches!(block.interpretation, Interpretation::TESS_FACTOR) && merged != links
        {
            return Some(Problem::SharesIndexedRow);
        }
        if !matches!(self.mode, InterpolationMode::UNDEFINED) && self.mode.0 != block.mode.0 {
            return Some(Problem::MixedInterpolation);
        }
        if let Some(bits) = self.bits
            && !matches!(block.bits, Some(own) if own == bits)
        {
            return Some(Problem::MixedWidths);
        }
        let (mut at, mut problem, own) = (0, None, block.rank());
        while at < COLUMNS {
            match self.ranks[at] {
                0 => {}
                _ if at >= column && at < column + block.columns => return Some(Problem::Overlap),
                rank if rank != own && (rank > own) == (at < column) => problem = Some(Problem::OutOfOrder),
                _ => {}
            }
            at += 1;
        }
        problem
    }

    const fn is_full(&self) -> bool {
        !matches!(self.ranks, [0, _, _, _] | [_, 0, _, _] | [_, _, 0, _] | [_, _, _, 0])
    }
}

#[derive(Clone, Copy)]
pub struct Grid([Row; ROWS]);

impl Grid {
    pub const EMPTY: Self = Self(
        [Row { ranks: [0; COLUMNS], links: 0, is_fixed: false, mode: InterpolationMode::UNDEFINED, bits: None }; ROWS],
    );

    /// Why a block cannot be at `start`.
    pub const fn conflict(&self, block: Block, start: Start) -> Option<Problem<'static>> {
        let (top, column) = (start.row as usize, start.column as usize);
        if top.saturating_add(block.rows) > ROWS || column + block.columns > COLUMNS {
            return Some(Problem::OutOfRange);
        }
        let mut row = 0;
        while row < block.rows {
            if let Some(problem) = self.0[top + row].conflict(block, block.links(row), column) {
                return Some(problem);
            }
            row += 1;
        }
        None
    }

    /// Puts a block where it has no conflict.
    pub const fn put(&mut self, block: Block, start: Start) {
        let mut offset = 0;
        while offset < block.rows {
            let row = &mut self.0[start.row as usize + offset];
            row.links |= block.links(offset);
            row.is_fixed |=
                block.interpretation.refuses_indexing() || matches!(block.interpretation, Interpretation::TESS_FACTOR);
            (row.mode, row.bits) = (block.mode, block.bits);
            let mut column = 0;
            while column < block.columns {
                row.ranks[start.column as usize + column] = block.rank();
                column += 1;
            }
            offset += 1;
        }
    }

    /// Puts a block in the first place that it fits, by row and then column, within the rows `top..bottom`.
    pub const fn fit(&mut self, block: Block, top: usize, bottom: usize) -> Option<Start> {
        // Tessellation factors of several rows keep to the last column, which leaves the most room beside them.
        let is_ladder = block.rows > 1 && matches!(block.interpretation, Interpretation::TESS_FACTOR);
        let mut row = top;
        while row < ROWS && row + block.rows <= bottom {
            let mut column = if is_ladder { COLUMNS - 1 } else { 0 };
            while column + block.columns <= COLUMNS && !self.0[row].is_full() {
                let start = Start { row: row as u32, column: column as u8 };
                if self.conflict(block, start).is_none() {
                    self.put(block, start);
                    return Some(start);
                }
                column += 1;
            }
            row += 1;
        }
        None
    }
}
