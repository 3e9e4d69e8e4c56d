//! The shaders of each hit group.

use dxschema_diagnostic::quoted;
use dxschema_runtime::Finding;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::subobjects::{HitGroup, HitGroupType};

use super::{Export, ROOT_SIGNATURES, StateObject, rules};
use crate::link::a_shader;

/// Two barycentric coordinates.
const TRIANGLE_ATTRIBUTE_SIZE: u32 = 8;

pub(super) fn check(state: &StateObject<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for subobject in state.subobjects() {
        let Some(group) = subobject.content.as_hit_group() else { continue };
        let (owner, mut shaders) = (format!("the hit group {}", quoted(subobject.name.as_bytes())), Vec::new());
        let places = [
            (&group.any_hit, ShaderKind::ANY_HIT),
            (&group.closest_hit, ShaderKind::CLOSEST_HIT),
            (&group.intersection, ShaderKind::INTERSECTION),
        ];
        for (name, stage) in places.into_iter().filter(|(name, _)| !name.is_empty()) {
            match state.by_name.get(name.as_bytes()) {
                None => findings.push(state.unknown(&owner, name, "shader")),
                Some(&shader) if shader.function.stage == stage => shaders.push(shader),
                Some(Export { function, .. }) => {
                    let found = if function.stage == ShaderKind::LIBRARY {
                        "no entry point".to_owned()
                    } else {
                        a_shader(&[function.stage])
                    };
                    let message =
                        format!("{owner} needs {}, but {} is {found}", a_shader(&[stage]), quoted(&function.name));
                    findings.push(rules::STATE_HIT_GROUP_STAGE.finding(message));
                }
            }
        }
        findings.extend(
            geometry(group, &shaders).map(|it| rules::STATE_HIT_GROUP_GEOMETRY.finding(format!("{owner} {it}"))),
        );
        for pair in shaders.windows(2) {
            let [one, other] = [pair[0], pair[1]].map(|shader| quoted(&shader.function.name));
            let finding =
                |what| rules::STATE_HIT_GROUP_MISMATCH.finding(format!("in {owner}, {one} and {other} have {what}"));
            findings.extend(difference(state, pair[0], pair[1]).map(finding));
        }
    }
    findings
}

fn geometry(group: &HitGroup, shaders: &[Export<'_>]) -> Option<String> {
    match (group.geometry, group.intersection.is_empty()) {
        (HitGroupType::PROCEDURAL_PRIMITIVE, true) => {
            Some("is procedural, so it needs an intersection shader".to_owned())
        }
        (HitGroupType::TRIANGLE, false) => Some("is for triangles, so it can have no intersection shader".to_owned()),
        (HitGroupType::TRIANGLE, true) => shaders.iter().find_map(|shader| {
            let size = shader.point?.attribute_size.filter(|&size| size != TRIANGLE_ATTRIBUTE_SIZE)?;
            let name = quoted(&shader.function.name);
            Some(format!(
                "is for triangles, but {name} takes {size} bytes of attributes, not their {TRIANGLE_ATTRIBUTE_SIZE}"
            ))
        }),
        _ => None,
    }
}

fn difference(state: &StateObject<'_>, one: Export<'_>, other: Export<'_>) -> Option<String> {
    let differing = |(left, right): &(u32, u32)| left != right;
    let (left, right) = (one.point?, other.point?);
    if let Some((left, right)) = left.payload_size.zip(right.payload_size).filter(differing) {
        return Some(format!("payloads of {left} and {right} bytes; use one struct in both"));
    }
    if let Some((left, right)) = left.attribute_size.zip(right.attribute_size).filter(differing) {
        return Some(format!("attributes of {left} and {right} bytes; use one struct in both"));
    }
    ROOT_SIGNATURES.into_iter().find_map(|kind| {
        let applied = |shader: Export<'_>| state.associations.applied(kind, shader.library, shader.function);
        let settings = [applied(one)?.setting, applied(other)?.setting];
        let [left, right] = settings.map(|setting| quoted(setting.subobject.name.as_bytes()));
        (settings[0].meaning != settings[1].meaning)
            .then(|| format!("the root signatures {left} and {right}; associate one with the group"))
    })
}
