//! Reads every annotation, as DXC does when it loads a module. What does not fit is left as a flaw in the reader.

use dxschema_dxil::dx::records::{NamedNode, ParameterAnnotation, PayloadAnnotation};
use dxschema_dxil::dx::tags::{PayloadAccess, PayloadTag, StructTag, TemplateArgument};
use dxschema_dxil::dx::{Link, Reader, Result};
use dxschema_dxil::{Type, TypeId};
use dxschema_runtime::shader_models::Capability;

use dxschema_reflect::metadata::Metadata;
use dxschema_reflect::metadata::annotations::{Annotations, FieldAnnotation, StructAnnotation};

pub(super) fn check(annotations: &Annotations<'_>, metadata: &Metadata) -> Result<()> {
    let reader = annotations.reader;
    if reader.named(NamedNode::TYPE_ANNOTATIONS).len() > 2 {
        reader.note(Link::default(), "`dx.typeAnnotations` has more nodes than one for structs and one for functions");
    }
    for &(ty, link) in &annotations.structs {
        of_struct(reader, ty, link)?;
    }
    for pair in annotations.functions() {
        let (function, parameters) = pair?;
        let Some(function) = function else { return Err(reader.error(parameters, "null is annotated as a function")) };
        let count = reader.module().signature(function).1.len() + 1;
        expect_count(reader, parameters, count, "a function's result and parameters");
        for link in reader.list(parameters) {
            let ParameterAnnotation { tags, .. } = reader.record(link?)?;
            FieldAnnotation::read(reader, tags)?;
        }
    }
    for link in reader.named(NamedNode::PAYLOAD_ANNOTATIONS) {
        let first = Capability::PAYLOAD_ACCESS.since();
        if metadata.shader_model < first {
            reader.note_tag(link, format_args!("payload access qualifiers need shader model {first}"));
        }
        of_payload(reader, link)?;
    }
    Ok(())
}

fn of_struct(reader: &Reader<'_>, ty: TypeId, link: Link) -> Result<()> {
    let (members, own) = (members_of(reader, ty, link)?, StructAnnotation::read(reader, link)?);
    let count = reader.operands(own.fields).len();
    if count == members + 1 {
        // DXC takes anything but a node there for no tags.
        let tags = reader.operands(own.fields)[members].map(Link::from).unwrap_or_default();
        for tag in reader.tags(tags) {
            if let StructTag::TemplateArguments { arguments } = tag? {
                for argument in reader.list(arguments) {
                    let argument = argument?;
                    expect_count(reader, argument, 2, "the kind and value of a template's argument");
                    reader.variant::<TemplateArgument>(argument)?;
                }
            }
        }
    } else if count != 0 {
        expect_count(reader, own.fields, members, "the fields of a struct");
    }
    (0..members.min(count)).try_for_each(|index| own.field(index).map(drop))
}

fn of_payload(reader: &Reader<'_>, link: Link) -> Result<()> {
    let PayloadAnnotation { subject, ty, fields, others, .. } = reader.record(link)?;
    if subject != 0 || !reader.operands(others).len().is_multiple_of(2) {
        reader.note(link, "a payload's annotation is not 0 followed by pairs of a type and its fields");
    }
    expect_count(reader, fields, members_of(reader, ty, link)?, "the fields of a payload");
    for tags in reader.list(fields) {
        let tags = tags?;
        for tag in reader.tags(tags) {
            if let PayloadTag::Access { access } = tag?
                && !PayloadAccess(access).is_known()
            {
                reader.note(tags, format_args!("a payload's field has the unknown access bits {access:#x}"));
            }
        }
    }
    Ok(())
}

fn members_of(reader: &Reader<'_>, ty: TypeId, annotation: Link) -> Result<usize> {
    match &reader.module()[ty] {
        Type::Struct { members, .. } => Ok(members.len()),
        Type::Opaque { .. } => Ok(0),
        _ => Err(reader.error(annotation, "a type that is no struct is annotated as one")),
    }
}

fn expect_count(reader: &Reader<'_>, link: Link, expected: usize, what: &str) {
    let found = reader.operands(link).len();
    if found != expected {
        reader.note(link, format_args!("there are {found} operands instead of {expected} for {what}"));
    }
}
