//! HLSL types, put together from LLVM's types and DXC's annotations of them.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use dxschema::components::ComponentType;
use dxschema::resources::{ResourceKind, SamplerKind};

use super::{member, packed};
use crate::bitstream::Result;
use crate::buffer::{self, Bits, Buffer, Element, MAX_DEPTH, Member, Numeric, Order, Packing, Scalar, Shape, Struct};
use crate::dxil::metadata::annotations::{Annotations, FieldAnnotation, MAX_DIMENSIONS};
use crate::dxil::metadata::{List, Reader};
use crate::dxil::sizes::Footprint;
use crate::dxil::types::{Type, TypeId, Types};
use crate::generated::metadata::MatrixOrder;
use crate::reflect::Binding;

pub(super) struct Annotated<'r> {
    reader: &'r Reader<'r>,
    types: &'r Types,
    annotations: Annotations<'r>,
    /// Whether 16-bit types are the `min16` ones.
    min_precision: bool,
    /// Whether a constant without the mark is unused.
    marks_use: bool,
    footprints: OnceCell<Vec<Footprint>>,
    /// Each struct is described once for each packing, however often it is used. The flag is for a structured one.
    structs: BTreeMap<(TypeId, bool), Arc<Struct>>,
}

impl<'r> Annotated<'r> {
    pub fn new(reader: &'r Reader<'r>, min_precision: bool, marks_use: bool) -> Result<Self> {
        let annotations = Annotations::read(reader)?;
        Ok(Self {
            reader,
            types: &reader.module.types,
            annotations,
            min_precision,
            marks_use,
            footprints: OnceCell::new(),
            structs: BTreeMap::new(),
        })
    }

    /// The members of a `cbuffer` or `tbuffer`, unless its annotation was stripped.
    pub fn buffer(&mut self, ty: TypeId) -> Result<Option<Vec<Member>>> {
        let Some((_, mut members)) = self.members(ty, Packing::Constant, 0)? else { return Ok(None) };
        // DXC drops a buffer that nothing reads, and does not always mark a lone member.
        let is_lone = matches!(self.types[ty], Type::Struct { fields, .. } if fields.len() == 1);
        for member in &mut members {
            member.used = if is_lone { Some(true) } else { member.used.or(self.marks_use.then_some(false)) };
        }
        Ok(Some(members))
    }

    /// The element of a structured buffer, unless its annotation was stripped.
    pub fn element(&mut self, resource: TypeId, stride: Option<u32>) -> Result<Option<Buffer>> {
        let (Type::Struct { fields, .. }, Some(own)) = (self.types[resource], self.annotations.of(resource)?) else {
            return Ok(None);
        };
        let (Some(&element), Some(annotation)) = (self.types.list(fields).first(), own.field(0)?) else {
            return Ok(None);
        };
        let ty = self.field_type(element, &annotation, own.node, Packing::Structured, 0)?;
        ty.map(|ty| as_element(stride.unwrap_or_else(|| ty.structured_size()), ty, own.node)).transpose()
    }

    /// A struct that is laid out like an element, if it has an annotation.
    pub fn record(&mut self, ty: TypeId) -> Result<Option<Buffer>> {
        let Some(own) = self.annotations.of(ty)? else { return Ok(None) };
        let ty = self.field_type(ty, &FieldAnnotation::default(), own.node, Packing::Structured, 0)?;
        ty.map(|ty| as_element(ty.structured_size(), ty, own.node)).transpose()
    }

    /// Where LLVM puts each field of a struct, and the struct's size.
    fn offsets(&self, ty: TypeId, fields: &[TypeId]) -> (Vec<u32>, u32) {
        let footprints = self.footprints.get_or_init(|| self.reader.module.footprints());
        let mut end = 0_u64;
        let place = |field: &TypeId| {
            let Footprint { size, alignment } = footprints[field.0 as usize];
            let start =
                end.checked_next_multiple_of(if self.types.is_packed(ty) { 1 } else { alignment }).unwrap_or(u64::MAX);
            end = start.saturating_add(size);
            start.try_into().unwrap_or(u32::MAX)
        };
        (fields.iter().map(place).collect(), footprints[ty.0 as usize].size.try_into().unwrap_or(u32::MAX))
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

    fn members(&mut self, ty: TypeId, packing: Packing, depth: usize) -> Result<Option<(u32, Vec<Member>)>> {
        let (Type::Struct { fields, .. }, Some(own)) = (self.types[ty], self.annotations.of(ty)?) else {
            return Ok(None);
        };
        // An annotation always has the offsets of a constant buffer.
        let (offsets, size) = match packing {
            Packing::Structured => self.offsets(ty, self.types.list(fields)),
            _ => (Vec::new(), own.size),
        };
        let mut members = Vec::with_capacity(own.node.len());
        for (index, &field) in self.types.list(fields).iter().enumerate() {
            let Some(mut annotation) = own.field(index)? else { break };
            // Padding, such as the byte of an empty template, whose annotation here is its list of arguments.
            if annotation.name.is_empty() && annotation.bit_fields.is_empty() {
                continue;
            }
            own.node.charge(size_of::<Member>())?;
            let Some(ty) = self.field_type(field, &annotation, own.node, packing, depth)? else { continue };
            let offset = offsets.get(index).copied().unwrap_or(annotation.offset);
            let mut member = member(std::mem::take(&mut annotation.name), offset, ty)
                .ok_or_else(|| own.node.error(format_args!("field {index} ends past 4 GiB")))?;
            member.used = annotation.used.filter(|_| depth == 0);
            if annotation.bit_fields.is_empty() {
                members.push(member);
                continue;
            }
            for field in annotation.bit_fields.into_iter().filter(|field| field.bit_width > 0) {
                own.node.charge(size_of::<Member>())?;
                let element = self.scalar(field.component_type).map(|own| Element::Numeric(Numeric::scalar(own)));
                let ty = packed(element.unwrap_or_else(|| member.ty.element.clone()), Vec::new(), packing);
                let mut bit_field = Member::new(field.name, member.offset, member.size, ty);
                bit_field.bits = Some(Bits { offset: field.offset, width: field.bit_width });
                bit_field.used = member.used;
                members.push(bit_field);
            }
        }
        Ok(Some((size, members)))
    }

    /// `None` for what takes no room in a buffer, such as a texture.
    fn field_type(
        &mut self,
        ty: TypeId,
        annotation: &FieldAnnotation,
        parent: List<'_>,
        packing: Packing,
        depth: usize,
    ) -> Result<Option<buffer::Type>> {
        let too_deep = || parent.error(format_args!("structs nest deeper than the limit of {MAX_DEPTH}"));
        let unusable = || parent.error(format_args!("{:?} has a type that HLSL lacks", annotation.name));
        let (dimensions, inner) = self.split_array(ty, annotation).ok_or_else(unusable)?;
        if annotation.is_resource {
            return Ok(None);
        }
        let name = match (self.numeric(inner, annotation), self.types[inner]) {
            (Some(numeric), _) => return Ok(Some(packed(Element::Numeric(numeric), dimensions, packing))),
            (None, Type::Struct { name, .. }) => self.types.name(name).0,
            (None, _) => return Err(unusable()),
        };
        let key = (inner, packing == Packing::Structured);
        let structure = match self.structs.get(&key) {
            Some(known) => Arc::clone(known),
            None if depth == MAX_DEPTH => return Err(too_deep()),
            None => {
                parent.charge(name.len())?;
                let name = hlsl_name(name);
                if is_object(&name) {
                    return Ok(None);
                }
                let (size, members) = self.members(inner, packing, depth + 1)?.unwrap_or_default();
                Arc::clone(self.structs.entry(key).or_insert(Arc::new(Struct::new(name, size, members))))
            }
        };
        if depth + structure.depth() > MAX_DEPTH {
            return Err(too_deep());
        }
        Ok(Some(packed(Element::Struct(structure), dimensions, packing)))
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

/// Any number of resources can share one struct, and each gets a copy of its list of members.
fn as_element(stride: u32, ty: buffer::Type, node: List<'_>) -> Result<Buffer> {
    let members = ty.as_struct().into_iter().flat_map(|structure| structure.members());
    node.charge(members.map(|member| size_of::<Member>() + member.name.len()).sum())?;
    Ok(Buffer::element(ty, stride))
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
