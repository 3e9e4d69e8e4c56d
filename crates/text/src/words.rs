//! A value in a few words.

use std::fmt::{self, Write};

use dxschema_runtime::Name;
use dxschema_runtime::visit::{Names, Sequence, Symbolic, Value, Visit};

use crate::model::elements;
use crate::terminal::{counted, printable};

/// A longer run of bytes or numbers is summarised.
pub const LONGEST_RUN: usize = 16;
/// How much of a summarised run is shown.
const PREVIEW: usize = 8;
/// How many numbers of a summarised list are shown.
const PREVIEW_NUMBERS: usize = 4;

/// One printable line for a value, or `None` if it is or holds a record.
pub fn words(value: &dyn Visit) -> Option<String> {
    Some(match value.value() {
        Value::Bool(set) => if set { "yes" } else { "no" }.to_owned(),
        // Numbers this large are markers, masks or tokens.
        Value::Integer(number) if number >= 1 << 24 => format!("{number:#x}"),
        Value::Integer(number) => number.to_string(),
        Value::F32(number) => format!("{number:?}"),
        Value::F64(number) => format!("{number:?}"),
        Value::Tag(tag) => tag.to_string(),
        Value::Enum(value) => name_of(value).map_or_else(|| value.number().to_string(), str::to_owned),
        Value::Flags(flags) => flag_set(flags),
        Value::Name(name) => string(name),
        Value::Bytes([]) | Value::Optional(None) => "-".to_owned(),
        Value::Bytes(run) => bytes(run),
        Value::Optional(Some(inner)) => words(inner)?,
        Value::List(list) => run(list)?,
        Value::Variant(name, inner) => format!("{} {}", name.replace('_', " "), words(inner)?),
        _ => return None,
    })
}

/// A short run of bytes, or the size and start of a long one.
pub fn bytes(run: &[u8]) -> String {
    match run.len() {
        0 => "0 bytes".to_owned(),
        1..=LONGEST_RUN => Hex(run).to_string(),
        size => format!("{size} bytes: {}…", Hex(&run[..PREVIEW])),
    }
}

/// Bytes as pairs of hexadecimal digits.
pub struct Hex<'a>(pub &'a [u8]);

impl fmt::Display for Hex<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |bytes: &[u8]| bytes.iter().flat_map(|&byte| hex_digits(byte)).collect::<String>();
        self.0.chunks(4096).try_for_each(|chunk| formatter.write_str(&text(chunk)))
    }
}

pub fn hex_digits(byte: u8) -> [char; 2] {
    [byte >> 4, byte & 15].map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)]))
}

/// A name as text, with `\xNN` for each byte that is not UTF-8.
pub fn text(name: &Name) -> String {
    let mut text = String::with_capacity(name.len());
    for chunk in name.as_bytes().utf8_chunks() {
        let _ = write!(text, "{}{}", chunk.valid(), chunk.invalid().escape_ascii());
    }
    text
}

pub fn name_of(value: &dyn Symbolic) -> Option<&'static str> {
    value.names().name_of(value.number())
}

/// The names of the flags that are set, then any other bits as one number.
pub fn flag_names(flags: &dyn Symbolic) -> Vec<String> {
    let set = || flags.names().iter().filter(|(_, bit)| flags.number() & bit != 0);
    let unknown = set().fold(flags.number(), |rest, (_, bit)| rest & !bit);
    set().map(|(name, _)| name.to_owned()).chain((unknown != 0).then(|| format!("{unknown:#x}"))).collect()
}

/// Flags whose names are all single letters are a mask, which is spelt as `xyz`.
pub fn is_mask(names: Names) -> bool {
    names.iter().all(|(name, _)| name.len() == 1)
}

fn flag_set(flags: &dyn Symbolic) -> String {
    let names = flag_names(flags);
    if names.is_empty() {
        "-".to_owned()
    } else if is_mask(flags.names()) {
        let (letters, unknown): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| name.len() == 1);
        let letters = (!letters.is_empty()).then(|| letters.concat().to_lowercase());
        letters.into_iter().chain(unknown).collect::<Vec<_>>().join(" | ")
    } else {
        names.join(" | ")
    }
}

/// Source code is summarised.
fn string(name: &Name) -> String {
    let text = text(name);
    match text.lines().count() {
        0 => "-".to_owned(),
        lines @ 2.. if name.len() > 80 => {
            let start: String = text.lines().flat_map(str::chars).take(40).collect();
            format!("{lines} lines, {}: {}…", counted(name.len(), "byte"), printable(&start))
        }
        _ => printable(&text),
    }
}

fn run(list: &dyn Sequence) -> Option<String> {
    let is_long = list.count() > LONGEST_RUN && !matches!(list.element(0)?.value(), Value::Name(_));
    let shown =
        elements(list).take(if is_long { PREVIEW_NUMBERS } else { usize::MAX }).map(|element| match element.value() {
            Value::List(inner) if inner.count() == 0 => Some("[]".to_owned()),
            Value::List(inner) => Some(format!("[{}]", run(inner)?)),
            Value::Integer(number @ 0..) if is_long => Some(format!("{number:#010x}")),
            _ => words(element),
        });
    let shown = shown.collect::<Option<Vec<_>>>()?.join(", ");
    Some(match list.count() {
        0 => "-".to_owned(),
        count if is_long => format!("{count} values: {shown}, …"),
        _ => shown,
    })
}
