//! How many values a function must keep at once.

use super::Analyses;
use crate::{BlockId, FunctionId, Instruction, Value};

/// Each value is followed through the blocks on its own, so the product of the two is limited.
const MAX_STEPS: usize = 1 << 28;

/// A block, and how many of its instructions have run.
type Point = (BlockId, usize);

impl Analyses<'_> {
    /// The most arguments and results that, at one point of a function, exist and may still be used.
    ///
    /// It is `None` if values live through more than 2^28 edges in all.
    pub fn most_live_values(&self, function: FunctionId) -> Option<u32> {
        let (body, flow) = (&self.module()[function], self.flow(function));
        let Some(entry) = body.block_ids().next() else { return Some(0) };
        let end = |block: BlockId| body[block].instructions.len();
        // For each point, how many more values are alive than at the one before it in its block.
        let mut changes: Vec<Vec<i32>> = body.block_ids().map(|block| vec![0; end(block) + 2]).collect();
        // For each block, the last value that was alive in it, and up to where.
        let mut reached: Vec<Option<(Value, usize)>> = vec![None; body.blocks.len()];
        let (mut pending, mut steps) = (Vec::new(), 0);
        for (value, point) in self.uses_by_value(function) {
            let birth = match value {
                Value::Instruction(id) => self.position(id).map_or((entry, 0), |at| (at.block, at.index + 1)),
                _ => (entry, 0),
            };
            pending.push(point);
            while let Some((block, last)) = pending.pop() {
                let known = reached[block.index()].filter(|&(own, _)| own == value).map(|(_, last)| last + 1);
                let first = known.unwrap_or(if block == birth.0 { birth.1 } else { 0 });
                if first <= last {
                    changes[block.index()][first] += 1;
                    changes[block.index()][last + 1] -= 1;
                    reached[block.index()] = Some((value, last));
                }
                if known.is_none() && block != birth.0 {
                    pending.extend(flow.predecessors(block).map(|before| (before, end(before))));
                    steps += flow.predecessors(block).len();
                }
            }
            if steps > MAX_STEPS {
                return None;
            }
        }
        let alive = changes.iter().flatten().scan(0, |alive, change| {
            *alive += change;
            Some(alive.cast_unsigned())
        });
        alive.max()
    }

    /// A phi uses each of its values at the end of the block that it comes from.
    fn uses_by_value(&self, function: FunctionId) -> Vec<(Value, Point)> {
        let (module, mut uses) = (self.module(), Vec::new());
        let mut add = |value, point| {
            if matches!(value, Value::Instruction(_) | Value::Argument(_)) {
                uses.push((value, point));
            }
        };
        for block in module[function].block_ids() {
            for (index, &id) in module[function][block].instructions.iter().enumerate() {
                match &module[id] {
                    Instruction::Phi { incoming, .. } => {
                        incoming.iter().for_each(|own| {
                            add(own.value, (own.block, module[function][own.block].instructions.len()))
                        });
                    }
                    other => other.for_each_value(|value| add(value, (block, index))),
                }
            }
        }
        uses.sort_unstable_by_key(|&(value, _)| value);
        uses
    }
}
