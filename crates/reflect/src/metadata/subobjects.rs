//! `dx.subobjects`.

use dxschema_dxil::dx::tags::SubobjectTag;
use dxschema_dxil::dx::{Link, Reader, Result, records};
use dxschema_runtime::subobjects::{
    ExportsAssociation, HitGroup, RaytracingPipelineConfig, RaytracingPipelineConfig1, RaytracingShaderConfig,
    RuntimeName, StateObjectConfig, Subobject, SubobjectContent, SubobjectKind, SubobjectRootSignature,
};

/// `None` for a kind that DXC does not define.
pub(super) fn read(reader: &Reader<'_>, link: Link) -> Result<Option<Subobject>> {
    reader.charge(size_of::<Subobject>())?;
    let records::Subobject { name, content, .. } = reader.record(link)?;
    let Some(tag) = reader.variant::<SubobjectTag>(content)? else { return Ok(None) };
    let demand = |holds: bool, otherwise: &str| {
        if !holds {
            reader.note(link, format_args!("the subobject `{name:.256}` {otherwise}"));
        }
    };
    let mut subobject = Subobject::default();
    subobject.kind = SubobjectKind::from(tag.code());
    subobject.content = match tag {
        SubobjectTag::StateObjectConfig { flags } => {
            let mut config = StateObjectConfig::default();
            config.flags.0 = flags;
            demand(config.flags.is_known(), "has unknown flags");
            SubobjectContent::StateObjectConfig(config)
        }
        SubobjectTag::GlobalRootSignature { root_signature, .. }
        | SubobjectTag::LocalRootSignature { root_signature, .. } => {
            let mut signature = SubobjectRootSignature::default();
            signature.data = reader.record::<records::RootSignature>(root_signature)?.bytes;
            demand(signature.data.len() % 4 == 0, "has a root signature that does not fill whole words");
            SubobjectContent::RootSignature(signature)
        }
        SubobjectTag::Association { subobject, exports } => {
            let export = |name| {
                let mut export = RuntimeName::default();
                export.name = name;
                export
            };
            let mut association = ExportsAssociation::default();
            (association.subobject, association.exports) = (subobject, exports.into_iter().map(export).collect());
            SubobjectContent::Association(association)
        }
        SubobjectTag::ShaderConfig { max_payload_size, max_attribute_size } => {
            let mut config = RaytracingShaderConfig::default();
            (config.max_payload_size, config.max_attribute_size) = (max_payload_size, max_attribute_size);
            SubobjectContent::ShaderConfig(config)
        }
        SubobjectTag::PipelineConfig { max_recursion_depth } => {
            let mut config = RaytracingPipelineConfig::default();
            config.max_recursion_depth = max_recursion_depth;
            SubobjectContent::PipelineConfig(config)
        }
        SubobjectTag::PipelineConfig1 { max_recursion_depth, flags } => {
            let mut config = RaytracingPipelineConfig1::default();
            (config.max_recursion_depth, config.flags.0) = (max_recursion_depth, flags);
            demand(config.flags.is_known(), "has unknown flags");
            SubobjectContent::PipelineConfig1(config)
        }
        SubobjectTag::HitGroup { geometry, intersection, any_hit, closest_hit } => {
            let mut group = HitGroup::default();
            (group.geometry.0, group.intersection) = (geometry, intersection);
            (group.any_hit, group.closest_hit) = (any_hit, closest_hit);
            SubobjectContent::HitGroup(group)
        }
        _ => return Ok(None),
    };
    subobject.name = name;
    Ok(Some(subobject))
}
