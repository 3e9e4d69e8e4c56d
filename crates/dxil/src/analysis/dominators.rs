//! Dominator trees, by Lengauer and Tarjan's algorithm with path compression.

use std::ops::Range;

use super::flow::{ControlFlow, block};
use super::graph::{Graph, Step};
use crate::BlockId;

const NONE: u32 = u32::MAX;

/// Which blocks lie on every path to which others. A question takes constant time.
#[derive(Clone, Debug)]
pub struct Dominators {
    /// For each block, its own number and those of the blocks below it in the tree. Empty if no path reaches it.
    subtrees: Vec<Range<u32>>,
    /// The blocks that paths reach, each after its dominators.
    order: Vec<u32>,
    /// For each block, the one above it in the tree.
    above: Vec<u32>,
}

impl Dominators {
    /// For paths from the entry block.
    pub fn of(flow: &ControlFlow) -> Self {
        Self::from_root(&flow.forward, &flow.backward, (flow.forward.len() > 0).then_some(0))
    }

    /// The post-dominators: for paths that run backwards from any block that leaves the function.
    pub fn post(flow: &ControlFlow) -> Self {
        let exit = flow.forward.len() as u32;
        let leaving = (0..exit).filter(|&node| flow.forward.targets(node).is_empty());
        let edges: Vec<_> = flow.forward.edges().chain(leaving.map(|node| (node, exit))).collect();
        let with_exit = ControlFlow::from_edges(exit as usize + 1, &edges);
        let mut tree = Self::from_root(&with_exit.backward, &with_exit.forward, Some(exit));
        tree.above.iter_mut().filter(|above| **above == exit).for_each(|above| *above = NONE);
        tree
    }

    /// Whether any path reaches the block.
    #[inline]
    pub fn reaches(&self, block: BlockId) -> bool {
        !self.subtrees[block.index()].is_empty()
    }

    /// Whether every path to `later` includes `earlier`. That holds for one block twice, and if there is no path.
    #[inline]
    pub fn dominates(&self, earlier: BlockId, later: BlockId) -> bool {
        !self.reaches(later) || self.subtrees[earlier.index()].contains(&self.subtrees[later.index()].start)
    }

    /// The nearest other block that dominates this one.
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        Some(self.above[block.index()]).filter(|&above| above != NONE).map(self::block)
    }

    /// A number by which blocks sort so that each is directly followed by all that it dominates.
    pub fn rank(&self, block: BlockId) -> u32 {
        self.subtrees[block.index()].start
    }

    pub(super) fn top_down(&self) -> impl Iterator<Item = BlockId> {
        self.order.iter().map(|&node| block(node))
    }

    fn from_root(forward: &Graph, backward: &Graph, root: Option<u32>) -> Self {
        let mut numbers = vec![NONE; forward.len()];
        let (mut order, mut parents) = (Vec::with_capacity(forward.len()), Vec::with_capacity(forward.len()));
        forward.walk(root, |step| {
            if let Step::Enter { node, parent } = step {
                numbers[node as usize] = order.len() as u32;
                order.push(node);
                parents.push(numbers[parent as usize]);
            }
        });
        let predecessors = |number: usize| {
            backward.targets(order[number]).iter().map(|&node| numbers[node as usize]).filter(|&number| number != NONE)
        };
        let immediate = immediate_dominators(&parents, predecessors);

        let mut sizes = vec![1; order.len()];
        for number in (1..order.len()).rev() {
            sizes[immediate[number] as usize] += sizes[number];
        }
        let mut subtrees = vec![0..0; forward.len()];
        let mut next_child = vec![0; order.len()];
        for (number, &node) in order.iter().enumerate() {
            let next = &mut next_child[immediate[number] as usize];
            let start = std::mem::replace(next, *next + sizes[number]);
            subtrees[node as usize] = start..start + sizes[number];
            next_child[number] = start + 1;
        }
        let mut above = vec![NONE; forward.len()];
        for (number, &node) in order.iter().enumerate().skip(1) {
            above[node as usize] = order[immediate[number] as usize];
        }
        Self { subtrees, order, above }
    }
}

/// Nodes are numbered as a depth-first walk enters them, and `parents` is that walk's tree. The root dominates itself.
fn immediate_dominators<P: Iterator<Item = u32>>(parents: &[u32], predecessors: impl Fn(usize) -> P) -> Vec<u32> {
    let count = parents.len();
    let nodes =
        (0..count as u32).map(|own| Node { ancestor: NONE, best: own, semidominator: own, waiting: NONE, next: NONE });
    let mut forest = Forest { nodes: nodes.collect(), path: Vec::new() };
    let mut immediate = vec![0; count];
    for number in (1..count).rev() {
        let parent = parents[number];
        let candidates = predecessors(number).map(|before| {
            let best = forest.best_above(before);
            forest[best].semidominator
        });
        let semidominator = candidates.fold(parent, u32::min);
        let next = std::mem::replace(&mut forest[semidominator].waiting, number as u32);
        let node = &mut forest[number as u32];
        (node.semidominator, node.ancestor, node.next) = (semidominator, parent, next);

        let mut waiting = std::mem::replace(&mut forest[parent].waiting, NONE);
        while waiting != NONE {
            let best = forest.best_above(waiting);
            immediate[waiting as usize] = if forest[best].semidominator < parent { best } else { parent };
            waiting = forest[waiting].next;
        }
    }
    for number in 1..count {
        if immediate[number] != forest[number as u32].semidominator {
            immediate[number] = immediate[immediate[number] as usize];
        }
    }
    immediate
}

#[derive(Clone, Copy)]
struct Node {
    ancestor: u32,
    /// The node with the least semidominator on the way up to `ancestor`.
    best: u32,
    semidominator: u32,
    /// The first of the nodes whose semidominator this is. They are chained through `next`.
    waiting: u32,
    next: u32,
}

/// The part of the walk's tree that has been dealt with.
struct Forest {
    nodes: Vec<Node>,
    path: Vec<u32>,
}

impl Forest {
    /// The node with the least semidominator between this one and its root. The way there is shortened.
    fn best_above(&mut self, start: u32) -> u32 {
        let mut top = start;
        while self[top].ancestor != NONE && self[self[top].ancestor].ancestor != NONE {
            self.path.push(top);
            top = self[top].ancestor;
        }
        while let Some(node) = self.path.pop() {
            let above = self[self[node].ancestor];
            if self[above.best].semidominator < self[self[node].best].semidominator {
                self[node].best = above.best;
            }
            self[node].ancestor = above.ancestor;
        }
        self[start].best
    }
}

impl std::ops::Index<u32> for Forest {
    type Output = Node;

    fn index(&self, number: u32) -> &Node {
        &self.nodes[number as usize]
    }
}

impl std::ops::IndexMut<u32> for Forest {
    fn index_mut(&mut self, number: u32) -> &mut Node {
        &mut self.nodes[number as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The definition itself: without `earlier`, no root leads to `later`.
    fn cuts_off(nodes: u32, edges: &[(u32, u32)], roots: &[u32], earlier: u32, later: u32) -> bool {
        let rest: Vec<_> = edges.iter().copied().filter(|&(_, to)| to != earlier).collect();
        let roots = roots.iter().copied().filter(|&root| root != earlier);
        !Graph::new(nodes as usize, &rest).postorder(roots).contains(&later)
    }

    #[test]
    fn both_directions_agree_with_the_definition_on_random_graphs() {
        let mut state = 7_u64;
        let mut below = |limit: u32| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as u32 % limit
        };
        for _ in 0..400 {
            let nodes = 1 + below(12);
            let edges: Vec<_> = (0..below(2 * nodes + 1)).map(|_| (below(nodes), below(nodes))).collect();
            let reversed: Vec<_> = edges.iter().map(|&(from, to)| (to, from)).collect();
            let exits: Vec<_> = (0..nodes).filter(|&node| edges.iter().all(|&(from, _)| from != node)).collect();
            let flow = ControlFlow::from_edges(nodes as usize, &edges);
            let (before, after) = (Dominators::of(&flow), Dominators::post(&flow));
            for (a, b) in (0..nodes).flat_map(|a| (0..nodes).map(move |b| (a, b))) {
                assert_eq!(before.dominates(block(a), block(b)), cuts_off(nodes, &edges, &[0], a, b), "{edges:?}");
                assert_eq!(after.dominates(block(a), block(b)), cuts_off(nodes, &reversed, &exits, a, b), "{edges:?}");
            }
        }
    }

    #[test]
    fn a_long_chain_with_edges_back_needs_no_stack() {
        let nodes = 200_000;
        let edges: Vec<_> = (1..nodes).flat_map(|node| [(node - 1, node), (nodes - 1, node)]).collect();
        let dominators = Dominators::of(&ControlFlow::from_edges(nodes as usize, &edges));
        assert!(dominators.dominates(block(1), block(nodes - 1)));
        assert!(!dominators.dominates(block(nodes - 1), block(1)));
    }
}
