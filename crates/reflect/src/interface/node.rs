//! The nodes of a work graph.

use dxschema_runtime::components::ComponentType;
use dxschema_runtime::stages::{NodeIoKind, NodeLaunchType};

/// The settings of a node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node {
    /// How other nodes refer to it.
    pub id: NodeId,
    /// How records become threads.
    pub launch: NodeLaunchType,
    /// Whether a command list can send it records.
    pub is_program_entry: bool,
    /// Its row in the table of local root arguments.
    pub local_root_arguments: Option<u32>,
    /// The node whose records it also receives.
    pub shares_input_of: Option<NodeId>,
    /// The thread groups that each record launches.
    pub dispatch_grid: Option<[u32; 3]>,
    /// The most thread groups that a record may ask for.
    pub max_dispatch_grid: Option<[u32; 3]>,
    /// How often it may send records to itself.
    pub max_recursion_depth: u32,
    /// What it receives.
    pub inputs: Vec<NodeIo>,
    /// What it sends.
    pub outputs: Vec<NodeIo>,
}

/// A node's place in its graph.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeId {
    /// The name of a node or an array of nodes.
    pub name: String,
    /// The index in that array.
    pub index: u32,
}

/// An input or output of a node. Counts and sizes that are not given are zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeIo {
    /// Its type in HLSL.
    pub kind: NodeIoKind,
    /// The node that receives an output.
    pub target: Option<NodeId>,
    /// The bytes of a record.
    pub record_size: u32,
    /// The alignment of a record.
    pub record_alignment: u32,
    /// A record's `SV_DispatchGrid`.
    pub dispatch_grid: Option<DispatchGrid>,
    /// The most records.
    pub max_records: u32,
    /// The output whose limit it shares.
    pub max_records_shared_with: Option<u32>,
    /// The nodes of an output array, which is `u32::MAX` if it is unbounded.
    pub array_size: u32,
    /// Whether some of those nodes may be missing.
    pub allows_sparse_nodes: bool,
    /// Whether its record has `NodeTrackRWInputSharing`.
    pub tracks_input_sharing: bool,
    /// Whether it is `globallycoherent`.
    pub globally_coherent: bool,
    /// What else the module has beside `kind`, which `RDAT` repeats.
    pub unknown_flags: u32,
}

/// Where a record says how many thread groups to launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DispatchGrid {
    /// Bytes from the record's start.
    pub offset: u32,
    /// The type of each size.
    pub component_type: ComponentType,
    /// How many sizes there are.
    pub components: u32,
}
