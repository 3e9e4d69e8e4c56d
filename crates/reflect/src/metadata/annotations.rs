//! `dx.typeAnnotations`: what HLSL knew about a struct or function, and LLVM's types do not say.

use dxschema_dxil::dx::records::{self, AnnotatedFunction, AnnotatedStruct, AnnotationSubject, NamedNode};
use dxschema_dxil::dx::tags::{FieldTag, MatrixOrder};
use dxschema_dxil::dx::{Link, Reader, Result};
use dxschema_dxil::{FunctionId, TypeId};
use dxschema_runtime::components::ComponentType;

use super::{each, string};

/// Where each annotation is. They are read only on demand.
pub struct Annotations<'r> {
    pub reader: &'r Reader<'r>,
    /// Sorted by type.
    pub structs: Vec<(TypeId, Link)>,
    /// Runs of [`AnnotatedFunction`].
    functions: Vec<Link>,
}

pub struct StructAnnotation<'r> {
    reader: &'r Reader<'r>,
    /// The end of its last member in a constant buffer.
    pub size: u32,
    /// A list of tags for each field, and perhaps one for the struct. Its node is the annotation's own.
    pub fields: Link,
}

#[derive(Default)]
pub struct FieldAnnotation {
    pub name: String,
    pub offset: u32,
    pub component_type: ComponentType,
    /// Rows, columns and order.
    pub matrix: Option<(u32, u32, MatrixOrder)>,
    pub vector_size: Option<u32>,
    pub is_resource: bool,
    pub used: Option<bool>,
    pub semantic: Option<String>,
    pub bit_width: u32,
    pub bit_fields: Vec<FieldAnnotation>,
}

impl<'r> Annotations<'r> {
    pub fn read(reader: &'r Reader<'r>) -> Result<Self> {
        let (mut structs, mut functions) = (Vec::new(), Vec::new());
        for link in reader.named(NamedNode::TYPE_ANNOTATIONS) {
            let records::Annotations { subject, pairs, .. } = reader.record(link)?;
            if AnnotationSubject(subject) != AnnotationSubject::STRUCTS {
                functions.push(pairs);
                continue;
            }
            structs.reserve(reader.operands(pairs).len() / 2);
            for pair in reader.run(pairs) {
                let AnnotatedStruct { ty, annotation, .. } = pair?;
                structs.push((ty, annotation));
            }
        }
        structs.sort_by_key(|&(ty, _)| ty);
        Ok(Self { reader, structs, functions })
    }

    /// The annotation of a struct. As in DXC, the last of several counts.
    pub fn of(&self, ty: TypeId) -> Result<Option<StructAnnotation<'r>>> {
        let found = self.structs[..self.structs.partition_point(|&(own, _)| own <= ty)].last();
        found.filter(|&&(own, _)| own == ty).map(|&(_, link)| StructAnnotation::read(self.reader, link)).transpose()
    }

    pub fn functions(&self) -> impl Iterator<Item = Result<(Option<FunctionId>, Link)>> {
        let pairs = self.functions.iter().flat_map(|&pairs| self.reader.run(pairs));
        pairs.map(|pair| pair.map(|AnnotatedFunction { function, parameters, .. }| (function, parameters)))
    }
}

impl<'r> StructAnnotation<'r> {
    pub fn read(reader: &'r Reader<'r>, link: Link) -> Result<Self> {
        let records::StructAnnotation { size, fields, .. } = reader.record(link)?;
        Ok(Self { reader, size, fields })
    }

    /// An empty struct has a field in LLVM, and none here.
    pub fn field(&self, index: usize) -> Result<Option<FieldAnnotation>> {
        self.reader.item(self.fields, index)?.map(|tags| FieldAnnotation::read(self.reader, tags)).transpose()
    }
}

impl FieldAnnotation {
    pub fn read(reader: &Reader<'_>, tags: Link) -> Result<Self> {
        Self::read_unit(reader, tags, true)
    }

    fn read_unit(reader: &Reader<'_>, tags: Link, may_have_bit_fields: bool) -> Result<Self> {
        let mut field = Self::default();
        for tag in reader.tags(tags) {
            match tag? {
                FieldTag::Name { name } => field.name = string(name),
                FieldTag::Offset { offset } => field.offset = offset,
                FieldTag::ComponentType { component_type } => field.component_type = component_type,
                FieldTag::Matrix { rows, columns, order } => field.matrix = Some((rows, columns, MatrixOrder(order))),
                FieldTag::VectorSize { components } => field.vector_size = Some(components).filter(|&size| size != 0),
                FieldTag::Resource { .. } => field.is_resource = true,
                FieldTag::Used { is_used } => field.used = Some(is_used),
                FieldTag::Semantic { semantic } => field.semantic = Some(string(semantic)),
                FieldTag::BitWidth { bits } => field.bit_width = bits,
                FieldTag::BitFields { fields } if may_have_bit_fields => {
                    field.bit_fields = each(reader, fields, |tags| Self::read_unit(reader, tags, false))?;
                }
                _ => {}
            }
        }
        Ok(field)
    }
}
