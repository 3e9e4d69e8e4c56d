//! The types of a set of shaders, each once.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use dxschema_shader::buffer::{Bits, Buffer, Element, LONE_ELEMENT, Member, Numeric, Order, Packing, Shape, Struct};

use crate::shader::Shader;
use crate::{Error, Result};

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
    /// A number for each distinct content.
    contents: HashMap<Content<'a>, usize>,
    /// That number, for each definition.
    content_of: Vec<usize>,
    by_content: HashMap<(Form, &'a str, usize), usize>,
    by_address: HashMap<*const Struct, usize>,
}

impl<'a> Types<'a> {
    /// Those of some buffers and elements.
    pub fn of_buffers(buffers: &'a [Buffer]) -> Self {
        let mut types = Self::default();
        for buffer in buffers {
            types.buffer(buffer, &mut Vec::new());
        }
        types
    }

    /// Those of `shaders`, unless two of them mean different things by one name.
    pub fn of(shaders: &'a [Shader]) -> Result<Self> {
        let (mut types, mut used) = (Self::default(), vec![Vec::new(); shaders.len()]);
        // Constant buffers come first, so that they keep the plain name of a struct that has both layouts.
        for packing in [Packing::Constant, Packing::Structured] {
            for (shader, used) in shaders.iter().zip(&mut used) {
                types.by_address.clear();
                for buffer in buffers(shader).filter(|buffer| buffer.packing == packing) {
                    types.buffer(buffer, used);
                }
            }
        }
        types.check_agreement(shaders, &used)?;
        types.check_packings(shaders, &used)?;
        types.name_globals(shaders, &used);
        Ok(types)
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
        let definition = Definition { form, name, label, size, members };
        let content = (self.keys(&definition).map(|(key, _)| key).collect(), (form == Form::Element).then_some(size));
        let unused = self.contents.len();
        let content = *self.contents.entry(content).or_insert(unused);
        let position = *self.by_content.entry((form, name, content)).or_insert(self.definitions.len());
        if position == self.definitions.len() {
            self.definitions.push(definition);
            self.content_of.push(content);
        }
        used.push(position);
        position
    }

    fn keys(&self, definition: &Definition<'a>) -> impl Iterator<Item = (MemberKey<'a>, &'a Member)> {
        // Reflection lists neither unnamed bit fields nor all that is empty.
        let listed = definition.members.iter().filter(|(member, _)| member.size > 0 && !member.name.is_empty());
        listed.map(|&(member, inner)| {
            let numeric = if let Element::Numeric(numeric) = member.ty.element { Some(numeric) } else { None };
            let length = (!member.ty.dimensions.is_empty()).then(|| member.ty.element_count());
            let inner = inner.map(|inner| self.content_of[inner]);
            (MemberKey { name: &member.name, offset: member.offset, numeric, inner, length, bits: member.bits }, member)
        })
    }

    /// One shader may have several types of one name, from different namespaces. It agrees with an earlier shader if
    /// they have one of those in common.
    fn check_agreement(&self, shaders: &[Shader], used: &[Vec<usize>]) -> Result<()> {
        let mut first_use = HashMap::new();
        let name_of = |position: usize| (self.definitions[position].form, self.definitions[position].name);
        let mut earlier = HashSet::<usize>::new();
        for (shader, used) in shaders.iter().zip(used) {
            let shared: HashSet<_> =
                used.iter().filter(|own| earlier.contains(*own)).map(|&own| name_of(own)).collect();
            for &own in used {
                let name = name_of(own);
                let (other_shader, other): (&Shader, usize) = *first_use.entry(name).or_insert((shader, own));
                let is_private = name.1.is_empty() || name.1.starts_with('$');
                if !is_private && !std::ptr::eq(shader, other_shader) && !shared.contains(&name) {
                    return Err(self.disagreement([(other_shader, other), (shader, own)], |key| key));
                }
            }
            earlier.extend(used);
        }
        Ok(())
    }

    /// A struct that one shader has in a constant buffer and another in a structured one has the same members in both.
    fn check_packings(&self, shaders: &[Shader], used: &[Vec<usize>]) -> Result<()> {
        let mut first_use: HashMap<(&str, Form), (&Shader, usize)> = HashMap::new();
        let members = |own: usize| self.keys(&self.definitions[own]).map(|(key, _)| key.unplaced());
        for (shader, &own) in uses(shaders, used) {
            let Definition { form, name, .. } = self.definitions[own];
            // The members of a stripped element have no names, and so no keys.
            if form == Form::Buffer || name.is_empty() || members(own).next().is_none() {
                continue;
            }
            let other_form = if form == Form::Struct { Form::Element } else { Form::Struct };
            if let Entry::Vacant(first) = first_use.entry((name, form)) {
                first.insert((shader, own));
                if let Some(&(other_shader, other)) = first_use.get(&(name, other_form))
                    && !std::ptr::eq(shader, other_shader)
                    && !members(own).eq(members(other))
                {
                    return Err(self.disagreement([(other_shader, other), (shader, own)], MemberKey::unplaced));
                }
            }
        }
        Ok(())
    }

    /// Names the first member in which `compared` differs.
    fn disagreement(&self, sides: [(&Shader, usize); 2], compared: fn(MemberKey<'a>) -> MemberKey<'a>) -> Error {
        let [(first, left), (second, right)] = sides.map(|(shader, own)| (&shader.file, &self.definitions[own]));
        let keys = |side| self.keys(side).map(|(key, _)| compared(key));
        let common = keys(left).zip(keys(right)).take_while(|(left, right)| left == right).count();
        let describe = |side: &Definition<'a>| match self.keys(side).nth(common) {
            Some((_, member)) => {
                let bits = member.bits.map(|bits| format!(" : {}", bits.width)).unwrap_or_default();
                format!("has `{} {}{bits}` at offset {}", member.ty, member.name, member.offset)
            }
            None => format!("ends at offset {}", side.size),
        };
        let (name, left, right) = (left.name, describe(left), describe(right));
        Error::new(format!("{first} and {second} disagree about `{name}`: the first {left}, and the second {right}"))
    }

    /// Nobody has named `$Globals`, so shaders may differ in it. Each version is then called after its first shader.
    fn name_globals(&mut self, shaders: &[Shader], used: &[Vec<usize>]) {
        let mut versions: HashMap<&str, HashMap<usize, &Shader>> = HashMap::new();
        for (shader, &own) in uses(shaders, used) {
            let name = self.definitions[own].name;
            if name.starts_with('$') {
                versions.entry(name).or_default().entry(own).or_insert(shader);
            }
        }
        for (own, shader) in versions.into_values().filter(|versions| versions.len() > 1).flatten() {
            self.definitions[own].label.insert_str(0, shader.stem());
        }
    }
}

/// Each shader with each definition that it uses.
fn uses<'s>(shaders: &'s [Shader], used: &'s [Vec<usize>]) -> impl Iterator<Item = (&'s Shader, &'s usize)> {
    shaders.iter().zip(used).flat_map(|(shader, used)| used.iter().map(move |own| (shader, own)))
}

/// The constant buffers, elements and records of a shader, and of the shaders in an effect or FXC library.
fn buffers(shader: &Shader) -> impl Iterator<Item = &Buffer> {
    std::iter::once(&shader.reflection).chain(&shader.reflection.embedded).flat_map(|own| {
        let elements = own.bindings.iter().filter_map(|binding| binding.element.as_ref());
        own.buffers.iter().chain(elements).chain(own.records.iter().map(|record| &record.layout))
    })
}

/// DXC calls such a struct `anon` or `anon.1`, and FXC `<unnamed>`.
fn is_anonymous(name: &str) -> bool {
    let own = name.rsplit("::").next().unwrap_or(name);
    matches!(own.split('.').next(), Some("" | "anon" | "<unnamed>")) || own.starts_with("(anonymous")
}
