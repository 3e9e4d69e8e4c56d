//! HLSL types, put together from LLVM's types and DXC's annotations of them.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use dxschema_dxil::dx::tags::MatrixOrder;
use dxschema_dxil::dx::{Link, Reader, Result};
use dxschema_dxil::{DataLayout, Module, Type, TypeId};
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::resources::ResourceKind;

use super::{member, packed};
use crate::mangling::{is_object, struct_name};
use crate::metadata::annotations::{Annotations, FieldAnnotation};
use crate::reflect::Binding;
use dxschema_layout::buffer::{
    self, Bits, Buffer, Element, MAX_DEPTH, Member, Numeric, Order, Packing, Scalar, Shape, Struct,
};

pub(super) struct Annotated<'r> {
    reader: &'r Reader<'r>,
    module: &'r Module,
    annotations: Annotations<'r>,
    /// Whether 16-bit types are the `min16` ones.
    min_precision: bool,
    /// Whether a constant without the mark is unused.
    marks_use: bool,
    layout: OnceCell<DataLayout<'r>>,
    /// Each struct is described once for each place, however often it is used.
    structs: BTreeMap<(TypeId, Place), Arc<Struct>>,
}

/// Where a struct is, which decides its offsets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    ConstantBuffer,
    Element,
    /// Like an element, but DXC seldom annotates it, so LLVM's types stand in.
    NodeRecord,
}

impl Place {
    fn packing(self) -> Packing {
        if self == Self::ConstantBuffer { Packing::Constant } else { Packing::Structured }
    }
}

/// The struct whose fields are being described.
#[derive(Clone, Copy)]
struct Parent {
    /// Its annotation, for the position of an error.
    link: Link,
    place: Place,
    depth: usize,
}

impl<'r> Annotated<'r> {
    pub fn new(reader: &'r Reader<'r>, min_precision: bool, marks_use: bool) -> Result<Self> {
        let (module, annotations) = (reader.module(), Annotations::read(reader)?);
        Ok(Self {
            reader,
            module,
            annotations,
            min_precision,
            marks_use,
            layout: OnceCell::new(),
            structs: BTreeMap::new(),
        })
    }

    /// The members of a `cbuffer` or `tbuffer`, unless its annotation was stripped.
    pub fn buffer(&mut self, ty: TypeId) -> Result<Option<Vec<Member>>> {
        let Some((_, mut members)) = self.members(ty, Place::ConstantBuffer, 0)? else { return Ok(None) };
        // DXC drops a buffer that nothing reads, and does not always mark a lone member.
        let is_lone = self.fields(ty).len() == 1;
        for member in &mut members {
            member.used = if is_lone { Some(true) } else { member.used.or(self.marks_use.then_some(false)) };
        }
        Ok(Some(members))
    }

    /// Adds what stands between a resource's angle brackets, which is the first field of its LLVM type.
    pub fn add_element(&mut self, resource: TypeId, binding: &mut Binding) -> Result<()> {
        let Some(&element) = self.fields(resource).first() else { return Ok(()) };
        let mut annotation = FieldAnnotation::default();
        if binding.kind.is_typed() {
            annotation.component_type = binding.component_type.unwrap_or_default();
        } else if binding.kind != ResourceKind::STRUCTURED_BUFFER {
            return Ok(());
        } else if let Some(own) = self.annotations.of(resource)?
            && let Some(field) = own.field(0)?
        {
            annotation = field;
            let ty =
                self.field_type(element, &annotation, Parent { link: own.fields, place: Place::Element, depth: 0 })?;
            binding.element = ty.map(|ty| self.as_element(ty, binding.stride)).transpose()?;
        }
        let Some((dimensions, inner)) = self.split_array(element, &annotation) else { return Ok(()) };
        let mut name = match (self.numeric(inner, &annotation), &self.module[inner]) {
            (Some(numeric), _) => numeric.to_string(),
            (None, Type::Struct { .. }) => self.name_of(inner)?,
            (None, _) => return Ok(()),
        };
        name.extend(dimensions.iter().map(|length| format!("[{length}]")));
        binding.element_type = Some(name);
        Ok(())
    }

    /// A struct that is laid out like an element. Only a node's record does without an annotation.
    pub fn record(&mut self, ty: TypeId, is_of_node: bool) -> Result<Option<Buffer>> {
        let link = self.annotations.of(ty)?.map(|own| own.fields);
        if !matches!(self.module[ty], Type::Struct { .. }) || (link.is_none() && !is_of_node) {
            return Ok(None);
        }
        let place = if is_of_node { Place::NodeRecord } else { Place::Element };
        let ty = self.field_type(
            ty,
            &FieldAnnotation::default(),
            Parent { link: link.unwrap_or_default(), place, depth: 0 },
        )?;
        ty.map(|ty| self.as_element(ty, None)).transpose()
    }

    /// Any number of resources can share one struct, and each gets a copy of its list of members.
    fn as_element(&self, ty: buffer::Type, stride: Option<u32>) -> Result<Buffer> {
        let members = ty.as_struct().into_iter().flat_map(|structure| structure.members());
        self.reader.charge(members.map(|member| size_of::<Member>() + member.name.len()).sum())?;
        let stride = stride.unwrap_or_else(|| ty.structured_size());
        Ok(Buffer::element(ty, stride))
    }

    /// The size and the members of a struct, if they are known.
    fn members(&mut self, ty: TypeId, place: Place, depth: usize) -> Result<Option<(u32, Vec<Member>)>> {
        let (own, fields) = (self.annotations.of(ty)?, self.fields(ty));
        // An annotation always has the offsets of a constant buffer.
        let (size, offsets) = match (&own, place) {
            (Some(own), Place::ConstantBuffer) => (own.size, Vec::new()),
            (Some(_), _) | (None, Place::NodeRecord) => self.llvm_layout(ty),
            (None, _) => return Ok(None),
        };
        let parent = Parent { link: own.as_ref().map(|own| own.fields).unwrap_or_default(), place, depth };
        self.reader.charge(fields.len().saturating_mul(size_of::<Member>()))?;
        let mut members = Vec::with_capacity(fields.len());
        for (index, &field) in fields.iter().enumerate() {
            let annotation = own.as_ref().map_or_else(|| Ok(Some(self.stand_in(index, field))), |own| own.field(index));
            let Some(mut annotation) = annotation? else { break };
            // Padding, such as the byte of an empty template, whose annotation here is its list of arguments.
            if annotation.name.is_empty() && annotation.bit_fields.is_empty() {
                continue;
            }
            let Some(ty) = self.field_type(field, &annotation, parent)? else { continue };
            let offset = offsets.get(index).copied().unwrap_or(annotation.offset);
            let mut member = member(std::mem::take(&mut annotation.name), offset, ty).ok_or_else(|| {
                self.reader.error(parent.link, format_args!("field {index} of a struct ends past 4 GiB"))
            })?;
            member.used = annotation.used.filter(|_| depth == 0);
            if annotation.bit_fields.is_empty() {
                members.push(member);
            } else {
                let named = annotation.bit_fields.into_iter().filter(|field| field.bit_width > 0);
                members.extend(named.map(|field| self.bit_field(field, &member)));
            }
        }
        Ok(Some((size, members)))
    }

    fn bit_field(&self, field: FieldAnnotation, unit: &Member) -> Member {
        let element = self.scalar(field.component_type).map(|own| Element::Numeric(Numeric::scalar(own)));
        let ty = packed(element.unwrap_or_else(|| unit.ty.element.clone()), Vec::new(), unit.ty.packing);
        let mut member = Member::new(field.name, unit.offset, unit.size, ty);
        (member.bits, member.used) = (Some(Bits { offset: field.offset, width: field.bit_width }), unit.used);
        member
    }

    /// The size of a struct and the offsets of its fields, outside a constant buffer.
    fn llvm_layout(&self, ty: TypeId) -> (u32, Vec<u32>) {
        let layout = self.layout.get_or_init(|| DataLayout::new(self.module));
        let narrow = |bytes: u64| bytes.try_into().unwrap_or(u32::MAX);
        (narrow(layout.size_of(ty)), layout.offsets(ty).map(narrow).collect())
    }

    /// What LLVM's type says about a field that has no annotation. Its name is its number.
    fn stand_in(&self, index: usize, mut ty: TypeId) -> FieldAnnotation {
        while let Type::Array { element, .. } | Type::Vector { element, .. } = self.module[ty] {
            ty = element;
        }
        let component_type = match ty {
            TypeId::I1 => ComponentType::I1,
            TypeId::I16 => ComponentType::I16,
            TypeId::I32 => ComponentType::I32,
            TypeId::I64 => ComponentType::I64,
            TypeId::HALF => ComponentType::F16,
            TypeId::FLOAT => ComponentType::F32,
            TypeId::DOUBLE => ComponentType::F64,
            _ if matches!(self.module[ty], Type::Struct { .. }) => ComponentType::INVALID,
            _ => return FieldAnnotation::default(),
        };
        FieldAnnotation { name: index.to_string(), component_type, ..FieldAnnotation::default() }
    }

    /// `None` for what takes no room in a buffer, such as a texture.
    fn field_type(&mut self, ty: TypeId, annotation: &FieldAnnotation, parent: Parent) -> Result<Option<buffer::Type>> {
        let (reader, Parent { link, place, depth }) = (self.reader, parent);
        let too_deep =
            || reader.error(link, format_args!("structs nest deeper than the limit of {MAX_DEPTH}")).past_limit();
        let unusable =
            || reader.error(link, format_args!("the field {:?} has a type that HLSL lacks", annotation.name));
        let (dimensions, inner) = self.split_array(ty, annotation).ok_or_else(unusable)?;
        if annotation.is_resource {
            return Ok(None);
        }
        match (self.numeric(inner, annotation), &self.module[inner]) {
            (Some(numeric), _) => return Ok(Some(packed(Element::Numeric(numeric), dimensions, place.packing()))),
            (None, Type::Struct { .. } | Type::Opaque { .. }) => {}
            (None, _) => return Err(unusable()),
        }
        let structure = match self.structs.get(&(inner, place)) {
            Some(known) => Arc::clone(known),
            None if depth == MAX_DEPTH => return Err(too_deep()),
            None => {
                let name = self.name_of(inner)?;
                // Before validator 1.8, only its name marks a field as a resource.
                if is_object(&name) {
                    return Ok(None);
                }
                let (size, members) = self.members(inner, place, depth + 1)?.unwrap_or_default();
                Arc::clone(self.structs.entry((inner, place)).or_insert(Arc::new(Struct::new(name, size, members))))
            }
        };
        if depth + structure.depth() > MAX_DEPTH {
            return Err(too_deep());
        }
        Ok(Some(packed(Element::Struct(structure), dimensions, place.packing())))
    }

    fn fields(&self, ty: TypeId) -> &'r [TypeId] {
        if let Type::Struct { members, .. } = &self.module[ty] { members } else { &[] }
    }

    fn name_of(&self, ty: TypeId) -> Result<String> {
        let name = self.module.text(self.module[ty].name().unwrap_or_default());
        self.reader.charge(name.len())?;
        Ok(String::from_utf8_lossy(struct_name(name).0).into_owned())
    }

    /// The dimensions that HLSL declared, and their element. DXC also lowers matrices and vectors to arrays.
    fn split_array(&self, mut ty: TypeId, annotation: &FieldAnnotation) -> Option<(Vec<u32>, TypeId)> {
        let mut dimensions = Vec::new();
        while let Type::Array { element, length } = self.module[ty] {
            dimensions.push(length.try_into().ok()?);
            ty = element;
        }
        let (vectors, length) = match annotation.matrix {
            Some((rows, columns, MatrixOrder::ROW_MAJOR)) => (rows, Some(columns)),
            Some((rows, columns, _)) => (columns, Some(rows)),
            None => (1, annotation.vector_size),
        };
        if !matches!(self.module[ty], Type::Struct { .. }) {
            if !matches!(self.module[ty], Type::Vector { .. }) {
                // In a payload or a record, a matrix is one flat array.
                let components = length.and_then(|length| length.checked_mul(vectors));
                if dimensions.pop_if(|last| Some(*last) == components).is_some() {
                    return Some((dimensions, ty));
                }
                dimensions.pop_if(|last| Some(*last) == length);
            }
            dimensions.pop_if(|last| vectors > 1 && *last == vectors);
        }
        Some((dimensions, ty))
    }

    fn numeric(&self, ty: TypeId, annotation: &FieldAnnotation) -> Option<Numeric> {
        let shape = match (annotation.matrix, annotation.vector_size, &self.module[ty]) {
            (Some((rows @ 1..=4, columns @ 1..=4, order)), ..) => {
                let order = if order == MatrixOrder::ROW_MAJOR { Order::RowMajor } else { Order::ColumnMajor };
                Shape::Matrix { rows: rows as u8, columns: columns as u8, order }
            }
            (Some(_), ..) | (_, _, Type::Struct { .. }) => return None,
            (_, Some(length), _) | (_, _, &Type::Vector { length, .. }) => Shape::Vector(length.try_into().ok()?),
            _ => Shape::Scalar,
        };
        Some(Numeric::new(self.scalar(annotation.component_type)?, shape))
    }

    fn scalar(&self, ty: ComponentType) -> Option<Scalar> {
        super::scalar(ty).map(|scalar| if self.min_precision { scalar } else { scalar.native() })
    }
}
