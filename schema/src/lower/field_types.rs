//! Lowers a field's `type` and `as`.

use crate::draft::Draft;
use crate::ir::{Codec, Content, Element, Int, Kind, Plain};
use crate::keys::fields::TYPES;
use crate::load::node::Node;
use crate::scope::Item;

/// Arrays live on the stack, in views too.
const MAX_ARRAY_SIZE: usize = 4096;
const MAX_ARRAY_DEPTH: usize = 4;
const MAX_LISTS: usize = 32;

/// The type that a model has, and the codec, for a type that is short for both.
pub(super) fn shorthand_named(name: &str) -> Option<(&'static str, Codec)> {
    Some(match name {
        "u24" => ("u32", Codec::Int24),
        "i24" => ("i32", Codec::Int24),
        "uleb128" => ("u64", Codec::Leb128),
        "sleb128" => ("i64", Codec::Leb128),
        "f16" => ("f32", Codec::Half),
        "utf16" => ("text", Codec::Utf16),
        _ => return None,
    })
}

/// The same for what is innermost in a `written` type. An item may have one of these names, and wins.
pub(super) fn shorthand(draft: &Draft<'_>, written: &str) -> Option<(&'static str, Codec)> {
    let name = written.trim_start_matches(['[', ' ']).split([']', ';']).next()?.trim();
    shorthand_named(name).filter(|_| draft.scope.peek(name).is_none())
}

impl<'t> Draft<'t> {
    /// What the `type` and `as` of the field `node` describe.
    pub(super) fn content(&self, node: Node<'t>) -> Option<Content> {
        let written = node.require("type")?;
        let mut content = self.parse_type(written.string()?, written, 0)?;
        if let Some(named) = node.get("as") {
            let mut plain = match &mut content {
                Content::Plain(plain)
                | Content::List(Element::Plain(plain))
                | Content::Lists(Element::Plain(plain), _) => Some(plain),
                _ => None,
            };
            while let Some(Plain::Array(element, _)) = plain {
                plain = Some(element);
            }
            match plain {
                Some(Plain::Int(int, of)) if !int.signed => {
                    let width = shorthand(self, written.string()?).and_then(|(_, codec)| codec.width());
                    *of = Some(self.read_as(named, width.map_or(int.bits(), |width| width as u32 * 8))?);
                }
                Some(tag @ Plain::Tag) => *tag = Plain::Int(Int::U32, Some(self.read_as(named, 32)?)),
                _ => {
                    return self.mistakes.report(named.key_span, "`as` needs an unsigned integer type or `tag`").none();
                }
            }
        }
        Some(content)
    }

    fn parse_type(&self, text: &str, node: Node<'t>, depth: usize) -> Option<Content> {
        let refuse = |message: String| self.mistakes.report(node.span, message).none();
        let Some(inner) = text.trim().strip_prefix('[') else { return self.named_type(text.trim(), node) };
        let Some(inner) = inner.strip_suffix(']').filter(|_| depth < MAX_ARRAY_DEPTH) else {
            return refuse(format!("expected `[T]` or `[T; N]`, nested at most {MAX_ARRAY_DEPTH} deep"));
        };
        let Some((element, length)) = inner.rsplit_once(';').filter(|(_, length)| !length.contains(']')) else {
            return match self.parse_type(inner, node, depth + 1)? {
                Content::Plain(plain) if !plain.is_long_array() => Some(Content::List(Element::Plain(plain))),
                Content::Cstr => Some(Content::List(Element::Cstr)),
                Content::Record(of) if matches!(self.items.records[of].kind, Kind::Record) => {
                    Some(Content::List(Element::Record(of)))
                }
                _ => refuse(format!("a list cannot hold `{}`; wrap it in a record", inner.trim())),
            };
        };
        let Ok(count @ 1..=MAX_ARRAY_SIZE) = length.trim().parse() else {
            return refuse(format!("the length of an array is a number from 1 to {MAX_ARRAY_SIZE}"));
        };
        match self.parse_type(element, node, depth + 1)? {
            Content::Plain(plain) if plain.size() * count <= MAX_ARRAY_SIZE => {
                Some(Content::Plain(Plain::Array(Box::new(plain), count)))
            }
            Content::List(element) if count <= MAX_LISTS => Some(Content::Lists(element, count)),
            Content::List(_) => refuse(format!("a row of lists has at most {MAX_LISTS}")),
            _ => {
                let help = format!("write `type = \"[{}]\", count = {count}`", element.trim());
                let message = format!("an array holds only numbers or tags, and at most {MAX_ARRAY_SIZE} bytes");
                self.mistakes.report(node.span, message).help(help).none()
            }
        }
    }

    fn named_type(&self, name: &str, node: Node<'t>) -> Option<Content> {
        let name = shorthand(self, name).map_or(name, |(plain, _)| plain);
        Some(match (Int::named(name), name) {
            (Some(int), _) => Content::Plain(Plain::Int(int, None)),
            (_, "f32") => Content::Plain(Plain::Float { bytes: 4 }),
            (_, "f64") => Content::Plain(Plain::Float { bytes: 8 }),
            (_, "tag") => Content::Plain(Plain::Tag),
            (_, "cstr") => Content::Cstr,
            (_, "text") => Content::Text,
            (_, "bytes") => Content::Bytes,
            _ => match self.scope.find_type(name, node.span, &TYPES)? {
                Item::Record(of) if self.items.records[of].part().is_none() => Content::Record(of),
                Item::Enum(of) => {
                    let help = format!("write `type = \"{}\", as = \"{name}\"`", self.items.enums[of].repr.name());
                    return self
                        .mistakes
                        .report(node.span, format!("`{name}` has no width of its own"))
                        .help(help)
                        .none();
                }
                _ => return self.mistakes.report(node.span, format!("`{name}` is no record, union or file")).none(),
            },
        })
    }

    /// The enum or flag set that `node` names, if it suits a number of `bits` bits.
    pub(super) fn read_as(&self, node: Node<'t>, bits: u32) -> Option<usize> {
        let position = self.scope.find_enum(node.string()?, node.span, "enum or flag set", &[])?;
        let of = &self.items.enums[position];
        let name = &of.declared.name;
        let widest = of.widest_row.map(|row| &of.rows[row]);
        if let Some(row) = widest.filter(|row| row.value.checked_shr(bits).unwrap_or(0) != 0) {
            let message = format!("`{name}.{}` is {}, which is too wide for {bits} bits", row.declared.name, row.value);
            return self.mistakes.report(node.span, message).none();
        } else if bits > of.repr.bits() {
            let message = format!("`{name}` is a `{}`, and would lose some values of {bits} bits", of.repr.name());
            return self.mistakes.report(node.span, message).help(format!("give `{name}` a wider `repr`")).none();
        }
        Some(position)
    }
}
