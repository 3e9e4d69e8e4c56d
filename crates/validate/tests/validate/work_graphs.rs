//! Work graphs, made of nodes that are written out here.

use dxschema_reflect::Reflection;
use dxschema_reflect::reflect::{EntryPoint, Node, NodeId, NodeIo};
use dxschema_runtime::Finding;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::stages::{NodeIoKind, NodeLaunchType};
use dxschema_validate::link::{Options, Stage, check};

use crate::{Outcome, open};

/// `a`, or `a3` for index 3 of that array.
fn id(text: &str) -> NodeId {
    let mut id = NodeId::default();
    (id.name, id.index) = (text[..1].to_owned(), text[1..].parse().unwrap_or(0));
    id
}

/// A node that takes and sends records of 4 bytes.
fn node(name: &str, targets: &[&str]) -> Node {
    let io = |target: Option<&str>| {
        let mut io = NodeIo::default();
        (io.target, io.record_size, io.max_records) = (target.map(id), 4, 1);
        io
    };
    let mut node = Node::default();
    (node.id, node.launch, node.inputs) = (id(name), NodeLaunchType::THREAD, vec![io(None)]);
    node.outputs = targets.iter().map(|&target| io(Some(target))).collect();
    node
}

fn with(mut node: Node, change: impl FnOnce(&mut Node)) -> Node {
    change(&mut node);
    node
}

/// Each node is in a library of its own.
fn graph(nodes: impl IntoIterator<Item = Node>) -> Vec<Finding> {
    let library = |node| {
        let (mut library, mut point) = (Reflection::default(), EntryPoint::default());
        (point.stage, point.node) = (ShaderKind::NODE, Some(node));
        (library.stage, library.entry_points) = (Some(ShaderKind::LIBRARY), vec![point]);
        library
    };
    let libraries: Vec<Reflection> = nodes.into_iter().map(library).collect();
    check(&libraries.iter().map(Stage::new).collect::<Vec<_>>(), &Options::default())
}

pub fn cases() -> Vec<Outcome> {
    let leaf = |name| node(name, &[]);
    let sending = |change: fn(&mut NodeIo)| with(node("a", &["b"]), |node| change(&mut node.outputs[0]));
    let recursing = |depth| with(node("a", &["a", "b"]), |node| node.max_recursion_depth = depth);
    let sharing = || with(leaf("c"), |node| node.shares_input_of = Some(id("b")));
    let writable = |node: &mut Node| node.inputs[0].kind = NodeIoKind::RW_THREAD_NODE_INPUT_RECORD;
    vec![
        ("", open("dxc/stages/lib_work_graph").validate()),
        ("", graph([node("a", &["b", "c"]), node("b", &["c"]), leaf("c")])),
        ("graph-node-repeated", graph([leaf("a"), leaf("a")])),
        ("graph-node-missing", graph([node("a", &["b"]), leaf("b1")])),
        ("graph-node-missing", graph([sending(|it| it.array_size = 3), leaf("b"), leaf("b2")])),
        ("", graph([sending(|it| (it.array_size, it.allows_sparse_nodes) = (3, true)), leaf("b2")])),
        ("graph-record-mismatch", graph([sending(|it| it.record_size = 8), leaf("b")])),
        ("graph-record-mismatch", graph([sending(|it| it.tracks_input_sharing = true), leaf("b")])),
        ("graph-output-records", graph([sending(|it| it.max_records = 9), leaf("b")])),
        ("graph-output-size", graph([sending(|it| (it.record_size, it.allows_sparse_nodes) = (132, true))])),
        ("graph-array-mismatch", graph([leaf("a"), with(leaf("a1"), writable)])),
        ("", graph([node("a", &["b"]), leaf("b"), sharing()])),
        ("graph-node-missing", graph([sharing()])),
        ("graph-shared-input", graph([node("a", &["b", "c"]), leaf("b"), sharing()])),
        ("graph-shared-input", graph([with(leaf("b"), writable), sharing()])),
        ("graph-recursion-undeclared", graph([recursing(0), leaf("b")])),
        ("", graph([recursing(30), leaf("b")])),
        ("graph-too-deep", graph([recursing(31), leaf("b")])),
        ("graph-cycle", graph([leaf("a"), node("b", &["c", "a"]), node("c", &["b"])])),
        ("graph-cycle", graph([node("a", &["a1"]), leaf("a1")])),
        ("graph-too-many-nodes", graph([leaf("a16777215")])),
    ]
}

#[test]
fn a_cycle_is_reported_at_one_of_its_own_nodes() {
    let findings = graph([node("a", &[]), node("b", &["b1", "a"]), node("b1", &[])]);
    assert!(findings[0].message.starts_with("records from `b` come back"), "{findings:#?}");
}
