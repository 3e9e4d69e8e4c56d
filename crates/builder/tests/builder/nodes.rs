//! The nodes of a work graph, beside those that DXC makes of `lib_work_graph.hlsl`.

use dxschema_builder::{AtomicOperator, Builder, Emit, Launch, NodeOutput, NodeRecord, Predicate, Resource, Result};
use dxschema_builder::{Stage, Type};
use dxschema_dxil::dx::tags::Property;
use dxschema_dxil::operation::{self, Operation};
use dxschema_shader::Shader;

use crate::{compute, refused};

fn node(launch: Launch, input: impl Into<Option<NodeRecord>>) -> Result<Builder> {
    Builder::new(Stage::Node { launch, input: input.into() }, (6, 8))
}

fn leaf() -> NodeRecord {
    Type::structure("Leaf", [("value", Type::UINT)]).into()
}

fn seed() -> NodeRecord {
    NodeRecord::new(Type::structure("Seed", [("grid", Type::UINT.vector(3)), ("depth", Type::UINT)]))
        .dispatch_grid("grid")
}

fn sow() -> Result<Shader> {
    let mut b = node(Launch::BroadcastingByRecord { threads: [8, 1, 1], max_grid: [16, 4, 1] }, seed())?;
    b.set_name("sow")?;
    b.set_property(Property::NodeIsProgramEntry { is_entry: true })?;
    let leaves = b.node_output(NodeOutput::new("grow", leaf(), 8))?;
    b.node_output(NodeOutput::new("bin", leaf(), 0).sharing_limit_of(&leaves).array(4).sparse())?;
    let tick = b.node_output(NodeOutput::empty("tick", 1))?;
    let (depth, thread) = (b.load(b.node_input()?.member("depth"))?, b.flattened_thread_id_in_group()?);
    let (records, value) = (b.thread_records(&leaves, 1)?, b.add(depth, thread)?);
    b.store(records.at(0).member("value"), value)?;
    let (records, tick) = (b.handle(&records)?, b.handle(&tick)?);
    b.output_complete(records)?;
    b.increment_output_count(tick, 1, false)?;
    b.finish()
}

fn grow() -> Result<Shader> {
    let mut b = node(Launch::Thread, leaf())?;
    b.set_name("grow")?;
    b.set_property(Property::NodeMaxRecursionDepth { depth: 3 })?;
    let (again, levels) = (b.node_output(NodeOutput::new("grow", leaf(), 1))?, b.get_remaining_recursion_levels()?);
    let more = b.compare(Predicate::NOT_EQUAL, levels, 0)?;
    let count = b.select(more, 1, 0)?;
    let records = b.thread_records(&again, count)?;
    b.if_then(more, |b| {
        let half = b.load(b.node_input()?.member("value")).and_then(|value| b.shr_unsigned(value, 1))?;
        b.store(records.at(0).member("value"), half)
    })?;
    b.handle(&records).and_then(|records| b.output_complete(records))?;
    b.finish()
}

fn bin_two() -> Result<Shader> {
    let mut b = node(Launch::Coalescing { threads: [16, 1, 1], max_records: 16 }, leaf())?;
    b.set_name("binTwo")?;
    b.set_property(Property::NodeId { name: "bin".into(), index: 2 })?;
    let (totals, batch) = (b.resource("totals", "u0", Resource::structured(Type::UINT))?, b.node_input()?);
    let (thread, count) =
        (b.flattened_thread_id_in_group()?, b.handle(&batch).and_then(|it| b.get_input_record_count(it))?);
    let has_record = b.compare(Predicate::UNSIGNED_LESS, thread, count)?;
    b.if_then(has_record, |b| {
        let value = b.load(batch.at(thread).member("value"))?;
        b.atomic(AtomicOperator::ADD, totals.at(2), value).map(drop)
    })?;
    b.finish()
}

fn tick() -> Result<Shader> {
    let mut b = node(Launch::Coalescing { threads: [1, 1, 1], max_records: 4 }, None)?;
    b.set_name("tick")?;
    let (totals, ticks) = (b.resource("totals", "u0", Resource::structured(Type::UINT))?, b.handle(b.node_input()?)?);
    let count = b.get_input_record_count(ticks)?;
    b.atomic(AtomicOperator::ADD, totals.at(0), count)?;
    b.finish()
}

/// What a function says of its handles, as flags and sizes.
fn annotations(shader: &Shader, name: &str) -> Vec<Vec<u64>> {
    let module = shader.module().unwrap();
    let annotating = [Operation::ANNOTATE_NODE_HANDLE, Operation::ANNOTATE_NODE_RECORD_HANDLE];
    let mut all = Vec::new();
    for (function, _, call) in operation::calls(module) {
        if module.name(function) == name && annotating.contains(&call.operation) {
            let mut words = Vec::new();
            module.constant(call.arguments[1]).unwrap().for_each_value(|word| words.extend(module.unsigned(word)));
            all.push(words);
        }
    }
    all.sort();
    all
}

#[test]
fn nodes_are_described_as_by_dxc_and_link_into_a_graph() {
    let compiled =
        Shader::parse(&std::fs::read(corpus::fixtures().join("dxc/stages/lib_work_graph.dxil")).unwrap()).unwrap();
    let built = [sow, grow, bin_two, tick].map(|build| build().unwrap());
    for shader in &built {
        let (own, all) = (&shader.reflect().unwrap().entry_points[0], compiled.reflect().unwrap());
        let theirs = all.entry_points.iter().find(|it| it.name == own.name).unwrap();
        assert_eq!((&own.node, own.thread_group), (&theirs.node, theirs.thread_group));
        assert_eq!(annotations(shader, &own.name), annotations(&compiled, &own.name));
    }
    assert_eq!(Shader::link(&built.each_ref(), &Default::default()), []);
    let without_tick = Shader::link(&built.each_ref()[..3], &Default::default());
    assert_eq!(without_tick.iter().map(|it| it.rule).collect::<Vec<_>>(), ["graph-node-missing"]);
}

#[test]
fn a_record_is_laid_out_as_in_c_and_only_its_receiver_is_coherent() {
    let fields =
        [("h", Type::HALF), ("d", Type::DOUBLE), ("g", Type::UINT16.vector(2)), ("m", Type::FLOAT.matrix(2, 3))];
    let ty = Type::structure("Wide", fields.into_iter().chain([("b", Type::BOOL), ("e", Type::HALF)]));
    let record = NodeRecord::new(ty).dispatch_grid("g").writable().globally_coherent().tracks_sharing();
    let mut b = node(Launch::BroadcastingByRecord { threads: [1, 1, 1], max_grid: [2, 2, 1] }, record.clone()).unwrap();
    b.node_output(NodeOutput::new("next", record, 1).index(3).array(None)).unwrap();
    let input = b.node_input().unwrap();
    let is_last = b.handle(&input).and_then(|input| b.finished_cross_group_sharing(input)).unwrap();
    b.store(input.member("b"), is_last).unwrap();
    let reflection = b.finish().unwrap().reflect().unwrap();
    let node = reflection.entry_points[0].node.as_ref().unwrap();
    for io in [&node.inputs[0], &node.outputs[0]] {
        let grid = io.dispatch_grid.unwrap();
        assert_eq!((io.record_size, io.record_alignment, grid.offset, grid.components), (56, 8, 16, 2));
        assert_eq!((io.tracks_input_sharing, io.globally_coherent), (true, io.kind.is_input()));
    }
    let output = &node.outputs[0];
    assert_eq!((output.array_size, output.allows_sparse_nodes, output.target.as_ref().unwrap().index), (!0, true, 3));
}

#[test]
fn a_launch_must_suit_its_input() {
    let (threads, max_grid) = ([1; 3], [4; 3]);
    let by_record = Launch::BroadcastingByRecord { threads, max_grid };
    refused(
        Builder::new(Stage::Node { launch: Launch::Thread, input: None }, (6, 6)),
        "the stage Node needs shader model 6.8, not 6.6",
    );
    refused(node(by_record, leaf()), "a node that is launched by its record needs an input with a `dispatch_grid`");
    refused(node(by_record, seed().dispatch_grid("gird")), "the record has no member `gird`; did you mean `grid`?");
    refused(
        node(by_record, NodeRecord::new(Type::structure("S", [("n", Type::INT)])).dispatch_grid("n")),
        "the dispatch grid `n` is a `int`, but must be one to three `uint`s or `uint16_t`s",
    );
    refused(node(Launch::Thread, NodeRecord::new(Type::UINT)), "a node's record must be a struct, not a `uint`");
    refused(
        node(Launch::Thread, leaf().writable().tracks_sharing()),
        "only the writable input of a broadcasting node can be globally coherent or track its sharing",
    );
    refused(node(Launch::Coalescing { threads, max_records: 0 }, None), "a coalescing node takes at least one record");
    for grid in [[0, 1, 1], [65536, 1, 1], [4096, 4096, 1]] {
        let message = format!("the grid {grid:?} needs 1 to 65535 groups on each axis, and at most 16777215 in all");
        refused(node(Launch::Broadcasting { threads, grid }, None), &message);
    }
}

#[test]
fn a_misused_record_is_an_error() {
    refused(compute().node_output(NodeOutput::empty("next", 1)), "the stage Compute sends no records");
    let mut b = node(Launch::Thread, leaf()).unwrap();
    let (input, many) = (b.node_input().unwrap(), b.node_output(NodeOutput::new("bin", leaf(), 2).array(2)).unwrap());
    let handle = b.handle(&input).unwrap();
    refused(b.finished_cross_group_sharing(handle), "`FinishedCrossGroupSharing` needs an input that `tracks_sharing`");
    refused(b.thread_id(0), "a node with the launch Thread has no `ThreadId`");
    refused(b.group_shared("tile", Type::UINT), "a node that is launched by thread has no group to share `tile`");
    refused(b.store(input.member("value"), 1), "`input.value`: it cannot be written");
    refused(
        b.store(many.at(0).member("value"), 1),
        "`bin[0].value`: reserve `thread_records` or `group_records` on it",
    );
    refused(b.thread_records(&input, 1), "`input`: it is no output whose records hold data");
    refused(b.thread_records(&many, 1), "`bin`: it is an array of nodes; choose one with `at`");
    refused(b.thread_records(many.at(2), 1), "`bin[2]`: the index 2 is not below the length, which is 2");
    refused(
        b.group_records(many.at(0), 1),
        "`bin[0]`: a node that is launched by thread has no group; take `thread_records`",
    );
    refused(b.node_output(NodeOutput::empty("tick", 0).sharing_limit_of(&input)), "`input` is no output of this node");
    let records = b.thread_records(many.at(1), 2).unwrap();
    refused(b.store(records.member("value"), 1), "`bin[1].value`: it has several records; choose one with `at`");
    refused(b.finish(), "records of `bin[1]` never get `output_complete`");
}
