//! Resolves what offsets count from, and what checksums cover.

use crate::draft::Draft;
use crate::ir::footprints::{fixed_offsets, prefix_size};
use crate::ir::{Anchor, Checksum, Content, Covered, Extent, Field, Int, Place, Plain, Record, Sum};
use crate::mistakes::Span;

/// Settles what `from` means. A pool may have the name `record`, and wins.
pub fn resolve_anchors(draft: &mut Draft<'_>) {
    let is_such_pool = |field: &Field| matches!(field.content, Content::Pool(_)) && field.declared.name == "record";
    let is_a_pool = draft.items.records.iter().flat_map(|record| &record.fields).any(is_such_pool);
    for record in &mut draft.items.records {
        for field in &mut record.fields {
            let Place::Offset(offset) = &mut field.place else { continue };
            let Some((name, span)) = offset.pool.clone() else { continue };
            let refuse = |span: Span, message: &str| _ = draft.mistakes.report(span, message);
            if name == "record" && !is_a_pool {
                (offset.pool, offset.anchor, offset.is_shared) = (None, Anchor::Record, false);
                if record.follows_its_targets {
                    refuse(span, "a record that is placed `after` its contents cannot count offsets from its start");
                }
            } else if let Some(align) = &offset.align {
                refuse(align.span, "what is in a pool has no `align`");
            } else if let Some(given) = offset.stored.given() {
                refuse(given.span, "the writer chooses the places in a pool, so this must be a type or name a field");
            }
        }
    }
}

/// Completes the fields of one record that are found from the end, or are checksums.
pub fn resolve(draft: &mut Draft<'_>, own: usize) {
    let mut last: Option<Span> = None;
    for position in 0..draft.items.records[own].fields.len() {
        let record = &draft.items.records[own];
        let field = &record.fields[position];
        let is_last = matches!(field.offset().map(|offset| &offset.anchor), Some(Anchor::End { .. }));
        if let Some(first) = is_last.then(|| last.replace(field.declared.span)).flatten() {
            draft.mistakes.report(field.declared.span, "only one field can be at the `end`").earlier(first);
        }
        let anchor = is_last.then(|| end(draft, record, field)).flatten();
        let over = field.checksum.as_ref().and_then(|checksum| covered(draft, record, field, checksum));
        let field = &mut draft.items.records[own].fields[position];
        if let (Place::Offset(offset), Some(anchor)) = (&mut field.place, anchor) {
            offset.anchor = anchor;
        } else if let Some((checksum, over)) = field.checksum.as_mut().zip(over) {
            checksum.over = over;
        }
    }
}

fn end(draft: &Draft<'_>, record: &Record, field: &Field) -> Option<Anchor> {
    let refuse = |message: &str| draft.mistakes.report(field.declared.span, message).none();
    let (Content::Record(held), true, true) = (&field.content, record.is_root(), field.size.is_none()) else {
        return refuse("only a part or a file has a field at the `end`, and that is a record with no `size`");
    };
    let held = &draft.items.records[*held];
    let marker = match held.fields.first().filter(|first| !first.is_conditional() && first.order.is_none()) {
        Some(Field { content: Content::Magic(bytes), .. }) => bytes.clone(),
        _ if held.footprint.is_fixed => Vec::new(),
        _ => return refuse("a record at the `end` has a fixed size, or starts with a `magic` to look for"),
    };
    Some(Anchor::End { marker, size: held.footprint.min })
}

fn covered(draft: &Draft<'_>, record: &Record, own: &Field, checksum: &Checksum) -> Option<Covered> {
    let (text, span) = (checksum.written.0.trim(), checksum.written.1);
    let refuse = |message: &str| draft.mistakes.report(span, message).none();
    if checksum.sum == Sum::Copied {
        let Some((holder, inner)) = text.split_once('.') else { return refuse("expected `FIELD.NUMBER`") };
        let position = find(draft, record, holder, span)?;
        let at = copied(draft, &record.fields[position], inner, own, span)?;
        return content(draft, record, position, (at, own.stored_int().map(|int| int.bytes)), span);
    } else if text == "file" && !record.field_positions.contains_key(text) {
        return Some(Covered::File);
    }
    let Some((first, last)) = text.split_once("..") else {
        let position = find(draft, record, text, span)?;
        let field = &record.fields[position];
        let is_bytes =
            matches!(field.content, Content::Text) || field.plain() == Some(&Plain::Int(Int::holding(8), None));
        return match field.packing {
            Some(_) if is_bytes => Some(Covered::Content(position)),
            Some(_) => refuse("only the content of text or bytes has a checksum; write `a..a` for the stored bytes"),
            None => content(draft, record, position, (0, None), span),
        };
    };
    let (first, last) = (find(draft, record, first, span)?, find(draft, record, last, span)?);
    if first > last {
        return refuse("a run goes from an earlier field to a later one");
    }
    let (first, last) = (extent_of(record, first).0, extent_of(record, last).1);
    Some(Covered::Stored { first, last, is_behind: false, skipped: 0, size: None })
}

fn find(draft: &Draft<'_>, record: &Record, name: &str, span: Span) -> Option<usize> {
    let is_stored = |field: &Field| {
        !matches!(field.place, Place::Section(_)) && !matches!(field.content, Content::Layout | Content::OtherSections)
    };
    let known = record.fields.iter().filter(|field| is_stored(field)).map(|field| field.declared.name.as_str());
    let position = record.field_positions.get(name.trim()).copied().filter(|&at| is_stored(&record.fields[at]));
    position.or_else(|| draft.mistakes.unknown(span, &format!("`{}` field", record.declared.name), name, known).none())
}

/// The first and the last of the fields that store the one at `position`.
fn extent_of(record: &Record, position: usize) -> (usize, usize) {
    match record.fields[position].content {
        Content::Bits { word, .. } | Content::OtherBits { word, .. } => (word, word),
        Content::Block(_) => {
            (position, record.fields.iter().rposition(|it| it.block == Some(position)).unwrap_or(position))
        }
        _ => (position, position),
    }
}

/// The stored content of one field without its prefixes, from an offset in it and up to a size.
fn content(draft: &Draft<'_>, record: &Record, at: usize, part: (usize, Option<usize>), span: Span) -> Option<Covered> {
    let (field, (first, last)) = (&record.fields[at], extent_of(record, at));
    let prefixes = [&field.size, &field.count, &field.stride];
    if prefixes.iter().any(|it| matches!(it, Extent::Prefix { codec: Some(codec), .. } if codec.width().is_none())) {
        let message = "this field has a prefix of varying width";
        return draft.mistakes.report(span, message).help("give the prefix a field of its own").none();
    }
    let skipped = prefixes.into_iter().map(prefix_size).sum::<usize>() + part.0;
    Some(Covered::Stored { first, last, is_behind: field.offset().is_some(), skipped, size: part.1 })
}

/// The offset of the number `name` in the record that `holder` holds.
fn copied(draft: &Draft<'_>, holder: &Field, name: &str, own: &Field, span: Span) -> Option<usize> {
    let refuse = |message: String| draft.mistakes.report(span, message).none();
    let held = match holder.content {
        Content::Record(of) if !draft.items.records[of].is_union() => &draft.items.records[of],
        _ => return refuse(format!("`{}` is no record", holder.declared.name)),
    };
    let position = find(draft, held, name, span)?;
    let source = &held.fields[position];
    let form =
        |it: &Field| (it.stored_int().map(|int| int.bytes), it.is_big_endian, it.order.is_some(), it.codec.is_some());
    if form(source) != form(own) {
        return refuse(format!("`{name}` is not stored as a number of this width and byte order"));
    }
    let at = fixed_offsets(&draft.items, held)[position].filter(|_| source.block.is_none() && !source.is_conditional());
    at.or_else(|| refuse(format!("`{name}` has no fixed place in `{}`", held.declared.name)))
}
