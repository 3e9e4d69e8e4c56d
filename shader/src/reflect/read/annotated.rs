//! HLSL types, put together from LLVM's types and DXC's annotations of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use dxschema::components::ComponentType;
use dxschema::resources::{ResourceKind, SamplerKind};

use super::member;
use crate::bitstream::Result;
use crate::buffer::{self, Bits, Element, MAX_DEPTH, Member, Numeric, Order, Scalar, Shape, Struct};
use crate::dxil::metadata::annotations::{Annotations, FieldAnnotation, MAX_DIMENSIONS};
use crate::dxil::metadata::{List, Reader};
use crate::dxil::types::{Type, TypeId, Types};
use crate::generated::metadata::MatrixOrder;
use crate::reflect::Binding;

pub(super) struct Annotated<'r> {
    reader: &'r Reader<'r>,
    types: &'r Types,
    annotations: Annotations<'r>,
    /// Whether 16-bit types are the `min16` ones.
    min_precision: bool,
    /// Each struct is described once, however often it is used.
    structs: BTreeMap<TypeId, Arc<Struct>>,
}

impl<'r> Annotated<'r> {
    pub fn new(reader: &'r Reader<'r>, min_precision: bool) -> Result<Self> {
        let annotations = Annotations::read(reader)?;
        Ok(Self { reader, types: &reader.module.types, annotations, min_precision, structs: BTreeMap::new() })
    }

    /// The members of a `cbuffer` or `tbuffer`, unless its annotation was stripped.
    pub fn buffer(&mut self, ty: TypeId) -> Result<Option<Vec<Member>>> {
        Ok(self.members(ty, 0)?.map(|(_, members)| members))
    }

    /// The `T` of a `Texture2D<T>` or `StructuredBuffer<T>`, which is the first field of its LLVM type.
    pub fn element_type(&self, resource: TypeId, binding: &Binding) -> Result<Option<String>> {
        let Type::Struct { fields, .. } = self.types[resource] else { return Ok(None) };
        let Some(&element) = self.types.list(fields).first() else { return Ok(None) };
        let annotation = if binding.kind.is_typed() {
            FieldAnnotation { component_type: binding.component_type.unwrap_or_default(), ..Default::default() }
        } else if binding.kind == ResourceKind::STRUCTURED_BUFFER {
            self.annotations.of(resource)?.map(|own| own.field(0)).transpose()?.flatten().unwrap_or_default()
        } else {
            return Ok(None);
        };
        let Some((dimensions, inner)) = self.split_array(element, &annotation) else { return Ok(None) };
        let mut name = match (self.numeric(inner, &annotation), self.types[inner]) {
            (Some(numeric), _) => numeric.to_string(),
            (None, Type::Struct { name, .. }) => {
                self.reader.named("dx.resources").charge(name.len())?;
                hlsl_name(self.types.name(name).0)
            }
            (None, _) => return Ok(None),
        };
        name.extend(dimensions.iter().map(|length| format!("[{length}]")));
        Ok(Some(name))
    }

    fn members(&mut self, ty: TypeId, depth: usize) -> Result<Option<(u32, Vec<Member>)>> {
        let (Type::Struct { fields, .. }, Some(own)) = (self.types[ty], self.annotations.of(ty)?) else {
            return Ok(None);
        };
        let mut members = Vec::with_capacity(own.node.len());
        for (index, &field) in self.types.list(fields).iter().enumerate() {
            let Some(mut annotation) = own.field(index)? else { break };
            // Padding, such as the byte of an empty template, whose annotation here is its list of arguments.
            if annotation.name.is_empty() && annotation.bit_fields.is_empty() {
                continue;
            }
            own.node.charge(size_of::<Member>())?;
            let Some(ty) = self.field_type(field, &annotation, own.node, depth)? else { continue };
            let member = member(std::mem::take(&mut annotation.name), annotation.offset, ty)
                .ok_or_else(|| own.node.error(format_args!("field {index} ends past 4 GiB")))?;
            if annotation.bit_fields.is_empty() {
                members.push(member);
                continue;
            }
            for field in annotation.bit_fields.into_iter().filter(|field| field.bit_width > 0) {
                own.node.charge(size_of::<Member>())?;
                let element = self.scalar(field.component_type).map(|own| Element::Numeric(Numeric::scalar(own)));
                let ty = buffer::Type::new(element.unwrap_or_else(|| member.ty.element.clone()), Vec::new());
                let mut bit_field = Member::new(field.name, member.offset, member.size, ty);
                bit_field.bits = Some(Bits { offset: field.offset, width: field.bit_width });
                members.push(bit_field);
            }
        }
        Ok(Some((own.size, members)))
    }

    /// `None` for what takes no room in a buffer, such as a texture.
    fn field_type(
        &mut self,
        ty: TypeId,
        annotation: &FieldAnnotation,
        parent: List<'_>,
        depth: usize,
    ) -> Result<Option<buffer::Type>> {
        let too_deep = || parent.error(format_args!("structs nest deeper than the limit of {MAX_DEPTH}"));
        let unusable = || parent.error(format_args!("{:?} has a type that HLSL lacks", annotation.name));
        let (dimensions, inner) = self.split_array(ty, annotation).ok_or_else(unusable)?;
        if annotation.is_resource {
            return Ok(None);
        }
        let name = match (self.numeric(inner, annotation), self.types[inner]) {
            (Some(numeric), _) => return Ok(Some(buffer::Type::new(Element::Numeric(numeric), dimensions))),
            (None, Type::Struct { name, .. }) => self.types.name(name).0,
            (None, _) => return Err(unusable()),
        };
        let structure = match self.structs.get(&inner) {
            Some(known) => Arc::clone(known),
            None if depth == MAX_DEPTH => return Err(too_deep()),
            None => {
                parent.charge(name.len())?;
                let name = hlsl_name(name);
                if is_object(&name) {
                    return Ok(None);
                }
                let (size, members) = self.members(inner, depth + 1)?.unwrap_or_default();
                Arc::clone(self.structs.entry(inner).or_insert(Arc::new(Struct::new(name, size, members))))
            }
        };
        if depth + structure.depth() > MAX_DEPTH {
            return Err(too_deep());
        }
        Ok(Some(buffer::Type::new(Element::Struct(structure), dimensions)))
    }

    /// The dimensions that HLSL declared, and their element. DXC also lowers matrices and vectors to arrays.
    fn split_array(&self, mut ty: TypeId, annotation: &FieldAnnotation) -> Option<(Vec<u32>, TypeId)> {
        let mut dimensions = Vec::new();
        while let Type::Array { element, length } = self.types[ty] {
            if dimensions.len() == MAX_DIMENSIONS {
                return None;
            }
            dimensions.push(length.try_into().ok()?);
            ty = element;
        }
        let (vectors, length) = match annotation.matrix {
            Some((rows, columns, MatrixOrder::ROW_MAJOR)) => (rows, Some(columns)),
            Some((rows, columns, _)) => (columns, Some(rows)),
            None => (1, annotation.vector_size),
        };
        if !matches!(self.types[ty], Type::Struct { .. }) {
            if !matches!(self.types[ty], Type::Vector { .. }) {
                dimensions.pop_if(|last| Some(*last) == length);
            }
            dimensions.pop_if(|last| vectors > 1 && *last == vectors);
        }
        Some((dimensions, ty))
    }

    fn numeric(&self, ty: TypeId, annotation: &FieldAnnotation) -> Option<Numeric> {
        let shape = match (annotation.matrix, annotation.vector_size, self.types[ty]) {
            (Some((rows @ 1..=4, columns @ 1..=4, order)), ..) => {
                let order = if order == MatrixOrder::ROW_MAJOR { Order::RowMajor } else { Order::ColumnMajor };
                Shape::Matrix { rows: rows as u8, columns: columns as u8, order }
            }
            (Some(_), ..) | (_, _, Type::Struct { .. }) => return None,
            (_, Some(length), _) => Shape::Vector(length.try_into().ok()?),
            (_, _, Type::Vector { length, .. }) => Shape::Vector(length.try_into().ok()?),
            _ => Shape::Scalar,
        };
        Some(Numeric::new(self.scalar(annotation.component_type)?, shape))
    }

    fn scalar(&self, ty: ComponentType) -> Option<Scalar> {
        super::scalar(ty).map(|scalar| if self.min_precision { scalar } else { scalar.native() })
    }
}

/// A struct's name without what DXC and LLVM add: `hostlayout.struct.Light.2` is `Light`.
fn hlsl_name(mut name: &[u8]) -> String {
    for prefix in ["dx.alignment.legacy.", "hostlayout.", "struct.", "class."] {
        name = name.strip_prefix(prefix.as_bytes()).unwrap_or(name);
    }
    while let [rest @ .., b'.'] =
        &name[..name.len() - name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count()]
    {
        name = rest;
    }
    if name == b"anon" { String::new() } else { String::from_utf8_lossy(name).into_owned() }
}

/// Before validator 1.8, only its name marks a field as a resource. Bindings are never classified this way.
fn is_object(name: &str) -> bool {
    let name = name.split('<').next().unwrap_or(name);
    let name = ["RW", "RasterizerOrdered", "Append", "Consume"]
        .iter()
        .find_map(|access| name.strip_prefix(access))
        .unwrap_or(name);
    let resources = ResourceKind::values().iter().map(|kind| kind.hlsl_name());
    let samplers = SamplerKind::values().iter().map(|kind| kind.hlsl_name());
    name.starts_with("dx.types.") || resources.chain(samplers).any(|object| object == Some(name))
}
