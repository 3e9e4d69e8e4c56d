//! Works out the members of a record's struct: its fields, for as long as each has a fixed place.

use std::collections::HashMap;

use super::spelling::{identifier, int_type, joined, type_name};
use crate::ir::footprints::{of_content, of_field};
use crate::ir::{Content, Element, Expr, Extent, Field, Int, Items, Plain, Record};

/// As for records, and far below what compilers take.
const MAX_SIZE: usize = 1 << 30;

/// The one struct or union that covers a record whole.
#[derive(Clone)]
pub struct Emitted {
    pub name: String,
    pub size: usize,
    /// Whether no stored instance is longer or shorter.
    pub is_exact: bool,
}

pub struct Member {
    /// The field that it is, or is a prefix or the offset of.
    pub field: usize,
    pub name: String,
    pub stored: Stored,
    pub offset: usize,
}

/// The type of a member.
pub struct Stored {
    pub element: String,
    /// The lengths of the arrays around that, outermost first.
    pub lengths: Vec<usize>,
    pub size: usize,
    /// The integer that it is, if it is just one. If that is big-endian, the member is its bytes.
    pub int: Option<Int>,
}

impl Stored {
    fn single(element: String, size: usize) -> Self {
        Self { element, lengths: Vec::new(), size, int: None }
    }

    pub fn bytes(size: usize) -> Self {
        Self::single("uint8_t".to_owned(), 1).times(size)
    }

    fn times(mut self, count: usize) -> Self {
        self.lengths.insert(0, count);
        Self { size: self.size.saturating_mul(count), int: None, ..self }
    }
}

#[derive(Default)]
pub struct Shape {
    pub members: Vec<Member>,
    pub size: usize,
    /// The first field whose place or size varies.
    pub cut: Option<usize>,
    /// Whether bytes of unknown meaning may follow.
    pub has_tail: bool,
}

pub struct Measurer<'i> {
    pub items: &'i Items,
    pub emitted: &'i HashMap<usize, Option<Emitted>>,
}

impl Measurer<'_> {
    /// `is_stored` says for each field whether its `if` holds.
    pub fn record(&self, record: &Record, is_stored: &[Option<bool>]) -> Shape {
        let mut shape = Shape::default();
        for (position, field) in record.fields.iter().enumerate() {
            let footprint = of_field(self.items, field);
            let is_in_absent_block = field.block.is_some_and(|block| is_stored[block] == Some(false));
            if footprint.is_fixed && footprint.min == 0 || is_stored[position] == Some(false) || is_in_absent_block {
                continue;
            } else if matches!(field.content, Content::Tail) {
                shape.has_tail = true;
            } else if shape.has_tail
                || is_stored[position].is_none()
                || self.field(&mut shape, position, field).is_none()
            {
                shape.cut = Some(position);
                break;
            }
        }
        shape
    }

    /// The variants that fit in the `size` bytes of a union, and those bytes.
    pub fn union(&self, union: &Record, size: usize) -> Vec<Member> {
        let variant = |(field, variant): (usize, &Field)| {
            let stored = match variant.content {
                Content::Record(of) if variant.size.is_none() && !variant.holds_file => self.whole(of, false)?,
                _ if variant.extents().any(|it| matches!(it, Extent::Prefix { .. })) => return None,
                _ => self.content(variant, 0)?,
            };
            let name = identifier(&variant.declared.name);
            (1..=size).contains(&stored.size).then_some(Member { field, name, stored, offset: 0 })
        };
        union.fields.iter().enumerate().filter_map(variant).collect()
    }

    /// Adds the members of one field. Fails if what follows them has no fixed place.
    fn field(&self, shape: &mut Shape, position: usize, field: &Field) -> Option<()> {
        let name = &field.declared.name;
        if field.extents().any(|it| matches!(it, Extent::Prefix { codec: Some(_), .. })) || field.order.is_some() {
            return None;
        }
        let mut add = |name: String, stored: Stored| {
            let offset = shape.size;
            shape.size = offset.checked_add(stored.size).filter(|&size| size <= MAX_SIZE)?;
            shape.members.extend((stored.size > 0).then_some(Member { field: position, name, stored, offset }));
            Some(shape.size)
        };
        let prefixes = match field.offset() {
            Some(offset) => vec![("offset", &offset.stored)],
            None if field.packing.is_some() => vec![("size", &field.size)],
            None => vec![("size", &field.size), ("count", &field.count), ("stride", &field.stride)],
        };
        let mut here = add(String::new(), Stored::bytes(0))?;
        for (what, extent) in prefixes {
            if let Extent::Prefix { int, is_big_endian, .. } = extent {
                here = add(joined(name, what), self.plain(&Plain::Int(*int, None), *is_big_endian))?;
            }
        }
        match field.content {
            _ if field.offset().is_some() => Some(()),
            Content::Block(_) => Some(()),
            Content::Directory => {
                add("section_count".to_owned(), self.plain(&Plain::Int(Int::U32, None), false)).and(None)
            }
            Content::Word(_) => add(joined(name, "bits"), self.content(field, here)?).map(drop),
            _ => add(identifier(name), self.content(field, here)?).map(drop),
        }
    }

    /// The type of a field's content at the offset `here`, if its size is fixed.
    fn content(&self, field: &Field, here: usize) -> Option<Stored> {
        let literal = |extent: &Extent| usize::try_from(extent.given().and_then(Expr::literal)?).ok();
        let typed = || match &field.content {
            _ if field.packing.is_some() || field.holds_file || field.order.is_some() || !field.stride.is_none() => {
                None
            }
            _ if field.codec.is_some() => {
                Some(of_content(self.items, field)).filter(|it| it.is_fixed).map(|it| Stored::bytes(it.min))
            }
            Content::Plain(plain) => Some(self.plain(plain, field.is_big_endian)),
            Content::Word(int) => Some(self.plain(&Plain::Int(*int, None), field.is_big_endian)),
            Content::Magic(bytes) => Some(Stored::bytes(bytes.len())),
            Content::Align(multiple, _) => Some(Stored::bytes(here.next_multiple_of(*multiple) - here)),
            Content::Record(of) => self.whole(*of, field.size.is_none()),
            Content::Cstr | Content::Text => Some(Stored::single("char".to_owned(), 1).times(literal(&field.size)?)),
            Content::List(Element::Plain(plain)) => {
                Some(self.plain(plain, field.is_big_endian).times(literal(&field.count)?))
            }
            Content::List(Element::Record(of)) => Some(self.whole(*of, true)?.times(literal(&field.count)?)),
            _ => None,
        };
        if field.size.is_none() {
            return typed();
        }
        let size = literal(&field.size).filter(|_| !field.extents().any(|it| matches!(it, Extent::Prefix { .. })))?;
        Some(typed().filter(|typed| typed.size == size).unwrap_or(Stored::bytes(size)))
    }

    fn whole(&self, record: usize, must_be_exact: bool) -> Option<Stored> {
        let emitted = self.emitted.get(&record)?.as_ref().filter(|emitted| emitted.is_exact || !must_be_exact)?;
        Some(Stored::single(emitted.name.clone(), emitted.size))
    }

    fn plain(&self, plain: &Plain, is_big_endian: bool) -> Stored {
        let size = plain.size();
        let element = match plain {
            Plain::Array(element, count) => return self.plain(element, is_big_endian).times(*count),
            Plain::Tag => return Stored::single("dxschema_tag".to_owned(), size),
            Plain::Int(int, Some(of)) if self.items.enums[*of].repr == *int => {
                type_name(self.items, &self.items.enums[*of].declared)
            }
            Plain::Int(int, _) => int_type(*int),
            Plain::Float { bytes: 4 } => "float".to_owned(),
            Plain::Float { .. } => "double".to_owned(),
        };
        let int = if let Plain::Int(int, _) = plain { Some(*int) } else { None };
        Stored { int, ..if is_big_endian && size > 1 { Stored::bytes(size) } else { Stored::single(element, size) } }
    }
}
