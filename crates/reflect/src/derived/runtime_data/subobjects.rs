//! A library's subobjects. A compiler lists them in `dx.subobjects`, and DXC moves them from there to `RDAT`.

use dxschema_runtime::subobjects::{
    RaytracingPipelineConfig, RaytracingPipelineConfig1, RaytracingShaderConfig, StateObjectConfig, Subobject,
    SubobjectContent as Content,
};

use super::pools::Pools;
use crate::derived::model;

/// The subobject as DXC writes it, with nothing in the bytes that its kind does not use.
pub(super) fn pooled(subobject: &Subobject, pools: &mut Pools) -> Subobject {
    let name = pools.string(subobject.name.as_bytes());
    let mut content = subobject.content.clone();
    match &mut content {
        Content::RootSignature(signature) => {
            pools.blob(&signature.data);
            signature.tail.clear();
        }
        Content::Association(association) => {
            pools.string(association.subobject.as_bytes());
            pools.names(association.exports.iter().map(|export| export.name.clone()).collect());
            association.tail.clear();
        }
        Content::HitGroup(group) => {
            for name in [&group.any_hit, &group.closest_hit, &group.intersection] {
                pools.string(name.as_bytes());
            }
        }
        Content::StateObjectConfig(StateObjectConfig { tail, .. })
        | Content::ShaderConfig(RaytracingShaderConfig { tail, .. })
        | Content::PipelineConfig(RaytracingPipelineConfig { tail, .. })
        | Content::PipelineConfig1(RaytracingPipelineConfig1 { tail, .. }) => tail.clear(),
        _ => {}
    }
    model!(Subobject { kind: subobject.kind, name, content })
}
