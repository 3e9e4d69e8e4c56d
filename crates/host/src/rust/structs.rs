//! Types as Rust structs that derive `ConstantBuffer` or `Structured`, and have the same offsets.

use std::collections::{HashMap, HashSet};

use dxschema_layout::buffer::{Element, Member, Numeric, Order, Packing, Scalar, Shape};
use dxschema_layout::cbuffer::{Footprint, ROW_SIZE};

use super::arrange::{self, Arrangement, Field, Wanted};
use crate::Result;
use crate::mapping::Mapping;
use crate::names::{Label, Names, Style};
use crate::types::{Definition, Form, Types};

/// The most levels of arrays that the derives accept, with those of vectors and matrices.
const MAX_RANK: usize = 8;

/// A struct, which serves both packings if they agree on it.
struct Item {
    label: Label,
    forms: Vec<Form>,
    content: Content,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Content {
    hlsl_name: String,
    option: Option<&'static str>,
    fields: Vec<FieldText>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct FieldText {
    /// Those of its attribute.
    keys: Vec<String>,
    name: String,
    element: ElementType,
    /// The lengths of the arrays around the element, outermost first.
    lengths: Vec<u32>,
    offset: u32,
    /// The size that it must have, if its type is the user's.
    mapped_size: Option<u32>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum ElementType {
    Named(String),
    Item(usize),
}

impl Item {
    fn source(&self, name: &str, refer: &dyn Fn(usize) -> String) -> String {
        let Self { label: _, forms, content: Content { hlsl_name, option, fields } } = self;
        let derive =
            |form: &Form| if *form == Form::Element { ", dxschema::Structured" } else { ", dxschema::ConstantBuffer" };
        let attribute_name = if forms[0] == Form::Element { "structured" } else { "cbuffer" };
        let attribute = |indent: &str, keys: &[String]| match keys {
            [] => String::new(),
            _ => format!("{indent}#[{attribute_name}({})]\n", keys.join(", ")),
        };
        let mut keys: Vec<_> = forms
            .contains(&Form::Struct)
            .then_some("as_struct")
            .into_iter()
            .chain(*option)
            .map(str::to_owned)
            .collect();
        keys.extend((name != hlsl_name && !hlsl_name.is_empty()).then(|| format!("name = {hlsl_name:?}")));
        let field = |FieldText { keys, name, element, lengths, offset, .. }: &FieldText| {
            let element = match element {
                ElementType::Named(name) => name.clone(),
                ElementType::Item(item) => refer(*item),
            };
            let ty = lengths.iter().rfold(element, |inner, length| format!("[{inner}; {length}]"));
            format!("{}    pub {name}: {ty}, // offset {offset}\n", attribute("    ", keys))
        };
        let (body, checks) = (fields.iter().map(field).collect::<String>(), self.checks(name));
        let (derives, attribute) = (forms.iter().map(derive).collect::<String>(), attribute("", &keys));
        format!(
            "#[derive(Clone, Copy, Debug, PartialEq{derives})]\n{attribute}pub struct {name} {{\n{body}}}\n{checks}"
        )
    }

    /// Asserts that the user's types leave every field in its place.
    fn checks(&self, name: &str) -> String {
        let fields = &self.content.fields;
        let forms = self.forms.iter().filter(|_| fields.iter().any(|field| field.mapped_size.is_some()));
        let check = |FieldText { name, offset, mapped_size, .. }: &FieldText| {
            let size = mapped_size.map(|size| format!(" && layout.member({name:?}).unwrap().size == {size}"));
            format!("    assert!(layout.offset_of({name:?}) == {offset}{});\n", size.unwrap_or_default())
        };
        let each = forms.map(|form| {
            let layout = if *form == Form::Element { "Structured>::ELEMENT_LAYOUT" } else { "ConstantBuffer>::LAYOUT" };
            let checks: String = fields.iter().map(check).collect();
            format!("const _: () = {{\n    let layout = <{name} as dxschema::{layout};\n{checks}}};\n")
        });
        each.collect()
    }
}

/// How a definition has been written.
struct Written {
    ty: ElementType,
    footprint: Option<Footprint>,
    has_16bit: bool,
}

/// The structs to be written, before they have names.
pub struct Structs<'a> {
    mapping: &'a Mapping,
    items: Vec<Item>,
    /// One for each definition.
    written: Vec<Written>,
    /// The items that are structs, and have only one form so far.
    by_content: HashMap<Content, usize>,
}

impl<'m> Structs<'m> {
    pub fn of(types: &Types<'_>, mapping: &'m Mapping) -> Result<Self> {
        let mut all = Self { mapping, items: Vec::new(), written: Vec::new(), by_content: HashMap::new() };
        types.definitions.iter().try_for_each(|definition| all.definition(definition)).map(|()| all)
    }

    /// The struct that is written for a definition.
    pub fn written_for(&self, definition: usize) -> Option<usize> {
        if let ElementType::Item(item) = self.written[definition].ty { Some(item) } else { None }
    }

    pub fn labels(&self) -> impl Iterator<Item = Label> {
        self.items.iter().map(|item| item.label.clone())
    }

    /// `refer` spells another of the structs.
    pub fn source(&self, item: usize, name: &str, refer: &dyn Fn(usize) -> String) -> String {
        self.items[item].source(name, refer)
    }

    fn definition(&mut self, definition: &Definition<'_>) -> Result<()> {
        let refuse = |member: &Member, reason: String| {
            crate::error::inexpressible("Rust", &member.name, definition.name, reason)
        };
        let stuck = |member: &Member| {
            refuse(member, format!("no `packoffset` or padding puts a `{}` at offset {}", member.ty, member.offset))
        };
        let members: Vec<_> =
            definition.members.iter().filter(|(member, _)| member.ty.element_count() > 0).copied().collect();
        let packing = if definition.form == Form::Element { Packing::Structured } else { Packing::Constant };
        let (mut wanted, mut has_16bit): (Vec<Wanted<'_>>, _) = (Vec::new(), false);
        for &(member, inner) in &members {
            let (inner, stride) = (inner.map(|inner| &self.written[inner]), member.ty.element_stride());
            let footprint = inner.and_then(|inner| inner.footprint);
            if member.ty.element_count() > 1
                && footprint.is_some_and(|own| u64::from(packing.stride(own.size())) != stride)
            {
                return Err(refuse(member, format!("its elements are {stride} bytes apart")));
            }
            has_16bit |= inner.is_some_and(|inner| inner.has_16bit)
                || matches!(member.ty.element, Element::Numeric(numeric) if numeric.scalar.size() == 2);
            wanted.push((member, footprint));
        }
        let (found, footprint, option) = if definition.form == Form::Buffer {
            let found = arrange::buffer(&wanted, has_16bit).map_err(stuck)?;
            let option = (found.rules.native_16bit && !has_16bit).then_some("enable_16bit_types");
            (found, None, option)
        } else {
            let (found, footprint) = arrange::structure(&wanted, has_16bit, packing).map_err(stuck)?;
            if let Some(&(last, _)) =
                wanted.last().filter(|_| packing == Packing::Structured && footprint.size() != definition.size)
            {
                return Err(refuse(last, format!("the struct goes on after it, to {} bytes", definition.size)));
            }
            let option = (found.rules.default_order == Order::RowMajor).then_some("row_major");
            (found, Some(footprint), option)
        };
        let fields = self.fields(&found, &members).map_err(|(member, reason)| refuse(member, reason))?;
        let ty = match self.mapping.structure(definition) {
            Some(host) => ElementType::Named(host.to_owned()),
            None => ElementType::Item(
                self.item(definition, Content { hlsl_name: definition.name.to_owned(), option, fields }),
            ),
        };
        self.written.push(Written { ty, footprint, has_16bit });
        Ok(())
    }

    fn item(&mut self, Definition { form, label, has_twin, .. }: &Definition<'_>, content: Content) -> usize {
        if *form == Form::Element
            && let Some(shared) = self.by_content.remove(&content)
        {
            self.items[shared].forms.push(*form);
            return shared;
        }
        if *form == Form::Struct {
            self.by_content.insert(content.clone(), self.items.len());
        }
        // The other twin can keep the plain name, since its trait tells it from this one.
        let suffix = if *has_twin && *form == Form::Element { "_Element" } else { "" };
        let label = Label::new(format!("{label}{suffix}"), Style::RustType);
        self.items.push(Item { label: label.yielding(*form == Form::Buffer), forms: vec![*form], content });
        self.items.len() - 1
    }

    fn fields<'a>(
        &self,
        arrangement: &'a Arrangement,
        members: &[(&Member, Option<usize>)],
    ) -> std::result::Result<Vec<FieldText>, (&'a Member, String)> {
        let (mut fields, mut names, mut hlsl_names) = (Vec::new(), Names::default(), HashSet::new());
        let is_named =
            |field: &Field| field.position.is_some() && !field.member.is_base && !field.member.name.is_empty();
        let declared: Vec<_> =
            arrangement.fields.iter().filter(|field| is_named(field)).map(|field| &field.member.name).collect();
        let labels: Vec<_> = declared.iter().map(|name| Label::new(*name, Style::RustField)).collect();
        let (mut identifiers, declared) = (names.add_all(&labels).into_iter(), HashSet::<_>::from_iter(declared));
        for field @ Field { member, position, has_packoffset } in &arrangement.fields {
            let (mut keys, is_named) = (Vec::new(), is_named(field));
            let stem =
                Label::new(if member.is_base { &member.name } else { "_padding" }, Style::RustField).identifier();
            // To the derives, a base or padding has its field's name in HLSL too, which no member may have.
            let unused =
                || std::iter::repeat_with(|| names.add(&stem, Style::RustField)).find(|it| !declared.contains(it));
            let name = is_named.then(|| identifiers.next()).flatten().or_else(unused).unwrap_or_default();
            let hlsl_name = if is_named { member.name.clone() } else { name.clone() };
            if !hlsl_name.is_empty() && !hlsl_names.insert(hlsl_name.clone()) {
                return Err((member, "another member has its name".to_owned()));
            }
            keys.extend((name != hlsl_name).then(|| format!("name = {hlsl_name:?}")));
            if *has_packoffset {
                let component = ["", ".y", ".z", ".w"][(member.offset % ROW_SIZE / 4) as usize];
                keys.push(format!("packoffset(c{}{component})", member.offset / ROW_SIZE));
                if let Element::Numeric(numeric) = member.ty.element {
                    keys.extend(numeric.misalignment(member.offset, member.size).map(|_| "misaligned".to_owned()));
                }
            }
            keys.extend(member.is_base.then(|| "base".to_owned()));
            keys.extend(member.bits.map(|bits| format!("bits = {}", bits.width)));
            let mut lengths = member.ty.dimensions.clone();
            let (element, is_mapped) = match (&member.ty.element, position.and_then(|at| members[at].1)) {
                (&Element::Numeric(numeric), _) => {
                    let mapped = self.mapping.numeric(numeric, member).filter(|_| position.is_some());
                    keys.extend(
                        match (mapped, numeric.shape) {
                            (Some(_), Shape::Matrix { order, .. }) => Some(order.name()),
                            (Some(_), Shape::Vector(_)) => None,
                            _ => reading(numeric, &mut lengths, arrangement.rules.default_order),
                        }
                        .map(str::to_owned),
                    );
                    keys.extend(numeric.scalar.is_min_precision().then(|| "min16".to_owned()));
                    (
                        mapped.or(scalar(numeric.scalar)).map(|name| ElementType::Named(name.to_owned())),
                        mapped.is_some(),
                    )
                }
                (_, inner) => {
                    let ty = inner.map(|inner| self.written[inner].ty.clone());
                    (ty.clone(), matches!(ty, Some(ElementType::Named(_))))
                }
            };
            let element = element.ok_or_else(|| (member, format!("it has no type for a `{}`", member.ty)))?;
            if lengths.len() > MAX_RANK {
                return Err((member, format!("it needs more than {MAX_RANK} levels of arrays")));
            }
            let mapped_size = is_mapped.then_some(member.size);
            fields.push(FieldText { keys, name, element, lengths, offset: member.offset, mapped_size });
        }
        Ok(fields)
    }
}

/// Adds the levels of a vector or matrix to `lengths`, and returns the attribute that they need to be read as one.
fn reading(numeric: Numeric, lengths: &mut Vec<u32>, default_order: Order) -> Option<&'static str> {
    let (levels, key, has_default_order) = match numeric.shape {
        Shape::Scalar => (0, "array", true),
        // The derives know no vector this long, and a structured buffer stores it like an array.
        Shape::Vector(length @ 5..) => {
            lengths.push(length.into());
            (0, "array", true)
        }
        Shape::Vector(_) => (1, "vector", true),
        Shape::Matrix { order, .. } => (2, order.name(), order == default_order),
    };
    lengths.extend(&[numeric.vector_count(), numeric.vector_length()][2 - levels..]);
    let natural_levels = lengths.iter().rev().take(2).take_while(|length| (2..=4).contains(*length)).count();
    (levels != natural_levels || !has_default_order).then_some(key)
}

pub fn scalar(scalar: Scalar) -> Option<&'static str> {
    Some(match scalar {
        Scalar::Bool => "bool",
        Scalar::Int16 => "i16",
        Scalar::Int | Scalar::Min16Int | Scalar::Min12Int => "i32",
        Scalar::Int64 => "i64",
        Scalar::Uint16 => "u16",
        Scalar::Uint | Scalar::Min16Uint => "u32",
        Scalar::Uint64 => "u64",
        Scalar::Float16 => "dxschema::cbuffer::Half",
        Scalar::Float | Scalar::Min16Float | Scalar::Min10Float => "f32",
        Scalar::Double => "f64",
        _ => return None,
    })
}
