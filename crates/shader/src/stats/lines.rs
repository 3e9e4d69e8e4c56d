//! Costs by the line and the function of the source that they come from.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use dxschema_dxil::operation::Call;
use dxschema_reflect::debug_info;
use dxschema_runtime::Result;

use super::Counter;
use crate::debug::SourceLine;
use crate::shader::Shader;

const SAMPLES: [Counter; 4] =
    [Counter::SAMPLES, Counter::BIASED_SAMPLES, Counter::GRADIENT_SAMPLES, Counter::COMPARISONS];
const ACCESSES: [Counter; 3] = [Counter::TEXTURE_LOADS, Counter::TEXTURE_STORES, Counter::ATOMICS];

/// What some of the source has become.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Cost {
    /// All its instructions.
    pub instructions: u32,
    /// Those that sample or gather, in any way.
    pub samples: u32,
    /// Those that load, store or update a texture or buffer.
    pub accesses: u32,
}

/// A shader's costs by where they come from, the highest first. Inlined code counts where it is written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceCosts {
    /// By line.
    pub lines: Vec<(SourceLine, Cost)>,
    /// By the name of the function.
    pub functions: Vec<(String, Cost)>,
    /// What the compiler has given no line.
    pub elsewhere: Cost,
}

impl Shader {
    /// Its costs by line and function, or `None` if it has no debug information from DXC.
    pub fn source_costs(&self) -> Result<Option<SourceCosts>> {
        let Some(origins) = self.origins()? else { return Ok(None) };
        let (module, mut elsewhere) = (self.module()?, Cost::default());
        let (mut lines, mut functions) = (BTreeMap::<_, Cost>::new(), BTreeMap::<_, Cost>::new());
        for id in module.functions().flat_map(|function| debug_info::code(module, function)) {
            let operation = Call::of(module, &module[id]).map(|call| call.operation);
            let is_among = |counters: &[Counter]| {
                operation.is_some_and(|own| counters.iter().any(|it| it.operations().contains(&own)))
            };
            let add = |cost: &mut Cost| {
                cost.instructions += 1;
                cost.samples += u32::from(is_among(&SAMPLES));
                cost.accesses += u32::from(is_among(&ACCESSES));
            };
            match origins.get(&id) {
                Some(origin) => {
                    add(lines.entry(&origin.line).or_default());
                    add(functions.entry(&origin.function).or_default());
                }
                None => add(&mut elsewhere),
            }
        }
        let mut lines: Vec<_> = lines.into_iter().map(|(line, cost)| (line.clone(), cost)).collect();
        let mut functions: Vec<_> = functions.into_iter().map(|(name, cost)| (name.to_string(), cost)).collect();
        lines.sort_by_key(|&(_, cost)| Reverse(cost));
        functions.sort_by_key(|&(_, cost)| Reverse(cost));
        Ok(Some(SourceCosts { lines, functions, elsewhere }))
    }
}
