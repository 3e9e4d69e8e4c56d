//! Reads of inputs and writes of outputs, against the signatures of the entry point.

use std::collections::BTreeSet;

use dxschema_diagnostic::one_of;
use dxschema_dxil::operation::{Operation, Purpose};
use dxschema_dxil::verify::At;
use dxschema_dxil::{FunctionId, op};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::semantics::{InterpolationMode, SemanticKind};
use dxschema_runtime::stages::{PrimitiveTopology, TessellatorDomain};

use super::Invocation;
use crate::code::context::Code;
use crate::code::flow;
use crate::generated::code_calls as rules;
use crate::generated::code_resources::REFERENCE_OUT_OF_RANGE;
use dxschema_reflect::elements::Element;
use dxschema_reflect::interface::EntryPoint;

/// The places in `Entry::signatures`.
const INPUTS: usize = 0;
const OUTPUTS: usize = 1;
const PATCH_OR_PRIMITIVE: usize = 2;

const STREAMS: u32 = 4;

/// What the code of one entry point has touched so far.
struct Touched {
    /// For each signature and element, a bit for each column.
    columns: [Vec<u32>; 3],
    coverage: Option<Operation>,
}

pub(super) struct Signatures {
    entries: Vec<Touched>,
    /// The functions that run for each control point, not for each patch. Filled on demand.
    main_phase: Option<BTreeSet<FunctionId>>,
}

impl Signatures {
    pub fn new(code: &Code<'_>) -> Self {
        let untouched = |signatures: &[Vec<Element>; 3]| Touched {
            columns: signatures.each_ref().map(|elements| vec![0; elements.len()]),
            coverage: None,
        };
        Self {
            entries: code.metadata.entries.iter().map(|entry| untouched(&entry.signatures)).collect(),
            main_phase: None,
        }
    }

    pub fn access(&mut self, it: Invocation<'_, '_>) {
        let own = it.entry_index(it.function);
        let Some(entry) = own.or_else(|| it.hulls(it.function).next()) else {
            return it.report(
                rules::SIGNATURE_ACCESS_OUTSIDE_ENTRY,
                "it needs a signature, but its function is no entry point",
            );
        };
        let (operation, point) = (it.call.operation, &it.metadata.entries[entry].point);
        let misplaced =
            |place: &str| it.report(rules::OPERATION_MISPLACED, format!("`{operation}` belongs in {place}"));
        match operation {
            Operation::LOAD_INPUT => {
                self.element(it, entry, INPUTS);
                vertex(it, point);
            }
            Operation::EVAL_CENTROID
            | Operation::EVAL_SAMPLE_INDEX
            | Operation::EVAL_SNAPPED
            | Operation::ATTRIBUTE_AT_VERTEX => {
                self.element(it, entry, INPUTS).into_iter().for_each(|input| interpolation(it, input));
            }
            Operation::STORE_OUTPUT | Operation::STORE_VERTEX_OUTPUT => _ = self.element(it, entry, OUTPUTS),
            Operation::STORE_PRIMITIVE_OUTPUT => _ = self.element(it, entry, PATCH_OR_PRIMITIVE),
            Operation::STORE_PATCH_CONSTANT if own.is_some() => misplaced("a patch constant function"),
            Operation::STORE_PATCH_CONSTANT => {
                // Many hull shaders may share the function. The first that the store does not suit is enough.
                let before = it.findings.count();
                for hull in it.hulls(it.function).take_while(|_| it.findings.count() == before) {
                    self.element(it, hull, PATCH_OR_PRIMITIVE);
                }
            }
            Operation::LOAD_OUTPUT_CONTROL_POINT => {
                let reached = || it.analysed.calls.reachable(flow::roots(&it)).into_iter().collect();
                if self.main_phase.get_or_insert_with(reached).contains(&it.function) {
                    misplaced("a patch constant function that is neither called nor exported");
                }
                self.element(it, entry, OUTPUTS);
            }
            Operation::OUTPUT_CONTROL_POINT_ID if own.is_none() => misplaced("the entry point of a hull shader"),
            Operation::DOMAIN_LOCATION => {
                let domain = point.tessellation.as_ref().map(|state| state.domain).unwrap_or_default();
                let count = if domain == TessellatorDomain::QUAD { 2 } else { 3 };
                if let Some(op::DomainLocation { component: operand }) = it.call.named_view()
                    && let Some(component) = it.number(operand).filter(|&component| component >= count)
                {
                    it.fault(
                        rules::DOMAIN_LOCATION_OUT_OF_RANGE,
                        operand,
                        format!("is {component}, but must be below {count} for the domain {domain}"),
                    );
                }
            }
            Operation::COVERAGE | Operation::INNER_COVERAGE
                if *self.entries[entry].coverage.get_or_insert(operation) != operation =>
            {
                it.report(rules::INPUT_BOTH_COVERAGES, "the shader reads both `SV_Coverage` and `SV_InnerCoverage`");
            }
            Operation::EMIT_STREAM | Operation::CUT_STREAM | Operation::EMIT_THEN_CUT_STREAM => {
                if let Some((operand, stream)) = it.constant(Purpose::STREAM)
                    && !streams(point).any(|own| u64::from(own) == stream)
                {
                    it.fault(
                        rules::OPERAND_OUT_OF_RANGE,
                        operand,
                        format!("is {stream}, but must be an active stream: {}", one_of(streams(point))),
                    );
                }
            }
            _ => {}
        }
    }

    fn element<'m>(&mut self, it: Invocation<'_, 'm>, entry: usize, signature: usize) -> Option<&'m Element> {
        let (operand, id) = it.constant(Purpose::ELEMENT)?;
        let (elements, id) = (&it.site.code.metadata.entries[entry].signatures[signature], id as usize);
        let Some(element) = elements.get(id) else {
            it.fault(
                REFERENCE_OUT_OF_RANGE,
                operand,
                format!("is {id}, but must be below {}, the length of the signature", elements.len()),
            );
            return None;
        };
        let (name, rows, columns) = (&element.name, element.rows, element.columns);
        if let Some((operand, row)) = it.constant(Purpose::ROW).filter(|&(_, row)| row >= u64::from(rows)) {
            it.fault(
                rules::OPERAND_OUT_OF_RANGE,
                operand,
                format!("is {row}, but must be below {rows}, the height of `{name:.256}`"),
            );
        }
        if let Some((operand, column)) = it.constant(Purpose::COLUMN) {
            if it.call.operation != Operation::LOAD_OUTPUT_CONTROL_POINT {
                self.entries[entry].columns[signature][id] |= 1_u32.wrapping_shl(column as u32);
            }
            if column >= u64::from(columns) {
                let rule =
                    if column == u64::from(columns) { rules::COLUMN_PAST_ELEMENT } else { rules::OPERAND_OUT_OF_RANGE };
                it.fault(
                    rule,
                    operand,
                    format!("is {column}, but must be below {columns}, the width of `{name:.256}`"),
                );
            }
        }
        Some(element)
    }

    /// Once all calls have been seen. A write counts wherever it is, and for whichever row.
    pub fn check_outputs(self, code: &Code<'_>) {
        for (index, (entry, touched)) in code.metadata.entries.iter().zip(self.entries).enumerate() {
            let Some(function) = entry.function.filter(|&function| code.entry_index(function) == Some(index)) else {
                continue;
            };
            let report = |rule, message: String| code.findings.add(rule, At::Function(function), message);
            let elements =
                |signature: usize| entry.signatures[signature].iter().zip(touched.columns[signature].iter().copied());
            let incomplete = |signature| {
                elements(signature).filter(|(element, written)| {
                    ![SemanticKind::ARBITRARY, SemanticKind::TARGET].contains(&element.kind)
                        && *written != 1_u32.wrapping_shl(element.columns.into()) - 1
                })
            };
            let describe = |(element, written): (&Element, u32)| {
                format!("`{:.256}` needs all its components, but {} written", element.name, components(written))
            };
            if entry.point.stage == ShaderKind::HULL {
                incomplete(PATCH_OR_PRIMITIVE)
                    .for_each(|element| report(rules::OUTPUT_PARTLY_WRITTEN, describe(element)));
                let started = incomplete(OUTPUTS).filter(|&(_, written)| written != 0);
                started.for_each(|element| report(rules::OUTPUT_CONTROL_POINT_PARTLY_WRITTEN, describe(element)));
                continue;
            }
            incomplete(OUTPUTS).for_each(|element| report(rules::OUTPUT_PARTLY_WRITTEN, describe(element)));
            for stream in streams(&entry.point) {
                let positions = elements(OUTPUTS)
                    .filter(|(element, _)| element.kind == SemanticKind::POSITION && element.stream == stream);
                if let Some(written) =
                    positions.map(|(_, written)| written).reduce(|all, more| all | more).filter(|&all| all != 0b1111)
                {
                    report(
                        rules::OUTPUT_POSITION_INCOMPLETE,
                        format!("`SV_Position` needs x, y, z and w, but {} written", components(written)),
                    );
                }
            }
        }
    }
}

/// The streams that an entry point writes to. Only a geometry shader has others than the first.
fn streams(point: &EntryPoint) -> impl Iterator<Item = u32> + use<> {
    let mask = match &point.geometry {
        _ if point.stage != ShaderKind::GEOMETRY => 1,
        Some(geometry) if geometry.output != PrimitiveTopology::UNDEFINED => geometry.streams.0,
        _ => 0,
    };
    (0..STREAMS).filter(move |stream| mask >> stream & 1 == 1)
}

/// Such as `.xz are`.
fn components(mask: u32) -> String {
    let letters: String =
        "xyzw".chars().zip(0..).filter(|(_, bit)| mask >> bit & 1 == 1).map(|(letter, _)| letter).collect();
    match letters.len() {
        _ if mask > 0b1111 => "a column after the fourth is".into(),
        0 => "none is".into(),
        1 => format!("`.{letters}` is"),
        _ => format!("`.{letters}` are"),
    }
}

/// The vertex that `LoadInput` reads, in the stages that see a whole primitive or patch.
fn vertex(it: Invocation<'_, '_>, point: &EntryPoint) {
    let Some(operand) = it.call.operand(Purpose::VERTEX) else { return };
    let count = match (point.stage, it.number(operand)) {
        (ShaderKind::VERTEX | ShaderKind::PIXEL, _) if !it.is_undef(operand) => {
            return it.fault(
                rules::INPUT_VERTEX_UNEXPECTED,
                operand,
                "must be `undef`, since the stage has one set of inputs",
            );
        }
        (_, None) => return,
        (ShaderKind::GEOMETRY, _) => point.geometry.as_ref().and_then(|state| state.input.vertices()).map(u32::from),
        (ShaderKind::HULL | ShaderKind::DOMAIN, _) => {
            point.tessellation.as_ref().map(|state| state.input_control_points)
        }
        _ => return it.report(rules::OPERATION_MISPLACED, "only the stages from vertex to pixel have inputs"),
    };
    let count = count.unwrap_or(0).into();
    if let Some(vertex) = it.module.signed(operand.value).filter(|vertex| !(0..count).contains(vertex)) {
        it.fault(
            rules::OPERAND_OUT_OF_RANGE,
            operand,
            format!("is {vertex}, but must be below {count}, the number of vertices"),
        );
    }
}

fn interpolation(it: Invocation<'_, '_>, input: &Element) {
    let (name, mode) = (&input.name, input.interpolation);
    if it.call.operation == Operation::ATTRIBUTE_AT_VERTEX {
        if mode != InterpolationMode::CONSTANT {
            it.report(
                rules::INPUT_INTERPOLATED,
                format!("the interpolation of `{name:.256}` is {mode}, but must be `nointerpolation`"),
            );
        }
        return;
    }
    if mode.location().is_none() {
        it.report(
            rules::INPUT_NOT_INTERPOLATED,
            format!("the interpolation of `{name:.256}` is {mode}, but must be a linear one"),
        );
    }
    if input.kind == SemanticKind::POSITION {
        it.report(
            rules::INPUT_POSITION_EVALUATED,
            format!("`{name:.256}` is the pixel's position, which has no value at another place"),
        );
    }
}
