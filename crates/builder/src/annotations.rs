//! The LLVM types of resources, and `dx.typeAnnotations`, from which reflection takes their members.

use std::collections::BTreeMap;
use std::sync::Arc;

use dxschema_dxil::dx::records::{self, AnnotatedStruct, AnnotationSubject, NamedNode, StructAnnotation};
use dxschema_dxil::dx::tags::{FieldTag, MatrixOrder};
use dxschema_dxil::dx::{self, Link, Writer};
use dxschema_dxil::{Module, Type, TypeId};
use dxschema_reflect::model;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_shader::buffer::{self, Element, Member, Order, Shape, Struct};

use crate::resource::Bound;
use crate::types::{add_struct, stored};

/// The structs that resources hold, by their LLVM types.
#[derive(Debug, Default)]
pub(crate) struct Annotations(BTreeMap<TypeId, Arc<Struct>>);

impl Annotations {
    /// The type of a resource, without the dimension of an array.
    pub fn add_resource(&mut self, module: &mut Module, Bound { binding, content, .. }: &Bound) -> TypeId {
        let access = match binding.class {
            ResourceClass::UAV if binding.rasterizer_ordered => "RasterizerOrdered",
            ResourceClass::UAV => "RW",
            _ => "",
        };
        let kind = binding.sampler.map_or(binding.kind.hlsl_name(), |sampler| sampler.hlsl_name()).unwrap_or_default();
        let Some(content) = content else {
            let name = format!("struct.{access}{kind}");
            return module.struct_type(&name).unwrap_or_else(|| add_struct(module, &name, vec![TypeId::I32]));
        };
        match (binding.kind, content.as_struct()) {
            (ResourceKind::CBUFFER, Some(members)) => self.add_struct(module, &binding.name, members),
            _ => {
                let (name, size) = (format!("class.{access}{kind}<{content}>"), content.structured_size());
                self.add_struct(
                    module,
                    &name,
                    &Struct::new("", size, vec![Member::new("h", 0, size, content.clone())]).into(),
                )
            }
        }
    }

    fn add_struct(&mut self, module: &mut Module, name: &str, structure: &Arc<Struct>) -> TypeId {
        if let Some(known) = module.struct_type(name).filter(|known| self.0.get(known) == Some(structure)) {
            return known;
        }
        let members = structure.members().iter().map(|member| self.add_member(module, &member.ty)).collect();
        let ty = add_struct(module, name, members);
        self.0.insert(ty, Arc::clone(structure));
        ty
    }

    fn add_member(&mut self, module: &mut Module, ty: &buffer::Type) -> TypeId {
        let (element, vectors) = match &ty.element {
            Element::Struct(it) => (self.add_struct(module, &format!("struct.{}", it.name()), it), None),
            Element::Numeric(numeric) if numeric.shape == Shape::Scalar => (stored(numeric.scalar).1, None),
            Element::Numeric(numeric) => {
                let vector = Type::Vector { length: numeric.vector_length(), element: stored(numeric.scalar).1 };
                (module.add_type(vector), matches!(numeric.shape, Shape::Matrix { .. }).then(|| numeric.vector_count()))
            }
        };
        let lengths = ty.dimensions.iter().copied().chain(vectors).rev();
        lengths.fold(element, |element, length| module.add_type(Type::Array { length: length.into(), element }))
    }

    /// Annotates the structs that `roots` lead to, beside those that the module has annotated already.
    pub fn write(mut self, module: &mut Module, mut roots: Vec<TypeId>) -> dx::Result<()> {
        let mut pairs = Vec::new();
        while let Some(ty) = roots.pop() {
            match self.0.remove(&ty) {
                Some(structure) => pairs.push(model!(AnnotatedStruct { ty, annotation: annotate(module, &structure) })),
                None if matches!(module[ty], Type::Struct { .. }) => continue,
                None => {}
            }
            roots.extend(module[ty].parts());
        }
        if pairs.is_empty() {
            return Ok(());
        }
        let (reader, mut others) = (dx::Reader::new(module), Vec::new());
        for link in reader.named(NamedNode::TYPE_ANNOTATIONS) {
            let group: records::Annotations = reader.record(link)?;
            match AnnotationSubject(group.subject) {
                AnnotationSubject::STRUCTS => pairs.extend(reader.run(group.pairs).collect::<dx::Result<Vec<_>>>()?),
                _ => others.push(link),
            }
        }
        use records::Annotations as Group;
        let mut writer = Writer::new(module);
        let group = model!(Group { subject: AnnotationSubject::STRUCTS.0, pairs: writer.run(&pairs) });
        others.insert(0, writer.record(&group));
        writer.set_named(NamedNode::TYPE_ANNOTATIONS, others);
        Ok(())
    }
}

fn annotate(module: &mut Module, structure: &Struct) -> Link {
    let mut writer = Writer::new(module);
    let fields: Vec<Link> = structure.members().iter().map(|member| writer.tags(tags(member))).collect();
    let annotation = model!(StructAnnotation { size: structure.size(), fields: writer.list(fields) });
    writer.record(&annotation)
}

fn tags(member: &Member) -> Vec<FieldTag> {
    let mut tags =
        vec![FieldTag::Name { name: member.name.as_str().into() }, FieldTag::Offset { offset: member.offset }];
    if let Element::Numeric(numeric) = member.ty.element {
        tags.push(FieldTag::ComponentType { component_type: stored(numeric.scalar).0 });
        if let Shape::Matrix { rows, columns, order } = numeric.shape {
            let order = if order == Order::RowMajor { MatrixOrder::ROW_MAJOR } else { MatrixOrder::COLUMN_MAJOR };
            tags.push(FieldTag::Matrix { rows: rows.into(), columns: columns.into(), order: order.0 });
        }
    }
    tags
}
