//! Orders the reading of a record's fields. One that depends on a later field is stepped over and read afterwards.

use std::collections::BTreeSet;

use crate::draft::Draft;
use crate::ir::footprints::of_field;
use crate::ir::{Content, Expr, Extent, Field, Operation, Record, Step};

pub fn steps(draft: &Draft<'_>, record: &Record) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let mut is_read = vec![false; record.fields.len()];
    // Each field that waits, what it waits for, and its step.
    let mut waiting: Vec<(usize, BTreeSet<usize>, Step)> = Vec::new();
    for (position, field) in record.fields.iter().enumerate() {
        let (for_presence, mut needed) = dependencies(draft, record, field);
        let footprint = of_field(&draft.items, field);
        let unread = |fields: &BTreeSet<usize>| fields.iter().copied().find(|&other| !is_read[other]);
        let takes_room = !footprint.is_fixed || footprint.min > 0;
        let blocker =
            unread(&for_presence).filter(|_| takes_room).or_else(|| unread(&needed).filter(|_| !footprint.is_fixed));
        if let Some(later) = blocker {
            let (own, later) = (&field.declared, &record.fields[later].declared);
            let message =
                format!("the extent of `{}` depends on `{}`, which is not known before it", own.name, later.name);
            draft.mistakes.report(own.span, message).help("only a field of fixed size can wait for a later one");
            return steps;
        }
        needed.extend(for_presence);
        if takes_room && unread(&needed).is_some() {
            steps.push(Step::Defer(position, footprint.min));
            waiting.push((position, needed, Step::Resume(position)));
        } else {
            waiting.push((position, needed, Step::Read(position)));
        }
        while let Some(ready) = waiting.iter().rposition(|(_, needed, _)| needed.iter().all(|&other| is_read[other])) {
            let (position, _, step) = waiting.remove(ready);
            is_read[position] = true;
            steps.push(step);
        }
    }
    if let Some((position, ..)) = waiting.first() {
        let field = &record.fields[*position].declared;
        draft
            .mistakes
            .report(field.span, format!("`{}` depends on itself, or on fields that depend on each other", field.name));
    }
    steps
}

/// The fields that decide whether `field` is stored, and those that reading it takes.
fn dependencies(draft: &Draft<'_>, record: &Record, field: &Field) -> (BTreeSet<usize>, BTreeSet<usize>) {
    let mentioned = |expressions: &mut dyn Iterator<Item = &Expr>| {
        let mut fields = BTreeSet::new();
        for expression in expressions {
            expression.walk(&mut |inner| {
                if let Operation::Field(position) | Operation::Revision(Some(position)) = inner.operation {
                    fields.insert(position);
                }
            });
        }
        fields
    };
    let mut needed = mentioned(&mut field.content_expressions());
    needed.extend(
        field
            .extents()
            .filter_map(|extent| if let Extent::Computed(position) = extent { Some(position) } else { None }),
    );
    if let Content::Bits { word, .. } | Content::OtherBits { word, .. } = field.content {
        needed.insert(word);
    }
    if record.is_root() {
        let held = field.inner_record().into_iter().flat_map(|held| &draft.items.records[held].needs.pools);
        let pools = held.chain(field.offset().and_then(|offset| offset.pool.as_ref()).map(|(name, _)| name));
        needed.extend(pools.filter_map(|name| record.field_positions.get(name)));
    }
    (mentioned(&mut field.conditions.iter().map(|(condition, _)| condition)), needed)
}
