//! Reflection from a library's `RDAT`.

use std::collections::BTreeMap;

use dxschema_runtime::container::PartType;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::runtime_data::{RuntimeData, RuntimeFunction, RuntimeResource, RuntimeResourceFlags};
use dxschema_runtime::{Container, Version};

use super::runtime_nodes::Nodes;
use super::{Result, text};
use crate::allowance::Allowance;
use crate::reflect::{Binding, EntryPoint, Function, Reflection, WaveSize};

/// Adds functions and subobjects. Unless a module gave `resource_ids`, bindings and entry points come from here too.
pub(super) fn read(
    container: &Container<'_>,
    resource_ids: Option<Vec<(ResourceClass, u32)>>,
    reflection: &mut Reflection,
) -> Result<()> {
    let Some(part) = container.part(PartType::RDAT) else { return Ok(()) };
    let data = part.decode_content::<RuntimeData>()?;
    let places: Vec<Option<usize>> = if let Some(ids) = resource_ids {
        let places: BTreeMap<_, _> = ids.into_iter().zip(0..).collect();
        data.resources.iter().map(|resource| places.get(&(resource.class, resource.id)).copied()).collect()
    } else {
        reflection.source = Some(PartType::RDAT);
        reflection.stage = Some(ShaderKind::LIBRARY);
        reflection.bindings = data.resources.iter().map(binding).collect();
        let nodes = Nodes { data: &data, allowance: Allowance::for_input(part.data()) };
        let entries = data.functions.iter().filter(|function| function.kind != ShaderKind::LIBRARY);
        reflection.entry_points = entries.map(|function| entry_point(function, &nodes)).collect::<Result<_>>()?;
        (0..data.resources.len()).map(Some).collect()
    };
    let function = |stored: &RuntimeFunction| Function {
        name: text(&stored.unmangled_name),
        mangled_name: text(&stored.name),
        stage: stored.kind,
        bindings: stored.resources.iter().filter_map(|&row| *places.get(row as usize)?).collect(),
        dependencies: stored.dependencies.iter().map(|dependency| text(&dependency.name)).collect(),
        features: stored.features,
        min_shader_model: Some(Version::new(stored.min_major_version.into(), stored.min_minor_version.into())),
    };
    reflection.functions = data.functions.iter().map(function).collect();
    reflection.subobjects = data.subobjects;
    Ok(())
}

fn binding(stored: &RuntimeResource) -> Binding {
    Binding {
        name: text(&stored.name),
        has_counter: stored.flags.contains(RuntimeResourceFlags::HAS_COUNTER),
        globally_coherent: stored.flags.contains(RuntimeResourceFlags::GLOBALLY_COHERENT),
        reorder_coherent: stored.flags.contains(RuntimeResourceFlags::REORDER_COHERENT),
        rasterizer_ordered: stored.flags.contains(RuntimeResourceFlags::RASTERIZER_ORDERED),
        used_by_atomic64: stored.flags.contains(RuntimeResourceFlags::USED_BY_ATOMIC64),
        ..Binding::between(stored.class, stored.kind, stored.space, stored.lower_bound, stored.upper_bound)
    }
}

fn entry_point(stored: &RuntimeFunction, nodes: &Nodes<'_>) -> Result<EntryPoint> {
    let lanes = |lanes: Option<u8>| lanes.unwrap_or(0).into();
    let mut point = EntryPoint {
        name: text(&stored.unmangled_name),
        stage: stored.kind,
        wave_size: WaveSize::new(lanes(stored.min_wave_lanes), lanes(stored.max_wave_lanes), 0),
        payload_size: Some(stored.payload_size).filter(|&size| size != 0),
        attribute_size: Some(stored.attribute_size).filter(|&size| size != 0),
        ..EntryPoint::default()
    };
    nodes.add(stored, &mut point)?;
    Ok(point)
}
