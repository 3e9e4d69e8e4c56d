//! Lowers the keys that name code: `with`, `zlib` and `checksum`, and `copies`, which is a checksum too.

use super::field_types::shorthand;
use super::fields::FieldList;
use crate::ir::{Checksum, Codec, Content, Covered, Element, Extent, Field, Int, Packing, Plain, Role, Sum};
use crate::keys::fields as keys;
use crate::load::node::{Node, Value};
use crate::names::is_identifier;

/// More than any number needs.
const MAX_WIDTH: i128 = 64;

impl<'t> FieldList<'_, 't> {
    /// The codec that the `type`, `with` or `zlib` of `node` names, and the key that does.
    pub fn codec(&self, node: Node<'t>) -> Option<(Codec, Node<'t>)> {
        let implied = node.get("type").and_then(|it| Some((shorthand(self.draft, it.string()?)?.1, it)));
        let zlib = node.get("zlib").filter(|it| !matches!(it.value, Value::Bool(false)));
        match (implied, node.get("with"), zlib) {
            (implied, None, None) => implied,
            (None, None, Some(zlib)) if matches!(zlib.value, Value::Bool(true)) => Some((Codec::Zlib, zlib)),
            (None, None, Some(zlib)) => Some((Codec::Zlib, zlib.table_of(&keys::ZLIB)?)),
            (None, Some(with), None) => {
                let is_short = matches!(with.value, Value::String(_));
                let name = if is_short { with } else { with.table_of(&keys::WITH)?.require("codec")? };
                let ready = [Codec::Leb128, Codec::Zlib, Codec::Deflate, Codec::Utf16];
                Some((named(name, "codec", keys::CODECS, ready, |path| Codec::Own(path, None))?, with))
            }
            (_, with, zlib) => node.mistakes.report(zlib.or(with)?.key_span, "a field has only one codec").none(),
        }
    }

    /// Gives `field` the codec of its numbers, or of its whole content.
    pub fn apply_codec(&mut self, (codec, key): (Codec, Node<'t>), field: &mut Field) -> Option<()> {
        let refuse = |message: &str| key.mistakes.report(key.key_span, message).none();
        let (scalar, is_array) = (field.plain().map(Plain::scalar), matches!(field.plain(), Some(Plain::Array(..))));
        let codec = match (codec, scalar) {
            (Codec::Own(..) | Codec::Leb128, Some(_)) if is_array => return refuse("an array cannot have this codec"),
            (Codec::Own(path, _), Some(Plain::Int(..) | Plain::Float { .. })) => {
                Codec::Own(path, key.get("size").and_then(|size| size.integer(1..=MAX_WIDTH)).map(|it| it as usize))
            }
            (Codec::Leb128, Some(Plain::Int(..))) if key.get("size").is_none() => Codec::Leb128,
            (Codec::Leb128, _) => return refuse("`leb128` applies only to integers, and has no `size`"),
            (codec @ (Codec::Int24 | Codec::Half), _) => codec,
            (codec, _) => return self.pack(codec, key, field),
        };
        if key.get("if").is_some() {
            return refuse("the codec of a number has no `if`; give each form a field of its own");
        }
        field.codec = Some(codec);
        Some(())
    }

    fn pack(&mut self, codec: Codec, key: Node<'t>, field: &mut Field) -> Option<()> {
        let report = |message: &str| key.mistakes.report(key.key_span, message);
        match field.content {
            _ if field.is_conditional() => {
                return report("content with a codec has no `if` or `since`").help("wrap it in a record").none();
            }
            Content::Text => {}
            _ if codec == Codec::Utf16 => return report("`utf16` applies only to one `text`").none(),
            Content::Bytes => field.content = Content::List(Element::Plain(Plain::Int(Int::holding(8), None))),
            Content::List(_) => {}
            _ => return report("this codec applies only to a list, text or bytes").none(),
        }
        let plain_size = key.get("size").map_or(Some(Extent::None), |size| self.slot(size, &[]))?;
        let condition = key.get("if").and_then(|condition| self.expression(condition));
        field.packing = Some(Packing { codec, condition, plain_size });
        Some(())
    }

    /// Applies `checksum` with `over`, or `copies`. What they name is resolved once all records are measured.
    pub fn apply_checksum(&self, node: Node<'t>, field: &mut Field) -> Option<()> {
        let (key, over) = match (node.get("checksum"), node.get("copies"), node.get("over")) {
            (None, None, None) => return None,
            (Some(key), None, _) => (key, node.require("over")?),
            (None, Some(key), None) => (key, key),
            (_, copies, over) => {
                let message = "give `checksum` with `over`, or `copies` alone";
                return node.mistakes.report(over.or(copies)?.key_span, message).none();
            }
        };
        let is_bare = ["as", "null", "default", "index", "value", "computed"].iter().all(|it| node.get(it).is_none());
        if !is_bare || field.codec.is_some() || field.stored_int().is_none_or(|int| int.signed) {
            let message = format!("the writer fills in a field with `{}`, so it is a plain unsigned integer", key.key);
            return node.mistakes.report(key.key_span, message).none();
        }
        let ready = [Sum::Crc32, Sum::Adler32, Sum::Sum8, Sum::Sum32Be];
        let sum =
            if key.key == "copies" { Sum::Copied } else { named(key, "checksum", keys::CHECKSUMS, ready, Sum::Own)? };
        field.checksum = Some(Checksum { sum, written: (over.string()?.to_owned(), over.span), over: Covered::File });
        field.role = Role::Slot;
        Some(())
    }
}

/// The one of `ready` that `node` names by its place in `names`, or else the user's `own` Rust type.
fn named<T>(node: Node<'_>, what: &str, names: [&str; 4], ready: [T; 4], own: fn(String) -> T) -> Option<T> {
    let text = node.string()?;
    if let Some((_, found)) = names.into_iter().zip(ready).find(|(name, _)| *name == text) {
        return Some(found);
    }
    // Nothing but a path, so that no schema can smuggle code in.
    let is_path =
        text.contains("::") && text.len() <= 200 && text.trim_start_matches("::").split("::").all(is_identifier);
    if is_path && syn::parse_str::<syn::Path>(text).is_ok() {
        return Some(own(text.to_owned()));
    }
    let help = format!("expected `{}`, or the path of your own, such as `crate::Mine`", names.join("`, `"));
    node.mistakes.report(node.span, format!("unknown {what} `{text}`")).help(help).none()
}
