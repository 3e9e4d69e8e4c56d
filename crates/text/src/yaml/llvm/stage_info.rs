//! LLVM's keys for what `PSV0` says about each kind of shader.

use dxschema_runtime::stage_info::{StageExtra, StageInfo};

use super::keys::Keys;
use crate::yaml::mistake::Result;

pub fn info(keys: &mut Keys<'_>, info: &mut StageInfo) -> Result<()> {
    match info {
        StageInfo::Pixel(pixel) => {
            keys.required("DepthOutput", &mut pixel.depth_output)?;
            keys.required("SampleFrequency", &mut pixel.sample_frequency)
        }
        StageInfo::Vertex(vertex) => keys.required("OutputPositionPresent", &mut vertex.output_position_present),
        StageInfo::Geometry(geometry) => {
            keys.required("InputPrimitive", &mut geometry.input_primitive.0)?;
            keys.required("OutputTopology", &mut geometry.output_topology.0)?;
            keys.required("OutputStreamMask", &mut geometry.output_streams.0)?;
            keys.required("OutputPositionPresent", &mut geometry.output_position_present)
        }
        StageInfo::Hull(hull) => {
            keys.required("InputControlPointCount", &mut hull.input_control_points)?;
            keys.required("OutputControlPointCount", &mut hull.output_control_points)?;
            keys.required("TessellatorDomain", &mut hull.domain.0)?;
            keys.required("TessellatorOutputPrimitive", &mut hull.output_primitive.0)
        }
        StageInfo::Domain(domain) => {
            keys.required("InputControlPointCount", &mut domain.input_control_points)?;
            keys.required("OutputPositionPresent", &mut domain.output_position_present)?;
            keys.required("TessellatorDomain", &mut domain.domain.0)
        }
        StageInfo::Mesh(mesh) => {
            keys.required("GroupSharedBytesUsed", &mut mesh.group_shared_bytes)?;
            keys.required("GroupSharedBytesDependentOnViewID", &mut mesh.view_id_group_shared_bytes)?;
            keys.required("PayloadSizeInBytes", &mut mesh.payload_size)?;
            keys.required("MaxOutputVertices", &mut mesh.max_output_vertices)?;
            keys.required("MaxOutputPrimitives", &mut mesh.max_output_primitives)
        }
        StageInfo::Amplification(amplification) => keys.required("PayloadSizeInBytes", &mut amplification.payload_size),
        _ => Ok(()),
    }
}

pub fn extra(keys: &mut Keys<'_>, extra: &mut StageExtra) -> Result<()> {
    match extra {
        StageExtra::MaxVertexCount(count) => keys.required("MaxVertexCount", count),
        StageExtra::Patch(patch) => keys.required("SigPatchConstOrPrimVectors", &mut patch.vectors),
        StageExtra::Mesh(mesh) => {
            keys.required("SigPrimVectors", &mut mesh.vectors)?;
            let mut topology = mesh.output_topology.0 as u8;
            keys.required("MeshOutputTopology", &mut topology)?;
            mesh.output_topology.0 = topology.into();
            Ok(())
        }
        _ => Ok(()),
    }
}
