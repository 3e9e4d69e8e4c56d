//! The basic blocks of a program, from its structured flow control.

use std::ops::Range;

use crate::generated::opcodes::{Block, Opcode};
use crate::model::Program;

/// Instructions that always run together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BasicBlock {
    /// Their places in [`Program::instructions`]. Declarations go with the code that follows them.
    pub instructions: Range<usize>,
    /// The places of the blocks that may come next. A call comes back to its block.
    pub successors: Vec<usize>,
    /// How many loops it is in.
    pub loop_depth: u32,
}

/// An `if`, a loop or a switch that has not been closed yet.
struct Open {
    block: Block,
    start: usize,
    /// The instructions that go to its end.
    leaving: Vec<usize>,
}

impl Program {
    /// Its basic blocks, in order. Flow control that does not nest is passed over.
    pub fn basic_blocks(&self) -> Vec<BasicBlock> {
        let (count, jumps) = (self.instructions.len(), self.jumps());
        let opcode = |at: usize| self.instructions[at].opcode();
        let mut is_first = vec![false; count + 1];
        for at in 0..count {
            is_first[at] |= at == 0 || (opcode(at).starts().is_some() && opcode(at - 1).is_counted());
            is_first[at + 1] |= !goes_on(opcode(at)) || !jumps[at].is_empty();
            jumps[at].iter().for_each(|&target| is_first[target] = true);
        }
        let starts: Vec<usize> = (0..count).filter(|&at| is_first[at]).collect();
        let mut depth = 0u32;
        let block = |(index, &start): (usize, &usize)| {
            let end = starts.get(index + 1).copied().unwrap_or(count);
            let next = (goes_on(opcode(end - 1)) && end < count && opcode(end).starts().is_none()).then_some(end);
            let targets = next.iter().chain(&jumps[end - 1]);
            let mut successors: Vec<usize> = targets.filter_map(|target| starts.binary_search(target).ok()).collect();
            successors.dedup();
            let loop_depth = depth + u32::from(opcode(start) == Opcode::LOOP);
            depth = loop_depth.saturating_sub((opcode(end - 1) == Opcode::END_LOOP).into());
            BasicBlock { instructions: start..end, successors, loop_depth }
        };
        starts.iter().enumerate().map(block).collect()
    }

    /// For each instruction, where it may go other than to the next.
    fn jumps(&self) -> Vec<Vec<usize>> {
        let mut jumps = vec![Vec::new(); self.instructions.len()];
        // What `break` and `continue` mean is kept apart from the `if`s, so that finding it takes no search.
        let (mut branches, mut breakable, mut loops): (Vec<usize>, Vec<Open>, Vec<usize>) = Default::default();
        for (at, instruction) in self.instructions.iter().enumerate() {
            match instruction.opcode() {
                Opcode::IF => branches.push(at),
                Opcode::ELSE => {
                    branches.last_mut().into_iter().for_each(|open| jumps[std::mem::replace(open, at)].push(at + 1))
                }
                Opcode::END_IF => branches.pop().into_iter().for_each(|open| jumps[open].push(at)),
                Opcode::LOOP => {
                    breakable.push(Open { block: Block::LOOP, start: at, leaving: Vec::new() });
                    loops.push(at);
                }
                // A switch goes to its end, unless it turns out to have a default.
                Opcode::SWITCH => breakable.push(Open { block: Block::SWITCH, start: at, leaving: vec![at] }),
                opcode @ (Opcode::CASE | Opcode::DEFAULT_CASE) => {
                    if let Some(open) = breakable.last_mut().filter(|open| open.block == Block::SWITCH) {
                        jumps[open.start].push(at);
                        if opcode == Opcode::DEFAULT_CASE && open.leaving.first() == Some(&open.start) {
                            open.leaving.swap_remove(0);
                        }
                    }
                }
                Opcode::BREAK | Opcode::BREAK_IF => {
                    breakable.last_mut().into_iter().for_each(|open| open.leaving.push(at))
                }
                Opcode::CONTINUE | Opcode::CONTINUE_IF => jumps[at].extend(loops.last()),
                Opcode::END_LOOP | Opcode::END_SWITCH => {
                    let Some(open) = breakable.pop() else { continue };
                    let is_loop = open.block == Block::LOOP;
                    jumps[at].extend(is_loop.then(|| loops.pop()).flatten());
                    open.leaving.into_iter().for_each(|from| jumps[from].push(at + usize::from(is_loop)));
                }
                Opcode::RET_IF => jumps[at].push(at + 1),
                _ => {}
            }
        }
        jumps
    }
}

/// Whether the next instruction may run after it.
fn goes_on(opcode: Opcode) -> bool {
    ![Opcode::RET, Opcode::BREAK, Opcode::CONTINUE, Opcode::ELSE, Opcode::END_LOOP, Opcode::SWITCH].contains(&opcode)
}
