//! Dead code, as Cytron and others find it: all is dead until something with a side effect needs it.

use foldhash::HashMap;

use super::blocks::{redirect, remove_dead_blocks};
use super::rewrite::{bodies, forget_removed};
use crate::analysis::{ControlFlow, Dominators};
use crate::verify::{Intrinsic, intrinsic};
use crate::{BlockId, FunctionId, Instruction, InstructionId, Module, Value};

/// How many blocks a branch may decide about, on average. Only contrived nesting has more, at a quadratic cost.
const MAX_DEPENDENCES: usize = 64;

/// Removes each instruction that no [side effect](Module::has_side_effects) depends on.
///
/// That includes phis that only feed each other, stores to a local variable that is never read, and a branch or a whole
/// loop that decides nothing. As in DXC, a loop that has a way out is taken to end.
pub fn remove_dead_code(module: &mut Module) -> bool {
    let count = module.instruction_count();
    let (mut is_live, mut blocks, mut is_changed) = (vec![false; count], vec![BlockId::default(); count], false);
    let mut is_redirected = false;
    for function in bodies(module) {
        let flow = ControlFlow::of(module, function);
        let post = Dominators::post(&flow);
        let deciders = deciders(module, function, &flow, &post);
        let mut marker = Marker { module, function, is_live: &mut is_live, blocks: &mut blocks, pending: Vec::new() };
        if marker.mark(deciders) == module[function].blocks.iter().map(|block| block.instructions.len()).sum() {
            continue;
        }
        for block in module[function].block_ids() {
            let is_idle = |&&id: &&InstructionId| !is_live[id.index()] && is_choice(&module[id]);
            if module[function][block].instructions.last().filter(is_idle).is_some()
                && let Some(target) = post.immediate(block)
            {
                redirect(module, function, block, target);
                is_redirected = true;
            }
        }
        module.retain_instructions(function, |module, id| {
            let stays = is_live[id.index()] || module[id].ends_block() || tracks_variable(module, id);
            is_changed |= !stays;
            stays
        });
    }
    if is_redirected {
        remove_dead_blocks(module);
    }
    if is_changed {
        forget_removed(module);
    }
    is_changed || is_redirected
}

fn is_choice(instruction: &Instruction) -> bool {
    matches!(instruction, Instruction::Branch { .. } | Instruction::Switch { .. })
}

fn called_intrinsic(module: &Module, id: InstructionId) -> Option<Intrinsic> {
    intrinsic(module, module[id].as_call()?.0)
}

/// Debug information stays, but keeps nothing else alive.
fn tracks_variable(module: &Module, id: InstructionId) -> bool {
    matches!(called_intrinsic(module, id), Some(Intrinsic::DBG_DECLARE | Intrinsic::DBG_VALUE))
}

/// The local variable on which an instruction has its only effect.
fn written_local(module: &Module, id: InstructionId) -> Option<InstructionId> {
    let is_marker =
        || matches!(called_intrinsic(module, id), Some(Intrinsic::LIFETIME_START | Intrinsic::LIFETIME_END));
    let pointer = match &module[id] {
        &Instruction::Store { pointer, volatile: false, .. } => pointer,
        Instruction::Call { arguments, .. } if is_marker() => *arguments.last()?,
        _ => return None,
    };
    let Value::Instruction(base) = module.pointer_base(pointer) else { return None };
    matches!(module[base], Instruction::Allocate { .. }).then_some(base)
}

/// For each block, those whose branches decide whether it runs. `None` if every branch has to stay.
fn deciders(module: &Module, function: FunctionId, flow: &ControlFlow, post: &Dominators) -> Option<Vec<Vec<BlockId>>> {
    let blocks = module[function].block_ids();
    // Nothing comes after a loop without a way out, so its branches would have nowhere to go.
    if !blocks.clone().all(|block| post.reaches(block)) {
        return None;
    }
    let (mut deciders, mut room) = (vec![Vec::new(); blocks.len()], MAX_DEPENDENCES * blocks.len());
    for block in blocks {
        for next in flow.successors(block) {
            let path = std::iter::successors(Some(next), |&step| post.immediate(step));
            for decided in path.take_while(|&step| Some(step) != post.immediate(block)) {
                room = room.checked_sub(1)?;
                deciders[decided.index()].push(block);
            }
        }
    }
    Some(deciders)
}

/// Finds what is live in one function.
struct Marker<'a> {
    module: &'a Module,
    function: FunctionId,
    is_live: &'a mut [bool],
    /// The block of each instruction.
    blocks: &'a mut [BlockId],
    pending: Vec<InstructionId>,
}

impl Marker<'_> {
    /// Says how many instructions are live.
    fn mark(&mut self, mut deciders: Option<Vec<Vec<BlockId>>>) -> usize {
        let (module, function) = (self.module, &self.module[self.function]);
        let mut writes: HashMap<InstructionId, Vec<InstructionId>> = HashMap::default();
        for block in function.block_ids() {
            for &id in &function[block].instructions {
                self.blocks[id.index()] = block;
                if module.has_side_effects(id) || (deciders.is_none() && module[id].ends_block()) {
                    match written_local(module, id) {
                        Some(local) => writes.entry(local).or_default().push(id),
                        None => self.need(id),
                    }
                }
            }
        }
        let mut count = 0;
        while let Some(id) = self.pending.pop() {
            count += 1;
            module[id].for_each_value(|value| {
                if let Value::Instruction(operand) = value {
                    self.need(operand);
                }
            });
            match &module[id] {
                Instruction::Phi { incoming, .. } => incoming.iter().for_each(|input| self.need_exit(input.block)),
                Instruction::Allocate { .. } => writes.remove(&id).into_iter().flatten().for_each(|it| self.need(it)),
                _ => {}
            }
            if let Some(all) = &mut deciders {
                let own = &mut all[self.blocks[id.index()].index()];
                while let Some(block) = own.pop() {
                    self.need_exit(block);
                }
            }
        }
        count
    }

    fn need(&mut self, id: InstructionId) {
        if !std::mem::replace(&mut self.is_live[id.index()], true) {
            self.pending.push(id);
        }
    }

    fn need_exit(&mut self, block: BlockId) {
        self.module[self.function][block].instructions.last().into_iter().for_each(|&id| self.need(id));
    }
}
