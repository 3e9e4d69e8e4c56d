//! The properties of one entry point.

use dxschema_dxil::FunctionId;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::semantics::SemanticKind;
use dxschema_runtime::stages::{NodeIoKind, NodeLaunchType, PrimitiveTopology, StreamMask};
use dxschema_runtime::{Finding, Record};

use super::{Declarations, Report};
use crate::generated::entry_rules::{self as rules, *};
use dxschema_reflect::elements::Element;
use dxschema_reflect::interface::{EntryPoint, Node};
use dxschema_reflect::metadata::Entry;

impl Declarations<'_> {
    pub(super) fn entry(&self, function: FunctionId, entry: &Entry, report: &mut Report) {
        let (point, is_defined) = (&entry.point, self.module[function].is_defined());
        let ([least, most, preferred], mut findings) = (entry.lanes(), self.wave_size_tags(&entry.wave_sizes));
        findings.extend(WaveSizes { stage: point.stage, least, most, preferred }.check());
        if point.stage.has_thread_group() || is_node(point) {
            let [x, y, z] = point.thread_group.unwrap_or_default();
            findings.extend(
                ThreadGroup { stage: if is_node(point) { ShaderKind::NODE } else { point.stage }, x, y, z }.check(),
            );
        }
        match point.stage {
            ShaderKind::GEOMETRY => findings.extend(geometry(entry).check()),
            ShaderKind::HULL => findings.extend([hull(entry, is_defined).check(), patch(entry).check()].concat()),
            ShaderKind::DOMAIN => findings.extend(patch(entry).check()),
            ShaderKind::MESH => findings.extend(mesh(entry).check()),
            _ => {}
        }
        report.extend(Some(function), findings);

        if point.stage == ShaderKind::HULL && entry.patch_constant_function.is_none() {
            report.function(rules::ENTRY_WITHOUT_FUNCTION, function, "the hull shader has no patch constant function");
        }
        if !is_defined && point.stage != ShaderKind::HULL {
            report.function(rules::ENTRY_UNDEFINED, function, "the entry point is only declared, but needs a body");
        }
        if point.stage == ShaderKind::COMPUTE && is_node(point) {
            let message = "the compute shader has a launch type; make it a node, or remove the properties of one";
            report.function(rules::NODE_PROPERTIES_ON_COMPUTE, function, message);
        }
        if let Some(node) = point.node.as_ref().filter(|_| is_node(point)) {
            node_inputs(function, node, report);
        }
        self.ray_arguments(function, point, report);
    }

    /// DXC looks at these tags only in the profiles that can have them.
    pub(super) fn wave_size_tags(&self, tags: &[(bool, Vec<u32>)]) -> Vec<Finding> {
        let has_waves = [ShaderKind::COMPUTE, ShaderKind::LIBRARY].contains(&self.metadata.kind);
        let check = |(&(is_range, ref lanes), position): (&(bool, Vec<u32>), u32)| {
            let (operands, minor) = (lanes.len() as u32, self.metadata.shader_model.minor);
            WaveSizeTag { is_range, position, operands, minor, ..WaveSizeTag::default() }.check()
        };
        tags.iter().filter(|_| has_waves).zip(0..).flat_map(check).collect()
    }

    fn ray_arguments(&self, function: FunctionId, point: &EntryPoint, report: &mut Report) {
        let (payload, attributes) = (("payload", point.payload_size), ("attributes", point.attribute_size));
        let declared: &[_] = match point.stage {
            ShaderKind::ANY_HIT | ShaderKind::CLOSEST_HIT => &[payload, attributes],
            ShaderKind::MISS => &[payload],
            ShaderKind::CALLABLE => &[("parameter", point.payload_size)],
            _ => return,
        };
        for (&(what, declared), &ty) in declared.iter().zip(self.module.signature(function).1) {
            let (size, declared) = (self.size_of(self.module[ty].pointee().unwrap_or(ty)), declared.unwrap_or(0));
            if size.min(u32::MAX.into()) > declared.into() {
                let message = format!("it declares {declared} bytes for its {what}, but that type takes {size}");
                report.function(rules::RAY_ARGUMENT_SIZE, function, message);
            }
        }
    }
}

/// To DXC, a launch type makes a node of any stage.
pub(super) fn is_node(point: &EntryPoint) -> bool {
    point.stage == ShaderKind::NODE || point.node.as_ref().is_some_and(|node| node.launch != NodeLaunchType::INVALID)
}

/// The topology of a geometry shader's streams, if any is active.
pub(super) fn topology(point: &EntryPoint) -> PrimitiveTopology {
    let active = point.geometry.as_ref().filter(|geometry| geometry.streams.intersects(StreamMask::all()));
    active.map_or(PrimitiveTopology::UNDEFINED, |geometry| geometry.output)
}

fn geometry(entry: &Entry) -> GeometryState {
    let state = entry.point.geometry.clone().unwrap_or_default();
    GeometryState {
        input: state.input,
        output: topology(&entry.point),
        max_vertices: state.max_vertices.unwrap_or(0),
        instances: state.instances.unwrap_or(0),
        scalars: scalars(&entry.signatures[1]),
    }
}

fn hull(entry: &Entry, is_defined: bool) -> HullState {
    let state = entry.point.tessellation.clone().unwrap_or_default();
    HullState {
        domain: state.domain,
        partitioning: state.partitioning.unwrap_or_default(),
        primitive: state.output_primitive.unwrap_or_default(),
        max_factor: state.max_factor.unwrap_or(0.0),
        points_in: state.input_control_points,
        points_out: state.output_control_points.unwrap_or(0),
        scalars: scalars(&entry.signatures[1]),
        has_inputs: !entry.signatures[0].is_empty(),
        passes_through: !is_defined,
        ..HullState::default()
    }
}

fn patch(entry: &Entry) -> Patch {
    let state = entry.point.tessellation.as_ref();
    let has = |kind| entry.signatures[2].iter().any(|element| element.kind == kind);
    Patch {
        stage: entry.point.stage,
        domain: state.map(|state| state.domain).unwrap_or_default(),
        points_in: state.map_or(0, |state| state.input_control_points),
        has_edges: has(SemanticKind::TESS_FACTOR),
        has_inside: has(SemanticKind::INSIDE_TESS_FACTOR),
        ..Patch::default()
    }
}

fn mesh(entry: &Entry) -> MeshState {
    let (state, [_, vertex, primitive]) = (entry.point.mesh.clone().unwrap_or_default(), &entry.signatures);
    // DXC adds to the -1 of an element without a register too.
    let end = |element: &Element| element.start_row.unwrap_or(u32::MAX).wrapping_add(element.rows);
    let rows = |elements: &[Element]| elements.iter().map(end).max().unwrap_or(0);
    MeshState {
        vertices: state.max_vertices,
        primitives: state.max_primitives,
        payload: entry.point.payload_size.unwrap_or(0),
        vertex_rows: rows(vertex),
        primitive_rows: rows(primitive),
        vertex_scalars: scalars(vertex),
        primitive_scalars: scalars(primitive),
    }
}

/// The components of all rows of a signature.
fn scalars(elements: &[Element]) -> u32 {
    elements.iter().map(|element| element.rows.saturating_mul(element.columns.into())).fold(0, u32::saturating_add)
}

fn node_inputs(function: FunctionId, node: &Node, report: &mut Report) {
    /// The bits of a kind that say how many threads share a record.
    const GRANULARITY: u32 = 0x60;
    if let count @ 2.. = node.inputs.len() {
        report.function(rules::NODE_SEVERAL_INPUTS, function, format!("the node has {count} inputs, but can have one"));
    }
    let delivered = match node.launch {
        NodeLaunchType::BROADCASTING => Some(NodeIoKind::DISPATCH_NODE_INPUT_RECORD),
        NodeLaunchType::COALESCING => Some(NodeIoKind::GROUP_NODE_INPUT_RECORDS),
        NodeLaunchType::THREAD => Some(NodeIoKind::THREAD_NODE_INPUT_RECORD),
        _ => None,
    };
    for kind in node.inputs.iter().map(|input| input.kind) {
        let is_empty = kind.0 & NodeIoKind::EMPTY_INPUT.0 == NodeIoKind::EMPTY_INPUT.0;
        if !is_empty && delivered.is_none_or(|delivered| delivered.0 & GRANULARITY != kind.0 & GRANULARITY) {
            let (launch, delivered) = (node.launch, delivered.and_then(NodeIoKind::hlsl_name).unwrap_or("no records"));
            let message =
                format!("the node's input is of kind {kind}, but the launch type {launch} delivers {delivered}");
            report.function(rules::NODE_INPUT_LAUNCH, function, message);
        }
    }
}
