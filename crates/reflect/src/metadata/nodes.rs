//! The properties of a work graph's node.

use dxschema_dxil::dx::tags::{NodeIoFlags, NodeIoTag, NodeRecordTag, Property};
use dxschema_dxil::dx::{Link, Reader, Result};
use dxschema_runtime::stages::{NodeIoKind, NodeLaunchType};

use super::{each, given, string};
use crate::interface::{DispatchGrid, Node, NodeId, NodeIo};

/// The bits of a node's input or output flags that are its kind.
const NODE_IO_KIND: u32 = 0x7F;

pub(super) fn set(reader: &Reader<'_>, node: &mut Node, property: Property) -> Result<()> {
    let list = |list| each(reader, list, |tags| node_io(reader, tags));
    match property {
        Property::NodeLaunch { launch } => node.launch = NodeLaunchType(launch),
        Property::NodeIsProgramEntry { is_entry } => node.is_program_entry = is_entry,
        Property::NodeId { name, index } => node.id = NodeId { name: string(name), index },
        Property::NodeLocalRootArguments { row } => node.local_root_arguments = given(row),
        Property::NodeSharesInputOf { name, index } => {
            node.shares_input_of = Some(NodeId { name: string(name), index });
        }
        Property::NodeDispatchGrid { size } => node.dispatch_grid = Some(size),
        Property::NodeMaxDispatchGrid { size } => node.max_dispatch_grid = Some(size),
        Property::NodeMaxRecursionDepth { depth } => node.max_recursion_depth = depth,
        Property::NodeInputs { inputs } => node.inputs.extend(list(inputs)?),
        Property::NodeOutputs { outputs } => node.outputs.extend(list(outputs)?),
        _ => {}
    }
    Ok(())
}

fn node_io(reader: &Reader<'_>, tags: Link) -> Result<NodeIo> {
    let mut io = NodeIo::default();
    for tag in reader.tags(tags) {
        match tag? {
            NodeIoTag::Target { name, index } => io.target = Some(NodeId { name: string(name), index }),
            NodeIoTag::Flags { flags } => {
                io.kind = NodeIoKind(flags & NODE_IO_KIND);
                io.unknown_flags = flags & !(NODE_IO_KIND | NodeIoFlags::all().0);
                io.tracks_input_sharing = NodeIoFlags(flags).contains(NodeIoFlags::TRACKS_INPUT_SHARING);
                io.globally_coherent = NodeIoFlags(flags).contains(NodeIoFlags::GLOBALLY_COHERENT);
            }
            NodeIoTag::Record { tags } => set_record(reader, &mut io, tags)?,
            NodeIoTag::MaxRecords { count } => io.max_records = count,
            NodeIoTag::MaxRecordsSharedWith { output } => io.max_records_shared_with = given(output),
            NodeIoTag::ArraySize { count } => io.array_size = count,
            NodeIoTag::AllowSparseNodes { allowed } => io.allows_sparse_nodes = allowed,
            _ => {}
        }
    }
    Ok(io)
}

fn set_record(reader: &Reader<'_>, io: &mut NodeIo, tags: Link) -> Result<()> {
    for tag in reader.tags(tags) {
        match tag? {
            NodeRecordTag::Size { bytes } => io.record_size = bytes,
            NodeRecordTag::Alignment { bytes } => io.record_alignment = bytes,
            NodeRecordTag::DispatchGrid { offset, component_type, components } => {
                io.dispatch_grid = Some(DispatchGrid { offset, component_type, components });
            }
            _ => {}
        }
    }
    Ok(())
}
