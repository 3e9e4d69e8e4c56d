//! Checks what only the whole schema shows, and works out what the emitters need to know.

mod cycles;
mod ends;
mod expressions;
mod extents;
mod footprints;
mod needs;
mod places;
mod schedule;
mod solving;
mod tags;

use std::collections::HashSet;

use crate::draft::Draft;
use crate::ir::{Content, Field, Kind, Record};

/// Runs the passes. Each skips the records that an earlier one found broken, as all it could say would follow from that.
pub fn check(draft: &mut Draft<'_>) {
    tags::assign_probes(draft);
    places::resolve_anchors(draft);
    cycles::find(draft);
    footprints::measure(draft);
    needs::spread(draft);
    if ends::close_unions(draft) {
        footprints::measure(draft);
    }
    ends::find_trailers(draft);
    find_files(draft);
    draft.items.records.iter_mut().filter(|record| record.is_root()).for_each(complete_root);
    expressions::type_formulas(draft);
    let whole: Vec<usize> = (0..draft.items.records.len()).filter(|&at| !draft.items.records[at].is_broken).collect();
    whole.iter().for_each(|&at| places::resolve(draft, at));
    let typed: Vec<usize> = whole.iter().copied().filter(|&at| expressions::type_record(draft, at)).collect();
    if draft.mistakes.count() == 0 {
        solving::solve(draft);
    }
    for &position in &whole {
        extents::check(draft, &draft.items.records[position]);
        needs::check(draft, &draft.items.records[position]);
    }
    for position in typed {
        draft.items.records[position].steps = schedule::steps(draft, &draft.items.records[position]);
    }
}

/// A record with offsets or checksums that nothing holds can only be meant as a whole file, so it becomes one.
fn find_files(draft: &mut Draft<'_>) {
    let records = &mut draft.items.records;
    let held: HashSet<usize> =
        records.iter().flat_map(|record| &record.fields).filter_map(Field::held_record).collect();
    for (position, record) in records.iter_mut().enumerate() {
        let needs = &record.needs;
        let needs_only_a_layout =
            (needs.part_offsets || needs.has_checksums) && needs.pools.is_empty() && needs.tables.is_empty();
        if matches!(record.kind, Kind::Record)
            && needs_only_a_layout
            && !held.contains(&position)
            && !draft.sources[record.declared.span.file].builtin
            && record.params.is_empty()
            && !(record.footprint.is_open && needs.part_offsets)
            && record.fields.iter().all(|field| field.declared.rust != "layout")
            && (needs.part_offsets || record.footprint.is_open || !record.field_positions.contains_key("tail"))
        {
            record.kind = Kind::File { fill: 0, align: 1 };
        }
    }
}

/// Adds the fields that the model of every part and file has.
fn complete_root(part: &mut Record) {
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
