//! Checks what only the whole schema shows, and works out what the emitters need to know.

mod expressions;
mod extents;
mod footprints;
mod needs;
mod schedule;
mod tags;

use crate::draft::Draft;
use crate::ir::{Content, Field, Record};

/// Runs the passes. Each skips the records that an earlier one found broken, as all it could say would follow from that.
pub fn check(draft: &mut Draft<'_>) {
    tags::assign_probes(draft);
    footprints::measure(draft);
    needs::spread(draft);
    draft.items.records.iter_mut().filter(|record| record.part().is_some()).for_each(complete_part);
    expressions::type_formulas(draft);
    for position in 0..draft.items.records.len() {
        if draft.items.records[position].is_broken {
            continue;
        }
        extents::check(draft, &draft.items.records[position]);
        needs::check(draft, &draft.items.records[position]);
        if expressions::type_record(draft, position) {
            draft.items.records[position].steps = schedule::steps(draft, &draft.items.records[position]);
        }
    }
}

/// Adds the fields that every part's model has.
fn complete_part(part: &mut Record) {
    let has_sections = part.part().is_some_and(|part| part.sections.is_some());
    // Where offsets point past the fields, what no field claims is kept in the layout.
    let tail = (!part.footprint.is_open && !part.needs.part_offsets && !has_sections).then_some((
        "tail",
        "The bytes past the last known field.",
        Content::Tail,
    ));
    let layout = ("layout", "Where its contents were when it was decoded. `==` ignores this.", Content::Layout);
    for (name, doc, content) in tail.into_iter().chain([layout]) {
        part.field_positions.insert(name.to_owned(), part.fields.len());
        part.fields.push(Field::generated(name, doc, content, part.declared.span));
    }
}
