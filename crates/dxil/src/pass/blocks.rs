//! The passes on control flow.

use foldhash::HashSet;

use super::rewrite::{Replacements, bodies, forget_removed};
use crate::analysis::ControlFlow;
use crate::{BlockId, Constant, FunctionId, Instruction, InstructionId, Module, Value};

/// Turns each branch or switch that can only go one way into a jump, and then [removes](remove_dead_blocks) the blocks
/// that nothing leads to any more.
pub fn fold_branches(module: &mut Module) -> bool {
    let mut is_changed = false;
    for function in bodies(module) {
        for block in module[function].block_ids() {
            let branch = module.terminator(function, block).filter(|it| !matches!(it, Instruction::Jump { .. }));
            if let Some(target) = branch.and_then(|branch| only_target(module, branch, |value| value)) {
                redirect(module, function, block, target);
                is_changed = true;
            }
        }
    }
    remove_dead_blocks(module) || is_changed
}

/// Removes the blocks that no path reaches, and from each phi the inputs for edges that do not exist.
pub fn remove_dead_blocks(module: &mut Module) -> bool {
    let (mut is_changed, addressed) = (false, with_addresses(module));
    for function in bodies(module) {
        let (flow, is_addressed) = (ControlFlow::of(module, function), addressed.contains(&function));
        let is_reached = flow.reached();
        let stays = |block: BlockId| is_addressed || is_reached[block.index()];
        let homes: Vec<_> = module[function].block_ids().map(|block| stays(block).then_some(block)).collect();
        is_changed |= drop_stale_inputs(module, function, &flow, &homes) | renumber(module, function, &homes);
    }
    if is_changed {
        forget_removed(module);
    }
    is_changed
}

/// Joins each block to the one before it, if that always goes there and no other does.
pub fn merge_blocks(module: &mut Module) -> bool {
    let (mut is_changed, addressed, mut replacements) = (false, with_addresses(module), Replacements::new(module));
    for function in bodies(module).into_iter().filter(|function| !addressed.contains(function)) {
        let flow = ControlFlow::of(module, function);
        let follower = |module: &Module, block| match module.terminator(function, block) {
            Some(&Instruction::Jump { target }) if flow.predecessors(target).len() == 1 => Some(target),
            _ => None,
        };
        let followers: HashSet<BlockId> = module[function].block_ids().filter_map(|it| follower(module, it)).collect();
        let mut homes: Vec<_> = module[function].block_ids().map(Some).collect();
        for head in module[function].block_ids().filter(|block| !followers.contains(block)) {
            while let Some(next) = follower(module, head) {
                let mut moved = std::mem::take(&mut module[function][next].instructions);
                moved.retain(|&id| match module[id] {
                    Instruction::Phi { ref incoming, .. } if incoming.len() == 1 => {
                        let value = incoming[0].value;
                        !replacements.insert(module, id, value)
                    }
                    _ => true,
                });
                let own = &mut module[function][head].instructions;
                own.pop();
                own.append(&mut moved);
                homes[next.index()] = Some(head);
            }
        }
        is_changed |= renumber(module, function, &homes);
    }
    replacements.apply(module) || is_changed
}

/// The one block that a terminator can go to, once `best` has replaced its condition.
pub(super) fn only_target(module: &Module, terminator: &Instruction, best: impl Fn(Value) -> Value) -> Option<BlockId> {
    match *terminator {
        Instruction::Jump { target } => Some(target),
        Instruction::Branch { yes, no, .. } if yes == no => Some(yes),
        Instruction::Branch { yes, no, condition } => {
            Some(if module.unsigned(best(condition))? == 1 { yes } else { no })
        }
        Instruction::Switch { value, otherwise, ref cases } => {
            let value = module.signed(best(value))?;
            Some(cases.iter().find(|case| module.signed(case.value) == Some(value)).map_or(otherwise, |it| it.target))
        }
        _ => None,
    }
}

/// Makes a block end in a jump. The phis of its old successors are left to [`remove_dead_blocks`].
pub(super) fn redirect(module: &mut Module, function: FunctionId, block: BlockId, target: BlockId) {
    let Some(&id) = module[function][block].instructions.last() else { return };
    module[id] = Instruction::Jump { target };
    // Hints were about the choice, but a jump back still closes its loop.
    for attachment in module.attachments(id).to_vec() {
        if target > block || module.attachment_name(attachment.kind) != "llvm.loop" {
            module.attach(id, attachment.kind, None);
        }
    }
}

/// The functions whose blocks must keep their numbers, since a constant is the address of one.
fn with_addresses(module: &Module) -> HashSet<FunctionId> {
    let addressed = |(_, constant): &(_, Constant)| match *constant {
        Constant::BlockAddress { function, .. } => Some(function),
        _ => None,
    };
    module.constants.iter().filter_map(addressed).collect()
}

/// Leaves each phi one input for each edge from a block that has a home.
fn drop_stale_inputs(module: &mut Module, function: FunctionId, flow: &ControlFlow, homes: &[Option<BlockId>]) -> bool {
    // For each block, its edges to the phi at hand that have no input yet.
    let (mut edges, mut is_changed) = (vec![0u32; homes.len()], false);
    for &block in homes.iter().flatten() {
        let phis: Vec<InstructionId> = module.phis(function, block).collect();
        for phi in phis {
            let Instruction::Phi { incoming, .. } = &mut module[phi] else { continue };
            let (before, sources) = (incoming.len(), flow.predecessors(block).map(BlockId::index));
            sources.clone().filter(|&from| homes[from].is_some()).for_each(|from| edges[from] += 1);
            incoming.retain(|input| {
                edges.get_mut(input.block.index()).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
            });
            sources.for_each(|from| edges[from] = 0);
            is_changed |= incoming.len() < before;
        }
    }
    is_changed
}

/// Keeps the blocks that are their own home. What names another block then names that one's home.
fn renumber(module: &mut Module, function: FunctionId, homes: &[Option<BlockId>]) -> bool {
    let stays = |index: usize| homes[index] == Some(BlockId::new(index));
    if (0..homes.len()).all(stays) {
        return false;
    }
    let (mut numbers, old) = (vec![BlockId::default(); homes.len()], std::mem::take(&mut module[function].blocks));
    for (index, mut block) in old.into_iter().enumerate().filter(|&(index, _)| stays(index)) {
        numbers[index] = BlockId::new(module[function].blocks.len());
        block.use_order.clear();
        module[function].blocks.push(block);
    }
    for id in module[function].instructions().collect::<Vec<_>>() {
        module[id].for_each_block_mut(|block| *block = numbers[homes[block.index()].unwrap_or_default().index()]);
    }
    true
}
