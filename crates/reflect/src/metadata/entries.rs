//! `dx.entryPoints`.

use dxschema_dxil::FunctionId;
use dxschema_dxil::dx::tags::Property;
use dxschema_dxil::dx::{Reader, Result, records};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::stages::{
    InputPrimitive, MeshOutputTopology, PrimitiveTopology, StreamMask, TessellatorOutputPrimitive,
    TessellatorPartitioning,
};

use super::{Metadata, elements, nodes, string};
use crate::elements::Element;
use crate::interface::{EntryPoint, Geometry, Mesh, Tessellation, WaveSize};

#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub function: Option<FunctionId>,
    pub patch_constant_function: Option<FunctionId>,
    /// Inputs, outputs, and patch constants or primitives.
    pub signatures: [Vec<Element>; 3],
    pub flags: ModuleFlags,
    pub auto_binding_space: Option<u32>,
    /// Serialized, or empty.
    pub root_signature: Vec<u8>,
    /// The numbers of each property that gives wave sizes, as stored, and whether it is the one for a range.
    pub wave_sizes: Vec<(bool, Vec<u32>)>,
    /// Its name, stage and properties. The signatures and root signature are above instead.
    pub point: EntryPoint,
}

impl Entry {
    pub(super) fn read(reader: &Reader<'_>, record: records::EntryPoint, of: &Metadata) -> Result<Self> {
        reader.charge(size_of::<Self>())?;
        // DXC gives a library's entry point without any property no stage at all.
        let is_blank = of.kind == ShaderKind::LIBRARY && record.properties.node().is_none();
        let stage = if is_blank { ShaderKind::INVALID } else { of.kind };
        let point = EntryPoint { name: string(record.name), stage, ..EntryPoint::default() };
        let mut entry = Self { function: record.function, point, ..Self::default() };
        for property in reader.tags::<Property>(record.properties) {
            let property = property?;
            let code = property.code();
            if let Some(first) = code.since().filter(|&first| of.shader_model < first) {
                reader.note_tag(record.properties, format_args!("the property {code} needs shader model {first}"));
            }
            if code.of_node() {
                nodes::set(reader, entry.point.node.get_or_insert_default(), property)?;
            } else {
                entry.set(property);
            }
        }
        entry.signatures = elements::read(reader, record.signatures, entry.point.stage)?;
        if let (Some(function), Some(state)) = (entry.patch_constant_function, &mut entry.point.tessellation) {
            let name = reader.module().name(function);
            reader.charge(name.len())?;
            state.patch_constant_function = Some(name.to_string());
        }
        Ok(entry)
    }

    fn set(&mut self, property: Property) {
        let point = &mut self.point;
        match property {
            Property::Flags { flags } => {
                self.flags = flags;
                point.early_depth_stencil = flags.contains(ModuleFlags::FORCE_EARLY_DEPTH_STENCIL);
            }
            Property::Geometry { input, max_vertices, streams, output, instances } => {
                point.geometry = Some(Geometry {
                    input: InputPrimitive(input),
                    output: PrimitiveTopology(output),
                    streams: StreamMask(streams),
                    max_vertices: Some(max_vertices),
                    instances: Some(instances),
                });
            }
            Property::Domain { domain, input_control_points } => {
                point.tessellation = Some(Tessellation { domain, input_control_points, ..Tessellation::default() });
            }
            Property::Hull {
                patch_constant_function,
                input_control_points,
                output_control_points,
                domain,
                partitioning,
                output_primitive,
                max_factor,
            } => {
                self.patch_constant_function = patch_constant_function;
                point.tessellation = Some(Tessellation {
                    domain,
                    input_control_points,
                    output_control_points: Some(output_control_points),
                    partitioning: Some(TessellatorPartitioning(partitioning)),
                    output_primitive: Some(TessellatorOutputPrimitive(output_primitive)),
                    max_factor: Some(max_factor),
                    patch_constant_function: None,
                });
            }
            Property::Mesh { thread_group, max_vertices, max_primitives, topology, payload_size } => {
                (point.thread_group, point.payload_size) = (Some(thread_group), Some(payload_size));
                point.mesh = Some(Mesh { topology: MeshOutputTopology(topology), max_vertices, max_primitives });
            }
            Property::Amplification { thread_group, payload_size } => {
                (point.thread_group, point.payload_size) = (Some(thread_group), Some(payload_size));
            }
            Property::ThreadGroup { size } => point.thread_group = Some(size),
            Property::AutoBindingSpace { space } => self.auto_binding_space = Some(space),
            Property::PayloadSize { bytes } => point.payload_size = Some(bytes),
            Property::AttributeSize { bytes } => point.attribute_size = Some(bytes),
            Property::Stage { stage } => point.stage = stage,
            Property::WaveSize { lanes } => self.add_wave_sizes(false, lanes),
            Property::WaveSizeRange { lanes } => self.add_wave_sizes(true, lanes),
            Property::RootSignature { bytes } => self.root_signature = bytes,
            Property::GroupSharedLimit { bytes } => point.group_shared_limit = Some(bytes),
            _ => {}
        }
    }

    fn add_wave_sizes(&mut self, is_range: bool, lanes: Vec<u32>) {
        self.wave_sizes.push((is_range, lanes));
        let [least, most, preferred] = self.lanes();
        self.point.wave_size = WaveSize::new(least, most, preferred);
    }

    /// The least, most and preferred wave sizes as stored. Zero is not given.
    pub fn lanes(&self) -> [u32; 3] {
        let Some((is_range, lanes)) = self.wave_sizes.last() else { return [0; 3] };
        std::array::from_fn(|at| lanes.get(at).copied().filter(|_| *is_range || at == 0).unwrap_or(0))
    }
}
