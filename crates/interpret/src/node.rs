//! A model whose type is known only at run time.

use std::fmt;

use dxschema_codegen::ir::{self, Constant, Content, Element, Int, Plain, Type};
use dxschema_runtime::part::{Layout, Section};
use dxschema_runtime::support::fmt_flags;
use dxschema_runtime::visit::{Field, Fields, Names, Sequence, Symbolic, Value, ValueMut, Visit};
use dxschema_runtime::{Name, Tag};

use crate::tables::Tables;

/// Generated models show a byte array of this length as bytes, and a shorter one as numbers.
const SHORTEST_BYTE_STRING: usize = 16;

pub enum Node {
    Bool(bool),
    Integer(i128),
    F32(f32),
    F64(f64),
    Tag(Tag),
    Enum(Named),
    Flags(Named),
    Name(Name),
    Bytes(Vec<u8>),
    Optional(Option<Box<Node>>),
    List(List),
    Record(Box<Instance>),
    /// A union, and the position of the variant that it holds, unless that is unknown.
    Union(Box<Instance>, Option<usize>),
    Sections(Vec<Section>),
}

pub struct Named(u64, &'static [(&'static str, u64)]);

#[derive(Default)]
pub struct List {
    pub elements: Vec<Node>,
    pub stride: usize,
}

/// One record or union, with all that its expressions can see.
pub struct Instance {
    pub tables: &'static Tables,
    pub of: usize,
    /// One for each field that has been read, also those that a model leaves out. A union has only what it holds.
    pub values: Vec<Option<Node>>,
    pub params: Vec<Option<i128>>,
    /// Of each block with `sizes`, and of the record itself.
    pub revisions: Vec<(Option<usize>, u32)>,
    /// The fields that are what their `value` says.
    pub usual: Vec<usize>,
    /// For a part or a file, its wrong checksums.
    pub layout: Option<Box<Layout>>,
}

impl Instance {
    pub fn new(tables: &'static Tables, of: usize, params: Vec<Option<i128>>) -> Self {
        let record = &tables.items.records[of];
        let values = (0..if record.is_union() { 1 } else { record.fields.len() }).map(|_| None).collect();
        Self { tables, of, values, params, revisions: Vec::new(), usual: Vec::new(), layout: None }
    }

    pub fn record(&self) -> &'static ir::Record {
        &self.tables.items.records[self.of]
    }
}

impl Node {
    /// The value of a number, a condition, a tag or an enum.
    pub fn of_number(tables: &'static Tables, value: &Type, number: i128) -> Self {
        match *value {
            Type::Bool => Self::Bool(number != 0),
            Type::Tag => Self::Tag(Tag((number as u32).to_le_bytes())),
            Type::Enum(of) if tables.items.enums[of].is_flags => Self::Flags(Named(number as u64, &tables.rows[of])),
            Type::Enum(of) => Self::Enum(Named(number as u64, &tables.rows[of])),
            _ => Self::Integer(number),
        }
    }

    pub fn of_float(bytes: usize, number: f64) -> Self {
        if bytes == 4 { Self::F32(number as f32) } else { Self::F64(number) }
    }

    pub fn of_array(element: &Type, elements: Vec<Self>) -> Self {
        if *element != Type::Int(Some(Int::holding(8))) || elements.len() < SHORTEST_BYTE_STRING {
            return Self::List(List { elements, stride: 0 });
        }
        Self::Bytes(elements.iter().map(|it| it.number().unwrap_or(0) as u8).collect())
    }

    pub fn of_list(element: &Element, list: List) -> Self {
        if !is_byte(element) {
            return Self::List(list);
        }
        Self::Bytes(list.elements.iter().map(|it| it.number().unwrap_or(0) as u8).collect())
    }

    pub fn some(self) -> Self {
        Self::Optional(Some(Box::new(self)))
    }

    /// What it holds, unless it is absent.
    pub fn present(&self) -> Option<&Self> {
        if let Self::Optional(inner) = self { inner.as_deref() } else { Some(self) }
    }

    pub fn number(&self) -> Option<i128> {
        Some(match self.present()? {
            Self::Bool(bit) => (*bit).into(),
            Self::Integer(number) => *number,
            Self::Tag(tag) => u32::from_le_bytes(tag.0).into(),
            Self::Enum(named) | Self::Flags(named) => named.0.into(),
            _ => return None,
        })
    }

    /// What a field has when it is not stored.
    pub fn absent(tables: &'static Tables, field: &ir::Field) -> Self {
        match &field.content {
            _ if field.is_optional() => Self::Optional(None),
            Content::List(element) => Self::of_list(element, List::default()),
            Content::Lists(element, count) => {
                let elements = (0..*count).map(|_| Self::of_list(element, List::default())).collect();
                Self::List(List { elements, stride: 0 })
            }
            Content::Bytes | Content::Tail => Self::Bytes(Vec::new()),
            Content::OtherSections => Self::Sections(Vec::new()),
            _ => Self::of_number(tables, &field.value_type().unwrap_or(Type::Int(None)), 0),
        }
    }

    /// What a field has in a new model.
    fn blank(tables: &'static Tables, field: &ir::Field) -> Self {
        let default = field.default.as_ref().filter(|_| !field.is_conditional());
        match field.value_type() {
            _ if field.value.is_some() => Self::Optional(None),
            Some(value) if default.is_some() && field.is_optional() => Self::constant(tables, &value, default).some(),
            Some(value) if value != Type::List && !field.is_optional() => Self::constant(tables, &value, default),
            _ => Self::absent(tables, field),
        }
    }

    /// A constant, or else the default of its type.
    fn constant(tables: &'static Tables, value: &Type, constant: Option<&Constant>) -> Self {
        let number = match (value, constant) {
            (Type::Array(element, count), _) => {
                let given = if let Some(Constant::Array(given)) = constant { &given[..] } else { &[] };
                let each = (0..*count).map(|at| Self::constant(tables, element, given.get(at).or(given.first())));
                return Self::of_array(element, each.collect());
            }
            (Type::Float { bytes }, Some(Constant::Float(number))) => return Self::of_float(*bytes, *number),
            (Type::Float { bytes }, _) => return Self::of_float(*bytes, 0.0),
            (Type::Text, _) => return Self::Name(Name::default()),
            (Type::Record(of), _) => {
                let mut instance = Box::new(Instance::new(tables, *of, Vec::new()));
                if instance.record().is_union() {
                    instance.values[0] = Some(Self::Bytes(Vec::new()));
                    return Self::Union(instance, None);
                }
                instance.values = instance.record().fields.iter().map(|it| Some(Self::blank(tables, it))).collect();
                return Self::Record(instance);
            }
            (Type::Enum(of), Some(Constant::Rows(rows))) => {
                rows.iter().fold(0, |all, &row| all | tables.items.enums[*of].rows[row].value).into()
            }
            (_, Some(Constant::Integer(number))) => *number,
            (_, Some(Constant::Tag(tag))) => u32::from_le_bytes(*tag).into(),
            (_, constant) => constant.is_some().into(),
        };
        Self::of_number(tables, value, number)
    }
}

pub fn is_byte(element: &Element) -> bool {
    matches!(element, Element::Plain(Plain::Int(Int { signed: false, bytes: 1 }, None)))
}

/// A single value as a message shows it, and the start of a list.
impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LISTED: usize = 8;
        match self {
            Self::Bool(bit) => bit.fmt(out),
            Self::Integer(number) => number.fmt(out),
            Self::F32(number) => number.fmt(out),
            Self::F64(number) => number.fmt(out),
            Self::Tag(tag) => tag.fmt(out),
            Self::Enum(named) => match named.names().name_of(named.0) {
                Some(name) => name.fmt(out),
                None => named.0.fmt(out),
            },
            Self::Flags(named) => fmt_flags(named.0, named.names(), out),
            Self::Name(name) => name.fmt(out),
            Self::Optional(Some(inner)) => inner.fmt(out),
            Self::Optional(None) => "none".fmt(out),
            Self::List(List { elements, .. }) => {
                let first: Vec<String> = elements.iter().take(LISTED).map(Self::to_string).collect();
                write!(out, "[{}{}]", first.join(", "), if elements.len() > LISTED { ", …" } else { "" })
            }
            Self::Bytes(_) | Self::Record(_) | Self::Union(..) | Self::Sections(_) => Ok(()),
        }
    }
}

impl Visit for Node {
    fn value(&self) -> Value<'_> {
        match self {
            Self::Bool(bit) => Value::Bool(*bit),
            Self::Integer(number) => Value::Integer(*number),
            Self::F32(number) => Value::F32(*number),
            Self::F64(number) => Value::F64(*number),
            Self::Tag(tag) => Value::Tag(*tag),
            Self::Enum(named) => Value::Enum(named),
            Self::Flags(named) => Value::Flags(named),
            Self::Name(name) => Value::Name(name),
            Self::Bytes(bytes) => Value::Bytes(bytes),
            Self::Optional(inner) => Value::Optional(inner.as_deref().map(|it| it as &dyn Visit)),
            Self::List(list) => Value::List(list),
            Self::Record(instance) => Value::Record(&**instance),
            Self::Union(instance, variant) => {
                let name = variant.map_or("unknown", |variant| &instance.record().fields[variant].declared.rust);
                Value::Variant(name, instance.values[0].as_ref().map_or(&None::<u8>, |it| it as &dyn Visit))
            }
            Self::Sections(sections) => sections.value(),
        }
    }

    // No one outside this crate can borrow a model for changing.
    fn value_mut(&mut self) -> ValueMut<'_> {
        ValueMut::FixedBytes(&mut [])
    }
}

impl Symbolic for Named {
    fn number(&self) -> u64 {
        self.0
    }

    fn set_number(&mut self, _: u64) -> bool {
        false
    }

    fn names(&self) -> Names {
        Names::listed(self.1)
    }
}

impl Sequence for List {
    fn count(&self) -> usize {
        self.elements.len()
    }

    fn element(&self, index: usize) -> Option<&dyn Visit> {
        Some(self.elements.get(index)?)
    }

    fn element_mut(&mut self, _: usize) -> Option<&mut dyn Visit> {
        None
    }

    fn resize(&mut self, _: usize) -> bool {
        false
    }
}

impl Fields for Instance {
    fn fields(&self) -> &'static [Field] {
        &self.tables.models[self.of].0
    }

    /// A field past the place where reading stopped is missing.
    fn field(&self, position: usize) -> Option<&dyn Visit> {
        let position = *self.tables.models[self.of].1.get(position)?;
        if self.record().fields[position].value.is_some() && self.usual.contains(&position) {
            return Some(&None::<u8>);
        }
        Some(self.values[position].as_ref()?)
    }

    fn field_mut(&mut self, _: usize) -> Option<&mut dyn Visit> {
        None
    }

    fn defaults(&self) -> Box<dyn Fields> {
        let blank = |(field, value): (_, &Option<Node>)| value.as_ref().map(|_| Node::blank(self.tables, field));
        let values = self.record().fields.iter().zip(&self.values).map(blank).collect();
        Box::new(Self { values, ..Self::new(self.tables, self.of, Vec::new()) })
    }
}
