//! Fills any model from YAML nodes. Whatever a document leaves out keeps its default.

use std::ops::RangeInclusive;
use std::str::FromStr;

use dxschema_runtime::visit::{Field, Fields, Names, Sequence, Symbolic, ValueMut, Variants, Visit};

use crate::terminal::counted;
use crate::words::is_mask;
use crate::yaml::mistake::Result;
use crate::yaml::node::{Content, Node};

pub fn if_given(node: Option<&Node>, target: &mut dyn Visit) -> Result<()> {
    node.map_or(Ok(()), |node| value(node, target))
}

pub fn value(node: &Node, target: &mut dyn Visit) -> Result<()> {
    match target.value_mut() {
        ValueMut::Bool(truth) => *truth = node.boolean()?,
        ValueMut::Integer(number) => _ = number.set(integer(node, number.range())?),
        ValueMut::F32(number) => *number = float(node, u32::MAX.into(), |bits| f32::from_bits(bits as u32))?,
        ValueMut::F64(number) => *number = float(node, u64::MAX, f64::from_bits)?,
        ValueMut::Tag(tag) => tag.0 = name(node)?.try_into().map_err(|_| node.expected("a tag of four characters"))?,
        ValueMut::Enum(target) => set(node, symbol(node, target.names())?, target)?,
        ValueMut::Flags(target) => set(node, flags(node, target.names())?, target)?,
        ValueMut::Name(text) => text.0 = name(node)?,
        ValueMut::Bytes(target) => *target = bytes(node)?,
        ValueMut::FixedBytes(target) => match bytes(node)? {
            given if given.len() == target.len() => target.copy_from_slice(&given),
            given => return Err(node.mistake(format!("expected {} bytes, found {}", target.len(), given.len()))),
        },
        ValueMut::Optional(optional) if node.is_null() => optional.clear(),
        ValueMut::Optional(optional) => value(node, optional.get_or_insert())?,
        ValueMut::List(elements) => list(node, elements)?,
        ValueMut::Record(fields) => record(node, fields)?,
        ValueMut::Union(variants) => union(node, variants)?,
        _ => unreachable!("this crate and the runtime are released together, with the same shapes"),
    }
    Ok(())
}

pub fn integer(node: &Node, range: RangeInclusive<i128>) -> Result<i128> {
    if let [b'0', b'0'..=b'9', ..] = node.scalar().unwrap_or_default().trim_start_matches('-').as_bytes() {
        let help = "leave the zero out, or write `0o` for octal";
        return Err(node
            .mistake("a leading zero means octal to some YAML readers and nothing to others")
            .with_help(help));
    }
    node.integer(range)
}

fn float<T: FromStr>(node: &Node, all_bits: u64, from_bits: impl Fn(u64) -> T) -> Result<T> {
    match node.values(["bits"]) {
        Ok([Some(bits)]) => Ok(from_bits(integer(bits, 0..=all_bits.into())? as u64)),
        _ => node.float(),
    }
}

fn name(node: &Node) -> Result<Vec<u8>> {
    match node.values(["hex"]) {
        Ok([Some(hex)]) => bytes(hex),
        _ => Ok(node.text()?.into()),
    }
}

/// Pairs of hexadecimal digits with any spacing between the pairs, or a list of numbers.
fn bytes(node: &Node) -> Result<Vec<u8>> {
    let Some(text) = node.scalar().filter(|_| !node.is_null()) else {
        return node.list()?.iter().map(|byte| Ok(integer(byte, 0..=255)? as u8)).collect();
    };
    let mut bytes = Vec::with_capacity(text.len() / 2);
    for word in text.split_whitespace() {
        for pair in word.as_bytes().chunks(2) {
            let digit = |position: usize| char::from(*pair.get(position)?).to_digit(16);
            let Some((high, low)) = digit(0).zip(digit(1)) else {
                let message = format!("expected pairs of hexadecimal digits, found `{word:.80}`");
                return Err(node.mistake(format!("{message} after {}", counted(bytes.len(), "byte"))));
            };
            bytes.push((high << 4 | low) as u8);
        }
    }
    Ok(bytes)
}

/// A name or a number.
fn symbol(word: &Node, names: Names) -> Result<u64> {
    let text = word.scalar().unwrap_or_default();
    match names.number_of(text) {
        Some(named) => Ok(named),
        None if text.starts_with(|first: char| first.is_ascii_digit()) => {
            Ok(integer(word, 0..=u64::MAX.into())? as u64)
        }
        None => Err(word.unknown_name(&names.iter().map(|(name, _)| name).collect::<Vec<_>>())),
    }
}

/// A list of names and numbers, or what an outline shows: `A | B | 0x80`, a mask such as `xyz`, or `-` for none.
fn flags(node: &Node, names: Names) -> Result<u64> {
    let letter = |letter: char| {
        names.iter().find(|(name, _)| name.eq_ignore_ascii_case(letter.encode_utf8(&mut [0; 4]))).map(|(_, bit)| bit)
    };
    let mask = |text: &str| text.chars().try_fold(0, |all, one| Some(all | letter(one)?));
    let mut all = 0;
    for element in node.list().unwrap_or(std::slice::from_ref(node)) {
        for text in element.scalar().unwrap_or_default().split('|').map(str::trim).filter(|text| *text != "-") {
            all |= match mask(text).filter(|_| is_mask(names) && !text.is_empty()) {
                Some(mask) => mask,
                None if element.scalar().is_none() => symbol(element, names)?,
                None => symbol(&Node { place: element.place, content: Content::Plain(text.to_owned()) }, names)?,
            };
        }
    }
    Ok(all)
}

fn set(node: &Node, number: u64, target: &mut dyn Symbolic) -> Result<()> {
    if target.set_number(number) { Ok(()) } else { Err(node.mistake(format!("{number} is too large for this field"))) }
}

fn list(node: &Node, target: &mut dyn Sequence) -> Result<()> {
    let elements = node.list()?;
    if !target.resize(elements.len()) {
        return Err(node.mistake(format!("expected {}, found {}", counted(target.count(), "element"), elements.len())));
    }
    let mut numbered = elements.iter().enumerate();
    numbered.try_for_each(|(index, element)| target.element_mut(index).map_or(Ok(()), |target| value(element, target)))
}

fn position_of(key: &Node, fields: &[Field]) -> Result<usize> {
    let position = fields.iter().position(|field| key.scalar() == Some(field.name));
    position.ok_or_else(|| key.unknown_key(&fields.iter().map(|field| field.name).collect::<Vec<_>>()))
}

fn record(node: &Node, target: &mut dyn Fields) -> Result<()> {
    node.entries()?.iter().try_for_each(|(key, content)| {
        target.field_mut(position_of(key, target.fields())?).map_or(Ok(()), |field| value(content, field))
    })
}

fn union(node: &Node, target: &mut dyn Variants) -> Result<()> {
    let variants = target.variants();
    match &node.content {
        Content::Mapping(entries) if entries.len() == 1 => {
            let (key, content) = &entries[0];
            target.select(position_of(key, variants)?).map_or(Ok(()), |variant| value(content, variant))
        }
        _ => {
            let names: Vec<&str> = variants.iter().map(|variant| variant.name).collect();
            Err(node.expected("one key that names a variant").with_choices("", &names))
        }
    }
}
