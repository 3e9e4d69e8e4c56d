//! The cycles among a function's blocks.

use std::collections::BTreeSet;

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
    let closing = flow.forward.closing_edge([0], |from, to| !dominators.dominates(block(to), block(from)));
    let (from, to) = closing.or_else(|| tangled_dead_edge(flow, dominators))?;
    Some((block(from), block(to)))
}

/// Blocks that nothing reaches have no dominators, so they are reduced step by step: one without a predecessor is
/// dropped, and one with a single predecessor is merged with it. Gives an edge between two that are left.
fn tangled_dead_edge(flow: &ControlFlow, dominators: &Dominators) -> Option<(u32, u32)> {
    let is_dead = |node: u32| !dominators.reaches(block(node));
    let mut pending: Vec<u32> = (0..flow.forward.len() as u32).filter(|&node| is_dead(node)).collect();
    if pending.is_empty() {
        return None;
    }
    let mut graph = Shrinking(vec![Neighbours::default(); flow.forward.len()]);
    flow.forward.edges().filter(|&(from, to)| is_dead(from) && is_dead(to)).for_each(|(from, to)| graph.link(from, to));
    while let Some(node) = pending.pop() {
        let own = &graph.0[node as usize];
        if own.before.len() > 1 {
            continue;
        }
        // The one with fewer edges gives them to the other, so that no edge moves often.
        let (gone, kept) = match own.before.first() {
            Some(&before) if graph.0[before as usize].count() < own.count() => (before, Some(node)),
            before => (node, before.copied()),
        };
        let Neighbours { before, after } = graph.remove(gone);
        if let Some(kept) = kept {
            before.into_iter().for_each(|from| graph.link(from, kept));
            after.iter().for_each(|&to| graph.link(kept, to));
        }
        pending.extend(after.into_iter().chain(kept));
    }
    graph.0.iter().zip(0..).find_map(|(own, node)| Some((*own.before.last().filter(|&&from| from > node)?, node)))
}

/// A graph that nodes can be taken out of. It keeps no edge from a node to itself.
struct Shrinking(Vec<Neighbours>);

#[derive(Clone, Default)]
struct Neighbours {
    before: BTreeSet<u32>,
    after: BTreeSet<u32>,
}

impl Neighbours {
    fn count(&self) -> usize {
        self.before.len() + self.after.len()
    }
}

impl Shrinking {
    fn link(&mut self, from: u32, to: u32) {
        if from != to {
            self.0[from as usize].after.insert(to);
            self.0[to as usize].before.insert(from);
        }
    }

    fn remove(&mut self, node: u32) -> Neighbours {
        let own = std::mem::take(&mut self.0[node as usize]);
        own.before.iter().for_each(|&from| _ = self.0[from as usize].after.remove(&node));
        own.after.iter().for_each(|&to| _ = self.0[to as usize].before.remove(&node));
        own
    }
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
    fn a_cycle_that_nothing_reaches_is_no_loop_but_must_reduce() {
        assert_eq!(analyse(4, &[(1, 2), (1, 3), (2, 1), (2, 3), (3, 1), (3, 2)]), (vec![], false));
        assert_eq!(analyse(5, &[(1, 2), (1, 3), (2, 3), (3, 2), (3, 4), (4, 2)]), (vec![], true));
        assert_eq!(analyse(4, &[(0, 3), (1, 2), (2, 1), (2, 3)]), (vec![], true));
    }
}
