//! Checks that the parts which share a tag can be told apart.

use std::collections::BTreeMap;

use crate::draft::Draft;
use crate::ir::{Kind, Probe};
use crate::mistakes::Span;

/// A part that has a tag: its position, its probe, and where it names the tag.
type Sharer = (usize, Option<Probe>, Span);

/// Tells each part which probes decide whether data is one of it.
pub fn assign_probes(draft: &mut Draft<'_>) {
    // A user's part may take a built-in tag, since the user says which type to read.
    let mut users: BTreeMap<(bool, [u8; 4]), Vec<Sharer>> = BTreeMap::new();
    for (position, record) in draft.items.records.iter().enumerate() {
        let Some(part) = record.part() else { continue };
        for &(tag, span) in &part.tags {
            let sharers = users.entry((draft.sources[span.file].builtin, tag)).or_default();
            match sharers.iter().find(|(_, probe, _)| *probe == part.probe) {
                Some(&(_, _, first)) => drop(
                    draft
                        .mistakes
                        .report(span, format!("the tag `{}` is used twice", tag.escape_ascii()))
                        .earlier(first)
                        .help("parts that share a tag need a different `probe` each, which one of them may leave out"),
                ),
                None => sharers.push((position, part.probe, span)),
            }
        }
    }
    for (&(_, tag), sharers) in &users {
        for &(position, own, _) in sharers {
            let Kind::Part(part) = &mut draft.items.records[position].kind else { continue };
            match own {
                // Under a tag that is its alone, a part with a damaged probe is still that part.
                Some(_) if sharers.len() == 1 && part.tags.len() > 1 => {}
                Some(probe) => part.probes.push((tag, probe, true)),
                None => part.probes.extend(sharers.iter().filter_map(|(_, other, _)| Some((tag, (*other)?, false)))),
            }
        }
    }
}
