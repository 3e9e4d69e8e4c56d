//! Lowers the values that a schema spells out: defaults, magic values and the markers that end lists.

use std::ops::RangeInclusive;

use crate::draft::Draft;
use crate::ir::{Constant, Content, Element, Int, Plain, Type};
use crate::load::node::{Node, Value};

/// As many as an array holds.
const MAX_BYTES: usize = 4096;

impl<'t> Draft<'t> {
    /// A value of this type. An integer must lie in `range`.
    pub(super) fn constant(&self, node: Node<'t>, value: &Type, range: RangeInclusive<i128>) -> Option<Constant> {
        match (value, node.value) {
            (Type::Enum(of), Value::Array(_)) if self.items.enums[*of].is_flags => {
                let mut rows: Vec<usize> = Vec::new();
                for row in node.elements().into_iter().filter_map(|row| self.row_named_by(*of, row)) {
                    rows.extend((!rows.contains(&row)).then_some(row));
                }
                Some(Constant::Rows(rows))
            }
            (Type::Enum(of), Value::String(_)) => Some(Constant::Rows(vec![self.row_named_by(*of, node)?])),
            (Type::Enum(_) | Type::Int(_), _) => node.integer(range).map(Constant::Integer),
            (Type::Bool, _) => node.boolean()?.then_some(Constant::True),
            (Type::Tag, _) => node.tag().map(Constant::Tag),
            (Type::Float { .. }, &Value::Integer(number)) if number.unsigned_abs() < 1 << 100 => {
                Some(Constant::Float(number as f64))
            }
            (Type::Float { bytes }, &Value::Float(number))
                if number.is_finite() && (*bytes == 8 || (number as f32).is_finite()) =>
            {
                Some(Constant::Float(number))
            }
            (Type::Float { .. }, _) => node.expected("a finite number that fits"),
            (Type::Array(element, count), _) => self.array(node, element, *count, range),
            (Type::Text | Type::List | Type::Record(_), _) => unreachable!("only plain values and bits have constants"),
        }
    }

    fn array(&self, node: Node<'t>, element: &Type, count: usize, range: RangeInclusive<i128>) -> Option<Constant> {
        let elements: Vec<Constant> = match node.value {
            Value::String(text) if *element == Type::Int(Some(Int::holding(8))) => {
                text.bytes().map(|byte| Constant::Integer(byte.into())).collect()
            }
            Value::Array(_) => node
                .elements()
                .into_iter()
                .map(|it| self.constant(it, element, range.clone()))
                .collect::<Option<_>>()?,
            _ => return Some(Constant::Array(vec![self.constant(node, element, range)?])),
        };
        if elements.len() != count {
            let message = format!("the array has {count} elements, and this has {}", elements.len());
            return self.mistakes.report(node.span, message).none();
        }
        Some(Constant::Array(elements))
    }

    /// A value of a number, a tag or an array of them.
    pub(super) fn plain_constant(&self, node: Node<'t>, plain: &Plain) -> Option<Constant> {
        let int = if let Plain::Int(int, _) = plain.scalar() { *int } else { Int::U32 };
        self.constant(node, &plain.value(), int.range())
    }

    /// The bytes that store the value `node` as this content, or as an element of it if it is a list.
    pub(super) fn stored_constant(&self, node: Node<'t>, content: &Content, is_big_endian: bool) -> Option<Vec<u8>> {
        let byte = |node: Node<'_>| node.integer(0..=255).map(|byte| byte as u8);
        let mut bytes = match (content, node.value) {
            (Content::Plain(plain) | Content::List(Element::Plain(plain)), _) => {
                return Some(self.store(&self.plain_constant(node, plain)?, plain, is_big_endian));
            }
            (_, Value::String(text)) => text.as_bytes().to_vec(),
            (_, Value::Array(_)) => node.elements().into_iter().map(byte).collect::<Option<_>>()?,
            _ => return node.expected("a string or a list of bytes"),
        };
        bytes.extend(matches!(content, Content::Cstr | Content::List(Element::Cstr)).then_some(0));
        if !(1..=MAX_BYTES).contains(&bytes.len()) {
            return self.mistakes.report(node.span, format!("expected 1 to {MAX_BYTES} bytes")).none();
        }
        Some(bytes)
    }

    fn store(&self, constant: &Constant, plain: &Plain, is_big_endian: bool) -> Vec<u8> {
        let number: u64 = match (constant, plain) {
            (Constant::Array(elements), Plain::Array(element, count)) => {
                return elements
                    .iter()
                    .cycle()
                    .take(*count)
                    .flat_map(|it| self.store(it, element, is_big_endian))
                    .collect();
            }
            (Constant::Tag(tag), _) => return tag.to_vec(),
            (Constant::Float(number), Plain::Float { bytes: 4 }) => (*number as f32).to_bits().into(),
            (Constant::Float(number), _) => number.to_bits(),
            (Constant::Rows(rows), Plain::Int(_, Some(of))) => {
                rows.iter().fold(0, |all, &row| all | self.items.enums[*of].rows[row].value)
            }
            (Constant::Integer(number), _) => *number as u64,
            _ => unreachable!("a constant has the shape of its type"),
        };
        let mut bytes = number.to_le_bytes()[..plain.size()].to_vec();
        if is_big_endian {
            bytes.reverse();
        }
        bytes
    }
}
