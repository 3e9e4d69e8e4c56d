//! Reads records and unions: which fields are stored, and where each one is.

use std::ops::Range;

use dxschema_codegen::ir::{Anchor, Content, Extent, Field, Kind, Offset, Place, Selector, Step};
use dxschema_runtime::part::Section;
use dxschema_runtime::support::{Measure, Reader, Source};

use super::checksums::Stored;
use super::contents::{Found, integer};
use super::{Outcome, Stop, Walk, Whole};
use crate::evaluate::Scope;
use crate::node::{Instance, Node};

/// What a record that is being read has for each of its fields.
struct Progress<'a> {
    /// The reader of a block, or of a field that waits for a later one.
    readers: Vec<Option<Reader<'a>>>,
    stored: Vec<Stored>,
}

impl Walk {
    pub(super) fn record<'a>(
        &mut self,
        whole: &mut Whole<'a>,
        reader: &mut Reader<'a>,
        of: usize,
        params: Vec<Option<i128>>,
    ) -> Outcome {
        let mut instance = Box::new(Instance::new(self.tables, of, params));
        self.spend(*reader, instance.values.len() + 4, 0)?;
        match reader.enter(|reader| Ok(self.fields(whole, reader, &mut instance)))? {
            Ok(()) => Ok(Node::Record(instance)),
            Err(stop) => Err(Stop { partial: Some(Node::Record(instance)), ..stop }),
        }
    }

    pub(super) fn union<'a>(
        &mut self,
        whole: &mut Whole<'a>,
        reader: &mut Reader<'a>,
        mut instance: Instance,
        selector: Option<i128>,
    ) -> Outcome {
        let (union, items) = (instance.record(), self.tables.items);
        let Kind::Union { by } = union.kind else { unreachable!("only a union has a selector") };
        let number = |&when: &usize| match by {
            Selector::Enum(of) => items.enums[of].rows[when].value.into(),
            Selector::Tag => when as i128,
        };
        let held = union.fields.iter().position(|it| it.when.iter().any(|when| Some(number(when)) == selector));
        let mut own = union.stated_size.map(|(size, _)| reader.union(size)).transpose()?;
        let (reader, mut stored) = (own.as_mut().unwrap_or(reader), Stored::default());
        let outcome = match held {
            Some(held) => self.field(whole, reader, &union.fields[held], &instance, &mut stored),
            None if union.is_closed => {
                return Err(reader.no_variant(selector.map(|it| Node::of_number(self.tables, &by.value(), it))).into());
            }
            None => self.tail(whole, reader, "unknown").map(Found::Value),
        };
        let (content, error) = match outcome {
            Ok(Found::Value(content)) => (Some(content), None),
            Ok(_) => (None, None),
            Err(Stop { error, partial }) => (partial, Some(error)),
        };
        instance.values[0] = content;
        let node = Node::Union(instance.into(), held);
        if let Some(error) = error { Err(Stop { error, partial: Some(node) }) } else { Ok(node) }
    }

    fn fields<'a>(&mut self, whole: &mut Whole<'a>, reader: &mut Reader<'a>, instance: &mut Instance) -> Outcome<()> {
        let record = instance.record();
        let count = record.fields.len();
        let mut progress = Progress { readers: vec![None; count], stored: vec![Stored::default(); count] };
        instance.revisions.extend(record.growth.as_ref().map(|sizes| (None, revision(reader, &sizes.bytes))));
        for &step in &record.steps {
            let (Step::Read(position) | Step::Defer(position, _) | Step::Resume(position)) = step;
            let field = &record.fields[position];
            let owner = if let Step::Resume(_) = step { Some(position) } else { field.block };
            let mut own = owner.and_then(|owner| progress.readers[owner]).unwrap_or(*reader);
            let start = own.position();
            let outcome = self.step(whole, &mut own, step, instance, &mut progress);
            if !matches!(step, Step::Resume(_)) {
                progress.stored[position].in_place = start..own.position();
            }
            match owner {
                Some(owner) => progress.readers[owner] = Some(own),
                None => *reader = own,
            }
            if let Err(Stop { error, partial }) = outcome {
                instance.values[position] = partial;
                return Err(error.into());
            }
        }
        for (position, field) in record.fields.iter().enumerate() {
            let (scope, Some(value)) = (Scope::of(instance), &field.value) else { continue };
            if scope.field(position).integer().is_none_or(|stored| stored == scope.number(value)) {
                instance.usual.push(position);
            } else if !field.is_optional() {
                instance.values[position] = instance.values[position].take().map(Node::some);
            }
        }
        self.note_checksums(whole, instance, &progress.stored);
        Ok(())
    }

    fn step<'a>(
        &mut self,
        whole: &mut Whole<'a>,
        reader: &mut Reader<'a>,
        step: Step,
        instance: &mut Instance,
        progress: &mut Progress<'a>,
    ) -> Outcome<()> {
        let (Step::Read(position) | Step::Defer(position, _) | Step::Resume(position)) = step;
        let (field, scope) = (&instance.record().fields[position], Scope::of(instance));
        let is_stored = field.conditions.iter().all(|(condition, _)| scope.holds(condition))
            && scope.revision(field.block) as usize >= field.since;
        let found = match (step, &field.content) {
            (Step::Defer(..), _) | (_, Content::Block(_)) if !is_stored => Found::Block(reader.absent()),
            (Step::Defer(_, size), _) => Found::Block(reader.field(&field.declared.rust).defer(size)?),
            _ if !is_stored => Found::Value(Node::absent(self.tables, field)),
            (_, Content::OtherSections) => Found::Value(self.other_sections(whole, instance)?),
            _ => self.field(whole, reader, field, instance, &mut progress.stored[position])?,
        };
        match found {
            Found::Value(node) if field.is_optional() && !matches!(node, Node::Optional(_)) => {
                instance.values[position] = Some(node.some());
            }
            Found::Value(node) => instance.values[position] = Some(node),
            Found::Block(inner) => {
                if let Content::Block(sizes) = &field.content {
                    instance.revisions.push((Some(position), revision(&inner, &sizes.bytes)));
                }
                progress.readers[position] = Some(inner);
            }
            Found::Nothing => {}
        }
        Ok(())
    }

    /// Finds a field that is stored, bounds it and takes its content.
    fn field<'a>(
        &mut self,
        whole: &mut Whole<'a>,
        reader: &mut Reader<'a>,
        declared: &'static Field,
        instance: &Instance,
        stored: &mut Stored,
    ) -> Outcome<Found<'a>> {
        let (scope, label) = (Scope::of(instance), &declared.declared.rust[..]);
        let little = declared.order.as_ref().filter(|order| !scope.holds(order)).map(|_| declared.little_endian());
        let field = little.as_ref().unwrap_or(declared);
        let mut elsewhere = match (&field.place, instance.record().part().and_then(|part| part.sections)) {
            (Place::Offset(offset), _) => Some(self.follow(whole, reader.field(label), field, offset, scope)?),
            (Place::Section(row), Some(kinds)) => {
                whole.directory.map(|directory| directory.section(self.tables.items.enums[kinds].rows[*row].value))
            }
            _ => None,
        };
        let reader = elsewhere.as_mut().unwrap_or(reader).field(label);
        let start = reader.position();
        if field.offset().is_some() && field.null.is_some() && !field.is_collection() && reader.present().is_none() {
            return Ok(Found::Value(Node::Optional(None)));
        }
        let mut bounded = match self.extent(whole, reader, &field.size, (label, "size"), scope)? {
            Some(size) => Some(reader.sized(Measure::is(size))?),
            None => (field.trailer > 0).then(|| reader.leaving(field.trailer)).transpose()?,
        };
        let found = self.content(whole, bounded.as_mut().unwrap_or(reader), (field, declared), instance);
        (stored.content, stored.is_big_endian) = (start..reader.position(), field.is_big_endian);
        found
    }

    fn follow<'a>(
        &mut self,
        whole: &Whole<'a>,
        reader: &mut Reader<'a>,
        field: &Field,
        offset: &Offset,
        scope: Scope<'_>,
    ) -> Outcome<Reader<'a>> {
        let source = match (&offset.anchor, &offset.pool) {
            (Anchor::End { marker, size }, _) => return Ok(reader.last(marker, *size)?),
            (Anchor::Record, _) => Source::RECORD,
            (Anchor::Start, None) => Source::PART,
            (Anchor::Start, Some((name, _))) => {
                Source::pool(whole.pools.iter().find(|(own, _)| own == name).map(|(_, pool)| *pool).unwrap_or_default())
            }
        };
        let source = source.base(offset.base.as_ref().map(|base| scope.number(base)));
        let mut here = *reader;
        let number = self.extent(whole, reader, &offset.stored, (&field.declared.rust, "offset"), scope)?;
        Ok(here.follow(Measure::is(number), field.null.map_or(source, |null| source.null(null as u64)))?)
    }

    /// The value of a size, count, stride or offset. A prefix is read, and claimed as `what` of the field `name`.
    pub(super) fn extent(
        &mut self,
        whole: &Whole<'_>,
        reader: &mut Reader<'_>,
        extent: &Extent,
        (name, what): (&str, &str),
        scope: Scope<'_>,
    ) -> Outcome<Option<i128>> {
        Ok(match extent {
            Extent::None => None,
            Extent::Computed(position) => scope.field(*position).integer().or(Some(0)),
            Extent::Given(expr) | Extent::Solved { expr, .. } => Some(scope.number(expr)),
            Extent::Prefix { .. } if reader.present().is_none() => Some(0),
            Extent::Prefix { int, inclusive, is_big_endian, codec } => {
                let start = reader.position();
                let number = integer(reader, *int, codec.as_ref(), *is_big_endian)?;
                self.claim(whole, start..reader.position(), name, format_args!("{what} {number}"));
                Some(number - if *inclusive { int.bytes as i128 } else { 0 })
            }
        })
    }

    /// The sections that are not the first of a kind that a field has.
    fn other_sections(&mut self, whole: &Whole<'_>, instance: &Instance) -> Outcome {
        let (record, scope) = (instance.record(), Scope::of(instance));
        let Some(kinds) = record.part().and_then(|part| part.sections).map(|of| &self.tables.items.enums[of]) else {
            unreachable!("only a part with sections has others")
        };
        let fields =
            record.fields.iter().filter(|it| it.conditions.iter().all(|(condition, _)| scope.holds(condition)));
        let kind =
            |field: &Field| if let Place::Section(row) = field.place { Some(kinds.rows[row].value) } else { None };
        let (mut unseen, mut others): (Vec<u64>, Vec<Section>) = (fields.filter_map(kind).collect(), Vec::new());
        for (index, section) in whole.directory.iter().flat_map(|directory| directory.sections()).enumerate() {
            let (kind, content) = section?;
            let (start, data) = (content.position(), content.rest());
            self.spend(content, 1, data.len())?;
            let named = kinds.own_rows().find(|row| row.value == kind.into());
            let named = named.map_or_else(|| kind.to_string(), |row| row.declared.name.clone());
            let header: Range<usize> = start - 8..start;
            self.claim(whole, header, &format!("sections[{index}]"), format_args!("{named}, size {}", data.len()));
            if let Some(position) = unseen.iter().position(|&known| known == kind.into()) {
                unseen.swap_remove(position);
            } else {
                self.claim(whole, start..start + data.len(), &format!("other_sections[{}]", others.len()), "");
                others.push(Section::new(kind, data.to_vec()));
            }
        }
        Ok(Node::Sections(others))
    }
}

fn revision(reader: &Reader<'_>, sizes: &[usize]) -> u32 {
    reader.revision(&sizes.iter().map(|&size| size as u32).collect::<Vec<u32>>())
}
