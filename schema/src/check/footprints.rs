//! Measures records, and refuses those that contain themselves.

use crate::ir::{Content, Element, Expr, Extent, Field, Footprint, Items, Place, Record};
use crate::lower::Lowering;

/// How deep records may stand inside each other, not counting offsets that may be absent.
const MAX_NESTING: usize = 32;
const MAX_SIZE: usize = 1 << 30;
/// How many fields a record may have with those of all records in it, since its model holds them side by side.
const MAX_WEIGHT: usize = 1 << 16;

#[derive(Clone, Copy)]
enum State {
    Waiting,
    Measuring,
    Measured { height: usize, weight: usize },
}

pub fn measure(lowering: &mut Lowering<'_>) {
    let mut states = vec![State::Waiting; lowering.items.records.len()];
    for position in 0..states.len() {
        visit(lowering, &mut states, position, 0);
    }
}

/// Measures a record after all that it contains. Returns its height and weight, or nothing if it is being measured.
fn visit(lowering: &mut Lowering<'_>, states: &mut [State], position: usize, depth: usize) -> Option<(usize, usize)> {
    match states[position] {
        State::Measured { height, weight } => return Some((height, weight)),
        State::Measuring => return None,
        State::Waiting if depth > MAX_NESTING => return Some((depth, 0)),
        State::Waiting => states[position] = State::Measuring,
    }
    let (mut height, mut weight, mut is_broken) = (1, 1, lowering.items.records[position].is_broken);
    for index in 0..lowering.items.records[position].fields.len() {
        let field = &lowering.items.records[position].fields[index];
        weight += 1;
        let Some(held) =
            field.held_record().filter(|_| field.offset().is_none() || (field.is_lazy() && !field.is_optional()))
        else {
            continue;
        };
        let (span, is_list) = (field.declared.span, field.is_collection());
        match visit(lowering, states, held, depth + 1) {
            Some((inner, size)) => (height, weight) = (height.max(inner + 1), weight + if is_list { 0 } else { size }),
            None => {
                lowering
                    .mistakes
                    .report(span, format!("`{}` contains itself", lowering.items.records[held].declared.name))
                    .help("a record can refer to itself only through an `offset` with `null`, or a list behind an `offset`");
                is_broken = true;
            }
        }
        is_broken |= lowering.items.records[held].is_broken;
    }
    let record = &lowering.items.records[position];
    let footprint = of_record(&lowering.items, record);
    let limit = match () {
        () if height > MAX_NESTING => Some(format!("holds records nested deeper than the limit of {MAX_NESTING}")),
        () if weight > MAX_WEIGHT => Some(format!("holds more than the limit of {MAX_WEIGHT} fields")),
        () => (footprint.min > MAX_SIZE).then(|| "is larger than the limit of 1 GiB".to_owned()),
    };
    if let Some(limit) = limit.filter(|_| !is_broken) {
        lowering.mistakes.report(record.declared.span, format!("`{}` {limit}", record.declared.name));
        is_broken = true;
    }
    let record = &mut lowering.items.records[position];
    (record.footprint, record.is_broken) = (footprint, is_broken);
    let (height, weight) = (height.min(MAX_NESTING + 1), weight.min(MAX_WEIGHT + 1));
    states[position] = State::Measured { height, weight };
    Some((height, weight))
}

fn fixed(size: usize) -> Footprint {
    Footprint { min: size, is_fixed: true, is_open: false }
}

fn varying(min: usize, is_open: bool) -> Footprint {
    Footprint { min, is_fixed: false, is_open }
}

fn of_record(items: &Items, record: &Record) -> Footprint {
    if record.is_union() {
        return record.stated_size.map_or(varying(0, true), |(size, _)| fixed(size));
    }
    let mut total = fixed(0);
    for field in &record.fields {
        let own = of_field(items, field);
        let is_always = !field.is_conditional() && field.block.is_none_or(|block| is_always_stored(record, block));
        total.min = total.min.saturating_add(if is_always { own.min } else { 0 });
        total.is_fixed &= own.is_fixed && (is_always || own.min == 0);
        total.is_open |= own.is_open && field.block.is_none();
    }
    total
}

fn is_always_stored(record: &Record, block: usize) -> bool {
    let block = &record.fields[block];
    !block.is_conditional() && block.block.is_none_or(|outer| is_always_stored(record, outer))
}

fn prefix_size(extent: &Extent) -> usize {
    if let Extent::Prefix { int, .. } = extent { int.bytes } else { 0 }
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

pub fn of_element(items: &Items, element: &Element) -> Footprint {
    match element {
        Element::Plain(plain) => fixed(plain.size()),
        Element::Cstr => varying(1, false),
        Element::Record(of) => items.records[*of].footprint,
    }
}

/// What a field's content takes up with its prefixes, wherever it is.
pub fn of_content(items: &Items, field: &Field) -> Footprint {
    let prefixes = prefix_size(&field.count) + prefix_size(&field.stride);
    let content = match &field.content {
        _ if field.zlib.is_some() => varying(0, true),
        Content::Plain(plain) => fixed(plain.size()),
        Content::Word(int) => fixed(int.bytes),
        Content::Bits { .. } | Content::OtherBits { .. } | Content::OtherSections | Content::Layout => fixed(0),
        Content::Record(of) => items.records[*of].footprint,
        Content::Cstr => varying(1, false),
        Content::Text | Content::Bytes | Content::Tail => varying(0, true),
        Content::List(element) => match (literal(&field.count), of_element(items, element)) {
            (Some(count), element) if element.is_fixed && field.stride.is_none() => {
                fixed(count.saturating_mul(element.min))
            }
            _ => varying(prefixes, field.count.is_none()),
        },
        Content::Pool(_) => varying(prefixes, field.count.is_none()),
        Content::Directory => varying(4, false),
        // The fields of a block are counted one by one.
        Content::Block(_) => return varying(prefix_size(&field.size), false),
        Content::Lists(..) | Content::Align(_) => varying(0, false),
    };
    match literal(&field.size) {
        Some(size) => fixed(size),
        None if field.size.is_none() => content,
        None => varying(content.min.saturating_add(prefix_size(&field.size)), false),
    }
}
