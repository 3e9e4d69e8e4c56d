//! Finds an end for the fields that would take all that is left, although something follows them.

use crate::draft::Draft;
use crate::ir::footprints::{of_content, of_element, of_field};
use crate::ir::{Content, Field, Footprint, Items, Record};

/// The fields that are stored after the one at `position`, in the same block.
pub fn followers<'r>(items: &'r Items, record: &'r Record, position: usize) -> impl Iterator<Item = &'r Field> + Clone {
    let (block, rest) =
        (record.fields[position].block, if record.is_union() { &[] } else { &record.fields[position + 1..] });
    let takes_room = move |field: &Field| {
        matches!(of_field(items, field), Footprint { min: 1.., .. } | Footprint { is_fixed: false, .. })
    };
    rest.iter()
        .filter(move |field| field.block == block && !matches!(field.content, Content::Tail) && takes_room(field))
}

/// Whether only an unknown variant would take all that is left.
fn can_be_closed(footprint: Footprint) -> bool {
    footprint.is_open && !footprint.is_greedy
}

/// Makes each union that something follows as long as its variant. Returns whether there was any.
pub fn close_unions(draft: &mut Draft<'_>) -> bool {
    let items = &mut draft.items;
    let mut pending: Vec<usize> = Vec::new();
    for (own, record) in items.records.iter().enumerate().filter(|(_, record)| !record.is_broken) {
        pending
            .extend((record.is_root() && record.needs.part_offsets && can_be_closed(record.footprint)).then_some(own));
        for (position, field) in record.fields.iter().enumerate() {
            let must_end = match &field.content {
                Content::List(element) | Content::Lists(element, _) => {
                    field.stride.is_none() && can_be_closed(of_element(items, field, element))
                }
                _ => {
                    can_be_closed(of_field(items, field))
                        && followers(items, record, position).any(|next| !matches!(next.content, Content::Align(..)))
                }
            };
            pending.extend(field.held_record().filter(|_| must_end));
        }
    }
    let (has_any, mut is_seen) = (!pending.is_empty(), vec![false; items.records.len()]);
    while let Some(position) = pending.pop() {
        if !std::mem::replace(&mut is_seen[position], true) {
            let is_open =
                |field: &&Field| field.block.is_none() && field.is_inline() && can_be_closed(of_content(items, field));
            pending.extend(items.records[position].fields.iter().filter(is_open).filter_map(Field::held_record));
            items.records[position].is_closed = items.records[position].is_union();
        }
    }
    has_any
}

/// Lets a field that takes all that is left stop short of the fields of fixed size that follow it.
pub fn find_trailers(draft: &mut Draft<'_>) {
    for own in 0..draft.items.records.len() {
        for position in 0..draft.items.records[own].fields.len() {
            let (items, record) = (&draft.items, &draft.items.records[own]);
            let field = &record.fields[position];
            if !of_field(items, field).is_greedy {
                continue;
            }
            let inherited = field.block.map_or(0, |block| record.fields[block].conditions.len());
            let size = |next: &Field| {
                let is_always = next.since == 0 && next.conditions.len() == inherited;
                Some(of_field(items, next)).filter(|it| it.is_fixed && is_always).map(|it| it.min)
            };
            let trailer =
                followers(items, record, position).try_fold(0_usize, |all, next| all.checked_add(size(next)?));
            draft.items.records[own].fields[position].trailer = trailer.unwrap_or(0);
        }
    }
}
