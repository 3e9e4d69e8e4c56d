//! How much group-shared memory each function of a library can reach.

use crate::analysed::{FunctionSurvey, calls};
use crate::derived::Error;
use crate::dxil::module::Module;

/// Each variable is followed through the calls on its own, so the product of the two is limited.
const MAX_STEPS: usize = 1 << 26;

/// For each function, the total size of the variables that it or any function that it calls uses.
pub(super) fn bytes_by_function(module: &Module<'_>, functions: &[FunctionSurvey]) -> Result<Vec<u32>, Error> {
    let mut totals = vec![0_u32; functions.len()];
    let variables = module.group_shared_variables();
    if variables.is_empty() {
        return Ok(totals);
    }
    let callers = calls::callers(functions.iter().map(|function| function.callees.as_slice()));
    let mut users = vec![Vec::new(); module.globals.len()];
    for (index, function) in functions.iter().enumerate() {
        for &global in &function.globals {
            users[global].push(index);
        }
    }
    let mut last_counted = vec![usize::MAX; functions.len()];
    let mut steps = 0;
    for (global, size) in variables {
        let mut pending = std::mem::take(&mut users[global]);
        while let Some(function) = pending.pop() {
            if std::mem::replace(&mut last_counted[function], global) != global {
                totals[function] = totals[function].saturating_add(size);
                pending.extend(&callers[function]);
                steps += callers[function].len();
            }
        }
        if steps > MAX_STEPS {
            return Err(Error::unfit(format!(
                "group-shared variables are reached through more than {MAX_STEPS} calls"
            )));
        }
    }
    Ok(totals)
}
