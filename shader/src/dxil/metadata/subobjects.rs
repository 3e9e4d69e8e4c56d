//! `dx.subobjects`.

use dxschema::Name;
use dxschema::subobjects::{
    ExportsAssociation, HitGroup, RaytracingPipelineConfig, RaytracingPipelineConfig1, RaytracingShaderConfig,
    RuntimeName, StateObjectConfig, Subobject, SubobjectContent, SubobjectKind, SubobjectRootSignature,
};

use super::field::Field;
use crate::bitstream::Result;

/// `None` for a kind that DXC does not define.
pub(super) fn read(record: Field<'_>) -> Result<Option<Subobject>> {
    let record = record.list("a subobject")?;
    record.charge(size_of::<Subobject>())?;
    let [own_name, kind, first] = record.first()?;
    let operand = |index| record.get(index).ok_or_else(|| record.error(format_args!("operand {index} is missing")));
    let name = |field: Field<'_>| field.text().map(Name::from);

    let mut subobject = Subobject::default();
    (subobject.name, subobject.kind) = (name(own_name)?, SubobjectKind(kind.u32()?));
    subobject.content = match subobject.kind {
        SubobjectKind::STATE_OBJECT_CONFIG => {
            let mut config = StateObjectConfig::default();
            config.flags.0 = first.u32()?;
            SubobjectContent::StateObjectConfig(config)
        }
        SubobjectKind::GLOBAL_ROOT_SIGNATURE | SubobjectKind::LOCAL_ROOT_SIGNATURE => {
            let mut signature = SubobjectRootSignature::default();
            signature.data = first.array("a root signature", |byte| byte as u8)?;
            SubobjectContent::RootSignature(signature)
        }
        SubobjectKind::SUBOBJECT_TO_EXPORTS_ASSOCIATION => {
            let mut association = ExportsAssociation::default();
            association.subobject = name(first)?;
            association.exports = operand(3)?.each("a list of exports", |field| {
                let mut export = RuntimeName::default();
                export.name = name(field)?;
                Ok(export)
            })?;
            SubobjectContent::Association(association)
        }
        SubobjectKind::RAYTRACING_SHADER_CONFIG => {
            let mut config = RaytracingShaderConfig::default();
            (config.max_payload_size, config.max_attribute_size) = (first.u32()?, operand(3)?.u32()?);
            SubobjectContent::ShaderConfig(config)
        }
        SubobjectKind::RAYTRACING_PIPELINE_CONFIG => {
            let mut config = RaytracingPipelineConfig::default();
            config.max_recursion_depth = first.u32()?;
            SubobjectContent::PipelineConfig(config)
        }
        SubobjectKind::RAYTRACING_PIPELINE_CONFIG1 => {
            let mut config = RaytracingPipelineConfig1::default();
            (config.max_recursion_depth, config.flags.0) = (first.u32()?, operand(3)?.u32()?);
            SubobjectContent::PipelineConfig1(config)
        }
        SubobjectKind::HIT_GROUP => {
            let [.., intersection, any_hit, closest_hit] = record.first::<6>()?;
            let mut group = HitGroup::default();
            group.geometry.0 = first.u32()?;
            group.intersection = name(intersection)?;
            (group.any_hit, group.closest_hit) = (name(any_hit)?, name(closest_hit)?);
            SubobjectContent::HitGroup(group)
        }
        _ => return Ok(None),
    };
    Ok(Some(subobject))
}
