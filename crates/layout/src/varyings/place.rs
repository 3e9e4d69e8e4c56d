//! DXC's ways to give elements their registers.

use super::grid::{Block, Grid};
use super::{COLUMNS, Element, Error, MAX_ELEMENTS, Options, Problem, ROWS, Start};
use dxschema_runtime::semantics::{Interpretation, PackingKind};

/// The rows that clip and cull distances share.
pub const CLIP_CULL_ROWS: usize = 2;

pub const fn place<'a>(elements: &mut [Element<'a>], options: Options) -> Result<(), Error<'a>> {
    let placed = match options.point.packing_kind() {
        Some(PackingKind::VERTEX | PackingKind::PATCH_CONSTANT) if options.optimized => optimized(elements, options),
        Some(PackingKind::VERTEX | PackingKind::PATCH_CONSTANT) => prefix_stable(elements, options),
        _ => unshared(elements, options),
    };
    let Err(at) = placed else { return Ok(()) };
    let problem = match Block::of(&elements[at], options).interpretation {
        Interpretation::CLIP_CULL => Problem::ClipCullRows,
        _ => Problem::NoRoom,
    };
    Err(Error::new(&elements[at], options.point, problem))
}

/// The error is the position of an element that does not fit.
type Placed = Result<(), usize>;

const fn assign(elements: &mut [Element<'_>], at: usize, start: Option<Start>) -> Placed {
    elements[at].start = start;
    if start.is_some() { Ok(()) } else { Err(at) }
}

/// Vertex inputs follow each other, and a render target's index is its row.
const fn unshared(elements: &mut [Element<'_>], options: Options) -> Placed {
    let (mut at, mut next_row) = (0, 0);
    while at < elements.len() {
        let block = Block::of(&elements[at], options);
        if let (Interpretation::TARGET, &[row, ..]) = (block.interpretation, elements[at].indices()) {
            elements[at].start = Some(Start { row, column: 0 });
        } else if block.interpretation.has_register() {
            if next_row + block.rows > ROWS {
                return Err(at);
            }
            elements[at].start = Some(Start { row: next_row as u32, column: 0 });
            next_row += block.rows;
        }
        at += 1;
    }
    Ok(())
}

/// First fit in the order of declaration, so that no element moves when more are added.
const fn prefix_stable(elements: &mut [Element<'_>], options: Options) -> Placed {
    let (mut grid, mut at) = (Grid::EMPTY, 0);
    let mut distances = Reserved { grid: Grid::EMPTY, rows: [0; CLIP_CULL_ROWS], count: 0, is_indexed: false };
    while at < elements.len() {
        let block = Block::of(&elements[at], options);
        if let Interpretation::CLIP_CULL = block.interpretation {
            attempt!(assign(elements, at, distances.fit(block, &mut grid)));
        } else if block.interpretation.has_register() {
            attempt!(assign(elements, at, grid.fit(block, 0, ROWS)));
        }
        at += 1;
    }
    Ok(())
}

/// Clip and cull distances are packed apart, in whole rows that are reserved when they are first needed.
struct Reserved {
    grid: Grid,
    /// Where each reserved row is in the signature.
    rows: [u32; CLIP_CULL_ROWS],
    count: usize,
    is_indexed: bool,
}

impl Reserved {
    const fn fit(&mut self, block: Block, signature: &mut Grid) -> Option<Start> {
        let Some(inner) = self.grid.fit(block, 0, CLIP_CULL_ROWS) else { return None };
        if block.rows > 1 && !self.is_indexed && self.count == CLIP_CULL_ROWS && self.rows[0] + 1 != self.rows[1] {
            return None;
        }
        self.is_indexed |= block.rows > 1;
        let needed = inner.row as usize + block.rows;
        if needed > self.count {
            // DXC means to try only the adjacent row, but passes the end of that range as its length. The checks that
            // follow refuse what goes wrong because of it, as its validator does.
            let after_first = self.rows[0] as usize + 1;
            let (top, bottom) =
                if self.is_indexed && self.count == 1 { (after_first, 2 * after_first + 1) } else { (0, ROWS) };
            let Some(Start { mut row, .. }) = signature.fit(block.resized(needed - self.count, COLUMNS), top, bottom)
            else {
                return None;
            };
            while self.count < needed {
                self.rows[self.count] = row;
                (self.count, row) = (self.count + 1, row + 1);
            }
        }
        Some(Start { row: self.rows[inner.row as usize], column: inner.column })
    }
}

/// The groups of optimized packing, in the order in which they are placed.
#[derive(Clone, Copy)]
enum Group {
    WholeRows,
    IndexedFactors,
    Arbitrary,
    SystemValues,
    Distances,
    Generated,
    Unplaced,
}

const fn group(block: Block) -> Group {
    match block.interpretation {
        Interpretation::ARBITRARY | Interpretation::SYSTEM_VALUE if block.columns == COLUMNS => Group::WholeRows,
        Interpretation::TESS_FACTOR if block.rows > 1 => Group::IndexedFactors,
        Interpretation::ARBITRARY => Group::Arbitrary,
        Interpretation::SYSTEM_VALUE | Interpretation::TESS_FACTOR => Group::SystemValues,
        Interpretation::CLIP_CULL => Group::Distances,
        Interpretation::GENERATED => Group::Generated,
        _ => Group::Unplaced,
    }
}

/// An element in the order of optimized packing, whose bytes are: group, mode, tallest first, widest first.
#[derive(Clone, Copy)]
struct Entry {
    key: u32,
    at: usize,
}

const fn optimized(elements: &mut [Element<'_>], options: Options) -> Placed {
    let (mut sorted, mut at) = ([Entry { key: 0, at: 0 }; MAX_ELEMENTS], 0);
    while at < elements.len() {
        let block = Block::of(&elements[at], options);
        let key =
            u32::from_be_bytes([group(block) as u8, block.mode.0 as u8, !(block.rows as u8), !(block.columns as u8)]);
        let mut slot = at;
        while slot > 0 && sorted[slot - 1].key > key {
            sorted[slot] = sorted[slot - 1];
            slot -= 1;
        }
        sorted[slot] = Entry { key, at };
        at += 1;
    }
    let (before, rest) = split_before(sorted.split_at(elements.len()).0, Group::Distances);
    let (distances, rest) = split_before(rest, Group::Generated);
    let generated = split_before(rest, Group::Unplaced).0;

    let mut grid = Grid::EMPTY;
    attempt!(fit_all(&mut grid, elements, before, options, 0, ROWS));
    attempt!(fit_distances(&mut grid, elements, distances, options));
    fit_all(&mut grid, elements, generated, options, 0, ROWS)
}

const fn split_before(entries: &[Entry], group: Group) -> (&[Entry], &[Entry]) {
    let mut count = 0;
    while count < entries.len() && entries[count].key.to_be_bytes()[0] < group as u8 {
        count += 1;
    }
    entries.split_at(count)
}

const fn fit_all(
    grid: &mut Grid,
    elements: &mut [Element<'_>],
    mut entries: &[Entry],
    options: Options,
    top: usize,
    bottom: usize,
) -> Placed {
    while let [Entry { at, .. }, rest @ ..] = entries {
        let start = grid.fit(Block::of(&elements[*at], options), top, bottom);
        attempt!(assign(elements, *at, start));
        entries = rest;
    }
    Ok(())
}

/// Fits clip and cull distances into the gaps that are left, in at most two rows.
const fn fit_distances(grid: &mut Grid, elements: &mut [Element<'_>], entries: &[Entry], options: Options) -> Placed {
    let mut rest = entries;
    while let [entry, others @ ..] = rest {
        if elements[entry.at].rows() > 1 {
            return fit_in_adjacent_rows(grid, elements, entries, options);
        }
        rest = others;
    }
    // Pack them by themselves, and then move each of the two rows as one block.
    let mut apart = Grid::EMPTY;
    attempt!(fit_all(&mut apart, elements, entries, options, 0, CLIP_CULL_ROWS));
    let mut runs: [Option<(usize, Block)>; CLIP_CULL_ROWS] = [None; CLIP_CULL_ROWS];
    let mut rest = entries;
    while let [Entry { at, .. }, others @ ..] = rest {
        if let Some(Start { row, column }) = elements[*at].start {
            let block = Block::of(&elements[*at], options);
            runs[row as usize] = Some((*at, block.resized(1, column as usize + block.columns)));
        }
        rest = others;
    }
    let (mut moved, mut row) = ([Start { row: 0, column: 0 }; CLIP_CULL_ROWS], 0);
    while row < CLIP_CULL_ROWS {
        if let Some((last, run)) = runs[row] {
            let Some(start) = grid.fit(run, 0, ROWS) else { return Err(last) };
            moved[row] = start;
        }
        row += 1;
    }
    let mut rest = entries;
    while let [Entry { at, .. }, others @ ..] = rest {
        if let Some(start) = &mut elements[*at].start {
            let to = moved[start.row as usize];
            *start = Start { row: to.row, column: to.column + start.column };
        }
        rest = others;
    }
    Ok(())
}

const fn fit_in_adjacent_rows(
    grid: &mut Grid,
    elements: &mut [Element<'_>],
    entries: &[Entry],
    options: Options,
) -> Placed {
    let mut top = 0;
    loop {
        let mut trial = *grid;
        match fit_all(&mut trial, elements, entries, options, top, top + CLIP_CULL_ROWS) {
            Ok(()) => {
                *grid = trial;
                return Ok(());
            }
            Err(at) if top + CLIP_CULL_ROWS == ROWS => return Err(at),
            Err(_) => top += 1,
        }
    }
}
