//! Counts a DXIL module.

use std::borrow::Cow;

use dxschema_dxil::Module;
use dxschema_dxil::analysis::Analyses;
use dxschema_reflect::debug_info;
use dxschema_reflect::derived::group_shared;
use dxschema_runtime::{Error, Result};

use super::{Counters, Stats};

pub(super) fn count(module: &Module, stats: &mut Stats) -> Result<()> {
    // The module in a PDB has calls for debuggers, which the program has not.
    let mut module = Cow::Borrowed(module);
    if debug_info::is_in(&module) {
        debug_info::strip(module.to_mut());
    }
    (stats.counters, stats.group_shared_bytes) = (Counters::of(&module), group_shared::total_bytes(&module));
    let analyses = Analyses::new(&module);
    for function in module.functions().filter(|&function| module[function].is_defined()) {
        let nesting = analyses.nesting(function);
        stats.blocks += nesting.depths.len() as u32;
        stats.loops += nesting.headers.len() as u32;
        stats.loop_depth = nesting.depths.into_iter().fold(stats.loop_depth, u32::max);
        let too_many = || Error::limit("a function's values live through more than the limit of 2^28 edges in all");
        stats.live_values = stats.live_values.max(analyses.most_live_values(function).ok_or_else(too_many)?);
    }
    Ok(())
}
