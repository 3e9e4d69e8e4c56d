//! A node of a work graph: how it is launched, and the records that it receives and sends.

use dxschema_dxil::dx::Writer;
use dxschema_dxil::dx::tags::{NodeIoFlags, NodeRecordTag, Property};
use dxschema_dxil::{DataLayout, Module};
use dxschema_reflect::analysed::NODE_RECORD;
use dxschema_runtime::stages::{NodeIoKind, NodeLaunchType};
use dxschema_runtime::{Error, Result};
use dxschema_shader::buffer::{self, Element, Scalar, Shape};

use crate::place::{Place, unknown};
use crate::port::{Indexing, Layout};
use crate::types::{Placer, Type, add_addressable, stored};

/// The most thread groups of a dispatch grid, along one axis and in all.
const MAX_GRID_LENGTH: u32 = (1 << 16) - 1;
const MAX_GRID_GROUPS: u64 = (1 << 24) - 1;

/// How the records that a node receives become threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Launch {
    /// Each record launches the same grid of thread groups.
    Broadcasting {
        /// Its `numthreads`.
        threads: [u32; 3],
        /// The groups.
        grid: [u32; 3],
    },
    /// Each record launches the groups that its [`dispatch_grid`](NodeRecord::dispatch_grid) asks for.
    BroadcastingByRecord {
        /// Its `numthreads`.
        threads: [u32; 3],
        /// The most groups that a record may ask for.
        max_grid: [u32; 3],
    },
    /// One thread group takes several records.
    Coalescing {
        /// Its `numthreads`.
        threads: [u32; 3],
        /// The most records that it takes.
        max_records: u32,
    },
    /// Each record launches one thread, which has no group.
    Thread,
}

impl Launch {
    pub(crate) const fn kind(self) -> NodeLaunchType {
        match self {
            Self::Broadcasting { .. } | Self::BroadcastingByRecord { .. } => NodeLaunchType::BROADCASTING,
            Self::Coalescing { .. } => NodeLaunchType::COALESCING,
            Self::Thread => NodeLaunchType::THREAD,
        }
    }

    pub(crate) fn properties(self) -> Vec<Property> {
        let (size, grid) = match self {
            Self::Broadcasting { threads, grid } => (threads, Some(Property::NodeDispatchGrid { size: grid })),
            Self::BroadcastingByRecord { threads, max_grid } => {
                (threads, Some(Property::NodeMaxDispatchGrid { size: max_grid }))
            }
            Self::Coalescing { threads, .. } => (threads, None),
            Self::Thread => ([1; 3], None),
        };
        let always = [Property::NodeLaunch { launch: self.kind().0 }, Property::NodeLocalRootArguments { row: !0 }];
        always.into_iter().chain(grid).chain([Property::ThreadGroup { size }]).collect()
    }

    /// Refuses a node that could not run, since no validator does.
    pub(crate) fn check(self, input: Option<&NodeRecord>) -> Result<()> {
        if let Self::Broadcasting { grid, .. } | Self::BroadcastingByRecord { max_grid: grid, .. } = self
            && (grid.iter().any(|length| !(1..=MAX_GRID_LENGTH).contains(length))
                || grid.map(u64::from).iter().product::<u64>() > MAX_GRID_GROUPS)
        {
            return Err(Error::invalid(format_args!(
                "the grid {grid:?} needs 1 to {MAX_GRID_LENGTH} groups on each axis, and at most {MAX_GRID_GROUPS} in all"
            )));
        }
        if matches!(self, Self::BroadcastingByRecord { .. }) && input.is_none_or(|it| it.dispatch_grid.is_none()) {
            return Err(Error::invalid("a node that is launched by its record needs an input with a `dispatch_grid`"));
        }
        if let Self::Coalescing { max_records: 0, .. } = self {
            return Err(Error::invalid("a coalescing node takes at least one record"));
        }
        let is_shared = |record: &NodeRecord| record.is_writable && self.kind() == NodeLaunchType::BROADCASTING;
        if input.is_some_and(|record| !record.flags.is_empty() && !is_shared(record)) {
            return Err(Error::invalid(
                "only the writable input of a broadcasting node can be globally coherent or track its sharing",
            ));
        }
        Ok(())
    }

    /// The kind of the node's input, if it has one.
    pub(crate) fn input_kind(self, input: Option<&NodeRecord>) -> Option<NodeIoKind> {
        use NodeIoKind as Kind;
        let kinds = match self {
            Self::Coalescing { .. } if input.is_none() => return Some(Kind::EMPTY_INPUT),
            Self::Coalescing { .. } => [Kind::GROUP_NODE_INPUT_RECORDS, Kind::RW_GROUP_NODE_INPUT_RECORDS],
            Self::Thread => [Kind::THREAD_NODE_INPUT_RECORD, Kind::RW_THREAD_NODE_INPUT_RECORD],
            _ => [Kind::DISPATCH_NODE_INPUT_RECORD, Kind::RW_DISPATCH_NODE_INPUT_RECORD],
        };
        Some(kinds[usize::from(input?.is_writable)])
    }
}

/// The struct that one node sends and another receives. The same value serves both. A [`Type`] converts to one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeRecord {
    ty: Type,
    dispatch_grid: Option<String>,
    pub(crate) is_writable: bool,
    pub(crate) flags: NodeIoFlags,
}

impl NodeRecord {
    /// A record that holds this struct.
    pub fn new(ty: Type) -> Self {
        Self { ty, dispatch_grid: None, is_writable: false, flags: NodeIoFlags::empty() }
    }

    /// Names the member that is its `SV_DispatchGrid`: one to three `uint`s or `uint16_t`s.
    #[must_use]
    pub fn dispatch_grid(self, member: impl Into<String>) -> Self {
        Self { dispatch_grid: Some(member.into()), ..self }
    }

    /// Lets the node that receives it write to it.
    #[must_use]
    pub fn writable(self) -> Self {
        Self { is_writable: true, ..self }
    }

    /// Lets the thread groups that receive it see each other's writes.
    #[must_use]
    pub fn globally_coherent(self) -> Self {
        Self { flags: self.flags | NodeIoFlags::GLOBALLY_COHERENT, ..self }
    }

    /// Lets those groups find out which is the last, with `finished_cross_group_sharing`.
    #[must_use]
    pub fn tracks_sharing(self) -> Self {
        Self { flags: self.flags | NodeIoFlags::TRACKS_INPUT_SHARING, ..self }
    }

    pub(crate) fn lay_out(&self, module: &mut Module, native_16bit: bool) -> Result<Layout> {
        let ty = Placer::place_struct(&self.ty, native_16bit, "a node's record")?;
        let grid = self.dispatch_grid.as_deref().map(|member| dispatch_grid(&ty, member)).transpose()?;
        let held = add_addressable(module, &ty);
        let (size, bytes) = (ty.structured_size(), DataLayout::new(module).alignment_of(held) as u32);
        let tags = [Some(NodeRecordTag::Size { bytes: size }), grid, Some(NodeRecordTag::Alignment { bytes })];
        let tags = Writer::new(module).tags(tags.into_iter().flatten());
        Ok(Layout { ty, pointer: module.pointer_type(held, NODE_RECORD), tags })
    }
}

impl From<Type> for NodeRecord {
    fn from(ty: Type) -> Self {
        Self::new(ty)
    }
}

fn dispatch_grid(record: &buffer::Type, name: &str) -> Result<NodeRecordTag> {
    let members = record.as_struct().map_or(&[][..], |structure| structure.members());
    let member = members.iter().find(|member| member.name == name);
    let member = member.ok_or_else(|| unknown("the record has no member", name, members.iter().map(|it| &*it.name)))?;
    let numbers = match member.ty.element {
        Element::Numeric(numeric) if !matches!(numeric.shape, Shape::Matrix { .. }) => {
            Some((numeric.scalar, member.ty.element_count() * u64::from(numeric.vector_length())))
        }
        _ => None,
    };
    let Some((scalar @ (Scalar::Uint | Scalar::Uint16), count @ 1..=3)) = numbers else {
        let problem = format_args!("is a `{}`, but must be one to three `uint`s or `uint16_t`s", member.ty);
        return Err(Error::invalid(format_args!("the dispatch grid `{name}` {problem}")));
    };
    Ok(NodeRecordTag::DispatchGrid {
        offset: member.offset,
        component_type: stored(scalar).0,
        components: count as u32,
    })
}

/// Where a node sends records: to another node, or to an array of them.
#[derive(Clone, Debug)]
pub struct NodeOutput {
    pub(crate) target: String,
    pub(crate) index: u32,
    pub(crate) record: Option<NodeRecord>,
    pub(crate) max_records: u32,
    pub(crate) shares_limit_of: Option<Place>,
    pub(crate) indexing: Indexing,
    pub(crate) is_sparse: bool,
}

impl NodeOutput {
    /// Each thread group sends at most `max_records` to the node with this name.
    pub fn new(target: impl Into<String>, record: impl Into<NodeRecord>, max_records: u32) -> Self {
        Self { record: Some(record.into()), ..Self::empty(target, max_records) }
    }

    /// The same for records without data, which `increment_output_count` sends.
    pub fn empty(target: impl Into<String>, max_records: u32) -> Self {
        let (target, indexing) = (target.into(), Indexing::None);
        Self { target, index: 0, record: None, max_records, shares_limit_of: None, indexing, is_sparse: false }
    }

    /// Sends to the node with this index among those of that name, or starts an [`array`](Self::array) there.
    #[must_use]
    pub fn index(self, index: u32) -> Self {
        Self { index, ..self }
    }

    /// Sends to an array of nodes. `None` is one without a bound, which is [`sparse`](Self::sparse).
    #[must_use]
    pub fn array(self, count: impl Into<Option<u32>>) -> Self {
        let count = count.into();
        Self { indexing: Indexing::Below(count), is_sparse: self.is_sparse || count.is_none(), ..self }
    }

    /// Lets the graph lack those nodes. Ask `node_output_is_valid` before you send.
    #[must_use]
    pub fn sparse(self) -> Self {
        Self { is_sparse: true, ..self }
    }

    /// Counts its records against the limit of an earlier output, instead of its own.
    #[must_use]
    pub fn sharing_limit_of(self, output: &Place) -> Self {
        Self { shares_limit_of: Some(output.clone()), max_records: 0, ..self }
    }

    pub(crate) fn kind(&self) -> NodeIoKind {
        match (&self.record, self.indexing) {
            (Some(_), Indexing::None) => NodeIoKind::NODE_OUTPUT,
            (Some(_), _) => NodeIoKind::NODE_OUTPUT_ARRAY,
            (None, Indexing::None) => NodeIoKind::EMPTY_OUTPUT,
            (None, _) => NodeIoKind::EMPTY_OUTPUT_ARRAY,
        }
    }
}
