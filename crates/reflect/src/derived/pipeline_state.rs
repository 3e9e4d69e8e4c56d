//! `PSV0`.

use dxschema_runtime::components::ComponentMask;
use dxschema_runtime::container::PartType;
use dxschema_runtime::part::Context;
use dxschema_runtime::pipeline_state::{PipelineState, PsvBinding, PsvElement};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::{ResourceClass, ResourceFlags, ResourceKind, ResourceType};
use dxschema_runtime::semantics::{SamplingLocation, SemanticKind};
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::stage_info::{
    AmplificationInfo, ComputeInfo, DomainInfo, GeometryInfo, HullInfo, MeshExtra, MeshInfo, PatchExtra, PixelInfo,
    StageExtra, StageInfo, VertexInfo,
};
use dxschema_runtime::stages::{MeshOutputTopology, PrimitiveTopology, StreamMask};

use super::signature::{indices, register_type, start_of};
use super::{Error, Shader, dependencies, group_shared, model, narrow};
use crate::analysed::Analysed;
use crate::elements::Element;
use crate::generated::validator::PsvRevision;
use crate::interface::Binding;
use crate::validator::Validator;

/// The revision that a validator version calls for.
pub fn revision_for(validator: Validator) -> usize {
    PsvRevision::values().iter().rposition(|revision| validator.reaches(revision.validator())).unwrap_or(0)
}

/// The revision that a model has.
pub fn revision_of(state: &PipelineState) -> usize {
    let added = [
        state.stage.is_some(),
        state.num_threads.is_some(),
        state.entry_name.is_some(),
        state.group_shared_bytes.is_some(),
    ];
    added.into_iter().filter(|&is_there| is_there).count()
}

/// The first revision does not name its stage.
pub fn context(shader: &Shader<'_>) -> Context {
    let mut context = Context::new(PartType::PSV0);
    context.program_kind = Some(shader.stage.0);
    context
}

/// The part, and what is wrong with `dx.viewIdState` if that does not fit it.
pub fn pipeline_state(
    analysed: &Analysed<'_>,
    shader: &Shader<'_>,
    revision: usize,
) -> Result<(PipelineState, Option<String>), Error> {
    let point = &shader.entry.point;
    let group_shared_bytes = group_shared::total_bytes(analysed.module);
    let resources = analysed.metadata.resources.iter().zip(&analysed.survey.used_by_atomic64);
    let mut state = model!(PipelineState {
        stage_info: stage_info(shader, group_shared_bytes)?,
        bindings: resources.map(|(resource, &is_atomic)| binding(&resource.binding, is_atomic, revision)).collect(),
    });
    if let Some(size) = point.wave_size.filter(|_| shader.stage == ShaderKind::COMPUTE) {
        (state.min_wave_lanes, state.max_wave_lanes) = (size.min, size.max);
    }
    let mut flaw = None;
    if revision >= 1 {
        add_signatures(&mut state, shader)?;
        flaw = dependencies::add(&mut state, shader.stage, &analysed.metadata.view_id_state);
    }
    let has_group = shader.stage.has_thread_group();
    state.num_threads = (revision >= 2).then(|| point.thread_group.filter(|_| has_group).unwrap_or_default());
    state.entry_name = (revision >= 3).then(|| point.name.as_str().into());
    state.group_shared_bytes = (revision >= 4).then_some(if has_group { group_shared_bytes } else { 0 });
    Ok((state, flaw))
}

pub(super) fn has_position(elements: &[Element]) -> bool {
    elements.iter().any(|element| element.kind == SemanticKind::POSITION)
}

pub(super) fn has_depth(elements: &[Element]) -> bool {
    let depths = [SemanticKind::DEPTH, SemanticKind::DEPTH_LESS_EQUAL, SemanticKind::DEPTH_GREATER_EQUAL];
    elements.iter().any(|element| depths.contains(&element.kind))
}

/// Whether these inputs make a pixel shader run for each sample.
pub fn has_sample_frequency(elements: &[Element]) -> bool {
    let is_per_sample = |element: &Element| element.interpolation.location() == Some(SamplingLocation::SAMPLE);
    elements.iter().any(|element| is_per_sample(element) || element.kind == SemanticKind::SAMPLE_INDEX)
}

fn stage_info(shader: &Shader<'_>, group_shared_bytes: u32) -> Result<StageInfo, Error> {
    let (point, [inputs, outputs, _]) = (&shader.entry.point, &shader.entry.signatures);
    let output_position_present = has_position(outputs).into();
    let tessellation = point.tessellation.clone().unwrap_or_default();
    let payload_size = point.payload_size.unwrap_or(0);
    Ok(match shader.stage {
        ShaderKind::PIXEL => StageInfo::Pixel(model!(PixelInfo {
            depth_output: has_depth(outputs).into(),
            sample_frequency: has_sample_frequency(inputs).into(),
        })),
        ShaderKind::VERTEX => StageInfo::Vertex(model!(VertexInfo { output_position_present })),
        ShaderKind::GEOMETRY => {
            let geometry = point.geometry.clone().unwrap_or_default();
            // Direct3D expects a shader that emits nothing to name the first stream.
            let emits = geometry.output != PrimitiveTopology::UNDEFINED && !geometry.streams.is_empty();
            StageInfo::Geometry(model!(GeometryInfo {
                input_primitive: geometry.input,
                output_topology: if emits { geometry.output } else { PrimitiveTopology::UNDEFINED },
                output_streams: if emits { geometry.streams & StreamMask::all() } else { StreamMask::STREAM_0 },
                output_position_present,
            }))
        }
        ShaderKind::HULL => StageInfo::Hull(model!(HullInfo {
            input_control_points: tessellation.input_control_points,
            output_control_points: tessellation.output_control_points.unwrap_or(0),
            domain: tessellation.domain,
            output_primitive: tessellation.output_primitive.unwrap_or_default(),
        })),
        ShaderKind::DOMAIN => StageInfo::Domain(model!(DomainInfo {
            input_control_points: tessellation.input_control_points,
            output_position_present,
            domain: tessellation.domain,
        })),
        ShaderKind::MESH => {
            let mesh = point.mesh.clone().unwrap_or_default();
            StageInfo::Mesh(model!(MeshInfo {
                group_shared_bytes,
                payload_size,
                max_output_vertices: narrow(mesh.max_vertices, "the number of vertices")?,
                max_output_primitives: narrow(mesh.max_primitives, "the number of primitives")?,
            }))
        }
        ShaderKind::AMPLIFICATION => StageInfo::Amplification(model!(AmplificationInfo { payload_size })),
        _ => StageInfo::Compute(ComputeInfo::default()),
    })
}

fn binding(binding: &Binding, is_atomic: bool, revision: usize) -> PsvBinding {
    let is_uav = binding.class == ResourceClass::UAV;
    let either = |srv, uav| if is_uav { uav } else { srv };
    let resource_type = match binding.kind {
        ResourceKind::SAMPLER => ResourceType::SAMPLER,
        ResourceKind::CBUFFER => ResourceType::CBV,
        ResourceKind::STRUCTURED_BUFFER if binding.has_counter => ResourceType::UAV_STRUCTURED_WITH_COUNTER,
        ResourceKind::STRUCTURED_BUFFER => either(ResourceType::SRV_STRUCTURED, ResourceType::UAV_STRUCTURED),
        ResourceKind::RT_ACCELERATION_STRUCTURE => ResourceType::SRV_RAW,
        ResourceKind::RAW_BUFFER => either(ResourceType::SRV_RAW, ResourceType::UAV_RAW),
        _ => either(ResourceType::SRV_TYPED, ResourceType::UAV_TYPED),
    };
    let flags = if is_uav && is_atomic { ResourceFlags::USED_BY_ATOMIC64 } else { ResourceFlags::empty() };
    model!(PsvBinding {
        resource_type,
        space: binding.space,
        lower_bound: binding.register,
        upper_bound: upper_bound(binding),
        kind: (revision >= 2).then_some(binding.kind),
        flags: (revision >= 2).then_some(flags),
    })
}

/// DXC lets the sum wrap, as it does for an array that a library leaves unassigned.
pub(super) fn upper_bound(binding: &Binding) -> u32 {
    binding.count.map_or(u32::MAX, |count| binding.register.wrapping_add(count).wrapping_sub(1))
}

fn add_signatures(state: &mut PipelineState, shader: &Shader<'_>) -> Result<(), Error> {
    let (point, [inputs, outputs, others]) = (&shader.entry.point, &shader.entry.signatures);
    state.stage = Some(shader.stage);
    state.uses_view_id = Some(shader.flags.contains(ModuleFlags::VIEW_ID).into());
    state.input_vectors = Some(vectors(inputs, 0)?);
    let streams = [vectors(outputs, 0)?, vectors(outputs, 1)?, vectors(outputs, 2)?, vectors(outputs, 3)?];
    state.output_vectors = Some(streams);
    state.stage_extra = Some(match shader.stage {
        ShaderKind::GEOMETRY => {
            let count = point.geometry.as_ref().and_then(|geometry| geometry.max_vertices).unwrap_or(0);
            StageExtra::MaxVertexCount(narrow(count, "the number of vertices")?)
        }
        ShaderKind::HULL | ShaderKind::DOMAIN => StageExtra::Patch(model!(PatchExtra { vectors: vectors(others, 0)? })),
        ShaderKind::MESH => StageExtra::Mesh(model!(MeshExtra {
            vectors: vectors(others, 0)?,
            // DXC keeps its lowest byte.
            output_topology: MeshOutputTopology(point.mesh.as_ref().map_or(0, |mesh| mesh.topology.0 & 0xFF)),
        })),
        _ => StageExtra::Unused(0),
    });
    let list = |elements: &[Element]| elements.iter().map(|it| element(shader, it)).collect::<Result<Vec<_>, _>>();
    (state.inputs, state.outputs, state.patch_or_primitive) = (list(inputs)?, list(outputs)?, list(others)?);
    Ok(())
}

/// How many rows the elements of a stream reach down to.
fn vectors(elements: &[Element], stream: u32) -> Result<u8, Error> {
    let in_stream = elements.iter().filter(|element| element.stream == stream);
    let ends = in_stream.filter_map(|element| Some(start_of(element)?.0.saturating_add(element.rows)));
    narrow(ends.max().unwrap_or(0), "the number of a signature's rows")
}

fn element(shader: &Shader<'_>, element: &Element) -> Result<PsvElement, Error> {
    let start = start_of(element);
    let (start_row, start_column) = start.unwrap_or_default();
    Ok(model!(PsvElement {
        name: if element.kind == SemanticKind::ARBITRARY { element.name.clone() } else { Default::default() },
        semantic_indices: indices(element).to_vec(),
        start_row: narrow(start_row, "an element's row")?,
        columns: element.columns,
        start_column,
        allocated: start.is_some(),
        kind: element.kind,
        component_type: register_type(shader, element),
        interpolation: element.interpolation,
        dynamic_mask: element.dynamic_index_mask & ComponentMask::all(),
        stream: narrow(element.stream, "an element's stream")?,
    }))
}
