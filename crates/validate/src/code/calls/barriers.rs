//! Barriers, against the threads and the memory that their stage has.

use dxschema_dxil::op;
use dxschema_dxil::operation::BarrierMode;
use dxschema_runtime::program::ShaderKind;

use super::Invocation;
use crate::generated::code_calls as rules;

/// A library's function is judged where an entry point calls it.
pub(super) fn check(it: Invocation<'_, '_>) {
    let Some(barrier) = it.call.barrier(it.module) else { return };
    let (is_unknown, stage) = (it.stage == ShaderKind::LIBRARY, it.stage.stage_name().unwrap_or("unknown"));
    let may_have_group = is_unknown || it.stage.has_thread_group();
    if barrier.needs_group && !may_have_group {
        it.report(rules::BARRIER_NEEDS_GROUP, format!("it involves the thread group, but a {stage} shader has none"));
    }
    if barrier.needs_node && !is_unknown && it.stage != ShaderKind::NODE {
        it.report(rules::BARRIER_NEEDS_NODE, format!("it orders node records, but a {stage} shader has none"));
    }
    if let Some(op::Barrier { barrier_mode }) = it.call.named_view()
        && let Some(number) = it.number(barrier_mode).filter(|_| may_have_group)
    {
        let (mode, uavs) = (BarrierMode(number as u32), BarrierMode::DEVICE_UAVS | BarrierMode::GROUP_UAVS);
        if mode.contains(uavs) {
            it.fault(
                rules::BARRIER_SCOPE_REDUNDANT,
                barrier_mode,
                format!("is {mode}, but the device's scope includes the group's"),
            );
        } else if !mode.intersects(uavs | BarrierMode::GROUP_SHARED) {
            it.fault(
                rules::BARRIER_WITHOUT_MEMORY,
                barrier_mode,
                format!("is {number}, but must name UAVs or group-shared memory"),
            );
        }
    }
}
