//! The tables that describe the nodes of a work graph.

use dxschema_runtime::components::ComponentType;
use dxschema_runtime::runtime_data::RuntimeFunctionFlags;
use dxschema_runtime::runtime_nodes::{
    NodeAttribute, NodeAttributeKind as Kind, NodeAttributeValue as Value, NodeDimensions, NodeId, NodeIo,
    NodeIoAttribute, NodeIoAttributeKind as IoKind, NodeIoAttributeValue as IoValue, RecordDispatchGrid,
    RuntimeNodeShader,
};

use super::Builder;
use crate::derived::model;
use crate::interface::{self, EntryPoint};

impl Builder<'_> {
    /// Returns the node's row.
    pub(super) fn add_node(
        &mut self,
        point: &EntryPoint,
        group_shared_bytes: u32,
        flags: &mut RuntimeFunctionFlags,
    ) -> u32 {
        let unset = interface::Node::default();
        let node = point.node.as_ref().unwrap_or(&unset);
        if node.is_program_entry {
            *flags |= RuntimeFunctionFlags::NODE_PROGRAM_ENTRY;
        }
        let attributes = [
            self.named_id(Some(&node.id)).map(|id| (Kind::ID, Value::Id(id))),
            self.dimensions(point.thread_group).map(|sizes| (Kind::NUM_THREADS, Value::NumThreads(sizes))),
            node.local_root_arguments
                .map(|at| (Kind::LOCAL_ROOT_ARGUMENTS_TABLE_INDEX, Value::LocalRootArgumentsTableIndex(at))),
            self.named_id(node.shares_input_of.as_ref()).map(|id| (Kind::SHARE_INPUT_OF, Value::ShareInputOf(id))),
            self.dimensions(node.dispatch_grid).map(|sizes| (Kind::DISPATCH_GRID, Value::DispatchGrid(sizes))),
            nonzero(node.max_recursion_depth).map(|depth| (Kind::MAX_RECURSION_DEPTH, Value::MaxRecursionDepth(depth))),
            self.dimensions(node.max_dispatch_grid)
                .map(|sizes| (Kind::MAX_DISPATCH_GRID, Value::MaxDispatchGrid(sizes))),
        ];
        let row = |(kind, value)| self.rows.add(&mut self.data.node_attributes, model!(NodeAttribute { kind, value }));
        let attributes = attributes.into_iter().flatten().map(row).collect();
        let shader = model!(RuntimeNodeShader {
            launch_type: node.launch,
            group_shared_bytes,
            attributes: self.pools.list(attributes),
            inputs: self.add_ios(&node.inputs),
            outputs: self.add_ios(&node.outputs),
        });
        self.rows.add(&mut self.data.node_shaders, shader)
    }

    fn add_ios(&mut self, ios: &[interface::NodeIo]) -> Vec<u32> {
        let rows = ios.iter().map(|io| self.add_io(io)).collect();
        self.pools.list(rows)
    }

    fn add_io(&mut self, io: &interface::NodeIo) -> u32 {
        // As in DXC, any kind with the output bit and none of those that say who shares a record.
        let is_output = io.kind.0 & 0x62 == 0x02;
        let (is_input, has_record) = (io.kind.0 & 0x01 != 0, io.record_size != 0);
        let max_records = nonzero(io.max_records).filter(|_| is_input || is_output);
        let target = is_output.then(|| self.add_id(io.target.as_ref().unwrap_or(&interface::NodeId::default())));
        let shared_with = io.max_records_shared_with.filter(|_| is_output && io.max_records == 0);
        let grid =
            io.dispatch_grid.filter(|grid| has_record && grid.component_type != ComponentType::INVALID).map(|grid| {
                model!(RecordDispatchGrid {
                    byte_offset: grid.offset as u16,
                    components: (grid.components & 3) as _,
                    component_type: grid.component_type,
                })
            });
        let alignment = nonzero(io.record_alignment).filter(|_| has_record);
        let attributes = [
            target.map(|id| (IoKind::OUTPUT_ID, IoValue::OutputId(id))),
            is_output.then_some((IoKind::OUTPUT_ARRAY_SIZE, IoValue::OutputArraySize(io.array_size))),
            max_records.map(|count| (IoKind::MAX_RECORDS, IoValue::MaxRecords(count))),
            shared_with.map(|output| (IoKind::MAX_RECORDS_SHARED_WITH, IoValue::MaxRecordsSharedWith(output))),
            (is_output && io.allows_sparse_nodes).then_some((IoKind::ALLOW_SPARSE_NODES, IoValue::AllowSparseNodes(1))),
            has_record.then_some((IoKind::RECORD_SIZE, IoValue::RecordSize(io.record_size))),
            grid.map(|grid| (IoKind::RECORD_DISPATCH_GRID, IoValue::RecordDispatchGrid(grid))),
            alignment.map(|bytes| (IoKind::RECORD_ALIGNMENT, IoValue::RecordAlignment(bytes))),
        ];
        let row =
            |(kind, value)| self.rows.add(&mut self.data.node_io_attributes, model!(NodeIoAttribute { kind, value }));
        let attributes = attributes.into_iter().flatten().map(row).collect();
        let record = model!(NodeIo {
            kind: io.kind,
            track_rw_input_sharing: io.tracks_input_sharing,
            globally_coherent: io.globally_coherent,
            kind_reserved: io.unknown_flags,
            attributes: self.pools.list(attributes),
        });
        self.rows.add(&mut self.data.node_ios, record)
    }

    fn add_id(&mut self, id: &interface::NodeId) -> u32 {
        let record = model!(NodeId { name: self.pools.string(id.name.as_bytes()), array_index: id.index });
        self.rows.add(&mut self.data.node_ids, record)
    }

    fn named_id(&mut self, id: Option<&interface::NodeId>) -> Option<u32> {
        id.filter(|id| !id.name.is_empty()).map(|id| self.add_id(id))
    }

    fn dimensions(&mut self, sizes: Option<[u32; 3]>) -> Option<NodeDimensions> {
        sizes
            .filter(|&sizes| sizes != [0; 3])
            .map(|sizes| model!(NodeDimensions { sizes: self.pools.list(sizes.to_vec()) }))
    }
}

fn nonzero(number: u32) -> Option<u32> {
    (number != 0).then_some(number)
}
