//! The types of a set of shaders, each once.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use dxschema_layout::buffer::{Bits, Buffer, Element, LONE_ELEMENT, Member, Numeric, Order, Packing, Shape, Struct};
use dxschema_shader::hlsl::{Constant, Enumeration};

use crate::shader::Shader;

/// What a type is laid out as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// A `cbuffer`.
    Buffer,
    /// A struct in a constant buffer.
    Struct,
    /// A struct in a structured buffer, payload or record.
    Element,
}

/// A type to be written.
pub struct Definition<'a> {
    pub form: Form,
    /// Its name in HLSL.
    pub name: &'a str,
    /// What its identifier is made of.
    pub label: String,
    pub size: u32,
    /// Each with the position of its struct's definition.
    pub members: Vec<(&'a Member, Option<usize>)>,
    /// Whether the same struct lies both in a constant buffer and in an element.
    pub has_twin: bool,
}

/// What source declares beside its types.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Constant(&'a Constant),
    Enumeration(&'a Enumeration),
}

/// The positions of what one shader has.
#[derive(Clone, Default)]
pub struct Used {
    pub definitions: Vec<usize>,
    pub values: Vec<usize>,
}

/// What must agree for two members to be the same, whichever compiler describes them.
#[derive(Clone, PartialEq, Eq, Hash)]
struct MemberKey<'a> {
    name: &'a str,
    offset: u32,
    numeric: Option<Numeric>,
    /// The number of its struct's content. Compilers spell the name of a template's instance differently.
    inner: Option<usize>,
    /// FXC multiplies an array's dimensions into one.
    length: Option<u64>,
    bits: Option<Bits>,
}

impl MemberKey<'_> {
    /// Without what depends on the packing. An inner struct is compared under its own name.
    fn unplaced(self) -> Self {
        let numeric = self.numeric.map(|own| match own.shape {
            Shape::Matrix { rows, columns, .. } => Numeric::matrix(own.scalar, rows, columns, Order::ColumnMajor),
            _ => own,
        });
        Self { offset: 0, numeric, inner: None, ..self }
    }
}

/// The members, and the size where all compilers agree on it.
type Content<'a> = (Vec<MemberKey<'a>>, Option<u32>);

/// Definitions, each after those that it uses.
#[derive(Default)]
pub struct Types<'a> {
    pub definitions: Vec<Definition<'a>>,
    /// The distinct enums and constants.
    pub values: Vec<Value<'a>>,
    /// One for each shader.
    pub used: Vec<Used>,
    /// A number for each distinct content.
    contents: HashMap<Content<'a>, usize>,
    /// That number, for each definition.
    content_of: Vec<usize>,
    by_content: HashMap<(Form, String, usize), usize>,
    by_address: HashMap<*const Struct, usize>,
}

impl<'a> Types<'a> {
    /// Those of some buffers and elements.
    pub fn of_buffers(buffers: &'a [Buffer]) -> Self {
        let (mut types, mut used) = (Self::default(), Used::default());
        buffers.iter().for_each(|buffer| types.buffer(buffer, &mut used.definitions));
        types.used.push(used);
        types.find_twins();
        types
    }

    /// Those of `shaders`.
    pub fn of(shaders: &'a [Shader]) -> Self {
        let (mut types, mut used) = (Self::default(), vec![Used::default(); shaders.len()]);
        // Constant buffers come first, so that an element finds the struct that may serve it too.
        for packing in [Packing::Constant, Packing::Structured] {
            for (shader, used) in shaders.iter().zip(&mut used) {
                types.by_address.clear();
                for buffer in buffers(shader).filter(|buffer| buffer.packing == packing) {
                    types.buffer(buffer, &mut used.definitions);
                }
            }
        }
        let mut known = HashMap::new();
        for (shader, used) in shaders.iter().zip(&mut used) {
            let enumerations = shader.declared.enumerations.iter().map(Value::Enumeration);
            for value in enumerations.chain(shader.declared.constants.iter().map(Value::Constant)) {
                // Floats have no hash, but their text has.
                let key = match value {
                    Value::Constant(constant) => Err(format!("{constant:?}")),
                    Value::Enumeration(enumeration) => Ok(enumeration),
                };
                let position = *known.entry(key).or_insert(types.values.len());
                types.values.extend((position == types.values.len()).then_some(value));
                used.values.push(position);
            }
        }
        types.used = used;
        types.find_twins();
        types.name_globals(shaders);
        types
    }

    /// Adds a buffer's types, and lists them in `used`.
    fn buffer(&mut self, buffer: &'a Buffer, used: &mut Vec<usize>) {
        match (buffer.packing, buffer.members.as_slice(), buffer.wrapped_struct()) {
            (Packing::Constant, _, Some(content)) => _ = self.structure(content, Form::Struct, &buffer.name, used),
            // Its members were stripped.
            (_, [], _) if buffer.size > 0 => {}
            (Packing::Constant, ..) => {
                _ = self.define(Form::Buffer, &buffer.name, "", buffer.size, &buffer.members, used)
            }
            (_, [only], _) if only.name == LONE_ELEMENT => {
                only.ty.as_struct().map(|inner| self.structure(inner, Form::Element, "", used));
            }
            _ => _ = self.define(Form::Element, &buffer.name, "", buffer.size, &buffer.members, used),
        }
    }

    fn structure(&mut self, structure: &'a Arc<Struct>, form: Form, variable: &str, used: &mut Vec<usize>) -> usize {
        if let Some(&known) = self.by_address.get(&Arc::as_ptr(structure)) {
            return known;
        }
        let position = self.define(form, structure.name(), variable, structure.size(), structure.members(), used);
        self.by_address.insert(Arc::as_ptr(structure), position);
        position
    }

    /// A struct without a name is called after its first `variable`.
    fn define(
        &mut self,
        form: Form,
        name: &'a str,
        variable: &str,
        size: u32,
        members: &'a [Member],
        used: &mut Vec<usize>,
    ) -> usize {
        let inner_form = if form == Form::Element { form } else { Form::Struct };
        let mut inner =
            |member: &'a Member| Some(self.structure(member.ty.as_struct()?, inner_form, &member.name, used));
        let members = members.iter().map(|member| (member, inner(member))).collect();
        let name = if is_anonymous(name) { "" } else { name };
        let label = if name.is_empty() { format!("{variable}_type") } else { name.to_owned() };
        let definition = Definition { form, name, label, size, members, has_twin: false };
        let content = (self.keys(&definition).collect(), (form == Form::Element).then_some(size));
        let unused = self.contents.len();
        let content = *self.contents.entry(content).or_insert(unused);
        // Structs without a name are told apart by their variables.
        let position =
            *self.by_content.entry((form, definition.label.clone(), content)).or_insert(self.definitions.len());
        if position == self.definitions.len() {
            self.definitions.push(definition);
            self.content_of.push(content);
        }
        used.push(position);
        position
    }

    fn keys(&self, definition: &Definition<'a>) -> impl Iterator<Item = MemberKey<'a>> {
        // Reflection lists neither unnamed bit fields nor all that is empty.
        let listed = definition.members.iter().filter(|(member, _)| member.size > 0 && !member.name.is_empty());
        listed.map(|&(member, inner)| {
            let numeric = if let Element::Numeric(numeric) = member.ty.element { Some(numeric) } else { None };
            let length = (!member.ty.dimensions.is_empty()).then(|| member.ty.element_count());
            let inner = inner.map(|inner| self.content_of[inner]);
            MemberKey { name: &member.name, offset: member.offset, numeric, inner, length, bits: member.bits }
        })
    }

    fn find_twins(&mut self) {
        let unplaced = |own: &Definition<'a>| (own.name, self.keys(own).map(MemberKey::unplaced).collect::<Vec<_>>());
        let all: HashSet<_> = self.definitions.iter().map(|own| (own.form, unplaced(own))).collect();
        let has_twin = |own: &Definition<'a>| match own.form {
            Form::Buffer => false,
            Form::Struct => all.contains(&(Form::Element, unplaced(own))),
            Form::Element => all.contains(&(Form::Struct, unplaced(own))),
        };
        let twins: Vec<_> = self.definitions.iter().map(has_twin).collect();
        self.definitions.iter_mut().zip(twins).for_each(|(own, has_twin)| own.has_twin = has_twin);
    }

    /// Nobody has named `$Globals`, so where shaders differ in it, each version is called after its first shader.
    fn name_globals(&mut self, shaders: &[Shader]) {
        let mut versions: HashMap<&str, HashMap<usize, &Shader>> = HashMap::new();
        for (shader, used) in shaders.iter().zip(&self.used) {
            for &own in used.definitions.iter().filter(|&&own| self.definitions[own].name.starts_with('$')) {
                versions.entry(self.definitions[own].name).or_default().entry(own).or_insert(shader);
            }
        }
        for (own, shader) in versions.into_values().filter(|versions| versions.len() > 1).flatten() {
            self.definitions[own].label.insert_str(0, shader.stem());
        }
    }
}

/// The constant buffers, elements and records of a shader, and of the shaders in an effect or FXC library.
fn buffers(shader: &Shader) -> impl Iterator<Item = &Buffer> {
    std::iter::once(&shader.reflection)
        .chain(&shader.reflection.embedded)
        .flat_map(|own| {
            let elements = own.bindings.iter().filter_map(|binding| binding.element.as_ref());
            own.buffers.iter().chain(elements).chain(own.records.iter().map(|record| &record.layout))
        })
        .chain(&shader.declared.structs)
}

/// DXC calls such a struct `anon` or `anon.1`, and FXC `<unnamed>`.
fn is_anonymous(name: &str) -> bool {
    let own = name.rsplit("::").next().unwrap_or(name);
    matches!(own.split('.').next(), Some("" | "anon" | "<unnamed>")) || own.starts_with("(anonymous")
}
