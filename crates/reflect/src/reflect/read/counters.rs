//! The counters that both compilers have.

use dxschema_runtime::Container;
use dxschema_runtime::legacy::Statistics;

use super::Result;
use crate::counters::{Counter, Counters};

/// Each counter of DXC's that Direct3D reports in the place of one of FXC's.
pub(crate) fn shared_counters(of: &mut Statistics) -> [(Counter, &mut u32); 15] {
    [
        (Counter::INSTRUCTIONS, &mut of.instructions),
        (Counter::FLOATS, &mut of.float_instructions),
        (Counter::INTS, &mut of.int_instructions),
        (Counter::UINTS, &mut of.uint_instructions),
        (Counter::BRANCHES, &mut of.dynamic_flow_control),
        (Counter::CUTS, &mut of.cut_instructions),
        (Counter::EMITS, &mut of.emit_instructions),
        (Counter::SAMPLES, &mut of.texture_samples),
        (Counter::TEXTURE_LOADS, &mut of.texture_loads),
        (Counter::COMPARISONS, &mut of.texture_comparisons),
        (Counter::BIASED_SAMPLES, &mut of.texture_biases),
        (Counter::GRADIENT_SAMPLES, &mut of.texture_gradients),
        (Counter::TEXTURE_STORES, of.texture_stores.get_or_insert(0)),
        (Counter::BARRIERS, of.barriers.get_or_insert(0)),
        (Counter::ATOMICS, of.atomics.get_or_insert(0)),
    ]
}

pub(super) fn of_fxc(container: &Container<'_>) -> Result<Option<Counters>> {
    Ok(container.decode::<Statistics>()?.map(|mut statistics| {
        let mut counters = Counters::default();
        for (counter, count) in shared_counters(&mut statistics) {
            counters[counter] = *count;
        }
        counters
    }))
}
