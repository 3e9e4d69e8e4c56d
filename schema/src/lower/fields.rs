//! Builds the flat list of a record's fields: plain ones, bit fields, blocks, pools and padding.

use std::collections::HashMap;
use std::ops::Range;

use super::byte_order::{ByteOrder, drop_idle_choice};
use super::declared_by_name;
use crate::draft::Draft;
use crate::ir::{Content, Declared, Expr, Field, Int, Kind, Plain, Pool, Record, Role, Selector, Sizes, Type};
use crate::keys::{Keys, fields as keys};
use crate::load::node::{Node, Value};
use crate::mistakes::Span;
use crate::names::{self, Namespace};
use crate::syntax;

/// Generated code and the checks of it are quadratic in this at worst.
const MAX_FIELDS: usize = 1024;

/// The fields of one record, as they are lowered.
pub struct FieldList<'l, 't> {
    pub draft: &'l Draft<'t>,
    pub record: &'l Record,
    pub fields: Vec<Field>,
    pub positions: HashMap<String, usize>,
    names: Namespace,
    /// What the next field takes from the blocks around it.
    outer: Field,
    pub has_sections: bool,
    /// The variant that each row selects.
    selected: HashMap<usize, Span>,
}

impl<'l, 't> FieldList<'l, 't> {
    pub fn new(draft: &'l Draft<'t>, record: &'l Record, order: ByteOrder) -> Self {
        let mut names = Namespace::reserving(match record.kind {
            Kind::Part(_) => &["tail", "layout", "other_sections", "directory", "tag", "program_kind"],
            Kind::File { .. } => &["tail", "layout"],
            Kind::Union { .. } => &["unknown", "Unknown"],
            Kind::Record if record.growth.is_some() => &["tail"],
            Kind::Record => &[],
        });
        for Declared { name, rust, span, .. } in
            record.params.iter().map(|param| &param.declared).filter(|_| record.part().is_none())
        {
            names.claim(rust, name, *span, draft.mistakes);
        }
        let (fields, positions, selected) = Default::default();
        let outer = Field { is_big_endian: order.is_big_endian, order: order.choice, ..Field::default() };
        Self { draft, record, fields, positions, names, outer, has_sections: false, selected }
    }

    pub fn finish(mut self) -> (Vec<Field>, HashMap<String, usize>) {
        self.fields.iter_mut().for_each(drop_idle_choice);
        (self.fields, self.positions)
    }

    pub fn add_all(&mut self, list: Node<'t>) {
        for node in list.elements() {
            if self.fields.len() >= MAX_FIELDS {
                self.draft.mistakes.report(node.span, format!("a record has at most {MAX_FIELDS} fields"));
                return;
            }
            let has = |key: &str| node.get(key).is_some();
            let _ = match () {
                () if self.record.is_union() => self.variant(node),
                () if has("fields") => self.block(node),
                () if has("bits") => self.word(node),
                () if has("pool") => self.pool(node),
                () if has("magic") => self.magic(node),
                () if has("align") && !has("type") => self.padding(node),
                () => self.ordinary(node),
            };
        }
    }

    fn claim(&mut self, rust: &str, declared: &Declared) -> bool {
        self.names.claim(rust, &declared.name, declared.span, self.draft.mistakes)
    }

    fn push(&mut self, field: Field) -> usize {
        self.positions.entry(field.declared.name.clone()).or_insert(self.fields.len());
        self.fields.push(field);
        self.fields.len() - 1
    }

    fn add(&mut self, field: Field) -> Option<()> {
        if self.has_sections && !matches!(field.place, crate::ir::Place::Section(_)) {
            self.draft.mistakes.report(field.declared.span, "the fields with a `section` must be the last");
        }
        self.claim(&field.declared.rust, &field.declared).then_some(())?;
        self.push(field);
        Some(())
    }

    /// Adds a field that the schema does not write, under a name that is reserved for it.
    pub fn add_generated(&mut self, name: &str, doc: &str, content: Content) {
        let role = if matches!(content, Content::Directory) { Role::Structure } else { Role::Stored };
        self.push(Field { role, ..Field::generated(name, doc, content, self.record.declared.span) });
    }

    pub fn begin_sections(&mut self) {
        if !std::mem::replace(&mut self.has_sections, true) {
            self.add_generated("directory", "", Content::Directory);
        }
    }

    pub fn expression(&self, node: Node<'t>) -> Option<Expr> {
        syntax::of_node(node, self.draft.sources).map(Expr::written)
    }

    /// A field with the `if`, `since` and `endian` of `node` and of the blocks around it.
    fn conditional(&self, node: Node<'t>, declared: Declared) -> Field {
        let outer = ByteOrder { is_big_endian: self.outer.is_big_endian, choice: self.outer.order.clone() };
        let ByteOrder { is_big_endian, choice: order } = self.draft.byte_order(node, outer);
        let mut field = Field { declared, is_big_endian, order, ..self.outer.clone() };
        field.conditions.extend(node.get("if").and_then(|it| Some((self.expression(it)?, it.string()?.to_owned()))));
        field.since =
            node.get("since").and_then(|since| since.integer(0..=255)).map_or(field.since, |since| since as usize);
        field
    }

    fn named(&self, node: Node<'t>, keys: &Keys) -> Option<Field> {
        Some(self.conditional(node, declared_by_name(node.table_of(keys)?, names::field_name)?))
    }

    fn ordinary(&mut self, node: Node<'t>) -> Option<()> {
        let mut field = self.named(node, &keys::ORDINARY)?;
        field.content = self.draft.content(node)?;
        self.apply_keys(node, &mut field);
        self.add(field)
    }

    fn variant(&mut self, node: Node<'t>) -> Option<()> {
        let Kind::Union { by } = self.record.kind else { return None };
        let mut field = self.named(node, &keys::VARIANT)?;
        field.content = self.draft.content(node)?;
        self.apply_keys(node, &mut field);
        let when = node.require("when")?;
        for name in when.elements() {
            let row = match by {
                Selector::Enum(by) => self.draft.row_named_by(by, name)?,
                Selector::Tag => u32::from_le_bytes(name.tag()?) as usize,
            };
            if let Some(first) = self.selected.insert(row, name.span) {
                node.mistakes.report(name.span, "this value selects a variant already").earlier(first);
            }
            field.when.push(row);
        }
        if field.when.is_empty() {
            node.mistakes.report(when.span, "a variant needs a value that selects it");
        }
        let declared = field.declared.clone();
        self.add(field)?;
        self.claim(&names::type_name(&declared.name), &declared).then_some(())
    }

    fn magic(&mut self, node: Node<'t>) -> Option<()> {
        let field = self.named(node, &keys::MAGIC)?;
        let content = if node.get("type").is_some() { self.draft.content(node)? } else { Content::Bytes };
        if !matches!(content, Content::Plain(_) | Content::Bytes | Content::Text | Content::Cstr)
            || self.codec(node).is_some()
        {
            let message = "a magic value is a number, a tag, an array, a string or bytes, and has no codec";
            return node.mistakes.report(node.get("type")?.span, message).none();
        }
        let is_big_endian = self.draft.is_stored_big_endian(node, &Field { content: content.clone(), ..field.clone() });
        let bytes = self.draft.stored_constant(node.get("magic")?, &content, is_big_endian)?;
        let little_endian_bytes = self.draft.stored_constant(node.get("magic")?, &content, false)?;
        self.add(Field { content: Content::Magic(bytes), little_endian_bytes, role: Role::Structure, ..field })
    }

    fn padding(&mut self, node: Node<'t>) -> Option<()> {
        let field = self.named(node, &keys::PADDING)?;
        let fill = node.get("fill").and_then(|fill| fill.integer(0..=255)).map(|fill| fill as u8);
        self.add(Field { content: Content::Align(alignment(node.get("align")?)?, fill), is_quiet: true, ..field })
    }

    fn pool(&mut self, node: Node<'t>) -> Option<()> {
        let mut field = self.named(node, &keys::POOL)?;
        if !self.record.is_root() {
            return node.mistakes.report(field.declared.span, "only a part or a file can have a pool").none();
        }
        let unit = Int::named(node.get("pool")?.choice("pool type", &keys::POOLS)?);
        field.role = Role::Structure;
        field.content = Content::Pool(Pool {
            unit: unit.map_or(1, |int| int.bytes),
            align: node.get("align").and_then(alignment).unwrap_or(1),
            starts_empty: node.switch("starts_empty"),
            overlap: node.switch("overlap"),
        });
        self.apply_keys(node, &mut field);
        self.claim(&format!("{}_pool", field.declared.rust), &field.declared);
        self.add(field)
    }

    fn block(&mut self, node: Node<'t>) -> Option<()> {
        let mut block = self.named(node, &keys::BLOCK)?;
        (block.content, block.role) = (Content::Block(sizes(node)), Role::Structure);
        self.apply_keys(node, &mut block);
        let Field { since, is_big_endian, .. } = block;
        let (conditions, order) = (block.conditions.clone(), block.order.clone());
        let mut inner = Field { conditions, since, is_big_endian, order, ..self.outer.clone() };
        let (declared, is_sized) = (block.declared.clone(), !block.size.is_none());
        if let Some(sizes) = node.get("sizes").filter(|_| !is_sized || block.size.given().is_some()) {
            node.mistakes.report(sizes.key_span, "`sizes` needs a `size_prefix`, or a `size` that names a field");
        }
        if is_sized {
            (inner.block, inner.since) = (Some(self.fields.len()), 0);
            self.add(block)?;
        }
        let outer = std::mem::replace(&mut self.outer, inner);
        self.add_all(node.get("fields")?);
        let inner = std::mem::replace(&mut self.outer, outer);
        let name = names::field_name(&format!("{}_tail", declared.rust));
        if is_sized && self.claim(&name, &declared) {
            let doc = format!("The bytes of `{}` past its last known field.", declared.name);
            self.push(Field { block: inner.block, ..Field::generated(&name, &doc, Content::Tail, declared.span) });
        }
        Some(())
    }

    fn word(&mut self, node: Node<'t>) -> Option<()> {
        let (Content::Plain(Plain::Int(int @ Int { signed: false, .. }, _)), None) =
            (self.draft.content(node.table_of(&keys::WORD)?)?, self.codec(node))
        else {
            return node
                .mistakes
                .report(node.get("type")?.span, "bit fields need an unsigned integer type without a codec")
                .none();
        };
        let (shared, word) = (self.conditional(node, Declared::default()), self.fields.len());
        let bits = node.get("bits")?;
        let entries = if let Value::Array(_) = bits.value { bits.elements() } else { bits.entries() };
        if entries.is_empty() {
            return node.mistakes.report(bits.span, "this number needs at least one bit field").none();
        }
        let mut fields: Vec<(Field, Range<u32>, Span)> = Vec::new();
        for (field, range, span) in entries.into_iter().filter_map(|entry| self.bit_field(entry, &shared, word, int)) {
            if let Some((other, _, first)) =
                fields.iter().find(|(_, other, _)| other.start < range.end && range.start < other.end)
            {
                let message =
                    format!("the bits of `{}` overlap those of `{}`", field.declared.name, other.declared.name);
                node.mistakes.report(span, message).earlier(*first);
            } else {
                fields.push((field, range, span));
            }
        }
        let first = fields.first()?.0.declared.clone();
        let ones = |range: &Range<u32>| u64::MAX >> (64 - range.len()) << range.start;
        let mask = fields.iter().fold(ones(&(0..int.bits())), |mask, (_, range, _)| mask & !ones(range));
        // The word has the name of its first field, for errors, but cannot be named in an expression.
        self.fields.push(Field {
            declared: first.clone(),
            content: Content::Word(int),
            role: Role::Structure,
            ..shared.clone()
        });
        for (field, ..) in fields {
            self.add(field);
        }
        let name = names::field_name(&format!("{}_reserved", first.rust));
        if mask != 0 && self.claim(&name, &first) {
            let doc = format!("The bits beside `{}` that no field has, in their places.", first.rust);
            let Field { declared, content, .. } =
                Field::generated(&name, &doc, Content::OtherBits { word, int, mask }, first.span);
            self.push(Field { declared, content, is_quiet: true, ..shared });
        }
        Some(())
    }

    fn bit_field(&self, node: Node<'t>, shared: &Field, word: usize, int: Int) -> Option<(Field, Range<u32>, Span)> {
        let (declared, at) = if node.key.is_empty() {
            let node = node.table_of(&keys::BITS)?;
            (declared_by_name(node, names::field_name)?, node.require("at")?)
        } else {
            (super::declared_by_key(node, names::field_name)?, node)
        };
        let range = bit_range(at, int.bits())?;
        let width = range.end - range.start;
        let value = match node.get("as") {
            Some(named) => match self.draft.read_as(named, width)? {
                of if shared.is_big_endian && self.draft.items.enums[of].has_tags() => {
                    let message = "a big-endian bit field would hold the characters of this enum backwards";
                    return node.mistakes.report(named.span, message).help("give it a `tag` field of its own").none();
                }
                of => Type::Enum(of),
            },
            None if matches!(at.value, Value::Integer(_)) => Type::Bool,
            None => Type::Int(Some(Int::holding(width))),
        };
        let mut field = Field {
            declared,
            default: node.get("default").and_then(|default| self.draft.constant(default, &value, 0..=(1 << width) - 1)),
            is_quiet: node.switch("reserved"),
            content: Content::Bits { word, range: range.clone(), value },
            ..shared.clone()
        };
        set_computed(&mut field, node.get("computed"));
        Some((field, range, at.span))
    }
}

/// Applies the key `computed`.
pub fn set_computed(field: &mut Field, computed: Option<Node<'_>>) {
    match computed.and_then(|node| Some((node.boolean()?, node.key_span))) {
        Some((true, span)) => field.is_left_out = Some(span),
        Some((false, _)) => field.is_kept = true,
        None => {}
    }
}

/// The `sizes` key of a record or a block.
pub fn sizes(node: Node<'_>) -> Sizes {
    let Some(sizes) = node.get("sizes") else { return Sizes { bytes: Vec::new(), span: node.key_span } };
    Sizes { bytes: sizes.elements().into_iter().filter_map(Node::size).collect(), span: sizes.span }
}

pub fn alignment(node: Node<'_>) -> Option<usize> {
    let multiple = node.integer(1..=4096)? as usize;
    if multiple.is_power_of_two() {
        Some(multiple)
    } else {
        node.mistakes.report(node.span, "an alignment is a power of two").none()
    }
}

/// `7` or `"0..4"`, within a number of `bits` bits.
fn bit_range(node: Node<'_>, bits: u32) -> Option<Range<u32>> {
    let Value::String(text) = node.value else {
        return node.integer(0..=i128::from(bits - 1)).map(|bit| bit as u32..bit as u32 + 1);
    };
    let range =
        text.split_once("..").and_then(|(start, end)| Some(start.trim().parse().ok()?..end.trim().parse().ok()?));
    range.filter(|range: &Range<u32>| range.start < range.end && range.end <= bits).or_else(|| {
        let message = format!("expected a range of bits within 0..{bits}, such as \"0..4\" for the lowest four");
        node.mistakes.report(node.span, message).none()
    })
}
