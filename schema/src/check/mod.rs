//! Checks what only the whole schema shows, and works out what the emitters need to know.

mod expressions;
mod extents;
pub mod footprints;
mod needs;
mod schedule;
mod tags;

use crate::ir::{Content, Field, Record};
use crate::lower::Lowering;

/// Runs the passes. Each skips the records that an earlier one found broken, as all it could say would follow from that.
pub fn check(lowering: &mut Lowering<'_>) {
    tags::assign_probes(lowering);
    footprints::measure(lowering);
    needs::spread(lowering);
    lowering.items.records.iter_mut().filter(|record| record.part().is_some()).for_each(complete_part);
    expressions::type_formulas(lowering);
    for position in 0..lowering.items.records.len() {
        if lowering.items.records[position].is_broken {
            continue;
        }
        extents::check(lowering, &lowering.items.records[position]);
        needs::check(lowering, &lowering.items.records[position]);
        if expressions::type_record(lowering, position) {
            lowering.items.records[position].steps = schedule::steps(lowering, &lowering.items.records[position]);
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
