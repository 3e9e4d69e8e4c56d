//! What a barrier needs of the stage that it is in.

use super::{Call, Purpose, Role};
use crate::generated::operations_barriers::{BarrierMemory, BarrierMode, BarrierSemantics};
use crate::{Module, Value, op};

/// What follows from the flags of a barrier. Flags that are not constant count as none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Barrier {
    /// Only a stage with thread groups can run it.
    pub needs_group: bool,
    /// Only a node can run it.
    pub needs_node: bool,
    /// Only a ray generation shader can run it.
    pub needs_reordering: bool,
    /// A [`BarrierMode`] can say the same, so shader models before 6.8 can have it.
    pub has_mode: bool,
}

impl Barrier {
    pub(super) fn new(module: &Module, call: Call<'_>) -> Option<Self> {
        let flags = |value: Option<Value>| Some(module.unsigned(value?)? as u32);
        let semantics = || BarrierSemantics(flags(call.operand(Purpose::SEMANTICS).map(|it| it.value)).unwrap_or(0));
        let on_handle = || Self { has_mode: false, ..Self::scoped(BarrierMemory::empty(), semantics()) };
        Some(match call.operation.role()? {
            Role::MODE_BARRIER => {
                let mode = flags(call.view().map(|op::Barrier { barrier_mode }| barrier_mode));
                let needs_group = mode.is_some_and(|mode| BarrierMode(mode) != BarrierMode::DEVICE_UAVS);
                Self { needs_group, has_mode: mode.is_some_and(|mode| mode != 0), ..Self::default() }
            }
            Role::TYPE_BARRIER => {
                let memory = flags(call.view::<op::BarrierByMemoryType>().map(|it| it.memory_type_flags));
                Self::scoped(BarrierMemory(memory.unwrap_or(0)), semantics())
            }
            Role::HANDLE_BARRIER => on_handle(),
            Role::RECORD_BARRIER => Self { needs_node: true, needs_reordering: false, ..on_handle() },
            _ => return None,
        })
    }

    fn scoped(memory: BarrierMemory, semantics: BarrierSemantics) -> Self {
        let named = if memory == BarrierMemory::all() { BarrierMemory::empty() } else { memory };
        let needs_node = named.intersects(BarrierMemory::NODE_INPUT | BarrierMemory::NODE_OUTPUT);
        let needs_reordering = semantics.contains(BarrierSemantics::REORDER_SCOPE);
        let has_scope = semantics.intersects(BarrierSemantics::GROUP_SCOPE | BarrierSemantics::DEVICE_SCOPE);
        let has_effect = memory.contains(BarrierMemory::GROUP_SHARED)
            || (memory.contains(BarrierMemory::UAV) && has_scope)
            || semantics.contains(BarrierSemantics::GROUP_SYNC);
        Self {
            needs_group: named.contains(BarrierMemory::GROUP_SHARED)
                || semantics.intersects(BarrierSemantics::GROUP_SYNC | BarrierSemantics::GROUP_SCOPE),
            needs_node,
            needs_reordering,
            has_mode: has_effect && memory.is_known() && semantics.is_known() && !needs_node && !needs_reordering,
        }
    }
}
