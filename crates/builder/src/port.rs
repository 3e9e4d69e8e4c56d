//! The input and the outputs of a node, once they have been declared.

use dxschema_dxil::dx::Link;
use dxschema_dxil::dx::tags::{NodeIoFlags, NodeIoTag};
use dxschema_dxil::operation::NodeProperties;
use dxschema_dxil::{TypeId, Value};
use dxschema_runtime::stages::NodeIoKind;
use dxschema_shader::buffer;

/// A record that has been laid out.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub ty: buffer::Type,
    /// The type of its address.
    pub pointer: TypeId,
    pub tags: Link,
}

/// Whether the first step of a place chooses among several records or nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Indexing {
    None,
    /// With their number, if that is known.
    Below(Option<u32>),
}

/// A node's input, one of its outputs, or records that it has reserved on one.
#[derive(Debug)]
pub(crate) struct Port {
    pub name: String,
    pub handle: Value,
    pub properties: NodeProperties,
    pub record: Option<Layout>,
    pub indexing: Indexing,
    pub is_writable: bool,
    /// The place of an output among the others. An input and reserved records have none.
    pub output: Option<u32>,
}

impl Port {
    /// The tags that inputs and outputs have in common.
    pub fn tags(&self) -> Vec<NodeIoTag> {
        let record = self.record.as_ref().map(|record| NodeIoTag::Record { tags: record.tags });
        std::iter::once(NodeIoTag::Flags { flags: self.properties.flags }).chain(record).collect()
    }
}

/// What the handle of an input, an output or its records is annotated with.
pub(crate) fn properties(kind: NodeIoKind, flags: NodeIoFlags, record: Option<&Layout>) -> NodeProperties {
    NodeProperties { flags: kind.0 | flags.0, record_size: record.map_or(0, |record| record.ty.structured_size()) }
}
