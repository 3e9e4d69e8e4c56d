//! Checks that stated sizes are true, and that the end of every field can be found.

use super::ends::followers;
use crate::draft::Draft;
use crate::ir::footprints::{of_content, of_element, of_field};
use crate::ir::{Content, Field, Record, Role, Sizes};

pub fn check(draft: &Draft<'_>, record: &Record) {
    record.fields.iter().for_each(|field| check_field(draft, field));
    if record.is_union() {
        return check_variants(draft, record);
    }
    check_stated_size(draft, record);
    check_run(draft, record, None, record.growth.as_ref());
    for (position, field) in record.fields.iter().enumerate() {
        if let Content::Block(sizes) = &field.content {
            check_run(draft, record, Some(position), Some(sizes));
        }
    }
    let has_sections = record.part().is_some_and(|part| part.sections.is_some());
    if record.is_root() && record.footprint.is_open && (record.needs.part_offsets || has_sections) {
        let message = format!(
            "`{}` has a field that takes all that is left, and so what its offsets point to",
            record.declared.name
        );
        draft.mistakes.report(record.declared.span, message).help("give that field a size or a count");
    }
}

fn check_field(draft: &Draft<'_>, field: &Field) {
    let (items, name) = (&draft.items, &field.declared.name);
    let refuse = |message: String, help: &str| _ = draft.mistakes.report(field.declared.span, message).help(help);
    if field.held_record().is_some_and(|held| items.records[held].is_broken) {
        return;
    }
    if let Content::List(element) | Content::Lists(element, _) = &field.content {
        let element = of_element(items, field, element);
        match (element.is_open, field.stride.is_none()) {
            (true, true) => {
                refuse(format!("each element of `{name}` takes all that is left"), "give the list a stride")
            }
            (false, false) => refuse(
                format!("a wider stride would lose bytes of `{name}`"),
                "give the elements `grows = \"by-size\"`",
            ),
            (false, true) if element.min == 0 => {
                refuse(format!("an element of `{name}` may have no bytes"), "give it a field that is always stored")
            }
            _ => {}
        }
    }
    if of_content(items, field).is_greedy && field.offset().is_some() {
        refuse(format!("`{name}` is behind an offset, and nothing says where it ends"), "give it a size or a count");
    }
}

fn check_variants(draft: &Draft<'_>, union: &Record) {
    let Some((size, span)) = union.stated_size else { return };
    for variant in &union.fields {
        let (own, name) = (of_content(&draft.items, variant), &variant.declared.name);
        let report = |message: String| draft.mistakes.report(variant.declared.span, message).earlier(span);
        if own.min > size {
            report(format!("`{name}` needs {} bytes, and the union has {size}", own.min));
        } else if !(own.is_open || own.is_fixed && own.min == size) {
            report(format!("`{name}` does not fill the union's {size} bytes, so the rest would be lost"))
                .help("make it a record with `grows = \"by-size\"`");
        }
    }
}

fn check_stated_size(draft: &Draft<'_>, record: &Record) {
    let Some((size, span)) = record.stated_size else { return };
    let name = &record.declared.name;
    if !record.footprint.is_fixed {
        let help = if record.growth.is_some() { "state its `sizes` instead" } else { "remove `size`" };
        draft.mistakes.report(span, format!("`{name}` has no fixed size")).help(help);
    } else if record.footprint.min != size {
        draft.mistakes.report(
            span,
            format!("`{name}` states a size of {size}, but its fields take {} bytes", record.footprint.min),
        );
    }
}

/// Checks the fields that stand directly in a block, or else in the record.
fn check_run(draft: &Draft<'_>, record: &Record, block: Option<usize>, sizes: Option<&Sizes>) {
    let fields: Vec<&Field> =
        record.fields.iter().filter(|field| field.block == block && !matches!(field.content, Content::Tail)).collect();
    let is_open = |field: &Field| field.block == block && field.trailer == 0 && of_field(&draft.items, field).is_open;
    if let Some(position) = record.fields.iter().position(is_open) {
        let open = &record.fields[position];
        // Text and bytes take their own padding, and a list would read it as elements.
        let can_be_padded = !of_field(&draft.items, open).is_greedy
            || matches!(open.content, Content::Text | Content::Bytes) && open.packing.is_none();
        let cannot_follow = |next: &&Field| !(can_be_padded && matches!(next.content, Content::Align(..)));
        if let Some(next) = followers(&draft.items, record, position).find(cannot_follow) {
            let (open, next) = (&open.declared, &next.declared);
            let message = format!("`{}` takes all that is left, so `{}` cannot follow it", open.name, next.name);
            let help = "give it a size or a count, or let only fields follow that have a fixed size and no `if`";
            draft.mistakes.report(open.span, message).help(help);
        }
    }
    match sizes.filter(|sizes| !sizes.bytes.is_empty()) {
        Some(sizes) => {
            check_revisions(draft, &fields, sizes, block.map_or(0, |block| record.fields[block].conditions.len()))
        }
        None => {
            if let Some(field) = fields.iter().find(|field| field.since > 0) {
                draft
                    .mistakes
                    .report(field.declared.span, "`since` needs a record that grows, or a block, with `sizes`");
            }
        }
    }
}

/// `inherited` is the number of conditions that the fields have from their block.
fn check_revisions(draft: &Draft<'_>, fields: &[&Field], stated: &Sizes, inherited: usize) {
    let mut sizes: Vec<usize> = vec![0];
    for field in fields.iter().filter(|field| !matches!(field.content, Content::Layout)) {
        let (own, name) = (of_field(&draft.items, field), &field.declared.name);
        let refuse = |message: String| _ = draft.mistakes.report(field.declared.span, message);
        if !own.is_fixed || field.conditions.len() > inherited || matches!(field.content, Content::Block(_)) {
            return refuse(format!("`{name}` has no fixed size, so the size cannot tell the revision"));
        } else if field.since + 1 < sizes.len() || field.since > sizes.len() {
            return refuse(format!(
                "`{name}` is since revision {}, but the field before it since {}",
                field.since,
                sizes.len() - 1
            ));
        }
        sizes.resize(field.since + 1, sizes[sizes.len() - 1]);
        sizes[field.since] = sizes[field.since].saturating_add(own.min);
    }
    if sizes != stated.bytes {
        draft.mistakes.report(stated.span, format!("the fields give the sizes {sizes:?}"));
    }
    for revision in 1..sizes.len() {
        let shows = |field: &&Field| {
            field.since == revision
                && field.role == Role::Stored
                && field.is_optional()
                && field.null.is_none()
                && field.value.is_none()
        };
        if sizes[revision] == sizes[revision - 1] || !fields.iter().any(shows) {
            draft
                .mistakes
                .report(stated.span, format!("a model could not tell whether it has revision {revision}"))
                .help("each revision needs a field that is no list, is not computed and has no `null`");
        }
    }
}
