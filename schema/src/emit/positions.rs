//! Where fields stand, as far as that is the same in every instance.

use std::collections::HashMap;

use crate::check::footprints::of_field;
use crate::ir::{Content, Items, Record};

/// For each field, its offset in its block or else its record, if all before it there have a fixed size.
pub fn fixed_offsets(items: &Items, record: &Record) -> Vec<Option<usize>> {
    let mut next: HashMap<Option<usize>, Option<usize>> = HashMap::new();
    let mut offsets: Vec<Option<usize>> = Vec::new();
    for field in &record.fields {
        let (here, footprint) = (next.entry(field.block).or_insert(Some(0)), of_field(items, field));
        let takes_no_room = footprint.is_fixed && footprint.min == 0;
        offsets.push(match field.content {
            Content::Bits { word, .. } | Content::OtherBits { word, .. } => offsets[word],
            Content::Tail => None,
            _ => here.filter(|_| !takes_no_room),
        });
        if !record.is_union() && !takes_no_room {
            let inherited = field.block.map_or(0, |block| record.fields[block].conditions.len());
            *here = here
                .filter(|_| footprint.is_fixed && field.conditions.len() == inherited)
                .map(|here| here + footprint.min);
        }
    }
    offsets
}
