//! `dx.typeAnnotations`: what HLSL knew about a structure and LLVM's type does not say.

use dxschema::components::ComponentType;

use super::field::{Field, List, Reader};
pub(crate) use super::resources::MAX_DIMENSIONS;
use crate::bitstream::Result;
use crate::dxil::types::TypeId;
use crate::generated::metadata::{AnnotationTag, FieldTag, MatrixOrder};

/// Each annotated structure's node, which is read only on demand. Sorted.
pub(crate) struct Annotations<'r>(Vec<(TypeId, Field<'r>)>);

pub(crate) struct StructAnnotation<'r> {
    /// The end of its last member in a constant buffer.
    pub size: u32,
    pub node: List<'r>,
}

#[derive(Default)]
pub(crate) struct FieldAnnotation {
    pub name: String,
    pub offset: u32,
    pub component_type: ComponentType,
    /// Rows, columns and order.
    pub matrix: Option<(u32, u32, MatrixOrder)>,
    pub vector_size: Option<u32>,
    pub is_resource: bool,
    pub used: Option<bool>,
    pub bit_width: u32,
    pub bit_fields: Vec<FieldAnnotation>,
}

impl<'r> Annotations<'r> {
    pub fn read(reader: &'r Reader<'r>) -> Result<Self> {
        let mut structs = Vec::new();
        for group in reader.named("dx.typeAnnotations").iter() {
            let group = group.list("a group of annotations")?;
            if AnnotationTag(group.first::<1>()?[0].u32()?) == AnnotationTag::STRUCTS {
                group.charge(group.len().saturating_mul(size_of::<Field<'_>>()))?;
                structs.extend(group.pairs(1)?.filter_map(|(undef, node)| Some((undef.value()?.1.ty, node))));
            }
        }
        structs.sort_unstable_by_key(|&(ty, _)| ty);
        Ok(Self(structs))
    }

    pub fn of(&self, ty: TypeId) -> Result<Option<StructAnnotation<'r>>> {
        let Ok(index) = self.0.binary_search_by_key(&ty, |&(ty, _)| ty) else { return Ok(None) };
        let node = self.0[index].1.list("a structure's annotation")?;
        Ok(Some(StructAnnotation { size: node.first::<1>()?[0].u32()?, node }))
    }
}

impl StructAnnotation<'_> {
    /// An empty structure has a field in LLVM, and none here.
    pub fn field(&self, index: usize) -> Result<Option<FieldAnnotation>> {
        self.node.get(index + 1).map(|tags| FieldAnnotation::read(tags, true)).transpose()
    }
}

impl FieldAnnotation {
    fn read(tags: Field<'_>, may_have_bit_fields: bool) -> Result<Self> {
        let mut field = Self::default();
        for (tag, value) in tags.list("a field's annotation")?.pairs(0)? {
            match FieldTag(tag.u32()?) {
                FieldTag::NAME => field.name = value.text()?,
                FieldTag::OFFSET => field.offset = value.u32()?,
                FieldTag::COMPONENT_TYPE => field.component_type = ComponentType(value.u32()?),
                FieldTag::MATRIX => {
                    let [rows, columns, order] = value.numbers("a matrix")?;
                    field.matrix = Some((rows, columns, MatrixOrder(order)));
                }
                FieldTag::VECTOR_SIZE => field.vector_size = Some(value.u32()?).filter(|&size| size != 0),
                FieldTag::USED => field.used = Some(value.bool()?),
                FieldTag::RESOURCE => field.is_resource = true,
                FieldTag::BIT_WIDTH => field.bit_width = value.u32()?,
                FieldTag::BIT_FIELDS if may_have_bit_fields => {
                    field.bit_fields = value.each("a list of bit fields", |tags| Self::read(tags, false))?;
                }
                _ => {}
            }
        }
        Ok(field)
    }
}
