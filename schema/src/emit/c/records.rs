//! Emits records, parts, files and unions: packed structs with their assertions, constants and accessors.

use std::collections::HashSet;

use super::Header;
use super::layout::{Emitted, Measurer, Member, Shape, Stored};
use super::spelling::{comment, int_type, integer, joined, string, tag, type_name};
use super::variants::{self, Variant};
use crate::ir::{Anchor, Constant, Content, Field, Int, Plain, Record, Type};

impl Header<'_> {
    /// Writes a record, after those that stand inside it.
    pub(super) fn record(&mut self, position: usize) {
        if self.emitted.contains_key(&position) {
            return;
        }
        let record = &self.items.records[position];
        record
            .fields
            .iter()
            .filter(|field| field.offset().is_none() && !field.is_recursive)
            .filter_map(Field::held_record)
            .for_each(|held| self.record(held));
        let name = type_name(self.items, &record.declared);
        let emitted = if record.is_union() { self.union(record, name) } else { self.structs(position, &name) };
        self.emitted.insert(position, emitted);
    }

    fn measurer(&self) -> Measurer<'_> {
        Measurer { items: self.items, emitted: &self.emitted }
    }

    fn union(&mut self, union: &Record, name: String) -> Option<Emitted> {
        let Some((size @ 1.., _)) = union.stated_size else {
            self.left_out.push(format!("`{}` is left out: it is a union with no `size`.", union.declared.name));
            return None;
        };
        let mut members = self.measurer().union(union, size);
        members.push(Member { field: usize::MAX, name: "bytes".to_owned(), stored: Stored::bytes(size), offset: 0 });
        let shape = &mut Shape { members, size, ..Shape::default() };
        self.declare("union", union, &name, shape, "");
        self.accessors(union, &name, shape);
        Some(Emitted { name, size, is_exact: true })
    }

    /// Writes a struct for each layout of a record, or for as much of it as has a fixed place.
    fn structs(&mut self, position: usize, name: &str) -> Option<Emitted> {
        let record = &self.items.records[position];
        let (mut whole, mut omissions) = (None, Vec::new());
        for variant in variants::of(self.items, record, self.tags.get(&position).map_or(&[], Vec::as_slice)) {
            let mut shape = self.measurer().record(record, &variant.is_stored);
            let mut names: Vec<String> = variant.names.iter().map(|suffix| joined(name, suffix)).collect();
            names.extend(names.is_empty().then(|| name.to_owned()));
            if let Some(cut) = shape.cut.map(|cut| &record.fields[cut].declared.name) {
                names.iter_mut().for_each(|name| *name = joined(name, "head"));
                omissions.push(match shape.size {
                    0 => format!("is left out: the place or size of `{cut}` varies"),
                    _ => format!(
                        "is left out from `{cut}` on, whose place or size varies; `{}` has what comes before",
                        names[0]
                    ),
                });
            } else if variant.names.is_empty() && shape.size > 0 {
                whole = Some(Emitted { name: name.to_owned(), size: shape.size, is_exact: !shape.has_tail });
            } else if shape.size == 0 && variant.names.is_empty() {
                omissions.push("is left out: it has no bytes".to_owned());
            }
            if shape.size > 0 {
                self.declare("struct", record, &names[0], &mut shape, &note(record, &variant));
                for alias in &names[1..] {
                    let alias = self.claim(alias.clone(), record.declared.span);
                    self.text += &format!("typedef {} {alias};\n", names[0]);
                }
                self.accessors(record, &names[0], &shape);
            }
        }
        omissions.dedup();
        self.left_out.extend(omissions.iter().map(|omission| format!("`{}` {omission}.", record.declared.name)));
        self.constants(record, name);
        whole
    }

    /// Writes a struct or union, and the assertions that the compiler lays it out as the schema does.
    fn declare(&mut self, keyword: &str, record: &Record, name: &str, shape: &mut Shape, note: &str) {
        self.claim(name.to_owned(), record.declared.span);
        // In C++ no member may have the name of a type that the struct uses.
        let mut taken: HashSet<String> =
            shape.members.iter().map(|it| it.stored.element.clone()).chain([name.into()]).collect();
        let (mut members, mut assertions) = (String::new(), String::new());
        for member in &mut shape.members {
            while !taken.insert(member.name.clone()) {
                member.name.push('_');
            }
            let Member { name: own, stored, offset, field } = member;
            let lengths: String = stored.lengths.iter().map(|length| format!("[{length}]")).collect();
            members += &comment(
                &record.fields.get(*field).map(|field| self.describe(field, stored)).unwrap_or_default(),
                "    ",
            );
            members += &format!("    {} {own}{lengths};\n", stored.element);
            if *offset > 0 {
                assertions += &format!("static_assert(offsetof({name}, {own}) == {offset}, \"{name}\");\n");
            }
        }
        let (doc, size) = (comment(&format!("{} {note}", record.declared.doc), ""), shape.size);
        self.text += &format!("\n{doc}typedef {keyword} {name} {{\n{members}}} {name};\n");
        self.text += &format!("static_assert(sizeof({name}) == {size}, \"{name}\");\n{assertions}");
    }

    /// What the comment on a member says.
    fn describe(&self, field: &Field, stored: &Stored) -> String {
        let mut text =
            if matches!(field.content, Content::Word(_)) { String::new() } else { field.declared.doc.clone() };
        if let Some(Plain::Int(_, Some(of))) = field.plain().map(Plain::scalar).filter(|_| field.is_inline()) {
            let named = type_name(self.items, &self.items.enums[*of].declared);
            text.extend((named != stored.element).then(|| format!(" See {named}.")));
        }
        if let Some(offset) = field.offset() {
            let from = match &offset.pool {
                Some((pool, _)) => format!("the pool `{pool}`"),
                None if offset.anchor == Anchor::Record => "the start of this record".to_owned(),
                None => "the start of the part or file".to_owned(),
            };
            let base = offset.base.as_ref().map(|base| format!(", plus {}", self.items.text(base.span)));
            text += &format!(" The offset counts from {from}{}.", base.unwrap_or_default());
        }
        text.extend(field.codec.as_ref().map(|codec| format!(" Stored as {}.", codec.name())));
        text.extend((field.since > 0).then(|| format!(" Stored from revision {} on.", field.since)));
        text.extend(field.is_big_endian.then_some(" Big-endian."));
        text
    }

    /// Writes the getters and setters of bit fields and of big-endian integers.
    fn accessors(&mut self, record: &Record, name: &str, shape: &Shape) {
        for member in &shape.members {
            let (Some(int), Some(field)) = (member.stored.int, record.fields.get(member.field)) else { continue };
            let (place, size, is_bytes) =
                (format!("record->{}", member.name), int.bytes, !member.stored.lengths.is_empty());
            let load = if is_bytes { format!("dxschema_load_big({place}, {size})") } else { cast("uint64_t", &place) };
            let store = |value: &str| match is_bytes {
                true => format!("dxschema_store_big({place}, {size}, {value});"),
                false => format!("{place} = {};", cast(&member.stored.element, value)),
            };
            if is_bytes && !matches!(field.content, Content::Word(_)) {
                let value = int_type(int);
                self.accessor_pair(
                    name,
                    &member.name,
                    field,
                    &value,
                    &cast(&value, &load),
                    &store(&cast("uint64_t", "value")),
                );
            }
            for bits in &record.fields[member.field + 1..] {
                let Content::Bits { word, range, value } = &bits.content else { break };
                let value = match value {
                    _ if *word != member.field => break,
                    Type::Enum(of) => type_name(self.items, &self.items.enums[*of].declared),
                    Type::Int(Some(int)) => int_type(*int),
                    _ => "bool".to_owned(),
                };
                let (start, mask) =
                    (range.start, format!("UINT64_C({:#X})", u64::MAX >> (64 - range.len()) << range.start));
                let get = cast(&value, &format!("({load} & {mask}) >> {start}"));
                let set = store(&format!("({load} & ~{mask}) | ({} << {start} & {mask})", cast("uint64_t", "value")));
                self.text += &comment(&bits.declared.doc, "");
                self.accessor_pair(name, &bits.declared.name, bits, &value, &get, &set);
            }
        }
    }

    fn accessor_pair(&mut self, owner: &str, name: &str, field: &Field, value: &str, get: &str, set: &str) {
        let (getter, setter) =
            (format!("{value} @(const {owner} *record)"), format!("void @({owner} *record, {value} value)"));
        self.function(owner, &format!("get_{name}"), &field.declared, &getter, &format!("return {get};"));
        self.function(owner, &format!("set_{name}"), &field.declared, &setter, set);
    }

    /// Writes a record's tags, the sizes of its revisions, and the values that its fields single out.
    fn constants(&mut self, record: &Record, name: &str) {
        if let Some(part) = record.part() {
            self.define(name, "tag", &record.declared, &tag(part.tags[0].0));
            self.define_list(
                name,
                "each_tag",
                &record.declared,
                part.tags.iter().map(|(it, _)| format!("{}, {}", tag(*it), string(it))),
            );
        }
        let blocks = record.fields.iter().filter_map(|field| match &field.content {
            Content::Block(sizes) => Some((joined(name, &field.declared.name), sizes)),
            _ => None,
        });
        for (owner, sizes) in record.growth.iter().map(|sizes| (name.to_owned(), sizes)).chain(blocks) {
            for (revision, size) in sizes.bytes.iter().enumerate() {
                self.define(&owner, &format!("revision_{revision}_size"), &record.declared, &size.to_string());
            }
        }
        for field in &record.fields {
            let (owner, declared) = (joined(name, &field.declared.name), &field.declared);
            let int = field.stored_int().unwrap_or(Int::holding(64));
            let default = match &field.default {
                Some(Constant::Integer(value)) => Some(integer(*value, int)),
                Some(Constant::Tag(bytes)) => Some(tag(*bytes)),
                _ => None,
            };
            let magic = if let (Content::Magic(bytes), None) = (&field.content, &field.order) {
                Some(string(bytes))
            } else {
                None
            };
            for (what, value) in
                [("default", default), ("null", field.null.map(|null| integer(null, int))), ("bytes", magic)]
            {
                value.map(|value| self.define(&owner, what, declared, &value));
            }
        }
    }
}

fn cast(to: &str, value: &str) -> String {
    format!("DXSCHEMA_CAST({to}, {value})")
}

/// Says when a layout applies, if the record has several.
fn note(record: &Record, variant: &Variant) -> String {
    let mut facts: Vec<String> = Vec::new();
    for (field, is_stored) in record.fields.iter().zip(&variant.is_stored).filter(|_| !variant.names.is_empty()) {
        let texts: Vec<&str> = field.conditions.iter().map(|(_, text)| text.trim()).collect();
        let fact = is_stored.filter(|_| !texts.is_empty()).map(|holds| format!("`{}` is {holds}", texts.join(" && ")));
        facts.extend(fact.filter(|fact| !facts.contains(fact)));
    }
    if facts.is_empty() { String::new() } else { format!("This is its layout where {}.", facts.join(" and ")) }
}
