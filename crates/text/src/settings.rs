//! The settings of entry points and subobjects, under the keys of `dxschema reflect --json`. What does not apply is null
//! or false.

use std::fmt::Display;

use dxschema_runtime::container::PartType;
use dxschema_runtime::part::{Context, Part};
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::subobjects::{Subobject, SubobjectContent};
use dxschema_shader::reflect::{EntryPoint, Node, NodeId, NodeIo};
use dxschema_shader::root_signature::to_text;
use serde_json::{Value, json};

fn name(value: impl Display) -> Value {
    value.to_string().into()
}

/// All but its name, stage and signatures.
pub fn of_entry_point(point: &EntryPoint) -> Value {
    json!({
        "thread_group": point.thread_group,
        "wave_size": point.wave_size.map(|size| {
            json!({"min": size.min, "max": size.max, "preferred": size.preferred})
        }),
        "group_shared_limit": point.group_shared_limit,
        "payload_size": point.payload_size,
        "attribute_size": point.attribute_size,
        "early_depth_stencil": point.early_depth_stencil,
        "geometry": point.geometry.as_ref().map(|geometry| json!({
            "input": name(geometry.input),
            "output": name(geometry.output),
            "streams": geometry.streams.iter().map(|stream| stream.0.trailing_zeros()).collect::<Value>(),
            "max_vertices": geometry.max_vertices,
            "instances": geometry.instances,
        })),
        "tessellation": point.tessellation.as_ref().map(|state| json!({
            "domain": name(state.domain),
            "input_control_points": state.input_control_points,
            "output_control_points": state.output_control_points,
            "partitioning": state.partitioning.map(name),
            "output_primitive": state.output_primitive.map(name),
            "max_factor": state.max_factor,
            "patch_constant_function": state.patch_constant_function,
        })),
        "mesh": point.mesh.as_ref().map(|mesh| json!({
            "topology": name(mesh.topology),
            "max_vertices": mesh.max_vertices,
            "max_primitives": mesh.max_primitives,
        })),
        "node": point.node.as_ref().map(node),
        "root_signature": point.root_signature.as_ref().map(to_text),
    })
}

fn node(node: &Node) -> Value {
    json!({
        "id": node_id(&node.id),
        "launch": name(node.launch),
        "program_entry": node.is_program_entry,
        "local_root_arguments": node.local_root_arguments,
        "shares_input_of": node.shares_input_of.as_ref().map(node_id),
        "dispatch_grid": node.dispatch_grid,
        "max_dispatch_grid": node.max_dispatch_grid,
        "max_recursion_depth": given(node.max_recursion_depth),
        "inputs": node.inputs.iter().map(node_io).collect::<Value>(),
        "outputs": node.outputs.iter().map(node_io).collect::<Value>(),
    })
}

fn node_id(id: &NodeId) -> Value {
    json!({"name": id.name, "index": id.index})
}

fn node_io(io: &NodeIo) -> Value {
    json!({
        "kind": name(io.kind),
        "target": io.target.as_ref().map(node_id),
        "record_size": given(io.record_size),
        "record_alignment": given(io.record_alignment),
        "dispatch_grid": io.dispatch_grid.map(|grid| {
            json!({"offset": grid.offset, "component_type": name(grid.component_type), "components": grid.components})
        }),
        "max_records": given(io.max_records),
        "max_records_shared_with": io.max_records_shared_with,
        "array_size": given(io.array_size),
        "allows_sparse_nodes": io.allows_sparse_nodes,
        "tracks_input_sharing": io.tracks_input_sharing,
        "globally_coherent": io.globally_coherent,
    })
}

fn given(number: u32) -> Option<u32> {
    (number != 0).then_some(number)
}

/// The root signature that a subobject stores as bytes, if it is of such a kind.
pub(crate) fn root_signature_in(content: &SubobjectContent) -> Option<dxschema_runtime::Result<RootSignature>> {
    content.as_root_signature().map(|stored| RootSignature::decode(&stored.data, Context::nested(PartType::RTS0)))
}

/// All but its name and kind. It fails if a root signature in it cannot be decoded.
pub fn of_subobject(subobject: &Subobject) -> dxschema_runtime::Result<Value> {
    if let Some(signature) = root_signature_in(&subobject.content) {
        return Ok(json!({"root_signature": to_text(&signature?)}));
    }
    let export = |export: &dxschema_runtime::Name| (!export.is_empty()).then(|| name(export));
    Ok(match &subobject.content {
        SubobjectContent::StateObjectConfig(config) => {
            json!({"flags": config.flags.iter().map(name).collect::<Value>()})
        }
        SubobjectContent::Association(association) => json!({
            "subobject": name(&association.subobject),
            "exports": association.exports.iter().map(|export| name(&export.name)).collect::<Value>(),
        }),
        SubobjectContent::ShaderConfig(config) => {
            json!({"max_payload_size": config.max_payload_size, "max_attribute_size": config.max_attribute_size})
        }
        SubobjectContent::PipelineConfig(config) => json!({"max_recursion_depth": config.max_recursion_depth}),
        SubobjectContent::PipelineConfig1(config) => json!({
            "max_recursion_depth": config.max_recursion_depth,
            "flags": config.flags.iter().map(name).collect::<Value>(),
        }),
        SubobjectContent::HitGroup(group) => json!({
            "geometry": name(group.geometry),
            "intersection": export(&group.intersection),
            "any_hit": export(&group.any_hit),
            "closest_hit": export(&group.closest_hit),
        }),
        _ => json!({}),
    })
}
