//! Checks the nodes of libraries as one graph, by Direct3D's work graph specification.

mod shape;

use std::collections::BTreeMap;
use std::ops::Range;

use dxschema_diagnostic::quoted;
use dxschema_reflect::reflect::{Node, NodeId, NodeIo};
use dxschema_root_signature::pieces::about;
use dxschema_runtime::stages::NodeIoKind;
use dxschema_runtime::{Finding, Record};

use super::Stage;
use crate::generated::work_graphs::{self as rules, NodeOutputs};

/// The nodes, sorted by name and index, with each id once.
struct Graph<'a> {
    nodes: Vec<&'a Node>,
}

pub(super) fn check(libraries: &[Stage<'_>]) -> Vec<Finding> {
    let points = libraries.iter().flat_map(|library| &library.shader.entry_points);
    let (mut by_id, mut findings) = (BTreeMap::new(), Vec::new());
    for (point, node) in points.filter_map(|point| Some((point, point.node.as_ref()?))) {
        if let Some((earlier, _)) = by_id.insert(key(&node.id), (&point.name, node)) {
            let (one, other, id) = (quoted(earlier), quoted(&point.name), label(&node.id));
            let message = format!("{one} and {other} are both the node {id}; give one another `NodeID`");
            findings.push(rules::GRAPH_NODE_REPEATED.finding(message));
        }
    }
    let graph = Graph { nodes: by_id.into_values().map(|(_, node)| node).collect() };
    for node in &graph.nodes {
        findings.extend(node.outputs.iter().flat_map(|output| graph.check_output(node, output)));
        findings.extend(outputs(node).check().into_iter().map(|finding| about(&label(&node.id), finding)));
    }
    findings.extend(graph.arrays().filter_map(array_mismatch));
    findings.extend(graph.shared_inputs());
    findings.extend(shape::check(&graph));
    findings
}

fn key(id: &NodeId) -> (&str, u64) {
    (&id.name, id.index.into())
}

/// `` `shade` `` or `` `shade`[2] ``.
fn label(id: &NodeId) -> String {
    quoted(&id.name) + &if id.index == 0 { String::new() } else { format!("[{}]", id.index) }
}

/// How many nodes an output leads to.
fn width(output: &NodeIo) -> u64 {
    output.array_size.max(1).into()
}

/// What a sender and a receiver must agree on. No input is an empty one.
fn record(io: Option<&NodeIo>) -> (u32, bool) {
    io.map_or((0, false), |io| (io.record_size, io.tracks_input_sharing))
}

fn is_writable(node: &Node) -> bool {
    use NodeIoKind as Kind;
    let kinds =
        [Kind::RW_THREAD_NODE_INPUT_RECORD, Kind::RW_GROUP_NODE_INPUT_RECORDS, Kind::RW_DISPATCH_NODE_INPUT_RECORD];
    node.inputs.iter().any(|input| kinds.contains(&input.kind))
}

fn leads_to(output: &NodeIo, id: &NodeId) -> bool {
    let holds = |first: &NodeId| id.index.checked_sub(first.index).is_some_and(|at| u64::from(at) < width(output));
    output.target.as_ref().is_some_and(|first| first.name == id.name && holds(first))
}

fn recurses(node: &Node) -> bool {
    node.outputs.iter().any(|output| leads_to(output, &node.id))
}

fn outputs(node: &Node) -> NodeOutputs {
    // Outputs that share a limit may spend all of it on the largest of their records.
    let mut sizes: Vec<u32> = node.outputs.iter().map(|output| output.record_size).collect();
    for output in &node.outputs {
        if let Some(size) = output.max_records_shared_with.and_then(|other| sizes.get_mut(other as usize)) {
            *size = output.record_size.max(*size);
        }
    }
    let mut all = NodeOutputs { launch: node.launch, ..NodeOutputs::default() };
    for (output, size) in
        node.outputs.iter().zip(sizes).filter(|(it, size)| it.max_records_shared_with.is_none() && *size > 0)
    {
        all.records = all.records.saturating_add(output.max_records);
        all.bytes = all.bytes.saturating_add(output.max_records.saturating_mul(size));
    }
    all
}

fn array_mismatch(array: &[&Node]) -> Option<Finding> {
    let first = array[0];
    array.iter().find_map(|node| {
        let what = if node.launch != first.launch {
            "launches"
        } else if record(node.inputs.first()) != record(first.inputs.first()) || is_writable(node) != is_writable(first)
        {
            "inputs"
        } else if node.dispatch_grid.is_some() != first.dispatch_grid.is_some() {
            "kinds of dispatch grid"
        } else {
            return None;
        };
        let message =
            format!("{} and {} are in one array, but have different {what}", label(&first.id), label(&node.id));
        Some(rules::GRAPH_ARRAY_MISMATCH.finding(message))
    })
}

impl<'a> Graph<'a> {
    fn arrays(&self) -> impl Iterator<Item = &[&'a Node]> {
        self.nodes.chunk_by(|left, right| left.id.name == right.id.name)
    }

    /// The places of the nodes among the `count` ids from `first` on.
    fn range(&self, first: &NodeId, count: u64) -> Range<usize> {
        let (name, index) = key(first);
        let place = |index| self.nodes.partition_point(|node| key(&node.id) < (name, index));
        place(index)..place(index + count)
    }

    fn targets(&self, output: &NodeIo) -> Range<usize> {
        output.target.as_ref().map_or(0..0, |first| self.range(first, width(output)))
    }

    fn check_output(&self, node: &Node, output: &NodeIo) -> Vec<Finding> {
        let (Some(target), mut findings) = (&output.target, Vec::new()) else { return Vec::new() };
        let (sender, present) = (label(&node.id), &self.nodes[self.targets(output)]);
        if (present.len() as u64) < width(output) && !output.allows_sparse_nodes && output.array_size != u32::MAX {
            let problem = match width(output) {
                1 => format!("{}, but there is no such node", label(target)),
                width => format!("{width} nodes from {} on, but there are only {}", label(target), present.len()),
            };
            let message = format!("{sender} sends records to {problem}; add what is missing, or `[AllowSparseNodes]`");
            findings.push(rules::GRAPH_NODE_MISSING.finding(message));
        }
        // The nodes of an array are compared with each other, so the first stands for all.
        if let Some(first) = present.first() {
            let (sent, taken, receiver) = (record(Some(output)), record(first.inputs.first()), label(&first.id));
            let problem = match sent.0 == taken.0 {
                false => format!("{sender} sends records of {} bytes, but {receiver} takes {}", sent.0, taken.0),
                true => format!("only one of {sender} and {receiver} has `NodeTrackRWInputSharing` on their record"),
            };
            findings.extend(
                (sent != taken).then(|| rules::GRAPH_RECORD_MISMATCH.finding(problem + "; use one struct in both")),
            );
        }
        if leads_to(output, &node.id) && node.max_recursion_depth == 0 {
            let message = format!("{sender} sends records to itself; give it `[NodeMaxRecursionDepth(n)]`");
            findings.push(rules::GRAPH_RECURSION_UNDECLARED.finding(message));
        }
        findings
    }

    /// For each node, whether an output leads to it.
    fn targeted(&self) -> Vec<bool> {
        let mut furthest = vec![0; self.nodes.len() + 1];
        for range in self.nodes.iter().flat_map(|node| &node.outputs).map(|output| self.targets(output)) {
            furthest[range.start] = range.end.max(furthest[range.start]);
        }
        let reach = furthest.into_iter().enumerate().scan(0, |reach, (at, end)| {
            *reach = end.max(*reach);
            Some(at < *reach)
        });
        reach.collect()
    }

    fn shared_inputs(&self) -> Vec<Finding> {
        let (targeted, recursive): (_, Vec<_>) =
            (self.targeted(), self.nodes.iter().map(|node| recurses(node)).collect());
        let check = |(at, node): (usize, &&Node)| {
            let id = node.shares_input_of.as_ref()?;
            let start = format!("{} shares the input of {}, but", label(&node.id), label(id));
            let Some(place) = self.range(id, 1).next() else {
                return Some(rules::GRAPH_NODE_MISSING.finding(format!("{start} there is no such node")));
            };
            let other = self.nodes[place];
            let problems = [
                (record(node.inputs.first()) != record(other.inputs.first()), "their records differ"),
                (is_writable(node) || is_writable(other), "a record that can be written cannot be shared"),
                (recursive[at] || recursive[place], "one of them recurses"),
                (node.is_program_entry || targeted[at], "it also has an input of its own"),
                (other.shares_input_of.is_some(), "that node's input is itself another's"),
                (other.is_program_entry && targeted[place], "that node is both an entry and the target of an output"),
            ];
            let (_, problem) = problems.into_iter().find(|&(holds, _)| holds)?;
            Some(rules::GRAPH_SHARED_INPUT.finding(format!("{start} {problem}")))
        };
        self.nodes.iter().enumerate().filter_map(check).collect()
    }
}
