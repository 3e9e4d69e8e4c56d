//! Turns any model into YAML items.

use dxschema_runtime::visit::{self, Fields, Sequence, Symbolic, Value, Visit};

use crate::yaml::writer::Item;

/// Numbers from here up are masks, tokens and markers more often than counts, and read better in hexadecimal.
const FIRST_HEXADECIMAL: i128 = 1 << 24;

pub fn item(value: &dyn Visit) -> Item {
    match value.value() {
        Value::Bool(truth) => Item::word(truth),
        Value::Integer(number) => Item::Word(integer(number, number >= FIRST_HEXADECIMAL)),
        Value::F32(number) if number.is_nan() => bits(number.to_bits().into()),
        Value::F64(number) if number.is_nan() => bits(number.to_bits()),
        Value::F32(number) => float(format!("{number:?}")),
        Value::F64(number) => float(format!("{number:?}")),
        Value::Tag(tag) => name(&tag.0),
        Value::Enum(value) => match value.names().name_of(value.number()) {
            Some(name) => Item::Text(name.to_owned()),
            None => item(&value.number()),
        },
        Value::Flags(flags) => flag_list(flags),
        Value::Name(text) => name(text.as_bytes()),
        Value::Bytes(bytes) => Item::Bytes(bytes.to_vec()),
        Value::Optional(value) => value.map_or_else(|| Item::word("null"), item),
        Value::List(elements) => list(elements),
        Value::Record(fields) => record(fields),
        Value::Variant(name, content) => Item::Mapping(vec![(name, item(content))]),
        _ => unreachable!("this crate and the runtime are released together, with the same shapes"),
    }
}

/// Adds an entry unless `value` is the usual one.
pub fn if_changed(entries: &mut Vec<(&'static str, Item)>, key: &'static str, value: &dyn Visit, usual: &dyn Visit) {
    if !visit::same(value, usual) {
        entries.push((key, item(value)));
    }
}

/// Text if it is UTF-8, or else its bytes under `hex`.
pub fn name(bytes: &[u8]) -> Item {
    match str::from_utf8(bytes) {
        Ok(text) => Item::Text(text.to_owned()),
        Err(_) => Item::Mapping(vec![("hex", Item::Bytes(bytes.to_vec()))]),
    }
}

fn integer(number: i128, is_hexadecimal: bool) -> String {
    if is_hexadecimal && number >= 0 { format!("{number:#010x}") } else { number.to_string() }
}

fn bits(bits: u64) -> Item {
    Item::Mapping(vec![("bits", item(&bits))])
}

fn float(shortest: String) -> Item {
    Item::Word(shortest.replace("inf", ".inf"))
}

fn flag_list(flags: &dyn Symbolic) -> Item {
    let (mut words, mut unnamed) = (Vec::new(), flags.number());
    for (name, flag) in flags.names().iter().filter(|(_, flag)| *flag != 0 && flags.number() & flag == *flag) {
        words.push(name.to_owned());
        unnamed &= !flag;
    }
    words.extend((unnamed != 0).then(|| format!("{unnamed:#x}")));
    Item::Row(words)
}

fn elements(list: &dyn Sequence) -> impl Iterator<Item = &dyn Visit> {
    (0..list.count()).filter_map(|index| list.element(index))
}

fn list(list: &dyn Sequence) -> Item {
    let number = |element: &dyn Visit| if let Value::Integer(number) = element.value() { Some(number) } else { None };
    let Some(numbers) = elements(list).map(number).collect::<Option<Vec<i128>>>() else {
        return Item::List(elements(list).map(item).collect());
    };
    let is_hexadecimal = numbers.iter().any(|&number| number >= FIRST_HEXADECIMAL);
    Item::Row(numbers.into_iter().map(|number| integer(number, is_hexadecimal)).collect())
}

fn record(record: &dyn Fields) -> Item {
    let (defaults, mut entries) = (record.defaults(), Vec::new());
    for (position, field) in record.fields().iter().enumerate() {
        let Some((value, default)) = record.field(position).zip(defaults.field(position)) else { continue };
        if field.is_quiet || is_empty(value) {
            if_changed(&mut entries, field.name, value, default);
        } else {
            entries.push((field.name, item(value)));
        }
    }
    Item::Mapping(entries)
}

fn is_empty(value: &dyn Visit) -> bool {
    match value.value() {
        Value::Optional(value) => value.is_none(),
        Value::Bytes(bytes) => bytes.is_empty(),
        Value::List(list) => elements(list).all(is_empty),
        _ => false,
    }
}
