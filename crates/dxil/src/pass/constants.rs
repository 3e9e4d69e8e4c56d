//! Constant folding, as Wegman and Zadeck's sparse conditional constant propagation.

use super::evaluate::Evaluator;
use super::rewrite::{Replacements, bodies};
use crate::analysis::Uses;
use crate::{BlockId, FunctionId, Incoming, Instruction, InstructionId, Module, Value};

/// Replaces each instruction whose result is known with that constant, or with the operand that it merely passes on.
///
/// A phi ignores the edges that can never be taken, so a constant goes through branches and around loops. The branches
/// themselves are left to [`fold_branches`](super::fold_branches).
///
/// Integers fold as they do on a GPU. Floats fold only where nothing has to be rounded, and no NaN or denormal is
/// involved: `0.5 * 3.0` and `floor(2.5)` do, but `0.1 * 3.0` and `sin(0.5)` do not. `x * 0`, `x * 1` and `x + 0` fold
/// unless they are `precise`.
pub fn fold_constants(module: &mut Module) -> bool {
    let mut solver = Solver {
        uses: Uses::of(module),
        evaluator: Evaluator::new(module),
        known: vec![Known::Nothing; module.instruction_count()],
        blocks: vec![BlockId::default(); module.instruction_count()],
        is_queued: vec![false; module.instruction_count()],
        exits: Vec::new(),
        reached: Vec::new(),
        queue: Vec::new(),
        phis: Vec::new(),
    };
    let mut replacements = Replacements::new(module);
    for function in bodies(module) {
        solver.solve(module, function);
        // Blocks were reached after their dominators, so operands are replaced before their users are looked at.
        for block in std::mem::take(&mut solver.reached) {
            for id in module[function][block].instructions.clone() {
                let new = match (solver.known[id.index()], &module[id]) {
                    (Known::Constant(constant), _) => Some(constant),
                    (_, Instruction::Phi { incoming, .. }) => only_input(id, incoming, &mut replacements),
                    _ => solver.evaluator.evaluate(module, id, |value| replacements.resolve(value)),
                };
                new.into_iter().for_each(|new| _ = replacements.insert(module, id, new));
            }
        }
    }
    replacements.apply(module)
}

/// The one value other than itself that a phi takes.
fn only_input(phi: InstructionId, incoming: &[Incoming], replacements: &mut Replacements) -> Option<Value> {
    let mut others = incoming.iter().map(|input| replacements.resolve(input.value)).filter(|&it| it != phi.into());
    let first = others.next()?;
    others.all(|other| other == first).then_some(first)
}

/// What is known of a result. It only ever moves down this list.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Known {
    /// No path to it has been found.
    Nothing,
    Constant(Value),
    Varies,
}

/// The same for where a block goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Unreached,
    /// It is reached, but its terminator has not been looked at.
    Pending,
    Only(BlockId),
    Any,
}

struct Solver {
    uses: Uses,
    evaluator: Evaluator,
    known: Vec<Known>,
    /// The block of each instruction.
    blocks: Vec<BlockId>,
    /// For each block of the current function.
    exits: Vec<Exit>,
    /// The blocks that can be reached, in the order that they were found.
    reached: Vec<BlockId>,
    /// What must be looked at again. Phis wait until nothing else does, since they may be long.
    queue: Vec<InstructionId>,
    phis: Vec<InstructionId>,
    is_queued: Vec<bool>,
}

impl Solver {
    fn solve(&mut self, module: &mut Module, function: FunctionId) {
        for block in module[function].block_ids() {
            module[function][block].instructions.iter().for_each(|id| self.blocks[id.index()] = block);
        }
        self.exits = vec![Exit::Unreached; module[function].blocks.len()];
        self.enter(module, function, BlockId::default());
        let mut visited = 0;
        loop {
            if let Some(&block) = self.reached.get(visited) {
                visited += 1;
                module[function][block]
                    .instructions
                    .clone()
                    .into_iter()
                    .for_each(|id| self.visit(module, function, id));
            } else if let Some(id) = self.queue.pop() {
                self.is_queued[id.index()] = false;
                self.visit(module, function, id);
            } else if self.phis.is_empty() {
                return;
            } else {
                std::mem::swap(&mut self.queue, &mut self.phis);
            }
        }
    }

    /// An edge into a block can be taken.
    fn enter(&mut self, module: &Module, function: FunctionId, block: BlockId) {
        if self.exits[block.index()] == Exit::Unreached {
            self.exits[block.index()] = Exit::Pending;
            return self.reached.push(block);
        }
        module.phis(function, block).for_each(|phi| self.revisit(module, phi));
    }

    fn revisit(&mut self, module: &Module, id: InstructionId) {
        // What has not been visited yet will be, with its block.
        if matches!(self.known[id.index()], Known::Constant(_)) || self.may_change(module, id) {
            let queue = if matches!(module[id], Instruction::Phi { .. }) { &mut self.phis } else { &mut self.queue };
            queue.extend((!std::mem::replace(&mut self.is_queued[id.index()], true)).then_some(id));
        }
    }

    fn may_change(&self, module: &Module, id: InstructionId) -> bool {
        module[id].ends_block() && matches!(self.exits.get(self.blocks[id.index()].index()), Some(Exit::Only(_)))
    }

    /// The constant that a value is known to be, or else the value.
    fn best(known: &[Known], value: Value) -> Value {
        match value {
            Value::Instruction(id) => {
                if let Known::Constant(constant) = known[id.index()] {
                    constant
                } else {
                    value
                }
            }
            _ => value,
        }
    }

    fn visit(&mut self, module: &mut Module, function: FunctionId, id: InstructionId) {
        let block = self.blocks[id.index()];
        if module[id].ends_block() {
            return self.leave(module, function, block, id);
        }
        let result = match &module[id] {
            Instruction::Phi { incoming, .. } => {
                let is_taken =
                    |input: &&Incoming| [Exit::Any, Exit::Only(block)].contains(&self.exits[input.block.index()]);
                let mut values = incoming.iter().filter(is_taken).map(|input| Self::best(&self.known, input.value));
                values.next().filter(|&first| values.all(|other| other == first))
            }
            _ => self.evaluator.evaluate(module, id, |value| Self::best(&self.known, value)),
        };
        let old = self.known[id.index()];
        let new = match result.filter(|&value| value.is_constant() && !module.is_undef(value)).map(Known::Constant) {
            Some(new) if old == Known::Nothing || old == new => new,
            _ => Known::Varies,
        };
        self.known[id.index()] = new;
        // At its first visit, only a phi can have been looked at among its users, and that ignored it.
        if old != Known::Nothing && old != new {
            for user in self.uses.users(id).collect::<Vec<_>>() {
                if let Value::Instruction(user) = user {
                    self.revisit(module, user);
                }
            }
        }
    }

    fn leave(&mut self, module: &Module, function: FunctionId, block: BlockId, terminator: InstructionId) {
        let target = super::blocks::only_target(module, &module[terminator], |value| Self::best(&self.known, value));
        let old = self.exits[block.index()];
        let new = target.map(Exit::Only).filter(|&new| old == Exit::Pending || old == new).unwrap_or(Exit::Any);
        self.exits[block.index()] = new;
        match new {
            _ if new == old => {}
            Exit::Only(target) => self.enter(module, function, target),
            _ => module[terminator].successors().for_each(|target| self.enter(module, function, target)),
        }
    }
}
