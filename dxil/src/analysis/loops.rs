//! The cycles among a function's blocks.

use super::Dominators;
use super::flow::{ControlFlow, block};
use crate::BlockId;

/// A block that dominates some of its predecessors, and all blocks on the way to those.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loop {
    /// The only block that is entered from outside.
    pub header: BlockId,
    /// Its blocks, the header first.
    pub blocks: Vec<BlockId>,
    /// Whether any of them may go to a block outside.
    pub has_exit: bool,
}

/// An outer header comes before those inside its loop, so each block is collected once.
pub(super) fn outermost(flow: &ControlFlow, dominators: &Dominators) -> Vec<Loop> {
    let mut headers = vec![None; flow.forward.len()];
    let mut loops = Vec::new();
    for header in dominators.top_down() {
        let is_inside = |&other: &BlockId| dominators.reaches(other) && dominators.dominates(header, other);
        if headers[header.index()].is_some() || !flow.predecessors(header).any(|before| is_inside(&before)) {
            continue;
        }
        headers[header.index()] = Some(header);
        let (mut blocks, mut done) = (vec![header], 0);
        while let Some(&member) = blocks.get(done) {
            let members = flow.predecessors(member).filter(is_inside);
            blocks.extend(members.filter(|before| headers[before.index()].replace(header).is_none()));
            done += 1;
        }
        let mut targets = blocks.iter().flat_map(|&member| flow.successors(member));
        let has_exit = targets.any(|next| headers[next.index()] != Some(header));
        drop(targets);
        loops.push(Loop { header, blocks, has_exit });
    }
    loops
}

pub(super) fn irreducible_edge(flow: &ControlFlow, dominators: &Dominators) -> Option<(BlockId, BlockId)> {
    let (from, to) = flow.forward.closing_edge([0], |from, to| !dominators.dominates(block(to), block(from)))?;
    Some((block(from), block(to)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn analyse(nodes: usize, edges: &[(u32, u32)]) -> (Vec<(usize, usize, bool)>, bool) {
        let flow = ControlFlow::from_edges(nodes, edges);
        let dominators = Dominators::of(&flow);
        let summary = |found: &Loop| (found.header.index(), found.blocks.len(), found.has_exit);
        (outermost(&flow, &dominators).iter().map(summary).collect(), irreducible_edge(&flow, &dominators).is_none())
    }

    #[test]
    fn an_inner_loop_is_part_of_the_outer() {
        let edges = [(0, 1), (1, 2), (2, 2), (2, 3), (3, 1), (3, 4), (4, 4)];
        assert_eq!(analyse(5, &edges), (vec![(1, 3, true), (4, 1, false)], true));
    }

    #[test]
    fn a_cycle_with_two_ways_in_is_no_loop() {
        assert_eq!(analyse(3, &[(0, 1), (0, 2), (1, 2), (2, 1)]), (vec![], false));
    }

    #[test]
    fn a_cycle_that_nothing_reaches_is_ignored() {
        assert_eq!(analyse(4, &[(0, 3), (1, 2), (2, 1), (2, 3)]), (vec![], true));
    }
}
