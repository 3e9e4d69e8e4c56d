//! The experimental tables for the graphics and compute entry points of a library. DXC leaves their masks empty.

use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::runtime_data::RuntimeFunctionFlags as Flags;
use dxschema_runtime::runtime_stages::{
    RuntimeAmplificationShader, RuntimeComputeShader, RuntimeDomainShader, RuntimeElement, RuntimeGeometryShader,
    RuntimeHullShader, RuntimeMeshShader, RuntimePixelShader, RuntimeVertexShader,
};
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::stages::{PrimitiveTopology, StreamMask};

use super::Builder;
use crate::derived::model;
use crate::derived::pipeline_state::{has_depth, has_position, has_sample_frequency};
use crate::derived::signature::{indices, semantic_name, start_of};
use crate::elements::Element;
use crate::metadata::Entry;

impl Builder<'_> {
    /// Returns the entry point's row, if its stage has a table. Like DXC, it cuts off numbers that are too wide.
    pub(super) fn add_stage(
        &mut self,
        entry: &Entry,
        needs: ModuleFlags,
        group_shared_bytes: u32,
        flags: &mut Flags,
    ) -> Option<u32> {
        let (point, [inputs, outputs, others]) = (&entry.point, &entry.signatures);
        let is_pixel = point.stage == ShaderKind::PIXEL;
        let properties = [
            (needs.contains(ModuleFlags::VIEW_ID), Flags::USES_VIEW_ID),
            (point.stage != ShaderKind::HULL && has_position(outputs), Flags::OUTPUT_POSITION_PRESENT),
            (is_pixel && has_depth(outputs), Flags::DEPTH_OUTPUT),
            (is_pixel && has_sample_frequency(inputs), Flags::SAMPLE_FREQUENCY),
        ];
        *flags = properties.into_iter().filter(|property| property.0).fold(*flags, |flags, (_, flag)| flags | flag);
        let tessellation = point.tessellation.clone().unwrap_or_default();
        let threads = point.thread_group.unwrap_or_default().to_vec();
        let payload_size = point.payload_size.unwrap_or(0);
        Some(match point.stage {
            ShaderKind::PIXEL => {
                let row = model!(RuntimePixelShader {
                    inputs: self.add_elements(inputs),
                    outputs: self.add_elements(outputs)
                });
                self.rows.add(&mut self.data.pixel_shaders, row)
            }
            ShaderKind::VERTEX => {
                let row = model!(RuntimeVertexShader {
                    inputs: self.add_elements(inputs),
                    outputs: self.add_elements(outputs)
                });
                self.rows.add(&mut self.data.vertex_shaders, row)
            }
            ShaderKind::GEOMETRY => {
                let geometry = point.geometry.clone().unwrap_or_default();
                let has_first_stream = geometry.streams.contains(StreamMask::STREAM_0);
                let row = model!(RuntimeGeometryShader {
                    inputs: self.add_elements(inputs),
                    outputs: self.add_elements(outputs),
                    input_primitive: geometry.input,
                    output_topology: if has_first_stream { geometry.output } else { PrimitiveTopology::UNDEFINED },
                    max_vertex_count: geometry.max_vertices.unwrap_or(0) as u8,
                    output_streams: StreamMask(
                        outputs.iter().fold(0, |mask, element| mask | 1 << (element.stream & 3))
                    ),
                });
                self.rows.add(&mut self.data.geometry_shaders, row)
            }
            ShaderKind::HULL => {
                let row = model!(RuntimeHullShader {
                    inputs: self.add_elements(inputs),
                    outputs: self.add_elements(outputs),
                    patch_constants: self.add_elements(others),
                    input_control_points: tessellation.input_control_points as u8,
                    output_control_points: tessellation.output_control_points.unwrap_or(0) as u8,
                    domain: tessellation.domain,
                    output_primitive: tessellation.output_primitive.unwrap_or_default(),
                });
                self.rows.add(&mut self.data.hull_shaders, row)
            }
            ShaderKind::DOMAIN => {
                let row = model!(RuntimeDomainShader {
                    inputs: self.add_elements(inputs),
                    outputs: self.add_elements(outputs),
                    patch_constants: self.add_elements(others),
                    input_control_points: tessellation.input_control_points as u8,
                    domain: tessellation.domain,
                });
                self.rows.add(&mut self.data.domain_shaders, row)
            }
            ShaderKind::COMPUTE => {
                let row = model!(RuntimeComputeShader { num_threads: self.pools.list(threads), group_shared_bytes });
                self.rows.add(&mut self.data.compute_shaders, row)
            }
            ShaderKind::MESH => {
                let mesh = point.mesh.clone().unwrap_or_default();
                let row = model!(RuntimeMeshShader {
                    outputs: self.add_elements(outputs),
                    primitives: self.add_elements(others),
                    num_threads: self.pools.list(threads),
                    group_shared_bytes,
                    payload_size,
                    max_output_vertices: mesh.max_vertices as u16,
                    max_output_primitives: mesh.max_primitives as u16,
                    output_topology: mesh.topology,
                });
                self.rows.add(&mut self.data.mesh_shaders, row)
            }
            ShaderKind::AMPLIFICATION => {
                let num_threads = self.pools.list(threads);
                let row = model!(RuntimeAmplificationShader { num_threads, group_shared_bytes, payload_size });
                self.rows.add(&mut self.data.amplification_shaders, row)
            }
            _ => return None,
        })
    }

    fn add_elements(&mut self, elements: &[Element]) -> Vec<u32> {
        let add = |element: &Element| {
            let row = model!(RuntimeElement {
                name: self.pools.string(semantic_name(element).as_bytes()),
                semantic_indices: self.pools.list(indices(element).to_vec()),
                kind: element.kind,
                component_type: element.component_type,
                interpolation: element.interpolation,
                start_row: start_of(element).map(|start| start.0 as u8),
                extra_columns: element.columns.wrapping_sub(1) & 3,
                // The column of an unallocated element is -1, of which two bits remain.
                start_column: element.start_column.unwrap_or(u8::MAX) & 3,
                stream: element.stream as u8 & 3,
                usage_mask: element.usage_mask,
                dynamic_mask: element.dynamic_index_mask,
            });
            self.rows.add(&mut self.data.signature_elements, row)
        };
        let rows = elements.iter().map(add).collect();
        self.pools.list(rows)
    }
}
