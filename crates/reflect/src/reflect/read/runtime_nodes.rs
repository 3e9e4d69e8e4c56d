//! Work graph nodes, from the tables of `RDAT`.

use dxschema_runtime::container::PartType;
use dxschema_runtime::runtime_data::{RuntimeData, RuntimeFunction, RuntimeFunctionFlags};
use dxschema_runtime::runtime_nodes::{NodeAttributeValue, NodeDimensions, NodeIoAttributeValue};

use super::{Result, text};
use crate::allowance::{Allowance, EXHAUSTED, ITEM};
use crate::reflect::{DispatchGrid, EntryPoint, Error, Node, NodeId, NodeIo};

pub(super) struct Nodes<'a> {
    pub data: &'a RuntimeData,
    pub allowance: Allowance,
}

impl Nodes<'_> {
    /// Adds a function's node settings, if it has any.
    pub fn add(&self, function: &RuntimeFunction, point: &mut EntryPoint) -> Result<()> {
        let Some(&Some(row)) = function.stage_row.as_ref().and_then(|row| row.as_node()) else { return Ok(()) };
        let stored = self.row(&self.data.node_shaders, row, "node shader")?;
        let ios = |rows: &[u32]| rows.iter().map(|&row| self.io(row)).collect::<Result<_>>();
        let mut node = Node {
            launch: stored.launch_type,
            is_program_entry: function
                .flags
                .is_some_and(|flags| flags.contains(RuntimeFunctionFlags::NODE_PROGRAM_ENTRY)),
            inputs: ios(&stored.inputs)?,
            outputs: ios(&stored.outputs)?,
            ..Node::default()
        };
        let sizes = |stored: &NodeDimensions| stored.sizes.first_chunk().copied();
        for &row in &stored.attributes {
            match &self.row(&self.data.node_attributes, row, "node attribute")?.value {
                &NodeAttributeValue::Id(row) => node.id = self.id(row)?,
                &NodeAttributeValue::ShareInputOf(row) => node.shares_input_of = Some(self.id(row)?),
                &NodeAttributeValue::MaxRecursionDepth(depth) => node.max_recursion_depth = depth,
                &NodeAttributeValue::LocalRootArgumentsTableIndex(index) => node.local_root_arguments = Some(index),
                NodeAttributeValue::NumThreads(stored) => point.thread_group = sizes(stored),
                NodeAttributeValue::DispatchGrid(stored) => node.dispatch_grid = sizes(stored),
                NodeAttributeValue::MaxDispatchGrid(stored) => node.max_dispatch_grid = sizes(stored),
                _ => {}
            }
        }
        point.node = Some(node);
        Ok(())
    }

    fn io(&self, row: u32) -> Result<NodeIo> {
        let stored = self.row(&self.data.node_ios, row, "node input or output")?;
        let mut io = NodeIo {
            kind: stored.kind,
            tracks_input_sharing: stored.track_rw_input_sharing,
            globally_coherent: stored.globally_coherent,
            ..NodeIo::default()
        };
        for &row in &stored.attributes {
            match self.row(&self.data.node_io_attributes, row, "attribute of a node's input or output")?.value {
                NodeIoAttributeValue::OutputId(row) => io.target = Some(self.id(row)?),
                NodeIoAttributeValue::MaxRecords(count) => io.max_records = count,
                NodeIoAttributeValue::MaxRecordsSharedWith(output) => io.max_records_shared_with = Some(output),
                NodeIoAttributeValue::RecordSize(size) => io.record_size = size,
                NodeIoAttributeValue::RecordAlignment(alignment) => io.record_alignment = alignment,
                NodeIoAttributeValue::OutputArraySize(size) => io.array_size = size,
                NodeIoAttributeValue::AllowSparseNodes(allowed) => io.allows_sparse_nodes = allowed != 0,
                NodeIoAttributeValue::RecordDispatchGrid(ref grid) => {
                    let (offset, components) = (grid.byte_offset.into(), grid.components.into());
                    io.dispatch_grid = Some(DispatchGrid { offset, component_type: grid.component_type, components });
                }
                _ => {}
            }
        }
        Ok(io)
    }

    fn id(&self, row: u32) -> Result<NodeId> {
        let stored = self.row(&self.data.node_ids, row, "node id")?;
        self.charge(stored.name.len())?;
        Ok(NodeId { name: text(&stored.name), index: stored.array_index })
    }

    fn row<'t, T>(&self, table: &'t [T], row: u32, what: &str) -> Result<&'t T> {
        self.charge(ITEM)?;
        table
            .get(row as usize)
            .ok_or_else(|| Error::malformed(format!("there is no {what} {row}")).in_part(PartType::RDAT))
    }

    fn charge(&self, bytes: usize) -> Result<()> {
        if self.allowance.take(bytes) { Ok(()) } else { Err(Error::limit(EXHAUSTED).in_part(PartType::RDAT)) }
    }
}
