//! What Direct3D's specifications forbid across the records of a root signature, and DXC does not check.

use std::collections::BTreeMap;

use dxschema_runtime::Finding;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::root_signature::{DescriptorTable, RootPayload, RootSignature, StaticSampler};
use dxschema_runtime::root_signature_values::ShaderVisibility;

use super::entries::{Payload, Place, is_local, range_starts};
use crate::generated::root_signature_rules as rules;

const MAX_WORDS: u64 = 64;
/// The largest shader record, without its shader identifier.
const MAX_LOCAL_BYTES: u64 = 4096 - 32;
/// A sampler heap, without the 16 that drivers keep.
const MAX_STATIC_SAMPLERS: usize = 2048 - 16;

pub fn check(signature: &RootSignature) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, parameter) in signature.parameters.iter().enumerate() {
        findings.extend(parameter.payload.as_table().into_iter().flat_map(|table| shared_descriptors(index, table)));
    }
    if is_local(signature) {
        findings.extend(local_visibility(signature).chain(local_size(signature)));
    } else {
        findings.extend(denied_visibility(signature).chain(global_size(signature)));
    }
    findings.extend(sampler_count(signature));
    findings
}

/// Sweeps the ranges by offset, keeping for each class the bounded and the unbounded one that reach furthest.
fn shared_descriptors(parameter: usize, table: &DescriptorTable) -> Vec<Finding> {
    // A table that mixes samplers with views breaks a rule of its own.
    let is_view = |class: ResourceClass| class.is_known() && class != ResourceClass::SAMPLER;
    let starts = range_starts(table).into_iter().enumerate().filter_map(|(at, start)| Some((u64::from(start?), at)));
    let mut starts: Vec<_> = starts.filter(|&(_, at)| is_view(table.ranges[at].class)).collect();
    starts.sort_unstable();
    let (mut furthest, mut findings) = (BTreeMap::new(), Vec::new());
    for (start, at) in starts {
        let range = &table.ranges[at];
        let met = furthest.iter().find(|&(&(_, class), &(end, _))| class != range.class && end > start);
        if let Some((&(is_unbounded, class), &(_, other))) = met {
            let place = Place::Parameter(parameter, Payload::Range(at));
            let rule = match is_unbounded || range.count.is_none() {
                true => rules::ROOT_UNBOUNDED_RANGES_SHARE_DESCRIPTORS,
                false => rules::ROOT_RANGES_SHARE_DESCRIPTORS,
            };
            let message = format!(
                "{place} takes descriptor {start} for a {}, and range {other} takes it for a {class}; give one another \
                 `offset`, or a table of its own",
                range.class
            );
            findings.push(rule.finding(message).at(place.field()));
        }
        let own = (range.count.map_or(u64::MAX, |count| start + u64::from(count)), at);
        let reach = furthest.entry((range.count.is_none(), range.class)).or_insert(own);
        *reach = own.max(*reach);
    }
    findings
}

fn parameter_visibilities(signature: &RootSignature) -> impl Iterator<Item = (Place, ShaderVisibility)> {
    // The payload plays no part in naming a whole parameter.
    let parameters = signature.parameters.iter().enumerate();
    parameters.map(|(index, parameter)| (Place::Parameter(index, Payload::Descriptor), parameter.visibility))
}

fn local_visibility(signature: &RootSignature) -> impl Iterator<Item = Finding> {
    let samplers = signature.static_samplers.iter().enumerate();
    let samplers = samplers.map(|(index, sampler)| (Place::StaticSampler(index), sampler.visibility));
    parameter_visibilities(signature).chain(samplers).filter_map(|(place, visibility)| {
        let name = visibility.hlsl_name().filter(|_| visibility != ShaderVisibility::ALL)?;
        let message = format!("{place} has {name}, but all stages see a local root signature; remove its `visibility`");
        Some(rules::ROOT_LOCAL_VISIBILITY.finding(message).at(place.field()))
    })
}

fn denied_visibility(signature: &RootSignature) -> impl Iterator<Item = Finding> {
    parameter_visibilities(signature).filter_map(|(place, visibility)| {
        let (name, flag) = visibility.hlsl_name().zip((signature.flags & visibility.denied_by()).hlsl_name())?;
        let message = format!("{place} has {name}, but the root flags have {flag}; remove the flag or the parameter");
        Some(rules::ROOT_VISIBLE_AND_DENIED.finding(message).at(place.field()))
    })
}

fn global_size(signature: &RootSignature) -> Option<Finding> {
    let words = signature.parameters.iter().map(|parameter| match &parameter.payload {
        RootPayload::Constants(constants) => constants.count.into(),
        RootPayload::Descriptor(_) => 2,
        _ => 1,
    });
    let words: u64 = words.sum();
    (words > MAX_WORDS).then(|| too_large(format!("{words} words, but Direct3D allows {MAX_WORDS}")))
}

/// In a shader record a table takes as much as an address, and both are aligned.
fn local_size(signature: &RootSignature) -> Option<Finding> {
    let bytes = signature.parameters.iter().fold(0, |end: u64, parameter| match &parameter.payload {
        RootPayload::Constants(constants) => end + 4 * u64::from(constants.count),
        _ => end.next_multiple_of(8) + 8,
    });
    (bytes > MAX_LOCAL_BYTES).then(|| too_large(format!("{bytes} bytes, but a shader record holds {MAX_LOCAL_BYTES}")))
}

fn too_large(size: String) -> Finding {
    let message = format!("the parameters take {size}; move constants into a buffer, or root descriptors into a table");
    rules::ROOT_TOO_LARGE.finding(message).at("parameters")
}

fn sampler_count(signature: &RootSignature) -> Option<Finding> {
    let mut different: Vec<_> = signature.static_samplers.iter().map(sampler_settings).collect();
    different.sort_unstable();
    different.dedup();
    let count = different.len();
    (count > MAX_STATIC_SAMPLERS).then(|| {
        let message = format!("there are {count} different static samplers, but Direct3D allows {MAX_STATIC_SAMPLERS}");
        rules::ROOT_TOO_MANY_SAMPLERS.finding(message).at("static_samplers")
    })
}

/// How a sampler samples, apart from where it is bound.
pub fn sampler_settings(sampler: &StaticSampler) -> impl Ord + use<> {
    let StaticSampler { filter, max_anisotropy, comparison_func, border_color, flags, .. } = *sampler;
    let addressing = [sampler.address_u, sampler.address_v, sampler.address_w];
    let levels = [sampler.mip_lod_bias, sampler.min_lod, sampler.max_lod].map(f32::to_bits);
    (filter, addressing, levels, max_anisotropy, comparison_func, border_color, flags.unwrap_or_default().0)
}
