//! What two stages must agree on besides their signatures.

use dxschema_runtime::Finding;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::stages::{InputPrimitive, TessellatorDomain, TessellatorOutputPrimitive};

use super::{Shader, payload};
use crate::generated::link as rules;

/// `earlier` is the stage before `producer`.
pub(super) fn check(earlier: Option<&Shader<'_>>, producer: &Shader<'_>, consumer: &Shader<'_>) -> Vec<Finding> {
    match producer.kind() {
        ShaderKind::HULL => domain(producer, consumer).into_iter().chain(control_points(producer, consumer)).collect(),
        ShaderKind::DOMAIN => Vec::from_iter(primitive(earlier, producer, consumer)),
        ShaderKind::AMPLIFICATION => Vec::from_iter(payload::check(producer, consumer)),
        _ => Vec::new(),
    }
}

fn domain(hull: &Shader<'_>, domain: &Shader<'_>) -> Option<Finding> {
    let name = |shader: &Shader<'_>| shader.point.tessellation.as_ref()?.domain.hlsl_name();
    let (written, read) = (name(hull)?, name(domain)?);
    (written != read).then(|| {
        rules::LINK_DOMAIN.finding(format!(
            "{hull} has the domain `{written}`, but {domain} has `{read}`; give both the same `domain` attribute"
        ))
    })
}

fn control_points(hull: &Shader<'_>, domain: &Shader<'_>) -> Option<Finding> {
    let written = hull.point.tessellation.as_ref()?.output_control_points?;
    let read = domain.point.tessellation.as_ref()?.input_control_points;
    // A domain shader without an `OutputPatch` states no count.
    let takes_patch = read != 0 || !domain.point.inputs.is_empty();
    (takes_patch && written != read).then(|| {
        rules::LINK_CONTROL_POINTS.finding(format!(
            "{hull} has `outputcontrolpoints({written})`, but {domain} takes an `OutputPatch` of {read}; use one count"
        ))
    })
}

fn primitive(hull: Option<&Shader<'_>>, domain: &Shader<'_>, geometry: &Shader<'_>) -> Option<Finding> {
    let taken = geometry.point.geometry.as_ref()?.input;
    let chosen = hull.and_then(|hull| hull.point.tessellation.as_ref()?.output_primitive);
    let emitted = match (chosen, domain.point.tessellation.as_ref()?.domain) {
        (Some(TessellatorOutputPrimitive::POINT), _) => InputPrimitive::POINT,
        // Any domain can give points. Only the hull shader says whether it does.
        (None, _) if taken == InputPrimitive::POINT => return None,
        (_, TessellatorDomain::ISOLINE) => InputPrimitive::LINE,
        _ => InputPrimitive::TRIANGLE,
    };
    let name = |primitive: InputPrimitive| primitive.hlsl_name().unwrap_or("InputPatch");
    (taken != emitted).then(|| {
        let (taken, emitted) = (name(taken), name(emitted));
        rules::LINK_PRIMITIVE.finding(format!(
            "{geometry} takes `{taken}`, but the tessellator before {domain} emits {emitted}s; take `{emitted}`"
        ))
    })
}
