//! Types as C++ structs, with their padding spelled out and each offset asserted.

use std::collections::{BTreeMap, HashMap, HashSet};

use dxschema_layout::buffer::{Element, Member, Numeric, Scalar, Shape};

use super::types::{CppType, MAX_SIZE, PADDED_ARRAY, Spelling, scalar_name};
use crate::Result;
use crate::mapping::Mapping;
use crate::names::{Label, Names, Style};
use crate::plan::Item;
use crate::types::{Definition, Form, Types};

/// Spells one of the structs, given what says whether a member hides a name.
pub type Refer<'a> = &'a dyn Fn(usize, &dyn Fn(&str) -> bool) -> String;

/// The structs to be written, before they have names.
pub struct Structs<'a> {
    structs: Vec<(Label, Body)>,
    /// The type of each definition. An empty struct has none, since it would take a byte.
    types: Vec<Option<CppType>>,
    mapping: &'a Mapping,
    /// The user's types that are in use, each with a size that it must have, and its name in HLSL.
    mapped: BTreeMap<(String, u64), String>,
}

impl<'a> Structs<'a> {
    pub fn of(types: &Types<'_>, mapping: &'a Mapping) -> Result<Self> {
        let mut all = Self { structs: Vec::new(), types: Vec::new(), mapping, mapped: BTreeMap::new() };
        // A struct serves both packings if they agree on it.
        let (mut by_content, mut first_forms) = (HashMap::new(), Vec::new());
        for definition in &types.definitions {
            let body = Body::of(definition, &mut all)?;
            let mut ty = CppType::plain(String::new(), body.size, body.alignment());
            if let Some(host) = mapping.structure(definition).filter(|_| body.size > 0) {
                all.mapped
                    .entry((host.to_owned(), body.size))
                    .or_insert_with(|| Label::new(definition.name, Style::Cpp).identifier());
                ty.base.before = host.to_owned();
            } else if body.size > 0 {
                let at = *by_content.entry((&definition.label, body)).or_insert_with_key(|(_, body)| {
                    all.structs.push((label(definition, definition.has_twin, body), body.clone()));
                    first_forms.push(definition.form);
                    all.structs.len() - 1
                });
                if (first_forms[at], definition.form) == (Form::Struct, Form::Element) {
                    all.structs[at].0 = label(definition, false, &all.structs[at].1);
                }
                ty.base.structure = Some(at);
            }
            all.types.push(Some(ty).filter(|ty| ty.size > 0));
        }
        Ok(all)
    }

    /// The struct that is written for a definition.
    pub fn written_for(&self, definition: usize) -> Option<usize> {
        self.types[definition].as_ref()?.base.structure
    }

    /// An item for each, where so many `others` come first.
    pub fn items(&self, others: usize) -> impl Iterator<Item = Item> {
        self.structs.iter().map(move |(label, body)| Item {
            labels: vec![label.clone()],
            needs: body.lines.iter().filter_map(|line| Some(others + line.structure?)).collect(),
        })
    }

    pub fn source(&self, structure: usize, name: &str, refer: Refer<'_>) -> String {
        self.structs[structure].1.source(name, refer)
    }

    /// Asserts the size of each of the user's types.
    pub fn mapped_sizes(&self) -> String {
        let each = self.mapped.iter();
        each.map(|((host, size), hlsl)| format!("static_assert(sizeof({host}) == {size}, \"the size of {hlsl}\");\n"))
            .collect()
    }

    fn numeric(&mut self, numeric: Numeric, member: &Member) -> Option<CppType> {
        let size = numeric.scalar.size();
        if let Some(host) = self.mapping.numeric(numeric, member) {
            self.mapped.entry((host.to_owned(), numeric.data_size().into())).or_insert_with(|| numeric.to_string());
            return Some(CppType::plain(host.to_owned(), numeric.data_size().into(), size.into()));
        }
        let scalar = CppType::plain(scalar_name(numeric.scalar), size.into(), size.into());
        let vector = || scalar.clone().array(numeric.vector_length(), size.into());
        let stride = member.ty.packing.stride(numeric.vector_length() * size);
        match numeric.shape {
            Shape::Scalar => Some(scalar.clone()),
            Shape::Vector(_) => vector(),
            Shape::Matrix { .. } => vector()?.array(numeric.vector_count(), stride.into()),
        }
    }
}

/// Of two layouts neither has the plain name, or code that copies it into a buffer could come to copy the wrong one.
fn label(definition: &Definition<'_>, has_two_layouts: bool, body: &Body) -> Label {
    let mut label = Label::new(&definition.label, Style::Cpp).yielding(definition.form == Form::Buffer);
    if has_two_layouts {
        label.text += if definition.form == Form::Element { "Element" } else { "InCBuffer" };
    }
    // `Light::Light` would be a constructor.
    if body.member_names.contains(&label.identifier()) {
        label.text += "Type";
    }
    label
}

/// What stands between a struct's braces.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Body {
    lines: Vec<Spelling>,
    member_names: Vec<String>,
    /// The name and offset of each member that is no bit field, and its size if that is a `PaddedArray`'s.
    assertions: Vec<(String, u64, Option<u64>)>,
    size: u64,
    /// The alignment that C++ would give it.
    natural_alignment: u64,
    /// The offsets that are less aligned than C++ would have them, with their bits joined.
    misaligned: u64,
    /// The unit that the last line is a bit field of: its type, and the bits in use.
    open_unit: Option<(String, u32, u32)>,
    paddings: usize,
}

impl Body {
    fn of(definition: &Definition<'_>, all: &mut Structs<'_>) -> Result<Self> {
        let is_empty = |inner: Option<usize>| inner.is_some_and(|inner| all.types[inner].is_none());
        let is_padding = |member: &Member| member.name.is_empty() && member.bits.is_some();
        let mut members = definition.members.clone();
        members.retain(|&(member, inner)| member.ty.element_count() > 0 && !is_empty(inner) && !is_padding(member));
        members.sort_by_key(|(member, _)| (member.offset, member.bits.map(|bits| bits.offset)));
        let label = |(member, _): &(&Member, _)| Label::new(&member.name, Style::Cpp).yielding(member.is_base);
        let mut names = Names::default();
        let member_names = names.add_all(&members.iter().map(label).collect::<Vec<_>>());

        let mut body = Self { member_names: member_names.clone(), natural_alignment: 1, ..Self::default() };
        for (name, (member, inner)) in member_names.into_iter().zip(members) {
            let element = match member.ty.element {
                Element::Numeric(numeric) => all.numeric(numeric, member),
                Element::Struct(_) => inner.and_then(|inner| all.types[inner].clone()),
            };
            let refuse = |reason| crate::error::inexpressible("C++", &member.name, definition.name, reason);
            let ty =
                element.and_then(|element| element.with_dimensions(member)).ok_or_else(|| refuse("it is too large"))?;
            body.add(name, member, ty, &mut names).ok_or_else(|| refuse("it overlaps another member"))?;
        }
        body.close_unit();
        if !body.lines.is_empty() {
            body.pad_to(body.size.max(definition.size.into()), &mut names);
            body.note_alignment(body.size, body.natural_alignment);
        }
        Ok(body)
    }

    fn add(&mut self, name: String, member: &Member, ty: CppType, names: &mut Names) -> Option<()> {
        let offset = u64::from(member.offset);
        let continues_unit = member.bits.is_some() && self.open_unit.is_some() && offset + ty.size == self.size;
        if !continues_unit {
            self.close_unit();
            (self.size <= offset && offset + ty.size <= MAX_SIZE).then(|| self.pad_to(offset, names))?;
            self.note_alignment(offset, ty.alignment);
            self.size += ty.size;
        }
        let CppType { base, lengths, size, .. } = ty;
        let comment = match member.ty.element {
            Element::Numeric(numeric) if is_disguised(numeric) => format!(" // {}", member.ty),
            _ => String::new(),
        };
        let Some(bits) = member.bits else {
            let size = base.before.starts_with(PADDED_ARRAY).then_some(size);
            self.lines.push(base.between("", &format!(" {name}{lengths};{comment}")));
            self.assertions.push((name, offset, size));
            return Some(());
        };
        let base = base.before;
        let (used, all) = (self.open_unit.as_ref().map_or(0, |&(_, used, _)| used), 8 * size as u32);
        let end = bits.offset.checked_add(bits.width).filter(|&end| end <= all && bits.width > 0)?;
        self.skip_bits(&base, bits.offset.checked_sub(used)?);
        self.lines.push(format!("{base} {name} : {};{comment}", bits.width).into());
        self.open_unit = Some((base, end, all));
        Some(())
    }

    /// Compilers agree on bit fields that fill their unit.
    fn close_unit(&mut self) {
        if let Some((base, used, all)) = self.open_unit.take() {
            self.skip_bits(&base, all.saturating_sub(used));
        }
    }

    fn skip_bits(&mut self, base: &str, count: u32) {
        self.lines.extend((count > 0).then(|| format!("{base} : {count};").into()));
    }

    fn pad_to(&mut self, offset: u64, names: &mut Names) {
        if offset > self.size {
            let name = names.add(&format!("_padding{}", self.paddings), Style::Cpp);
            self.lines.push(format!("std::uint8_t {name}[{}];", offset - self.size).into());
            (self.size, self.paddings) = (offset, self.paddings + 1);
        }
    }

    fn note_alignment(&mut self, offset: u64, wanted: u64) {
        self.natural_alignment = self.natural_alignment.max(wanted);
        self.misaligned |= offset % wanted;
    }

    /// The largest alignment under which C++ adds no padding of its own.
    fn alignment(&self) -> u64 {
        1 << (self.natural_alignment | self.misaligned).trailing_zeros()
    }

    fn source(&self, name: &str, refer: Refer<'_>) -> String {
        // A member may have the name of a type.
        let members: HashSet<&str> = self.member_names.iter().map(String::as_str).collect();
        let line = |Spelling { before, structure, after }: &Spelling| {
            let inner = structure.map(|inner| refer(inner, &|name| members.contains(name))).unwrap_or_default();
            format!("    {before}{inner}{after}\n")
        };
        let lines: String = self.lines.iter().map(line).collect();
        let mut text = format!("struct {name} {{\n{lines}}};\n");
        if self.misaligned != 0 {
            text = format!("#pragma pack(push, {})\n{text}#pragma pack(pop)\n", self.alignment());
        }
        for (member, offset, size) in &self.assertions {
            text += &format!("static_assert(offsetof({name}, {member}) == {offset});\n");
            text.extend(size.map(|size| format!("static_assert(sizeof({name}::{member}) == {size});\n")));
        }
        text + &format!("static_assert(sizeof({name}) == {});\n", self.size)
    }
}

/// Whether the C++ type hides something about the HLSL type.
fn is_disguised(numeric: Numeric) -> bool {
    matches!(numeric.shape, Shape::Matrix { .. }) || matches!(numeric.scalar, Scalar::Bool | Scalar::Float16)
}
