//! Finds the records that may hold themselves.

use crate::draft::Draft;
use crate::ir::{Field, Record};

/// Marks the lists in place whose elements may hold such a list again, and refuses a file that may hold itself.
pub fn find(draft: &mut Draft<'_>) {
    let records = &mut draft.items.records;
    let (in_place, anyhow) = (components(records, is_part_of_its_record), components(records, |_| true));
    for (position, record) in records.iter_mut().enumerate() {
        for field in &mut record.fields {
            let Some(held) = field.held_record() else { continue };
            field.is_recursive =
                field.is_collection() && field.offset().is_none() && in_place[held] == in_place[position];
            // Writing a file tries its layout more than once, so each level would multiply the cost.
            if field.holds_file && anyhow[held] == anyhow[position] {
                draft.mistakes.report(field.declared.span, "a file cannot hold itself").help("nest a record instead");
                record.is_broken = true;
            }
        }
    }
}

/// Whether what a field holds counts towards the size of its record or of its model.
pub fn is_part_of_its_record(field: &Field) -> bool {
    field.offset().is_none() || field.is_lazy() && !field.is_optional()
}

/// For each record, a number that it shares with those that it both holds and is held by, through fields that `count`.
fn components(records: &[Record], count: fn(&Field) -> bool) -> Vec<Option<usize>> {
    let held = |record: usize| records[record].fields.iter().filter(move |it| count(it)).filter_map(Field::held_record);
    let (mut holders, mut is_seen) = (vec![Vec::new(); records.len()], vec![false; records.len()]);
    let mut finished: Vec<usize> = Vec::new();
    let mut stack: Vec<(usize, bool)> = (0..records.len()).map(|record| (record, false)).collect();
    while let Some((record, is_done)) = stack.pop() {
        if is_done {
            finished.push(record);
        } else if !std::mem::replace(&mut is_seen[record], true) {
            held(record).for_each(|inner| holders[inner].push(record));
            stack.extend([(record, true)].into_iter().chain(held(record).map(|inner| (inner, false))));
        }
    }
    let mut numbers: Vec<Option<usize>> = vec![None; records.len()];
    let mut stack: Vec<(usize, usize)> = finished.into_iter().map(|record| (record, record)).collect();
    while let Some((record, number)) = stack.pop() {
        if numbers[record].is_none() {
            numbers[record] = Some(number);
            stack.extend(holders[record].iter().map(|&holder| (holder, number)));
        }
    }
    numbers
}
