//! Measures records, and refuses those that contain themselves.

use super::cycles::is_part_of_its_record;
use crate::draft::Draft;
use crate::ir::Field;
use crate::ir::footprints::of_record;

/// How deep records may stand inside each other, not counting offsets that may be absent.
const MAX_NESTING: usize = 32;
const MAX_SIZE: usize = 1 << 30;
/// How many fields a record may have with those of all records in it, since its model holds them side by side.
const MAX_WEIGHT: usize = 1 << 16;

#[derive(Clone, Copy)]
enum State {
    Waiting,
    Measuring,
    Measured { height: usize, weight: usize },
}

pub fn measure(draft: &mut Draft<'_>) {
    let mut states = vec![State::Waiting; draft.items.records.len()];
    for position in 0..states.len() {
        visit(draft, &mut states, position, 0);
    }
}

/// Measures a record after all that it contains. Returns its height and weight, or nothing if it is being measured.
fn visit(draft: &mut Draft<'_>, states: &mut [State], position: usize, depth: usize) -> Option<(usize, usize)> {
    match states[position] {
        State::Measured { height, weight } => return Some((height, weight)),
        State::Measuring => return None,
        State::Waiting if depth > MAX_NESTING => return Some((depth, 0)),
        State::Waiting => states[position] = State::Measuring,
    }
    let (mut height, mut weight, mut is_broken) = (1, 1, draft.items.records[position].is_broken);
    for index in 0..draft.items.records[position].fields.len() {
        let field = &draft.items.records[position].fields[index];
        weight += 1;
        let Some(held) = field.held_record().filter(|_| is_part_of_its_record(field) && !field.is_recursive) else {
            continue;
        };
        let (span, is_list) = (field.declared.span, field.is_collection());
        match visit(draft, states, held, depth + 1) {
            Some((inner, size)) => (height, weight) = (height.max(inner + 1), weight + if is_list { 0 } else { size }),
            None => {
                draft
                    .mistakes
                    .report(span, format!("`{}` contains itself", draft.items.records[held].declared.name))
                    .help("a record can hold itself only in a list, or through an `offset` with `null`");
                is_broken = true;
            }
        }
        is_broken |= draft.items.records[held].is_broken;
    }
    let record = &draft.items.records[position];
    let footprint = of_record(&draft.items, record);
    let inner = |field: &Field| match field.held_record() {
        _ if field.is_recursive => usize::MAX,
        held => held.map_or(0, |held| draft.items.records[held].weight),
    };
    let with_lists =
        record.fields.iter().fold(0, |all: usize, field| all.saturating_add(inner(field)).saturating_add(1));
    let limit = match () {
        () if height > MAX_NESTING => Some(format!("holds records nested deeper than the limit of {MAX_NESTING}")),
        () if weight > MAX_WEIGHT => Some(format!("holds more than the limit of {MAX_WEIGHT} fields")),
        () => (footprint.min > MAX_SIZE).then(|| "is larger than the limit of 1 GiB".to_owned()),
    };
    if let Some(limit) = limit.filter(|_| !is_broken) {
        draft.mistakes.report(record.declared.span, format!("`{}` {limit}", record.declared.name));
        is_broken = true;
    }
    let record = &mut draft.items.records[position];
    (record.footprint, record.weight, record.is_broken) = (footprint, with_lists, is_broken);
    let (height, weight) = (height.min(MAX_NESTING + 1), weight.min(MAX_WEIGHT + 1));
    states[position] = State::Measured { height, weight };
    Some((height, weight))
}
