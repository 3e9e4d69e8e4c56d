//! Lowers the keys of records, parts, files and unions. Their fields are lowered in `fields`.

use super::byte_order::ByteOrder;
use super::declared_by_key;
use super::fields::{FieldList, alignment, sizes};
use crate::draft::Draft;
use crate::ir::{Content, Declared, Int, Kind, Param, Part, Record, Selector, Type};
use crate::keys::items as keys;
use crate::load::node::{Node, Value};
use crate::names;
use crate::scope::Item;

impl<'t> Draft<'t> {
    /// Makes the name of a `record`, `union`, `part` or `file` known.
    pub fn declare_record(&mut self, kind: &str, node: Node<'t>) -> Option<usize> {
        let keys = match kind {
            "record" => &keys::RECORD,
            "union" => &keys::UNION,
            "file" => &keys::FILE,
            _ => &keys::PART,
        };
        let declared = declared_by_key(node.table_of(keys)?, names::type_name)?;
        let kind = match kind {
            "record" => Some(Kind::Record),
            "union" => node.require("by").and_then(|by| self.selector(by)).map(|by| Kind::Union { by }),
            "file" => Some(Kind::File {
                fill: node.get("fill").and_then(|it| it.integer(0..=255)).unwrap_or(0) as u8,
                align: node.get("align").and_then(alignment).unwrap_or(1),
            }),
            _ => self.part(node).map(Kind::Part),
        };
        let record =
            Record { declared, is_broken: kind.is_none(), kind: kind.unwrap_or_default(), ..Record::default() };
        let position = self.items.records.len();
        self.scope.declare(&record.declared, Item::Record(position));
        self.scope.claim_beside(&record.view_name(), &record.declared);
        let is_broken = record.is_broken;
        self.items.records.push(record);
        (!is_broken).then_some(position)
    }

    fn selector(&self, node: Node<'t>) -> Option<Selector> {
        if node.string()? == "tag" { Some(Selector::Tag) } else { self.enum_named_by(node, "enum").map(Selector::Enum) }
    }

    fn part(&self, node: Node<'t>) -> Option<Part> {
        let probe =
            |probe: Node<'t>| Some((probe.table_of(&keys::PROBE)?.require("at")?.size()?, probe.require("is")?.tag()?));
        let mut part = Part { probe: node.get("probe").and_then(probe), ..Part::default() };
        let tags = node.require("tags")?;
        let before = self.mistakes.count();
        part.tags = tags.elements().iter().filter_map(|tag| Some((tag.tag()?, tag.span))).collect();
        if part.tags.is_empty() && self.mistakes.count() == before {
            self.mistakes.report(tags.span, "a part needs at least one tag");
        }
        part.fills = node.get("fill").map(|fill| fills(fill, &part)).unwrap_or_default();
        if let Some(sections) = node.get("sections") {
            let kinds = self.enum_named_by(sections, "enum")?;
            if self.items.enums[kinds].repr != Int::U32 {
                self.mistakes
                    .report(sections.span, "the kinds of sections are stored as `u32`, so this enum must be one");
            }
            part.sections = Some(kinds);
        }
        Some(part)
    }

    pub fn fill_record(&mut self, position: usize, node: Node<'t>, order: ByteOrder) {
        let before = self.mistakes.count();
        let mut record = std::mem::take(&mut self.items.records[position]);
        // A record may hold itself, so what others ask of it stays in place.
        self.items.records[position].declared = record.declared.clone();
        self.items.records[position].kind = match record.kind {
            Kind::Record => Kind::Record,
            Kind::Part(_) => Kind::Part(Part::default()),
            Kind::File { fill, align } => Kind::File { fill, align },
            Kind::Union { by } => Kind::Union { by },
        };
        if let Some(sections) = node.get("sections").filter(|_| order.is_big_endian) {
            self.mistakes.report(sections.key_span, "a directory of sections is little-endian, so its part must be");
        }
        record.stated_size = node.get("size").and_then(|size| Some((size.size()?, size.span)));
        record.follows_its_targets =
            node.get("place").and_then(|place| place.choice("place", &keys::PLACES)) == Some("after");
        match (node.get("grows"), node.get("sizes")) {
            (Some(grows), _) => record.growth = grows.choice("growth", &keys::GROWTHS).map(|_| sizes(node)),
            (None, Some(sizes)) => drop(self.mistakes.report(sizes.key_span, "`sizes` needs `grows = \"by-size\"`")),
            (None, None) => {}
        }
        record.params = match record.kind {
            Kind::Part(_) => context_params(&record.declared),
            _ => node
                .get("params")
                .map(Node::entries)
                .unwrap_or_default()
                .into_iter()
                .filter_map(|it| self.param(it))
                .collect(),
        };

        let mut list = FieldList::new(self, &record, order);
        let key = if record.is_union() { "variants" } else { "fields" };
        node.require(key).into_iter().for_each(|fields| list.add_all(fields));
        if record.part().is_some_and(|part| part.sections.is_some()) {
            list.begin_sections();
            list.add_generated("other_sections", "The sections that no field describes.", Content::OtherSections);
        } else if record.growth.is_some() {
            list.add_generated("tail", "The bytes past the last known field.", Content::Tail);
        }
        (record.fields, record.field_positions) = list.finish();
        record.is_broken = self.mistakes.count() > before;
        self.items.records[position] = record;
    }

    fn param(&self, node: Node<'t>) -> Option<Param> {
        let name = node.key_name()?;
        let declared =
            Declared { name: name.to_owned(), rust: names::field_name(name), doc: String::new(), span: node.key_span };
        let value = match node.string()? {
            "tag" => Type::Tag,
            "bool" => Type::Bool,
            written => match Int::named(written) {
                Some(int) => Type::Int(Some(int)),
                None => Type::Enum(self.scope.find_enum(
                    written,
                    node.span,
                    "type",
                    &[&Int::NAMES[..], &["tag", "bool"]].concat(),
                )?),
            },
        };
        Some(Param { declared, value, is_optional: false })
    }
}

/// The `fill` key of a part: a byte, or a byte for each of some tags.
fn fills(node: Node<'_>, part: &Part) -> Vec<([u8; 4], u8)> {
    let tags: Vec<&str> = part.tags.iter().filter_map(|(tag, _)| std::str::from_utf8(tag).ok()).collect();
    let by_tag = matches!(node.value, Value::Table(_)).then(|| node.table(&tags)).flatten();
    let fill = |(name, (tag, _)): (&&str, &([u8; 4], _))| {
        Some((*tag, by_tag.map_or(Some(node), |table| table.get(name))?.integer(0..=255)? as u8))
    };
    tags.iter().zip(&part.tags).filter_map(fill).filter(|(_, fill)| *fill != 0).collect()
}

/// The fields of the runtime's `Context`.
fn context_params(part: &Declared) -> Vec<Param> {
    let param = |name: &str, value: Type, is_optional: bool| Param {
        declared: Declared { name: name.to_owned(), rust: name.to_owned(), doc: String::new(), span: part.span },
        value,
        is_optional,
    };
    vec![param("tag", Type::Tag, false), param("program_kind", Type::Int(Some(Int::U32)), true)]
}
