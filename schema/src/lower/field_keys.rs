//! Lowers the keys that say how large a field is, where it is, and what its value means.

use super::field_types::shorthand_named;
use super::fields::{FieldList, set_computed};
use crate::ir::{Content, Element, Ending, Extent, Field, Int, Operation, Place, Plain, Role, Type};
use crate::keys::fields::PREFIXES;
use crate::load::node::Node;
use crate::syntax::{Form, Syntax};

const SIZED: &str = "a record, a list, a string or bytes";

impl<'t> FieldList<'_, 't> {
    /// Fills in `field` from the keys of `node`, which are known to be among those of its kind.
    pub fn apply_keys(&mut self, node: Node<'t>, field: &mut Field) {
        let content = field.content.clone();
        let key = |name: &str, applies: bool, to: &str| {
            let value = node.get(name)?;
            if applies {
                Some(value)
            } else {
                node.mistakes.report(value.key_span, format!("`{name}` applies only to {to}")).none()
            }
        };
        let is_list = matches!(content, Content::List(_));
        let is_sized = !matches!(content, Content::Plain(_) | Content::Lists(..));
        field.holds_file = field.held_record().is_some_and(|held| self.draft.items.records[held].is_root());
        if let Some(codec) = self.codec(node) {
            self.apply_codec(codec, field);
        }
        let is_packed = field.packing.is_some();
        let is_measured_early = !is_packed && matches!(content, Content::Bytes | Content::Text | Content::Cstr);

        if let Some(offset) = key("offset", is_sized, SIZED) {
            field.place = self.offset(node, offset, field).map_or(Place::Inline, |offset| Place::Offset(offset.into()));
        } else {
            for name in ["from", "base", "share", "order"] {
                key(name, false, "a field with an `offset`");
            }
            key("align", matches!(content, Content::Pool(_)), "a field with an `offset`, or one with no `type`");
        }
        let is_section_content = matches!(content, Content::List(_) | Content::Pool(_))
            || matches!(content, Content::Bytes) && !field.is_conditional();
        let can_be_section =
            is_section_content && !is_packed && field.is_inline() && field.block.is_none() && field.since == 0;
        if let Some(section) =
            key("section", can_be_section, "a pool, a list or bytes, outside blocks and with no `offset` or codec")
        {
            self.section(section, field);
        }
        let user = vec![self.fields.len()];
        let size_role = if is_measured_early { Role::Length(user.clone()) } else { Role::Slot };
        let is_big_endian = field.is_big_endian;
        let [size, size_prefix] = ["size", "size_prefix"].map(|name| key(name, is_sized, SIZED));
        field.size = self.extent(size, size_prefix, size_role, is_big_endian);
        let has_plain_prefix = matches!(field.size, Extent::Prefix { codec: None, .. });
        if let (Some(given), Extent::Prefix { inclusive, .. }) =
            (key("inclusive", has_plain_prefix, "a `size_prefix` of `u8`, `u16`, `u32` or `u64`"), &mut field.size)
        {
            *inclusive = given.boolean() == Some(true);
        }
        let count_prefix = key("count_prefix", is_list || matches!(content, Content::Pool(_)), "a list");
        field.count = match content {
            Content::Lists(..) => {
                node.require("count").and_then(|count| self.expression(count)).map_or(Extent::None, Extent::Given)
            }
            _ => self.extent(key("count", is_list, "a list"), count_prefix, Role::Length(user.clone()), is_big_endian),
        };
        let has_stride = matches!(content, Content::List(Element::Record(_))) && !is_packed;
        let [stride, stride_prefix] =
            ["stride", "stride_prefix"].map(|name| key(name, has_stride, "a list of records, without a codec"));
        field.stride = self.extent(stride, stride_prefix, Role::Stride(user), is_big_endian);
        // Prefixes and offsets have taken their byte order by now.
        field.is_big_endian = self.draft.is_stored_big_endian(node, field);
        let is_coded = |extent: &Extent| match *extent {
            Extent::Prefix { ref codec, .. } => codec.is_some(),
            Extent::Computed(position) => self.fields[position].codec.is_some(),
            _ => false,
        };
        if let Some(stride) = stride.or(stride_prefix).filter(|_| is_coded(&field.stride)) {
            node.mistakes.report(stride.span, "a stride that the writer fills in has no codec");
        }
        let can_end = is_list
            && !is_packed
            && ["count", "count_prefix", "stride", "stride_prefix"].iter().all(|it| node.get(it).is_none());
        let [until, marker] = ["until", "ends_with"]
            .map(|name| key(name, can_end, "a list with no count, stride or codec of its content"));
        field.ending = self.ending(node, until, marker, field);
        let holds_records = matches!(content, Content::List(Element::Record(_)));
        field.is_backwards = key("backwards", holds_records, "a list of records").and_then(Node::boolean) == Some(true);
        let has_numbers =
            field.held_record().is_none() || field.extents().any(|it| matches!(it, Extent::Prefix { .. }));
        key("endian", has_numbers, "numbers; a record states its own");
        if let (Content::Pool(_), Some(size)) = (&content, field.size.given()) {
            node.mistakes
                .report(size.span, "the writer chooses the size of a pool, so `size` must name an earlier field");
        }

        let number = field.stored_int();
        let can_be_null = number.is_some() || node.get("offset").is_some() && !is_packed;
        if let Some(null) = key("null", can_be_null, "an integer or an offset, but none to content with a codec") {
            field.null = number.or_else(|| self.offset_type(field)).and_then(|int| null.integer(int.range()));
        }
        field.default = node.get("default").and_then(|default| match &content {
            Content::Plain(plain) => self.draft.plain_constant(default, plain),
            _ => node.mistakes.report(default.key_span, "only a number, a tag or an array has a `default`").none(),
        });
        field.is_quiet = node.switch("reserved") || node.get("value").is_some();
        set_computed(field, key("computed", number.is_some(), "an integer"));
        let is_row = matches!(&content, Content::Plain(Plain::Int(int, None)) | Content::List(Element::Plain(Plain::Int(int, None))) if !int.signed);
        field.index =
            key("index", is_row, "unsigned integers").and_then(|index| Some((index.string()?.to_owned(), index.span)));
        let is_bare_number = matches!(field.value_type(), Some(Type::Int(_)))
            && ["null", "default", "index"].iter().all(|other| node.get(other).is_none());
        field.value = key("value", is_bare_number, "an integer with no `as`, `null`, `default` or `index`")
            .and_then(|value| self.expression(value));
        self.apply_checksum(node, field);

        let is_union = matches!(content, Content::Record(of) if self.draft.items.records[of].is_union());
        if is_union && self.record.is_union() {
            node.mistakes.report(field.declared.span, "a variant cannot be a union").help("wrap it in a record");
        } else {
            let select = if is_union { node.require("select") } else { key("select", false, "a union") };
            field.select = select.and_then(|select| self.expression(select));
        }
        if matches!(&content, Content::Plain(plain) if plain.is_long_array())
            && (field.is_conditional() || self.record.is_union())
        {
            node.mistakes
                .report(field.declared.span, "an array that may be absent has at most 32 elements")
                .help("wrap it in a record");
        }
    }

    fn ending(
        &self,
        node: Node<'t>,
        until: Option<Node<'t>>,
        marker: Option<Node<'t>>,
        field: &mut Field,
    ) -> Option<Ending> {
        match (until, marker, node.get("null").or(node.get("section"))) {
            (Some(_), Some(marker), _) => {
                node.mistakes.report(marker.key_span, "give `until` or `ends_with`, not both").none()
            }
            (Some(_), _, Some(empty)) => {
                let message = format!("a list with `until` is never empty, so it has no `{}`", empty.key);
                node.mistakes.report(empty.key_span, message).none()
            }
            (Some(until), ..) => self.expression(until).map(Ending::Until),
            (_, Some(marker), _) if field.codec.is_some() => {
                let message = "a number with a codec may have several spellings, so it is no marker";
                node.mistakes.report(marker.key_span, message).help("end the list with `until`").none()
            }
            _ => {
                let bytes = self.draft.stored_constant(marker?, &field.content, field.is_big_endian)?;
                field.little_endian_bytes = self.draft.stored_constant(marker?, &field.content, false)?;
                Some(Ending::Marker(bytes))
            }
        }
    }

    /// A size, count or stride, given as an expression or as a prefix. A field that it names alone takes `role`.
    fn extent(&mut self, given: Option<Node<'t>>, prefix: Option<Node<'t>>, role: Role, is_big_endian: bool) -> Extent {
        match (given, prefix) {
            (Some(given), Some(prefix)) => {
                given.mistakes.report(prefix.key_span, format!("give `{}` or `{}`, not both", given.key, prefix.key));
                Extent::None
            }
            (None, Some(prefix)) => {
                let name = prefix.choice("prefix type", &PREFIXES).unwrap_or("u32");
                let (name, codec) = shorthand_named(name).map_or((name, None), |(name, codec)| (name, Some(codec)));
                Extent::Prefix { int: Int::named(name).unwrap_or(Int::U32), inclusive: false, is_big_endian, codec }
            }
            (Some(given), None) => {
                let Some(expr) = self.expression(given) else { return Extent::None };
                let Operation::Written(Syntax { form: Form::Name(name), .. }) = &expr.operation else {
                    return Extent::Given(expr);
                };
                match self.positions.get(name).copied().filter(|&field| self.can_be_computed(field, &role)) {
                    Some(field) => self.compute(field, role, given),
                    None => Extent::Given(expr),
                }
            }
            (None, None) => Extent::None,
        }
    }

    fn can_be_computed(&self, position: usize, role: &Role) -> bool {
        let field = &self.fields[position];
        let is_number = match &field.content {
            Content::Plain(Plain::Int(int, None)) => !int.signed,
            Content::Bits { value: Type::Int(_), .. } => matches!(role, Role::Length(_)),
            _ => false,
        };
        is_number
            && !field.is_kept
            && field.value.is_none()
            && field.null.is_none()
            && field.index.is_none()
            && !self.record.is_union()
    }

    fn compute(&mut self, position: usize, role: Role, node: Node<'t>) -> Extent {
        let field = &mut self.fields[position];
        match (&mut field.role, role) {
            (Role::Stored, role) => field.role = role,
            (Role::Length(users), Role::Length(user)) | (Role::Stride(users), Role::Stride(user)) => users.extend(user),
            _ => drop(
                node.mistakes.report(node.span, format!("`{}` measures another field already", field.declared.name)),
            ),
        }
        Extent::Computed(position)
    }

    /// The earlier field that `node` names, which the writer is to fill in.
    pub fn slot(&mut self, node: Node<'t>, also: &[&str]) -> Option<Extent> {
        let name = node.string()?;
        match self.positions.get(name).copied() {
            Some(field) if self.can_be_computed(field, &Role::Slot) => Some(self.compute(field, Role::Slot, node)),
            Some(_) => node
                .mistakes
                .report(node.span, format!("the writer fills `{name}` in, so it must be a plain unsigned integer"))
                .none(),
            None => {
                let earlier = self.fields.iter().map(|field| field.declared.name.as_str());
                node.mistakes.unknown(node.span, "earlier field", name, earlier.chain(also.iter().copied())).none()
            }
        }
    }
}
