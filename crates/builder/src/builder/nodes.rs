//! The input and the outputs of a work graph's node.

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::sync::Arc;

use dxschema_dxil::dx::Link;
use dxschema_dxil::dx::records::EntryPoint;
use dxschema_dxil::dx::tags::{NodeIoFlags, NodeIoTag, Property};
use dxschema_dxil::op::{self, Emit};
use dxschema_dxil::operation::{Call, Input, Operation};
use dxschema_dxil::{TypeId, Value};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::stages::{NodeIoKind, NodeLaunchType};
use dxschema_runtime::{Error, Result};
use dxschema_shader::buffer;

use super::Builder;
use super::access::about;
use crate::node::{Launch, NodeOutput, NodeRecord};
use crate::place::{Place, Root, Step};
use crate::port::{Indexing, Port, properties};

/// What a node has declared so far.
#[derive(Debug, Default)]
pub(super) struct Node {
    /// It is invalid in any other stage.
    pub launch: NodeLaunchType,
    input: Option<Place>,
    /// Each with its tags.
    outputs: Vec<(Place, Link)>,
    reserved: Vec<Place>,
}

impl Node {
    /// Refuses an operation that only other nodes have.
    pub fn expect_operation(&self, operation: Operation) -> Result<()> {
        let (launch, launches) = (self.launch, operation.launches());
        if !launches.is_empty() && !launches.contains(&launch) {
            return Err(Error::invalid(format_args!("a node with the launch {launch} has no `{operation}`")));
        }
        let flags = self.input.as_ref().and_then(Place::port).map_or(0, |input| input.properties.flags);
        if operation == Operation::FINISHED_CROSS_GROUP_SHARING
            && !NodeIoFlags(flags).contains(NodeIoFlags::TRACKS_INPUT_SHARING)
        {
            return Err(Error::invalid(format_args!("`{operation}` needs an input that `tracks_sharing`")));
        }
        Ok(())
    }
}

impl Builder {
    /// The record that its [`Stage`](crate::Stage) gave the node. A coalescing node chooses among its records with `at`,
    /// and counts them through their [`handle`](Self::handle).
    pub fn node_input(&self) -> Result<Place> {
        self.node.input.clone().ok_or_else(|| Error::invalid("the shader was started without a node's input"))
    }

    /// Declares an output of a node. Reserve records on it with [`thread_records`](Self::thread_records) or
    /// [`group_records`](Self::group_records).
    pub fn node_output(&mut self, output: NodeOutput) -> Result<Place> {
        if self.stage != ShaderKind::NODE {
            return Err(Error::invalid(format_args!("the stage {} sends no records", self.stage)));
        }
        if output.target.is_empty() || output.indexing == Indexing::Below(Some(0)) {
            return Err(Error::invalid("an output needs the name of a node, and an array at least one node"));
        }
        let shared = output.shares_limit_of.as_ref().map(|other| self.output_number(other)).transpose()?;
        let record = output.record.as_ref().map(|it| it.lay_out(&mut self.module, self.native_16bit)).transpose()?;
        // Coherence is the business of the node that receives it.
        let flags =
            output.record.as_ref().map_or(NodeIoFlags::empty(), |it| it.flags) & NodeIoFlags::TRACKS_INPUT_SHARING;
        let (number, properties) = (self.node.outputs.len() as u32, properties(output.kind(), flags, record.as_ref()));
        let made = self.emit_in_prologue(op::CreateNodeOutputHandle::new(number))?;
        let constant = properties.add_for_output(&mut self.module);
        let handle = self.emit_in_prologue(op::AnnotateNodeHandle::new(made, constant))?;
        let (name, indexing) = (output.target, output.indexing);
        let port = Port { name, handle, properties, record, indexing, is_writable: false, output: Some(number) };

        let mut tags = port.tags();
        tags.push(NodeIoTag::MaxRecords { count: output.max_records });
        if let Indexing::Below(count) = indexing {
            tags.push(NodeIoTag::ArraySize { count: count.unwrap_or(u32::MAX) });
        }
        tags.extend(shared.map(|output| NodeIoTag::MaxRecordsSharedWith { output }));
        tags.extend(output.is_sparse.then_some(NodeIoTag::AllowSparseNodes { allowed: true }));
        tags.push(NodeIoTag::Target { name: port.name.as_str().into(), index: output.index });
        let (place, tags) = (Place::new(Root::Node(port)), self.writer().tags(tags));
        self.node.outputs.push((place.clone(), tags));
        Ok(place)
    }

    /// Reserves records for this thread to fill, on an output or on one node of an array. Choose among them with `at`,
    /// and at last give their [`handle`](Self::handle) to `output_complete`.
    pub fn thread_records(&mut self, output: impl Borrow<Place>, count: impl Into<Input>) -> Result<Place> {
        let kind = NodeIoKind::THREAD_NODE_OUTPUT_RECORDS;
        self.reserve(output.borrow(), count.into(), kind).map_err(|error| error.context(about(output.borrow())))
    }

    /// Like [`thread_records`](Self::thread_records), for records that the threads of a group fill together.
    pub fn group_records(&mut self, output: impl Borrow<Place>, count: impl Into<Input>) -> Result<Place> {
        let kind = NodeIoKind::GROUP_NODE_OUTPUT_RECORDS;
        self.reserve(output.borrow(), count.into(), kind).map_err(|error| error.context(about(output.borrow())))
    }

    pub(super) fn start_node(&mut self, launch: Launch, input: Option<&NodeRecord>) -> Result<()> {
        launch.check(input)?;
        self.node.launch = launch.kind();
        let Some(kind) = launch.input_kind(input) else { return Ok(()) };
        let record = input.map(|it| it.lay_out(&mut self.module, self.native_16bit)).transpose()?;
        let properties = properties(kind, input.map_or(NodeIoFlags::empty(), |it| it.flags), record.as_ref());
        let made = self.emit_in_prologue(op::CreateNodeInputRecordHandle::new(0))?;
        let constant = properties.add_for_records(&mut self.module);
        let handle = self.emit_in_prologue(op::AnnotateNodeRecordHandle::new(made, constant))?;
        let count = if let Launch::Coalescing { max_records, .. } = launch { Some(max_records) } else { None };
        let (indexing, is_writable) =
            (count.map_or(Indexing::None, |_| Indexing::Below(count)), input.is_some_and(|it| it.is_writable));
        let port = Port { name: "input".into(), handle, properties, record, indexing, is_writable, output: None };

        let tags = port.tags().into_iter().chain(count.map(|count| NodeIoTag::MaxRecords { count }));
        let mut writer = self.writer();
        let tags = writer.tags(tags);
        let inputs = writer.list([tags]);
        self.node.input = Some(Place::new(Root::Node(port)));
        self.set_property(Property::NodeInputs { inputs })
    }

    /// Writes the outputs, and names the node after its entry point unless it has a name.
    pub(super) fn write_node(&mut self) -> Result<()> {
        if self.stage != ShaderKind::NODE {
            return Ok(());
        }
        self.expect_completions()?;
        let (entry, outputs) = (self.entry_point(), Vec::from_iter(self.node.outputs.iter().map(|&(_, tags)| tags)));
        if !outputs.is_empty() {
            let outputs = self.writer().list(outputs);
            self.set_property(Property::NodeOutputs { outputs })?;
        }
        let writer = self.writer();
        let EntryPoint { name, properties, .. } = writer.reader().record(entry)?;
        let has_id = writer.reader().tags(properties).any(|tag| matches!(tag, Ok(Property::NodeId { .. })));
        if has_id { Ok(()) } else { self.set_property(Property::NodeId { name, index: 0 }) }
    }

    /// The handle of records or of an output. Of an array of nodes, the first of the steps chooses one.
    pub(super) fn take_port(&mut self, port: &Port, steps: &mut &[Step]) -> Result<Value> {
        if port.output.is_none() || port.indexing == Indexing::None {
            return Ok(port.handle);
        }
        let index = self.take_index(port, steps, "it is an array of nodes; choose one with `at`")?;
        let (chosen, constant) =
            (self.index_node_handle(port.handle, index)?, port.properties.add_for_output(&mut self.module));
        self.annotate_node_handle(chosen, constant)
    }

    /// The address of a record, with its type.
    pub(super) fn take_record<'p>(&mut self, port: &'p Port, steps: &mut &[Step]) -> Result<(Value, &'p buffer::Type)> {
        let record = match (&port.record, port.output) {
            (None, _) => return Err(Error::invalid("its records hold no data; take its `handle`")),
            (Some(_), Some(_)) => return Err(Error::invalid("reserve `thread_records` or `group_records` on it")),
            (Some(record), None) => record,
        };
        let index = self.take_index(port, steps, "it has several records; choose one with `at`")?;
        Ok((self.get_node_record_ptr(record.pointer, port.handle, index)?, &record.ty))
    }

    fn take_index(&mut self, port: &Port, steps: &mut &[Step], missing: &str) -> Result<Value> {
        let Indexing::Below(count) = port.indexing else { return Ok(self.module.add_integer(TypeId::I32, 0)) };
        match steps.split_off_first() {
            Some(&Step::Index { index, .. }) => self.index(index, count),
            _ => Err(Error::invalid(missing)),
        }
    }

    fn reserve(&mut self, output: &Place, count: Input, kind: NodeIoKind) -> Result<Place> {
        let Some(port) = output.port().filter(|port| port.output.is_some() && port.record.is_some()) else {
            return Err(Error::invalid("it is no output whose records hold data"));
        };
        let is_per_thread = kind == NodeIoKind::THREAD_NODE_OUTPUT_RECORDS;
        if !is_per_thread && self.node.launch == NodeLaunchType::THREAD {
            return Err(Error::invalid("a node that is launched by thread has no group; take `thread_records`"));
        }
        let (count, node) = (self.operand("count", "records", count, TypeId::I32)?, self.whole_handle(output)?);
        let made = self.allocate_node_output_records(node, count, is_per_thread)?;
        let (record, properties) = (port.record.clone(), properties(kind, NodeIoFlags::empty(), port.record.as_ref()));
        let constant = properties.add_for_records(&mut self.module);
        let handle = self.annotate_node_record_handle(made, constant)?;
        let (name, indexing) = (output.to_string(), Indexing::Below(self.module.unsigned(count).map(|it| it as u32)));
        let port = Port { name, handle, properties, record, indexing, is_writable: true, output: None };
        let place = Place::new(Root::Node(port));
        self.node.reserved.push(place.clone());
        Ok(place)
    }

    fn output_number(&self, output: &Place) -> Result<u32> {
        let is_own = |&number: &u32| {
            self.node.outputs.get(number as usize).is_some_and(|(own, _)| Arc::ptr_eq(&own.root, &output.root))
        };
        let number = output.port().and_then(|port| port.output).filter(is_own);
        number.ok_or_else(|| Error::invalid(format_args!("`{output}` is no output of this node")))
    }

    /// Direct3D demands that all records are handed over, but no validator does.
    fn expect_completions(&self) -> Result<()> {
        let calls = self.code.instructions().filter_map(|id| Call::of(&self.module, &self.module[id])?.view());
        let completed: BTreeSet<Value> = calls.map(|op::OutputComplete { output }| output).collect();
        match self.node.reserved.iter().find(|it| it.port().is_some_and(|port| !completed.contains(&port.handle))) {
            Some(records) => Err(Error::invalid(format_args!("records of `{records}` never get `output_complete`"))),
            None => Ok(()),
        }
    }
}
