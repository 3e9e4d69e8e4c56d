//! Reflection from `PSV0`, for a container without its program.

use dxschema_runtime::Container;
use dxschema_runtime::container::PartType;
use dxschema_runtime::pipeline_state::{PipelineState, PsvBinding, PsvElement};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::{ResourceFlags, ResourceKind, ResourceType};

use super::signatures::Modes;
use super::{Result, text};
use crate::elements::Element;
use crate::reflect::{Binding, EntryPoint, Geometry, Mesh, Reflection, Tessellation, WaveSize};

pub(super) fn read(container: &Container<'_>, reflection: &mut Reflection, modes: &mut Modes) -> Result<()> {
    let Some(state) = container.decode::<PipelineState>()? else { return Ok(()) };
    reflection.source = Some(PartType::PSV0);
    reflection.stage = state.stage;
    reflection.bindings = state.bindings.iter().filter_map(binding).collect();
    reflection.entry_points = vec![entry_point(&state)];
    let signatures = [&state.inputs, &state.outputs, &state.patch_or_primitive];
    modes.add_elements(&signatures.map(|elements| elements.iter().map(placement).collect()));
    Ok(())
}

fn binding(stored: &PsvBinding) -> Option<Binding> {
    let kind = stored.kind.unwrap_or(match stored.resource_type {
        ResourceType::CBV => ResourceKind::CBUFFER,
        ResourceType::SAMPLER => ResourceKind::SAMPLER,
        ResourceType::SRV_RAW | ResourceType::UAV_RAW => ResourceKind::RAW_BUFFER,
        ResourceType::SRV_TYPED | ResourceType::UAV_TYPED => ResourceKind::INVALID,
        _ => ResourceKind::STRUCTURED_BUFFER,
    });
    Some(Binding {
        has_counter: stored.resource_type == ResourceType::UAV_STRUCTURED_WITH_COUNTER,
        used_by_atomic64: stored.flags.is_some_and(|flags| flags.contains(ResourceFlags::USED_BY_ATOMIC64)),
        ..Binding::between(stored.resource_type.class()?, kind, stored.space, stored.lower_bound, stored.upper_bound)
    })
}

fn entry_point(state: &PipelineState) -> EntryPoint {
    let stage = state.stage.unwrap_or(ShaderKind::INVALID);
    let (info, extra) = (&state.stage_info, state.stage_extra.as_ref());
    let hull = info.as_hull().map(|hull| Tessellation {
        domain: hull.domain,
        input_control_points: hull.input_control_points,
        output_control_points: Some(hull.output_control_points),
        output_primitive: Some(hull.output_primitive),
        ..Tessellation::default()
    });
    let domain = info.as_domain().map(|domain| Tessellation {
        domain: domain.domain,
        input_control_points: domain.input_control_points,
        ..Tessellation::default()
    });
    EntryPoint {
        name: state.entry_name.as_ref().map(text).unwrap_or_default(),
        stage,
        thread_group: state.num_threads.filter(|_| stage.has_thread_group()),
        wave_size: WaveSize::new(state.min_wave_lanes, state.max_wave_lanes, 0),
        payload_size: (info.as_mesh().map(|mesh| mesh.payload_size))
            .or(info.as_amplification().map(|amplification| amplification.payload_size)),
        geometry: info.as_geometry().map(|geometry| Geometry {
            input: geometry.input_primitive,
            output: geometry.output_topology,
            streams: geometry.output_streams,
            max_vertices: extra.and_then(|extra| extra.as_max_vertex_count()).map(|&count| count.into()),
            instances: None,
        }),
        tessellation: hull.or(domain),
        mesh: info.as_mesh().map(|mesh| Mesh {
            topology: extra.and_then(|extra| extra.as_mesh()).map(|extra| extra.output_topology).unwrap_or_default(),
            max_vertices: mesh.max_output_vertices.into(),
            max_primitives: mesh.max_output_primitives.into(),
        }),
        ..EntryPoint::default()
    }
}

/// As much of an element as says which rows have which interpolation.
fn placement(stored: &PsvElement) -> Element {
    Element {
        kind: stored.kind,
        indices: stored.semantic_indices.clone(),
        interpolation: stored.interpolation,
        start_row: stored.allocated.then_some(stored.start_row.into()),
        stream: stored.stream.into(),
        ..Element::default()
    }
}
