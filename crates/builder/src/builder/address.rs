//! Follows the path of a place to the memory and the offset that it means.

use dxschema_dxil::operation::Input;
use dxschema_dxil::{TypeId, Value};
use dxschema_layout::cbuffer::ROW_SIZE;
use dxschema_reflect::elements::Element;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_runtime::semantics::SignatureKind;
use dxschema_runtime::{Error, Result};
use dxschema_shader::buffer::{self, Element as Content, Member, Numeric, Order, Packing, Scalar, Shape};

use super::Builder;
use crate::place::{Place, Root, Step, unknown};
use crate::resource::Bound;
use crate::types::{Placer, is_run};

/// The most scalars that one load or store moves.
const MAX_SCALARS: usize = 1 << 16;

/// How the memory of a place is reached.
pub(super) enum Memory<'p> {
    Constants {
        handle: Value,
    },
    /// A structured buffer has an `element`, and a raw one has none.
    Bytes {
        handle: Value,
        element: Option<Value>,
    },
    Texel {
        handle: Value,
        coordinates: Vec<Value>,
        resource: &'p Bound,
    },
    Element {
        signature: SignatureKind,
        element: &'p Element,
        vertex: Option<Value>,
    },
    Pointer(Value),
}

/// The sum of a number and a value. Where memory has rows, the number counts bytes and the value rows.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Offset {
    pub fixed: u32,
    pub varying: Option<Value>,
}

/// A part of that memory.
#[derive(Clone)]
pub(super) struct Part {
    pub ty: buffer::Type,
    /// Behind a pointer, it counts the elements of the innermost array.
    pub offset: Offset,
    /// For a row of a column-major matrix, the distance between its components.
    spacing: Option<u32>,
    /// Behind a pointer, the indices that lead to the innermost member, and whether that is an array.
    pub path: Vec<Offset>,
    pub in_run: bool,
}

impl Part {
    fn whole(ty: &buffer::Type) -> Self {
        Self { ty: ty.clone(), offset: Offset::default(), spacing: None, path: Vec::new(), in_run: is_run(ty) }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match self.ty.element {
            Content::Numeric(Numeric { scalar, shape: Shape::Scalar, .. }) if self.ty.dimensions.is_empty() => {
                Some(scalar)
            }
            _ => None,
        }
    }

    /// How many elements, rows, components or members it has.
    fn length(&self) -> u32 {
        match (self.ty.dimensions.first(), &self.ty.element) {
            (Some(&length), _) => length,
            (None, Content::Struct(structure)) => structure.members().len() as u32,
            (None, Content::Numeric(numeric)) => match numeric.shape {
                Shape::Scalar => 0,
                Shape::Vector(length) | Shape::Matrix { rows: length, .. } => length.into(),
            },
        }
    }

    fn enter(&mut self, memory: &Memory<'_>, number: usize, member: &Member) -> Result<()> {
        if member.bits.is_some() {
            return Err(Error::unsupported(format_args!("`{}` is a bit field", member.name)));
        }
        if let Memory::Pointer(_) = memory {
            let offset = std::mem::take(&mut self.offset);
            self.path.extend(
                self.in_run.then_some(offset).into_iter().chain([Offset { fixed: number as u32, varying: None }]),
            );
        } else {
            self.offset.fixed = self.offset.fixed.wrapping_add(member.offset);
        }
        (self.ty, self.in_run) = (member.ty.clone(), is_run(&member.ty));
        Ok(())
    }
}

impl Memory<'_> {
    fn has_rows(&self) -> bool {
        matches!(self, Self::Constants { .. } | Self::Element { .. })
    }

    /// The distances between the components of a vector, and between the vectors of a matrix.
    fn strides(&self, numeric: Numeric) -> (u32, u32) {
        let (size, length) = (numeric.scalar.size(), numeric.vector_length());
        match self {
            Self::Constants { .. } => (size, numeric.vector_stride()),
            Self::Element { .. } => (ROW_SIZE / 4, ROW_SIZE),
            Self::Bytes { .. } => (size, size * length),
            Self::Texel { .. } | Self::Pointer(_) => (1, length),
        }
    }

    /// The distance between the innermost elements of an array.
    fn element_stride(&self, ty: &buffer::Type) -> u32 {
        match (&ty.element, self) {
            (&Content::Numeric(numeric), _) => self.strides(numeric).1 * numeric.vector_count(),
            (_, Self::Pointer(_)) => 1,
            _ => ty.element_stride() as u32,
        }
    }
}

impl Builder {
    pub(super) fn locate<'p>(&mut self, place: &'p Place, writes: bool) -> Result<(Memory<'p>, Part)> {
        let mut steps = &place.steps[..];
        let (memory, mut part) = match &*place.root {
            Root::Resource(resource) if writes && resource.binding.class != ResourceClass::UAV => {
                return Err(read_only());
            }
            Root::Resource(resource) => self.locate_resource(resource, &mut steps)?,
            Root::Node(port) if writes && !port.is_writable && port.output.is_none() => return Err(read_only()),
            Root::Node(port) => {
                let (pointer, ty) = self.take_record(port, &mut steps)?;
                (Memory::Pointer(pointer), Part::whole(ty))
            }
            &Root::Element { signature, ref element, ref ty } => {
                let vertex = match (self.has_vertices(signature, writes)?, steps.first()) {
                    (false, _) => None,
                    (true, Some(&Step::Index { index, .. })) => Some(self.index(index, None)?),
                    (true, _) => {
                        return Err(Error::invalid("each vertex or primitive has its own; choose one with `at`"));
                    }
                };
                steps = &steps[usize::from(vertex.is_some())..];
                (Memory::Element { signature, element, vertex }, Part::whole(ty))
            }
            Root::Memory { is_writable: false, .. } if writes => return Err(read_only()),
            Root::Memory { function, .. } if function.is_some_and(|own| own != self.function) => {
                return Err(Error::invalid("it is local to the other function"));
            }
            Root::Memory { pointer, ty, .. } => (Memory::Pointer(*pointer), Part::whole(ty)),
        };
        for step in steps {
            match (step, part.ty.as_struct().filter(|_| part.ty.dimensions.is_empty()).cloned()) {
                (&Step::Index { index, .. }, _) => self.index_into(&memory, &mut part, index)?,
                (Step::Member(name), Some(structure)) => {
                    let members = structure.members();
                    let number = members.iter().position(|member| member.name == *name);
                    let number = number
                        .ok_or_else(|| unknown("there is no member", name, members.iter().map(|it| &*it.name)))?;
                    part.enter(&memory, number, &members[number])?;
                }
                _ => return Err(Error::invalid(format_args!("a `{}` has no such part", part.ty))),
            }
        }
        Ok((memory, part))
    }

    /// The scalars of a part, in the order of HLSL's initializers: a matrix comes row by row.
    pub(super) fn scalars(&mut self, memory: &Memory<'_>, whole: Part) -> Result<Vec<(Scalar, Part)>> {
        let (mut pending, mut scalars) = (vec![whole], Vec::new());
        while let Some(part) = pending.pop() {
            if pending.len() + scalars.len() + part.length() as usize > MAX_SCALARS {
                return Err(Error::limit(format_args!("it has more than the limit of {MAX_SCALARS} scalars")));
            }
            if part.scalar().is_some_and(Scalar::is_min_precision) {
                return Err(Error::unsupported("it has a type of minimum precision"));
            }
            for index in (0..part.length()).rev() {
                let mut inner = part.clone();
                self.index_into(memory, &mut inner, index.into())?;
                pending.push(inner);
            }
            scalars.extend(part.scalar().map(|scalar| (scalar, part)));
        }
        Ok(scalars)
    }

    /// An index as a value. A constant one must be below `length`.
    pub(super) fn index(&mut self, index: Input, length: Option<u32>) -> Result<Value> {
        let index = self.operand("index", "at", index, TypeId::I32)?;
        match self.module.unsigned(index).zip(length) {
            Some((index, length)) if index >= length.into() => {
                Err(Error::invalid(format_args!("the index {index} is not below the length, which is {length}")))
            }
            _ => Ok(index),
        }
    }

    /// A value plus a number, which takes no instruction if the value is a constant.
    pub(super) fn sum(&mut self, value: Value, number: u32) -> Result<Value> {
        match self.module.unsigned(value) {
            Some(fixed) => Ok(self.module.add_integer(TypeId::I32, number.wrapping_add(fixed as u32))),
            None if number == 0 => Ok(value),
            None => self.add(value, number),
        }
    }

    /// An offset as a value, with its number divided by `unit`.
    pub(super) fn total(&mut self, offset: Offset, unit: u32) -> Result<Value> {
        match offset.varying {
            Some(varying) => self.sum(varying, offset.fixed / unit),
            None => Ok(self.module.add_integer(TypeId::I32, offset.fixed / unit)),
        }
    }

    /// Whether an access to a signature names a vertex, control point or primitive.
    fn has_vertices(&self, signature: SignatureKind, writes: bool) -> Result<bool> {
        let is_input = signature == SignatureKind::INPUT
            || (self.stage, signature) == (ShaderKind::DOMAIN, SignatureKind::PATCH_CONSTANT_OR_PRIMITIVE);
        match (is_input, writes, self.stage) {
            (true, true, _) => Err(read_only()),
            (true, false, ShaderKind::GEOMETRY | ShaderKind::HULL | ShaderKind::DOMAIN) => {
                Ok(signature == SignatureKind::INPUT)
            }
            (true, false, _) => Ok(false),
            (false, true, stage) => Ok(stage == ShaderKind::MESH),
            (false, false, ShaderKind::HULL) if signature == SignatureKind::OUTPUT => Ok(true),
            (false, false, _) => Err(Error::invalid("an output cannot be read")),
        }
    }

    fn locate_resource<'p>(&mut self, resource: &'p Bound, steps: &mut &[Step]) -> Result<(Memory<'p>, Part)> {
        let (handle, kind) = (self.take_handle(resource, steps)?, resource.binding.kind);
        let content =
            || resource.content.as_ref().map(Part::whole).ok_or_else(|| Error::invalid("its members are unknown"));
        if kind == ResourceKind::CBUFFER {
            return Ok((Memory::Constants { handle }, content()?));
        }
        Ok(match (kind, steps.split_off_first()) {
            (ResourceKind::STRUCTURED_BUFFER, Some(&Step::Index { index, .. })) => {
                (Memory::Bytes { handle, element: Some(self.index(index, None)?) }, content()?)
            }
            (ResourceKind::TYPED_BUFFER, Some(&Step::Index { index, .. })) => {
                (Memory::Texel { handle, coordinates: vec![self.index(index, None)?], resource }, content()?)
            }
            (ResourceKind::RAW_BUFFER, Some(Step::Bytes(offset, ty))) => {
                let mut part = Part::whole(&Placer::new(Packing::Structured, self.native_16bit).place(ty)?);
                let offset = self.operand("offset", "bytes", *offset, TypeId::I32)?;
                self.advance(&mut part.offset, offset, 1, 1)?;
                (Memory::Bytes { handle, element: None }, part)
            }
            (_, Some(Step::Texel(coordinates))) if kind.is_texture() => {
                let coordinates = coordinates.iter().map(|&it| self.operand("coordinates", "texel", it, TypeId::I32));
                (Memory::Texel { handle, coordinates: coordinates.collect::<Result<_>>()?, resource }, content()?)
            }
            (ResourceKind::STRUCTURED_BUFFER | ResourceKind::TYPED_BUFFER, _) => {
                return Err(Error::invalid("choose an element with `at`"));
            }
            (ResourceKind::RAW_BUFFER, _) => return Err(Error::invalid("choose a value with `bytes`")),
            _ if kind.is_texture() => return Err(Error::invalid("choose a `texel`")),
            _ => return Err(Error::invalid("it holds no values; take its `handle`")),
        })
    }

    fn index_into(&mut self, memory: &Memory<'_>, part: &mut Part, index: Input) -> Result<()> {
        if part.scalar().is_some() {
            return Err(Error::invalid(format_args!("a `{}` has no parts", part.ty)));
        }
        let index = self.index(index, Some(part.length()))?;
        let fixed = self.module.unsigned(index);
        let stride = match (part.ty.dimensions.is_empty(), part.ty.element.clone()) {
            (false, _) => {
                part.ty.dimensions.remove(0);
                memory.element_stride(&part.ty).wrapping_mul(part.ty.element_count() as u32)
            }
            (true, Content::Struct(structure)) => {
                let number = fixed.ok_or_else(|| Error::invalid("the number of a member must be a constant"))? as usize;
                return part.enter(memory, number, &structure.members()[number]);
            }
            (true, Content::Numeric(numeric)) => {
                let (component, vector) = memory.strides(numeric);
                let (shape, stride, spacing) = match numeric.shape {
                    Shape::Matrix { columns, order: Order::RowMajor, .. } => (Shape::Vector(columns), vector, None),
                    Shape::Matrix { columns, .. } => (Shape::Vector(columns), component, Some(vector)),
                    _ => (Shape::Scalar, part.spacing.unwrap_or(component), None),
                };
                (part.ty.element, part.spacing) = (Content::Numeric(Numeric::new(numeric.scalar, shape)), spacing);
                stride
            }
        };
        let unit = if memory.has_rows() { ROW_SIZE } else { 1 };
        if fixed.is_none() && (stride % unit != 0 || matches!(memory, Memory::Texel { .. })) {
            return Err(Error::unsupported("DXIL cannot choose this component at run time; load all, and `select`"));
        }
        self.advance(&mut part.offset, index, stride, unit)
    }

    fn advance(&mut self, offset: &mut Offset, index: Value, stride: u32, unit: u32) -> Result<()> {
        if let Some(fixed) = self.module.unsigned(index) {
            offset.fixed = offset.fixed.wrapping_add(stride.wrapping_mul(fixed as u32));
            return Ok(());
        }
        let scaled = if stride == unit { index } else { self.mul(index, stride / unit)? };
        offset.varying = Some(offset.varying.map_or(Ok(scaled), |earlier| self.add(earlier, scaled))?);
        Ok(())
    }
}

fn read_only() -> Error {
    Error::invalid("it cannot be written")
}
