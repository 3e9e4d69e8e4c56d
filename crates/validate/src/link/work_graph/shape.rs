//! The cycles, the depth and the size of a graph. For the first two, an array of nodes counts as one.

use dxschema_diagnostic::quoted;
use dxschema_runtime::Finding;

use super::{Graph, leads_to, recurses, rules};

const MAX_DEPTH: u64 = 32;
const MAX_NODES: u64 = 0xFF_FFFF;

/// Records go from a node into an array.
struct Edge {
    to: usize,
    /// The levels that the sender takes: one, and one for each time that it may recurse.
    levels: u64,
}

pub(super) fn check(graph: &Graph<'_>) -> Vec<Finding> {
    let arrays: Vec<_> = graph.arrays().collect();
    let array_of: Vec<usize> =
        arrays.iter().enumerate().flat_map(|(at, array)| array.iter().map(move |_| at)).collect();
    let levels: Vec<u64> =
        graph.nodes.iter().map(|node| 1 + u64::from(node.max_recursion_depth) * u64::from(recurses(node))).collect();
    let mut edges: Vec<Vec<Edge>> = arrays.iter().map(|_| Vec::new()).collect();
    let mut own_levels = vec![0; arrays.len()];
    for (at, node) in graph.nodes.iter().enumerate() {
        let from = array_of[at];
        own_levels[from] = levels[at].max(own_levels[from]);
        for output in &node.outputs {
            let targets = graph.targets(output);
            if targets.len() > usize::from(leads_to(output, &node.id)) {
                edges[from].push(Edge { to: array_of[targets.start], levels: levels[at] });
            }
        }
        // It runs beside the node whose input it shares.
        let shared =
            node.shares_input_of.as_ref().and_then(|id| graph.range(id, 1).next()).map(|place| array_of[place]);
        if let Some(shared) = shared.filter(|&shared| shared != from) {
            edges[shared].push(Edge { to: from, levels: 0 });
        }
    }

    let name = |array: usize| quoted(&arrays[array][0].id.name);
    let mut findings = Vec::new();
    match levels_above(&edges) {
        Ok(above) => {
            let deepest = (0..arrays.len()).map(|at| (above[at] + own_levels[at], at)).max();
            findings.extend(deepest.filter(|&(depth, _)| depth > MAX_DEPTH).map(|(depth, at)| {
                let message = format!(
                    "{} ends a chain of {depth} nodes, counting recursion, but the limit is {MAX_DEPTH}",
                    name(at)
                );
                rules::GRAPH_TOO_DEEP.finding(message)
            }));
        }
        Err(at) => {
            let message =
                format!("records from {} come back to it, but a node may only send them straight to itself", name(at));
            findings.push(rules::GRAPH_CYCLE.finding(message));
        }
    }
    let slots = arrays.iter().filter_map(|array| array.last()).map(|last| u64::from(last.id.index) + 1);
    let count: u64 = slots.chain(graph.nodes.iter().map(|node| node.max_recursion_depth.into())).sum();
    if count > MAX_NODES {
        let message = format!(
            "the graph takes {count} nodes, counting gaps in arrays and recursion, but the limit is {MAX_NODES}"
        );
        findings.push(rules::GRAPH_TOO_MANY_NODES.finding(message));
    }
    findings
}

/// For each array, the levels of the longest chain that leads to it. The error is an array on a cycle.
fn levels_above(edges: &[Vec<Edge>]) -> Result<Vec<u64>, usize> {
    let (mut above, mut waiting) = (vec![0; edges.len()], vec![0_usize; edges.len()]);
    edges.iter().flatten().for_each(|edge| waiting[edge.to] += 1);
    let mut ready: Vec<usize> = (0..edges.len()).filter(|&at| waiting[at] == 0).collect();
    while let Some(from) = ready.pop() {
        for &Edge { to, levels } in &edges[from] {
            above[to] = (above[from] + levels).max(above[to]);
            waiting[to] -= 1;
            ready.extend((waiting[to] == 0).then_some(to));
        }
    }
    let Some(stuck) = waiting.iter().position(|&count| count > 0) else { return Ok(above) };
    // Each array that is left has a sender that is left, so going back from one ends up on a cycle.
    let mut sender = vec![stuck; edges.len()];
    for from in (0..edges.len()).filter(|&from| waiting[from] > 0) {
        edges[from].iter().for_each(|edge| sender[edge.to] = from);
    }
    Err((0..edges.len()).fold(stuck, |at, _| sender[at]))
}
