//! How loops lie inside each other.

use super::Analyses;
use super::flow::block;
use crate::{BlockId, FunctionId};

/// The loops of a function, inner ones included. Cycles through one header are one loop.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nesting {
    /// The block by which each loop is entered.
    pub headers: Vec<BlockId>,
    /// At the index of each block, how many loops it is in.
    pub depths: Vec<u32>,
}

impl Analyses<'_> {
    /// All loops of a function, and how deep each block lies in them.
    pub fn nesting(&self, function: FunctionId) -> Nesting {
        let (flow, count) = (self.flow(function), self.module()[function].blocks.len());
        let mut nesting = Nesting { headers: Vec::new(), depths: vec![0; count] };
        if flow.only_goes_forward() {
            return nesting;
        }
        let dominators = self.dominators(function);
        let order: Vec<BlockId> = dominators.top_down().collect();
        // Inner loops come first. Once one is found its header stands for all of it, so each edge is followed once.
        let (mut stand_ins, mut parents): (Vec<u32>, _) = ((0..count as u32).collect(), vec![None; count]);
        for &header in order.iter().rev() {
            let is_inside = |other: &BlockId| dominators.reaches(*other) && dominators.dominates(header, *other);
            let mut pending: Vec<BlockId> = flow.predecessors(header).filter(is_inside).collect();
            if !pending.is_empty() {
                nesting.headers.push(header);
                nesting.depths[header.index()] = 1;
            }
            while let Some(member) = pending.pop().map(|member| outermost(&mut stand_ins, member)) {
                if member != header {
                    (stand_ins[member.index()], parents[member.index()]) = (header.index() as u32, Some(header));
                    pending.extend(flow.predecessors(member).filter(is_inside));
                }
            }
        }
        for member in order {
            nesting.depths[member.index()] +=
                parents[member.index()].map_or(0, |header| nesting.depths[header.index()]);
        }
        nesting.headers.reverse();
        nesting
    }
}

fn outermost(stand_ins: &mut [u32], member: BlockId) -> BlockId {
    let mut at = member.index();
    while stand_ins[at] as usize != at {
        stand_ins[at] = stand_ins[stand_ins[at] as usize];
        at = stand_ins[at] as usize;
    }
    block(at as u32)
}
