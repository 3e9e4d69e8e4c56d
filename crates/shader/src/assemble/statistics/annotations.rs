//! Takes the members that a program describes itself, as one with debug information or from a builder does.

use std::collections::BTreeMap;

use dxschema_dxil::dx::records::{self, AnnotatedStruct, AnnotationSubject, NamedNode};
use dxschema_dxil::dx::{self, Link, Reader, Writer};
use dxschema_dxil::{Module, TypeId};
use dxschema_reflect::derived::model;
use dxschema_reflect::metadata::annotations::{Annotations, StructAnnotation};
use dxschema_runtime::Result;

use super::import::Importer;

/// The annotation of each struct, with the names and offsets of its members.
type Structs = BTreeMap<TypeId, (Link, Vec<(String, u32)>)>;

/// Gives `statistics` the annotations of `program` that it lacks or has otherwise. Says whether there are any.
pub(super) fn merge(statistics: &mut Module, program: &Module) -> Result<bool> {
    let own = structs(program)?;
    if own.is_empty() {
        return Ok(false);
    }
    let (known, mut added) = (structs(statistics)?, BTreeMap::new());
    let mut importer = Importer::new(program, statistics);
    for (ty, (annotation, members)) in own {
        let ty = importer.ty(ty)?;
        if let Some(node) = annotation.node().filter(|_| known.get(&ty).is_none_or(|known| known.1 != members)) {
            added.insert(ty, Link::from(importer.node(node, 0)?));
        }
    }
    if added.is_empty() {
        return Ok(false);
    }
    let kept = known.iter().filter(|(ty, _)| !added.contains_key(ty)).map(|(&ty, known)| (ty, known.0));
    let pairs = kept.chain(added.clone()).map(|(ty, annotation)| model!(AnnotatedStruct { ty, annotation }));
    let mut writer = Writer::new(statistics);
    let mut group = records::Annotations::default();
    (group.subject, group.pairs) = (AnnotationSubject::STRUCTS.0, writer.run(&pairs.collect::<Vec<_>>()));
    let reader = writer.reader();
    let is_other =
        |&link: &Link| reader.record::<records::Annotations>(link).is_ok_and(|it| it.subject != group.subject);
    let others: Vec<Link> = reader.named(NamedNode::TYPE_ANNOTATIONS).filter(is_other).collect();
    let group = writer.record(&group);
    writer.set_named(NamedNode::TYPE_ANNOTATIONS, [group].into_iter().chain(others));
    Ok(true)
}

fn structs(module: &Module) -> dx::Result<Structs> {
    let reader = Reader::new(module);
    let with_members = |&(ty, link): &(TypeId, Link)| {
        let annotation = StructAnnotation::read(&reader, link)?;
        // The tags of the struct itself may follow those of its members.
        let count = module[ty].length().unwrap_or(0) as usize;
        let fields = (0..count).map_while(|index| annotation.field(index).ok().flatten());
        Ok((ty, (link, fields.map(|field| (field.name, field.offset)).collect())))
    };
    Annotations::read(&reader)?.structs.iter().map(with_members).collect()
}
