//! `dx.entryPoints`.

use dxschema::components::ComponentType;
use dxschema::program::ShaderKind;
use dxschema::shader_flags::ModuleFlags;
use dxschema::stages::{
    InputPrimitive, MeshOutputTopology, NodeIoKind, NodeLaunchType, PrimitiveTopology, StreamMask, TessellatorDomain,
    TessellatorOutputPrimitive, TessellatorPartitioning,
};

use super::field::Field;
use crate::bitstream::Result;
use crate::dxil::module::Module;
use crate::elements::Element;
use crate::generated::metadata::{NodeIoFlags, NodeIoTag, NodeRecordTag, PropertyTag};
use crate::interface::{DispatchGrid, EntryPoint, Geometry, Mesh, Node, NodeId, NodeIo, Tessellation, WaveSize};

/// The bits of a node's input or output flags that are its kind.
const NODE_IO_KIND: u32 = 0x7F;

#[derive(Debug, Default)]
pub(crate) struct Entry {
    /// An index into the module's functions.
    pub function: Option<usize>,
    pub patch_constant_function: Option<usize>,
    /// Inputs, outputs, and patch constants or primitives.
    pub signatures: [Vec<Element>; 3],
    pub flags: ModuleFlags,
    pub auto_binding_space: Option<u32>,
    /// Serialized, or empty.
    pub root_signature: Vec<u8>,
    /// Its name, stage and properties. The signatures and root signature are above instead.
    pub point: EntryPoint,
}

impl Entry {
    pub(super) fn read(module: &Module<'_>, record: Field<'_>, stage: ShaderKind) -> Result<Self> {
        let record = record.list("an entry point")?;
        record.charge(size_of::<Self>())?;
        let [function, name, signatures, _, properties] = record.first()?;
        let point = EntryPoint { name: name.text()?, stage, ..EntryPoint::default() };
        let mut entry = Self { function: function.function()?, point, ..Self::default() };
        for (elements, list) in entry.signatures.iter_mut().zip(signatures.list("the signatures")?.iter()) {
            *elements = list.each("a signature", Field::element)?;
        }
        for (tag, value) in properties.list("an entry point's properties")?.pairs(0)? {
            entry.set(PropertyTag(tag.u32()?), value)?;
        }
        if let (Some(index), Some(state)) = (entry.patch_constant_function, &mut entry.point.tessellation) {
            let name = module.name(module.functions[index].name);
            record.charge(name.len())?;
            state.patch_constant_function = Some(name.to_string());
        }
        Ok(entry)
    }

    fn set(&mut self, tag: PropertyTag, value: Field<'_>) -> Result<()> {
        let point = &mut self.point;
        match tag {
            PropertyTag::FLAGS => {
                self.flags = ModuleFlags(value.u64()?);
                point.early_depth_stencil = self.flags.contains(ModuleFlags::FORCE_EARLY_DEPTH_STENCIL);
            }
            PropertyTag::GEOMETRY => {
                let [primitive, max_vertices, streams, topology, instances] = value.numbers("a geometry state")?;
                point.geometry = Some(Geometry {
                    input: InputPrimitive(primitive),
                    output: PrimitiveTopology(topology),
                    streams: StreamMask(streams),
                    max_vertices: Some(max_vertices),
                    instances: Some(instances),
                });
            }
            PropertyTag::DOMAIN => {
                let [domain, input_control_points] = value.numbers("a domain state")?;
                let domain = TessellatorDomain(domain);
                point.tessellation = Some(Tessellation { domain, input_control_points, ..Tessellation::default() });
            }
            PropertyTag::HULL => {
                let [function, inputs, outputs, domain, partitioning, primitive, factor] =
                    value.list("a hull state")?.first()?;
                self.patch_constant_function = function.function()?;
                point.tessellation = Some(Tessellation {
                    domain: TessellatorDomain(domain.u32()?),
                    input_control_points: inputs.u32()?,
                    output_control_points: Some(outputs.u32()?),
                    partitioning: Some(TessellatorPartitioning(partitioning.u32()?)),
                    output_primitive: Some(TessellatorOutputPrimitive(primitive.u32()?)),
                    max_factor: Some(factor.f32()?),
                    patch_constant_function: None,
                });
            }
            PropertyTag::THREAD_GROUP => point.thread_group = Some(value.numbers("a thread group size")?),
            PropertyTag::AUTO_BINDING_SPACE => self.auto_binding_space = Some(value.numbers::<1>("a space")?[0]),
            PropertyTag::PAYLOAD_SIZE => point.payload_size = Some(value.u32()?),
            PropertyTag::ATTRIBUTE_SIZE => point.attribute_size = Some(value.u32()?),
            PropertyTag::KIND => point.stage = ShaderKind(value.u32()?),
            PropertyTag::MESH => {
                let [threads, vertices, primitives, topology, payload] = value.list("a mesh state")?.first()?;
                point.thread_group = Some(threads.numbers("a thread group size")?);
                point.payload_size = Some(payload.u32()?);
                point.mesh = Some(Mesh {
                    topology: MeshOutputTopology(topology.u32()?),
                    max_vertices: vertices.u32()?,
                    max_primitives: primitives.u32()?,
                });
            }
            PropertyTag::AMPLIFICATION => {
                let [threads, payload] = value.list("an amplification state")?.first()?;
                point.thread_group = Some(threads.numbers("a thread group size")?);
                point.payload_size = Some(payload.u32()?);
            }
            PropertyTag::WAVE_SIZE => point.wave_size = WaveSize::new(value.numbers::<1>("a wave size")?[0], 0, 0),
            PropertyTag::WAVE_SIZE_RANGE => {
                let [min, max, preferred] = value.numbers("a range of wave sizes")?;
                point.wave_size = WaveSize::new(min, max, preferred);
            }
            PropertyTag::ROOT_SIGNATURE => self.root_signature = value.array("a root signature", |byte| byte as u8)?,
            PropertyTag::GROUP_SHARED_LIMIT => point.group_shared_limit = Some(value.u32()?),
            _ if (PropertyTag::NODE_LAUNCH..=PropertyTag::NODE_MAX_DISPATCH_GRID).contains(&tag) => {
                set_node(point.node.get_or_insert_default(), tag, value)?;
            }
            _ => {}
        }
        Ok(())
    }
}

fn set_node(node: &mut Node, tag: PropertyTag, value: Field<'_>) -> Result<()> {
    match tag {
        PropertyTag::NODE_LAUNCH => node.launch = NodeLaunchType(value.u32()?),
        PropertyTag::NODE_IS_PROGRAM_ENTRY => node.is_program_entry = value.bool()?,
        PropertyTag::NODE_ID => node.id = node_id(value)?,
        PropertyTag::NODE_LOCAL_ROOT_ARGUMENTS => node.local_root_arguments = index(value)?,
        PropertyTag::NODE_SHARES_INPUT_OF => node.shares_input_of = Some(node_id(value)?),
        PropertyTag::NODE_DISPATCH_GRID => node.dispatch_grid = Some(value.numbers("a dispatch grid")?),
        PropertyTag::NODE_MAX_DISPATCH_GRID => node.max_dispatch_grid = Some(value.numbers("a dispatch grid")?),
        PropertyTag::NODE_MAX_RECURSION_DEPTH => node.max_recursion_depth = value.u32()?,
        PropertyTag::NODE_INPUTS => node.inputs = value.each("a node's inputs", node_io)?,
        PropertyTag::NODE_OUTPUTS => node.outputs = value.each("a node's outputs", node_io)?,
        _ => {}
    }
    Ok(())
}

/// -1 is none.
fn index(value: Field<'_>) -> Result<Option<u32>> {
    Ok(Some(value.u32()?).filter(|&index| index != u32::MAX))
}

fn node_id(value: Field<'_>) -> Result<NodeId> {
    let [name, index] = value.list("a node's id")?.first()?;
    Ok(NodeId { name: name.text()?, index: index.u32()? })
}

fn node_io(tags: Field<'_>) -> Result<NodeIo> {
    let mut io = NodeIo::default();
    for (tag, value) in tags.list("a node's input or output")?.pairs(0)? {
        match NodeIoTag(tag.u32()?) {
            NodeIoTag::TARGET => io.target = Some(node_id(value)?),
            NodeIoTag::FLAGS => {
                let flags = NodeIoFlags(value.u32()?);
                io.kind = NodeIoKind(flags.0 & NODE_IO_KIND);
                io.tracks_input_sharing = flags.contains(NodeIoFlags::TRACKS_INPUT_SHARING);
                io.globally_coherent = flags.contains(NodeIoFlags::GLOBALLY_COHERENT);
            }
            NodeIoTag::RECORD => set_record(&mut io, value)?,
            NodeIoTag::MAX_RECORDS => io.max_records = value.u32()?,
            NodeIoTag::MAX_RECORDS_SHARED_WITH => io.max_records_shared_with = index(value)?,
            NodeIoTag::ARRAY_SIZE => io.array_size = value.u32()?,
            NodeIoTag::ALLOW_SPARSE_NODES => io.allows_sparse_nodes = value.bool()?,
            _ => {}
        }
    }
    Ok(io)
}

fn set_record(io: &mut NodeIo, tags: Field<'_>) -> Result<()> {
    for (tag, value) in tags.list("a node's record")?.pairs(0)? {
        match NodeRecordTag(tag.u32()?) {
            NodeRecordTag::SIZE => io.record_size = value.u32()?,
            NodeRecordTag::ALIGNMENT => io.record_alignment = value.u32()?,
            NodeRecordTag::DISPATCH_GRID => {
                let [offset, component_type, components] = value.numbers("a record's dispatch grid")?;
                let component_type = ComponentType(component_type);
                io.dispatch_grid = Some(DispatchGrid { offset, component_type, components });
            }
            _ => {}
        }
    }
    Ok(())
}
