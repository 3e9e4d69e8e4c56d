//! Lowers the keys of content that is stored elsewhere.

use super::fields::FieldList;
use crate::ir::{Anchor, Content, Extent, Field, Int, Offset, Place};
use crate::load::node::{Node, Value};
use crate::names::is_identifier;

const MAX_ALIGNMENT: i128 = 1 << 16;

impl<'t> FieldList<'_, 't> {
    pub fn offset(&mut self, node: Node<'t>, offset: Node<'t>, field: &Field) -> Option<Offset> {
        let name = if let Value::String(text) = offset.value { text.as_str() } else { "" };
        let earlier = self.positions.get(name).map(|&position| &self.fields[position]);
        let is_given = earlier.map_or_else(
            || !is_identifier(name) || self.record.params.iter().any(|param| param.declared.name == name),
            |earlier| earlier.is_kept,
        );
        let (stored, anchor) = match Int::named(name).filter(|int| !int.signed) {
            Some(int) => {
                let is_big_endian = field.is_big_endian;
                (Extent::Prefix { int, inclusive: false, is_big_endian, codec: None }, Anchor::Start)
            }
            None if name == "end" && earlier.is_none() => (Extent::None, Anchor::End { marker: Vec::new(), size: 0 }),
            None if is_given => (Extent::Given(self.expression(offset)?), Anchor::Start),
            None if earlier.is_some_and(|earlier| earlier.codec.is_some()) => {
                return node.mistakes.report(offset.span, "an offset that the writer fills in has no codec").none();
            }
            None => (self.slot(offset, &[&Int::NAMES[..4], &["end"]].concat())?, Anchor::Start),
        };
        let pool = node.get("from").and_then(|from| Some((from.string()?.to_owned(), from.span)));
        let pool = pool.filter(|(name, _)| name != "part");
        let is_stored = matches!(stored, Extent::Prefix { .. } | Extent::Computed(_));
        let idle: &[&str] =
            if stored.is_none() { &["null", "share", "from", "base", "order"] } else { &["null", "share"] };
        if let Some(key) = idle.iter().find_map(|key| node.get(key)).filter(|_| !is_stored) {
            let message = format!("`{}` needs an offset that is a type or names a field", key.key);
            return node.mistakes.report(key.key_span, message).none();
        }
        let align = node.get("align").and_then(|align| match self.expression(align)? {
            expr if expr.literal().is_some_and(|multiple| !(1..=MAX_ALIGNMENT).contains(&multiple)) => {
                node.mistakes.report(align.span, format!("an alignment is from 1 to {MAX_ALIGNMENT}")).none()
            }
            expr => Some(expr),
        });
        let base = node.get("base").and_then(|base| self.expression(base)).filter(|base| base.literal() != Some(0));
        // An equal content that was placed earlier may be out of reach of an offset that counts from elsewhere.
        let can_share = is_stored && base.as_ref().is_none_or(|base| base.literal().is_some());
        let is_single = matches!(field.content, Content::Cstr | Content::Text | Content::Record(_));
        Some(Offset {
            stored,
            pool,
            anchor,
            align,
            base,
            steps: (1, 0),
            is_shared: node.get("share").and_then(Node::boolean).unwrap_or(is_single && can_share),
            order: node.get("order").and_then(|order| order.integer(-1000..=1000)).unwrap_or(0) as i32,
        })
    }

    pub fn offset_type(&self, field: &Field) -> Option<Int> {
        match field.offset()?.stored {
            Extent::Prefix { int, .. } => Some(int),
            Extent::Computed(position) => self.fields[position].stored_int(),
            _ => None,
        }
    }

    pub fn section(&mut self, node: Node<'t>, field: &mut Field) -> Option<()> {
        let Some(kinds) = self.record.part().and_then(|part| part.sections) else {
            return node.mistakes.report(node.key_span, "`section` needs a part with `sections`").none();
        };
        let row = self.draft.row_named_by(kinds, node)?;
        if let Some(other) =
            self.fields.iter().find(|other| matches!(other.place, Place::Section(taken) if taken == row))
        {
            node.mistakes.report(node.span, "another field has this section").earlier(other.declared.span);
        } else if matches!(field.content, Content::Pool(_)) && field.is_conditional() {
            node.mistakes.report(node.key_span, "a pool in a section has no `if`");
        }
        self.begin_sections();
        field.place = Place::Section(row);
        Some(())
    }
}
