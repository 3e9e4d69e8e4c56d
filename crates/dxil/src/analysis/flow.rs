//! The edges between the blocks of a function.

use super::graph::Graph;
use crate::{BlockId, FunctionId, Module};

/// Where each block of a function may go next, and where it may be entered from.
#[derive(Clone, Debug)]
pub struct ControlFlow {
    pub(super) forward: Graph,
    pub(super) backward: Graph,
}

impl ControlFlow {
    /// Follows each block's terminator. A block without one goes nowhere.
    pub fn of(module: &Module, function: FunctionId) -> Self {
        let blocks = module[function].block_ids();
        let mut edges = Vec::with_capacity(2 * blocks.len());
        for block in blocks.clone() {
            if let Some(terminator) = module.terminator(function, block) {
                edges.extend(terminator.successors().map(|next| (node(block), node(next))));
            }
        }
        Self::from_edges(blocks.len(), &edges)
    }

    pub(super) fn from_edges(blocks: usize, edges: &[(u32, u32)]) -> Self {
        Self { forward: Graph::new(blocks, edges), backward: Graph::reversed(blocks, edges) }
    }

    /// The blocks that may come next, once for each edge.
    pub fn successors(&self, block: BlockId) -> impl ExactSizeIterator<Item = BlockId> + Clone {
        self.forward.targets(node(block)).iter().map(|&next| self::block(next))
    }

    /// The blocks that may come before, in their order and once for each edge.
    pub fn predecessors(&self, block: BlockId) -> impl ExactSizeIterator<Item = BlockId> + Clone {
        self.backward.targets(node(block)).iter().map(|&before| self::block(before))
    }

    /// For each block, whether any path reaches it.
    pub(crate) fn reached(&self) -> Vec<bool> {
        let mut is_reached = vec![false; self.forward.len()];
        let order = self.forward.postorder((self.forward.len() > 0).then_some(0));
        order.into_iter().for_each(|node| is_reached[node as usize] = true);
        is_reached
    }

    /// Whether every edge goes to a later block, which rules out cycles.
    pub(super) fn only_goes_forward(&self) -> bool {
        self.forward.edges().all(|(from, to)| from < to)
    }
}

pub(super) fn node(block: BlockId) -> u32 {
    block.index() as u32
}

pub(super) fn block(node: u32) -> BlockId {
    BlockId::new(node as usize)
}
