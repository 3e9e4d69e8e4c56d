//! Works out what each record needs from outside: parameters, pools and tables.

use std::collections::BTreeSet;

use crate::draft::Draft;
use crate::ir::{Content, Ending, Field, Needs, Plain, Record};

/// Tuples have their traits only up to here.
const MAX_PASSED: usize = 12;
/// `RDAT` has about twenty lists.
const MAX_TABLES: usize = 64;

/// Hands each record's needs up to those that hold it, until nothing changes.
pub fn spread(draft: &mut Draft<'_>) {
    let records = &mut draft.items.records;
    let mut holders: Vec<BTreeSet<usize>> = vec![BTreeSet::new(); records.len()];
    for (position, record) in records.iter_mut().enumerate() {
        for held in record.fields.iter().filter_map(Field::held_record) {
            holders[held].insert(position);
        }
        record.needs = own_needs(record);
    }
    let mut changed: BTreeSet<usize> = (0..records.len()).collect();
    while let Some(held) = changed.pop_first() {
        let (needs, params) = (records[held].needs.clone(), records[held].params.clone());
        let is_file = records[held].is_root();
        for &position in &holders[held] {
            let holder = &mut records[position];
            let before = progress(holder);
            // A file provides for itself.
            if !is_file {
                hand_up(&mut holder.needs.pools, &needs.pools, MAX_PASSED);
                hand_up(&mut holder.needs.tables, &needs.tables, MAX_TABLES);
                holder.needs.part_offsets |= needs.part_offsets;
                holder.needs.has_checksums |= needs.has_checksums;
            }
            holder.needs.has_rules |= needs.has_rules;
            holder.needs.has_floats |= needs.has_floats;
            for param in params.iter().take(MAX_PASSED + 1) {
                let fields = holder.fields.iter().filter(|_| !holder.is_union()).map(|field| &field.declared);
                let is_provided = fields
                    .chain(holder.params.iter().map(|own| &own.declared))
                    .any(|own| own.rust == param.declared.rust);
                if !is_provided && !holder.is_root() && holder.params.len() <= MAX_PASSED {
                    holder.params.push(param.clone());
                }
            }
            if before != progress(holder) {
                changed.insert(position);
            }
        }
    }
}

/// Needs only grow, so this changes whenever they do.
fn progress(record: &Record) -> ([usize; 3], [bool; 4]) {
    let Needs { pools, tables, part_offsets, has_rules, has_checksums, has_floats } = &record.needs;
    ([record.params.len(), pools.len(), tables.len()], [*part_offsets, *has_rules, *has_checksums, *has_floats])
}

/// Stops one past `limit`, which is a mistake already, so that a record changes only so often.
fn hand_up(holder: &mut BTreeSet<String>, held: &BTreeSet<String>, limit: usize) {
    for name in held {
        if holder.len() <= limit && !holder.contains(name) {
            holder.insert(name.clone());
        }
    }
}

fn own_needs(record: &Record) -> Needs {
    let offsets = || record.fields.iter().filter_map(Field::offset);
    let tables: BTreeSet<String> =
        record.fields.iter().filter_map(|field| Some(field.index.as_ref()?.0.clone())).collect();
    let has_checksums = record.fields.iter().any(|field| field.checksum.is_some());
    Needs {
        has_checksums,
        pools: offsets().filter_map(|offset| Some(offset.pool.as_ref()?.0.clone())).collect(),
        part_offsets: offsets().any(|offset| offset.pool.is_none()),
        has_rules: !record.requirements.is_empty() || !tables.is_empty() || has_checksums,
        has_floats: record.fields.iter().filter_map(Field::plain).any(|it| matches!(it.scalar(), Plain::Float { .. })),
        tables,
    }
}

/// Checks that what a record needs can be handed to it, and that a part has it.
pub fn check(draft: &Draft<'_>, record: &Record) {
    let report = |field: &Field, message: String| draft.mistakes.report(field.declared.span, message);
    let pool_names: BTreeSet<String> = record.needs.pools.iter().map(|pool| crate::names::field_name(pool)).collect();
    if record.params.len() + usize::from(record.is_union()) > MAX_PASSED || record.needs.pools.len() > MAX_PASSED {
        draft.mistakes.report(
            record.declared.span,
            format!("a record has at most {MAX_PASSED} parameters and {MAX_PASSED} pools"),
        );
    } else if record.needs.tables.len() > MAX_TABLES {
        draft.mistakes.report(record.declared.span, format!("a record may `index` at most {MAX_TABLES} lists"));
    } else if pool_names.len() < record.needs.pools.len() {
        draft.mistakes.report(record.declared.span, "this uses two pools whose names are the same in Rust");
    }
    let is_builtin = |record: &Record| draft.sources[record.declared.span.file].builtin;
    for field in &record.fields {
        let pool = field.offset().and_then(|offset| offset.pool.as_ref());
        if let Some((name, span)) = pool.filter(|(name, _)| !crate::names::is_identifier(name)) {
            draft.mistakes.report(*span, format!("`{name}` cannot be the name of a pool"));
        }
        let Some(held) = field.inner_record().map(|held| &draft.items.records[held]) else { continue };
        let name = &held.declared.name;
        if is_builtin(held) && !is_builtin(record) && !held.stands_alone() {
            report(field, format!("the built-in `{name}` depends on its part, in ways that a new revision may change"));
        } else if field.packing.is_some() && held.needs.has_offsets() {
            report(field, format!("`{name}` has offsets, so it cannot be compressed"));
        } else if held.needs.has_checksums && (field.packing.is_some() || pool.is_some()) {
            report(field, format!("`{name}` has a checksum, so it can be neither in a pool nor stored by a codec"));
        } else if field.is_backwards && !held.needs.part_offsets {
            report(field, format!("`{name}` points to nothing that could be placed `backwards`"));
        } else if matches!(field.ending, Some(Ending::Marker(_)))
            && (held.needs.has_offsets() || held.needs.has_checksums)
        {
            report(
                field,
                format!("`{name}` has offsets or checksums, which a new layout could make look like the marker"),
            )
            .help("end the list with `until`");
        } else if pool.is_some() && held.needs.part_offsets {
            report(field, format!("`{name}` is in a pool, so its offsets must point into pools too"));
        }
    }
    if record.is_root() {
        check_provided(draft, record, "pool", |needs| &needs.pools, |content| matches!(content, Content::Pool(_)));
        check_provided(draft, record, "list", |needs| &needs.tables, |content| matches!(content, Content::List(_)));
    }
}

fn check_provided(
    draft: &Draft<'_>,
    part: &Record,
    what: &str,
    names: fn(&Needs) -> &BTreeSet<String>,
    is_one: fn(&Content) -> bool,
) {
    let provided =
        || part.fields.iter().filter(|field| is_one(&field.content)).map(|field| field.declared.name.as_str());
    for missing in names(&part.needs).iter().filter(|name| !provided().any(|known| known == *name)) {
        // Any use of the name will do to point at.
        let users =
            [part].into_iter().chain(&draft.items.records).filter(|record| names(&record.needs).contains(missing));
        let uses = users
            .flat_map(|record| &record.fields)
            .flat_map(|field| [field.index.as_ref(), field.offset().and_then(|it| it.pool.as_ref())]);
        let span = uses.flatten().find(|(name, _)| name == missing).map_or(part.declared.span, |(_, span)| *span);
        draft.mistakes.unknown(span, &format!("`{}` {what}", part.declared.name), missing, provided());
    }
}

#[cfg(test)]
mod tests {
    use crate::Schema;

    #[test]
    fn a_chain_of_records_cannot_gather_any_number_of_lists() {
        let chain = |length: usize| {
            let link = |at: usize| {
                let next = format!("{{ name = 'next', type = 'R{}', offset = 'u32', null = 0 }}", (at + 1) % length);
                format!("record.R{at}.fields = [{next}, {{ name = 'row', type = 'u32', index = 'list{at}' }}]\n")
            };
            Schema::from_text("chain.toml", &(0..length).map(link).collect::<String>())
        };
        chain(64).unwrap();
        assert!(chain(65).unwrap_err().to_string().contains("at most 64 lists"));
    }
}
