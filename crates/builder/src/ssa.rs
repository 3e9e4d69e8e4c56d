//! Turns the loads and stores of variables into values and `phi`s, by the method of Cytron and others.

use dxschema_dxil::analysis::{ControlFlow, Dominators};
use dxschema_dxil::{BlockId, Constant, FunctionId, Incoming, Instruction, InstructionId, Module, TypeId, Value};
use dxschema_runtime::Result;
use smallvec::SmallVec;

/// A variable: the allocation that its loads and stores name, which is in no block, and its type.
pub(crate) type Slot = (InstructionId, TypeId);

/// `slots` are sorted, and every block can run. Some of the new `phi`s are dead.
pub(crate) fn promote(module: &mut Module, function: FunctionId, slots: &[Slot]) -> Result<()> {
    if slots.is_empty() {
        return Ok(());
    }
    let variable = |pointer: Value| slots.binary_search_by_key(&pointer, |&(id, _)| id.into()).ok();
    let mut stores = Vec::new();
    for block in module[function].block_ids() {
        for &id in &module[function][block].instructions {
            if let Instruction::Store { pointer, .. } = module[id] {
                stores.extend(variable(pointer).map(|variable| (variable, block)));
            }
        }
    }
    stores.sort_unstable();
    stores.dedup();
    let flow = ControlFlow::of(module, function);
    let tree = Dominators::of(&flow);
    let mut blocks: Vec<BlockId> = module[function].block_ids().collect();
    let mut phis = vec![SmallVec::<[_; 1]>::new(); blocks.len()];
    for (variable, block) in meeting_points(&flow, &tree, &blocks, &stores) {
        let phi = module.add_instruction(Instruction::Phi { ty: slots[variable].1, incoming: Vec::new() })?;
        phis[block.index()].push((variable, phi));
    }

    let mut values: Vec<Value> = slots.iter().map(|&(_, ty)| module.add_constant(ty, Constant::Undef)).collect();
    let mut loaded = vec![None; module.instruction_count()];
    let resolve = |loaded: &[Option<Value>], value| match value {
        Value::Instruction(id) => loaded[id.index()].unwrap_or(value),
        _ => value,
    };
    // Each assignment on the way down the dominator tree, with the value that it replaced.
    let mut replaced: Vec<(BlockId, usize, Value)> = Vec::new();
    blocks.sort_unstable_by_key(|&block| tree.rank(block));
    for block in blocks {
        while let Some((_, variable, old)) = replaced.pop_if(|(above, ..)| !tree.dominates(*above, block)) {
            values[variable] = old;
        }
        let mut kept = Vec::with_capacity(phis[block.index()].len() + module[function][block].instructions.len());
        for &(variable, phi) in &phis[block.index()] {
            replaced.push((block, variable, std::mem::replace(&mut values[variable], phi.into())));
            kept.push(phi);
        }
        for &id in &module[function][block].instructions {
            let (pointer, stored) = match module[id] {
                Instruction::Load { pointer, .. } => (Some(pointer), None),
                Instruction::Store { pointer, value, .. } => (Some(pointer), Some(resolve(&loaded, value))),
                _ => (None, None),
            };
            match (pointer.and_then(variable), stored) {
                (None, _) => kept.push(id),
                (Some(variable), None) => loaded[id.index()] = Some(values[variable]),
                (Some(at), Some(value)) => replaced.push((block, at, std::mem::replace(&mut values[at], value))),
            }
        }
        module[function][block].instructions = kept;
        for &(variable, phi) in flow.successors(block).flat_map(|next| &phis[next.index()]) {
            if let Instruction::Phi { incoming, .. } = &mut module[phi] {
                incoming.push(Incoming { value: values[variable], block });
            }
        }
    }
    for id in module[function].instructions().collect::<Vec<_>>() {
        module[id].for_each_value_mut(|value| *value = resolve(&loaded, *value));
    }
    Ok(())
}

/// For each variable, the blocks in which its assignments meet: the iterated dominance frontier of its sorted `stores`.
fn meeting_points(
    flow: &ControlFlow,
    tree: &Dominators,
    blocks: &[BlockId],
    stores: &[(usize, BlockId)],
) -> Vec<(usize, BlockId)> {
    let mut frontiers = vec![SmallVec::<[BlockId; 4]>::new(); blocks.len()];
    for &block in blocks {
        for before in flow.predecessors(block) {
            let way = std::iter::successors(Some(before), |&on| tree.immediate(on));
            for on in way.take_while(|&on| Some(on) != tree.immediate(block)) {
                if frontiers[on.index()].last() == Some(&block) {
                    break;
                }
                frontiers[on.index()].push(block);
            }
        }
    }
    let (mut points, mut latest) = (Vec::new(), vec![None; blocks.len()]);
    let mut pending = Vec::new();
    for &(variable, block) in stores {
        pending.push(block);
        while let Some(block) = pending.pop() {
            for &point in &frontiers[block.index()] {
                if latest[point.index()].replace(variable) != Some(variable) {
                    points.push((variable, point));
                    pending.push(point);
                }
            }
        }
    }
    points
}
