//! Lowers the key `endian`.

use crate::draft::Draft;
use crate::ir::{Codec, Content, Ending, Expr, Extent, Field, Plain, Row};
use crate::load::node::Node;
use crate::names::is_identifier;
use crate::syntax::{self, Form, Syntax};

/// Every field gets its own copy of a choice.
const LONGEST_CHOICE: usize = 200;

#[derive(Clone, Default)]
pub struct ByteOrder {
    /// It is set too where the file chooses.
    pub is_big_endian: bool,
    /// The condition for big-endian numbers, if the file chooses.
    pub choice: Option<Expr>,
}

impl<'t> Draft<'t> {
    /// What the `endian` of `node` says, or else what it inherits.
    pub(super) fn byte_order(&self, node: Node<'t>, inherited: ByteOrder) -> ByteOrder {
        node.get("endian").and_then(|endian| self.stated_order(endian)).unwrap_or(inherited)
    }

    fn stated_order(&self, node: Node<'t>) -> Option<ByteOrder> {
        let text = node.string()?;
        if is_identifier(text) {
            let is_big_endian = node.choice("byte order", &["little", "big"])? == "big";
            return Some(ByteOrder { is_big_endian, choice: None });
        } else if text.len() > LONGEST_CHOICE {
            let message = format!("a choice of byte order has at most {LONGEST_CHOICE} characters");
            return self.mistakes.report(node.span, message).none();
        }
        let is = |syntax: &Syntax, word: &str| matches!(&syntax.form, Form::Name(name) if name == word);
        let choice = match syntax::of_node(node, self.sources)?.form {
            Form::Choice(it) if is(&it[1], "big") && is(&it[2], "little") => it[0].clone(),
            Form::Choice(it) if is(&it[1], "little") && is(&it[2], "big") => it[0].clone().negated(),
            _ => {
                return self
                    .mistakes
                    .report(node.span, "expected `little`, `big` or `CONDITION ? big : little`")
                    .none();
            }
        };
        Some(ByteOrder { is_big_endian: true, choice: Some(Expr::written(choice)) })
    }

    /// Whether the numbers in a field are big-endian. Four characters are stored as they are spelt, in any byte order.
    pub(super) fn is_stored_big_endian(&self, node: Node<'t>, field: &Field) -> bool {
        let Some(&Plain::Int(_, Some(of))) = field.plain().map(Plain::scalar).filter(|_| field.is_big_endian) else {
            return field.is_big_endian;
        };
        let of = &self.items.enums[of];
        if node.get("type").and_then(Node::string).is_some_and(|written| written.contains("tag")) {
            return false;
        }
        let has_order = |row: &&Row| !row.is_tag && (row.value as u32).swap_bytes() != row.value as u32;
        if let Some(row) = of.own_rows().find(has_order).filter(|_| of.has_tags()) {
            let (own, row) = (&of.declared.name, &row.declared.name);
            self.mistakes
                .report(field.declared.span, format!("`{own}` mixes characters with the big-endian number `{row}`"))
                .help("write every value as a number, or every value as four characters");
        }
        !of.has_tags()
    }
}

/// Drops the choice of a field that is the same in both orders, as the one that makes the choice must be.
pub(super) fn drop_idle_choice(field: &mut Field) {
    let is_wide = |extent: &Extent| match extent {
        Extent::Prefix { int, codec, .. } => codec.as_ref().map_or(int.bytes > 1, Codec::has_byte_order),
        _ => false,
    };
    let codec = field.codec.as_ref().or(field.packing.as_ref().map(|packing| &packing.codec));
    let has_wide_numbers = match (&field.content, field.plain().map(Plain::scalar)) {
        (Content::Word(int), _) => int.bytes > 1,
        (Content::Magic(bytes), _) => *bytes != field.little_endian_bytes,
        (_, Some(scalar)) => field.codec.is_none() && *scalar != Plain::Tag && scalar.size() > 1,
        _ => false,
    };
    let has_wide_marker = matches!(&field.ending, Some(Ending::Marker(bytes)) if *bytes != field.little_endian_bytes);
    let differs =
        field.is_big_endian && (has_wide_numbers || has_wide_marker || codec.is_some_and(Codec::has_byte_order));
    if !differs && !field.extents().any(is_wide) {
        field.order = None;
    }
    field.has_chosen_numbers = differs && field.order.is_some() && field.plain().is_some();
}
