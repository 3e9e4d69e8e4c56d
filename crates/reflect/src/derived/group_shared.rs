//! How much group-shared memory a module has, and each function of a library can reach.

use dxschema_dxil::{DataLayout, GlobalId, Module};

use super::Error;
use crate::analysed::{Analysed, GROUP_SHARED};

/// Each variable is followed through the calls on its own, so the product of the two is limited.
const MAX_STEPS: usize = 1 << 26;

/// Each group-shared variable with its size in bytes.
fn variables(module: &Module) -> impl Iterator<Item = (GlobalId, u32)> {
    let mut layout = None;
    module.globals().filter(|&global| module[global].address_space() == GROUP_SHARED).map(move |global| {
        let size = layout.get_or_insert_with(|| DataLayout::new(module)).size_of(module[global].ty());
        (global, size.try_into().unwrap_or(u32::MAX))
    })
}

pub fn total_bytes(module: &Module) -> u32 {
    variables(module).fold(0, |total, (_, size)| total.saturating_add(size))
}

/// At the index of each function, the total size of the variables that it or any function that it calls uses.
pub(super) fn bytes_by_function(Analysed { module, calls, survey, .. }: &Analysed<'_>) -> Result<Vec<u32>, Error> {
    let mut users = vec![Vec::new(); module.global_count()];
    for function in module.functions() {
        for global in &survey.functions[function.index()].globals {
            users[global.index()].push(function);
        }
    }
    let mut totals = vec![0_u32; module.function_count()];
    let mut last_counted = vec![None; module.function_count()];
    let mut steps = 0;
    for (global, size) in variables(module) {
        let mut pending = std::mem::take(&mut users[global.index()]);
        while let Some(function) = pending.pop() {
            if last_counted[function.index()].replace(global) != Some(global) {
                totals[function.index()] = totals[function.index()].saturating_add(size);
                pending.extend(calls.callers(function));
                steps += calls.callers(function).len();
            }
        }
        if steps > MAX_STEPS {
            return Err(Error::limit(format!(
                "group-shared variables are reached through more than {MAX_STEPS} calls"
            )));
        }
    }
    Ok(totals)
}
