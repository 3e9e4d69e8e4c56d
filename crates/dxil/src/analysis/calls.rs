//! Which functions call which.

use super::graph::Graph;
use crate::{FunctionId, Module};

/// The direct calls of a module, to declarations too. Several calls from one function to another count once.
#[derive(Clone, Debug)]
pub struct CallGraph {
    callees: Graph,
    callers: Graph,
}

impl CallGraph {
    /// Walks every body once.
    pub fn of(module: &Module) -> Self {
        let mut last_callers = vec![None; module.function_count()];
        let mut edges = Vec::with_capacity(module.function_count());
        for caller in module.functions() {
            module[caller].instructions().filter_map(|id| module[id].as_call()).for_each(|(callee, _)| {
                if last_callers[callee.index()].replace(caller) != Some(caller) {
                    edges.push((node(caller), node(callee)));
                }
            });
        }
        let count = module.function_count();
        Self { callees: Graph::new(count, &edges), callers: Graph::reversed(count, &edges) }
    }

    /// What a function calls, in the order of its first calls.
    pub fn callees(&self, caller: FunctionId) -> impl ExactSizeIterator<Item = FunctionId> + Clone {
        self.callees.targets(node(caller)).iter().map(|&callee| function(callee))
    }

    /// What calls a function, in the module's order.
    pub fn callers(&self, callee: FunctionId) -> impl ExactSizeIterator<Item = FunctionId> + Clone {
        self.callers.targets(node(callee)).iter().map(|&caller| function(caller))
    }

    /// The roots and all that they call, however indirectly. Apart from recursion, a callee precedes its callers.
    pub fn reachable(&self, roots: impl IntoIterator<Item = FunctionId>) -> Vec<FunctionId> {
        self.callees.postorder(roots.into_iter().map(node)).into_iter().map(function).collect()
    }

    /// A caller and a callee that leads back to it, among the functions that the roots reach.
    pub fn recursion(&self, roots: impl IntoIterator<Item = FunctionId>) -> Option<(FunctionId, FunctionId)> {
        let (caller, callee) = self.callees.closing_edge(roots.into_iter().map(node), |_, _| true)?;
        Some((function(caller), function(callee)))
    }
}

fn node(function: FunctionId) -> u32 {
    function.index() as u32
}

fn function(node: u32) -> FunctionId {
    FunctionId::new(node as usize)
}
