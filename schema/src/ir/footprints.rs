//! What records and fields take up, and where fields stand.

use std::collections::HashMap;

use super::{Codec, Content, Element, Ending, Expr, Extent, Field, Footprint, Items, Place, Plain, Record};

fn fixed(size: usize) -> Footprint {
    Footprint { min: size, is_fixed: true, ..Footprint::default() }
}

fn varying(min: usize, is_open: bool) -> Footprint {
    Footprint { min, is_fixed: false, is_open, is_greedy: is_open }
}

/// What a record takes up, once those inside it are measured.
pub fn of_record(items: &Items, record: &Record) -> Footprint {
    if record.is_union() {
        let variants = record.fields.iter().map(|variant| of_content(items, variant));
        return match record.stated_size {
            Some((size, _)) => fixed(size),
            None if record.is_closed => varying(variants.map(|it| it.min).min().unwrap_or(0), false),
            None => Footprint { is_greedy: variants.into_iter().any(|it| it.is_greedy), ..varying(0, true) },
        };
    }
    let mut total = fixed(0);
    for field in &record.fields {
        let own = of_field(items, field);
        let is_always = !field.is_conditional() && field.block.is_none_or(|block| is_always_stored(record, block));
        total.min = total.min.saturating_add(if is_always { own.min } else { 0 });
        total.is_fixed &= own.is_fixed && (is_always || own.min == 0);
        total.is_open |= own.is_open && field.block.is_none();
        total.is_greedy |= own.is_greedy && field.block.is_none();
    }
    total
}

fn is_always_stored(record: &Record, block: usize) -> bool {
    let block = &record.fields[block];
    !block.is_conditional() && block.block.is_none_or(|outer| is_always_stored(record, outer))
}

/// The fewest bytes that a prefix takes.
pub fn prefix_size(extent: &Extent) -> usize {
    match extent {
        Extent::Prefix { codec: Some(codec), .. } => codec.width().unwrap_or(1),
        Extent::Prefix { int, .. } => int.bytes,
        _ => 0,
    }
}

fn of_plain(plain: &Plain, codec: Option<&Codec>) -> Footprint {
    match codec.map(Codec::width) {
        None => fixed(plain.size()),
        Some(Some(width)) => fixed(plain.size() / plain.scalar().size() * width),
        Some(None) => varying(1, false),
    }
}

fn literal(extent: &Extent) -> Option<usize> {
    extent.given().and_then(Expr::literal).and_then(|value| value.try_into().ok())
}

/// What a field takes up among its neighbours, when it is stored.
pub fn of_field(items: &Items, field: &Field) -> Footprint {
    match &field.place {
        Place::Inline => of_content(items, field),
        Place::Offset(offset) => fixed(prefix_size(&offset.stored)),
        Place::Section(_) => fixed(0),
    }
}

/// What each `element` of the list `field` takes up.
pub fn of_element(items: &Items, field: &Field, element: &Element) -> Footprint {
    match element {
        Element::Plain(plain) => of_plain(plain, field.codec.as_ref()),
        Element::Cstr => varying(1, false),
        Element::Record(of) => items.records[*of].footprint,
    }
}

/// What a field's content takes up with its prefixes, wherever it is.
pub fn of_content(items: &Items, field: &Field) -> Footprint {
    let prefixes = prefix_size(&field.count) + prefix_size(&field.stride);
    let content = match &field.content {
        _ if field.packing.is_some() || field.holds_file => varying(0, true),
        Content::Plain(plain) => of_plain(plain, field.codec.as_ref()),
        Content::Word(int) => fixed(int.bytes),
        Content::Magic(bytes) => fixed(bytes.len()),
        Content::Bits { .. } | Content::OtherBits { .. } | Content::OtherSections | Content::Layout => fixed(0),
        Content::Record(of) => items.records[*of].footprint,
        Content::Cstr => varying(1, false),
        Content::Text | Content::Bytes | Content::Tail => varying(0, true),
        Content::List(element) if field.ending.is_some() => match &field.ending {
            Some(Ending::Marker(marker)) => varying(marker.len(), false),
            _ if field.is_recursive => varying(0, false),
            _ => varying(of_element(items, field, element).min, false),
        },
        Content::List(element) => match (literal(&field.count), of_element(items, field, element)) {
            (Some(count), element) if element.is_fixed && !field.is_recursive && field.stride.is_none() => {
                fixed(count.saturating_mul(element.min))
            }
            _ => varying(prefixes, field.count.is_none()),
        },
        Content::Pool(_) => varying(prefixes, field.count.is_none()),
        Content::Directory => varying(4, false),
        // The fields of a block are counted one by one.
        Content::Block(_) => return varying(prefix_size(&field.size), false),
        Content::Lists(..) | Content::Align(..) => varying(0, false),
    };
    match literal(&field.size) {
        Some(size) => fixed(size),
        None if field.size.is_none() => content,
        None => varying(content.min.saturating_add(prefix_size(&field.size)), false),
    }
}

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
