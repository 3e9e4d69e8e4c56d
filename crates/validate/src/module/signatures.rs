//! The signatures of one entry point: each element beside the others, and the signatures as wholes.

use std::collections::BTreeSet;

use dxschema_dxil::FunctionId;
use dxschema_layout::varyings::{self, Checker, Problem, ROWS, Start};
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::semantics::{InterpolationMode, Interpretation, SemanticKind, SignatureKind, SignaturePoint};
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::shader_models::ShaderModel;
use dxschema_runtime::{Finding, NameRef};

use super::elements::Listed;
use super::{Declarations, Report};
use crate::generated::signature_rules as rules;
use dxschema_reflect::derived::pipeline_state::has_sample_frequency;
use dxschema_reflect::derived::signature::indices;
use dxschema_reflect::metadata::Entry;

const STREAMS: usize = 4;
const DISTANCE_COLUMNS: u32 = 8;

impl Declarations<'_> {
    pub(super) fn signatures(&self, function: FunctionId, entry: &Entry, report: &mut Report) {
        let stage = entry.point.stage;
        if entry.signatures.iter().all(Vec::is_empty) {
            return;
        }
        let message = || format!("it lists signature elements, but a {stage} shader has none");
        if stage.is_ray_tracing() {
            return report.function(rules::SIGNATURE_IN_RAY_TRACING, function, message());
        } else if stage == ShaderKind::COMPUTE {
            report.function(rules::SIGNATURE_IN_COMPUTE, function, message());
        }
        for (&kind, elements) in SignatureKind::values().iter().zip(&entry.signatures) {
            let point = SignaturePoint::of(stage, kind);
            let mut streams: [Option<Stream>; STREAMS] = Default::default();
            for (at, stored) in elements.iter().enumerate() {
                let element = Listed::new(self.metadata, entry, kind, stored);
                let has_streams = element.facts.in_geometry_module && kind == SignatureKind::OUTPUT;
                let stream = Some(stored.stream as usize).filter(|&stream| has_streams && stream < STREAMS);
                let mut findings = element.check(self.metadata);
                streams[stream.unwrap_or(0)].get_or_insert_with(|| self.stream(point)).add(&element, &mut findings);
                for finding in &mut findings {
                    finding.message = format!("`{:.64}` {}", NameRef(element.name), finding.message);
                }
                if findings.is_empty() {
                    findings.extend(element.oddities());
                }
                let field = || point.map_or_else(|| format!("{kind}[{at}]"), |point| format!("{point}[{at}]"));
                report.extend(Some(function), findings.into_iter().map(|finding| finding.at(field())));
            }
            let reads_view = self.survey.functions[function.index()].own.contains(ModuleFlags::VIEW_ID);
            if (self.metadata.kind, kind, reads_view) == (ShaderKind::PIXEL, SignatureKind::INPUT, true)
                && streams[0].as_ref().is_some_and(|inputs| !inputs.has_free_row())
            {
                let message = format!("it reads `SV_ViewID`, but its other inputs take all {ROWS} rows");
                report.function(rules::SIGNATURE_VIEW_ID_SLOT, function, message);
            }
        }
        if stage == ShaderKind::PIXEL {
            report.extend(Some(function), conservative_depth(entry));
        }
    }

    fn stream(&self, point: Option<SignaturePoint>) -> Stream {
        let mut options = varyings::Options::new(point.unwrap_or(SignaturePoint::PS_IN));
        options.shader_model = ShaderModel::NEWEST.version();
        options.native_16bit = self.metadata.flags.contains(ModuleFlags::NATIVE_LOW_PRECISION_MODE);
        Stream {
            registers: Checker::new(options),
            semantics: BTreeSet::new(),
            kinds: Vec::new(),
            perspectives: Vec::new(),
            distance_columns: 0,
        }
    }
}

/// What the elements of a signature, or of one stream, have taken so far.
struct Stream {
    registers: Checker,
    /// Each name in upper case, with each of its indices.
    semantics: BTreeSet<(Vec<u8>, u32)>,
    /// The system values that can occur only once.
    kinds: Vec<SemanticKind>,
    /// For the first sets of barycentrics, whether they are without perspective.
    perspectives: Vec<bool>,
    distance_columns: u32,
}

impl Stream {
    fn add(&mut self, element: &Listed<'_>, findings: &mut Vec<Finding>) {
        let name = element.name.to_ascii_uppercase();
        if let Some(index) =
            indices(element.stored).iter().find(|&&index| !self.semantics.insert((name.clone(), index)))
        {
            findings.push(rules::SIGNATURE_SEMANTIC_DUPLICATE.finding(format!("has the index {index} a second time")));
        }
        findings.extend(self.add_kind(element));
        findings.extend(self.place(element));
    }

    fn add_kind(&mut self, element: &Listed<'_>) -> Option<Finding> {
        match element.facts.kind {
            SemanticKind::ARBITRARY | SemanticKind::TARGET | SemanticKind::INVALID => None,
            SemanticKind::CLIP_DISTANCE | SemanticKind::CULL_DISTANCE => {
                self.distance_columns = self.distance_columns.saturating_add(element.facts.columns);
                (self.distance_columns > DISTANCE_COLUMNS).then(|| {
                    let count = self.distance_columns;
                    let message = format!("brings the distances to {count}, but the limit is {DISTANCE_COLUMNS}");
                    rules::SIGNATURE_CLIP_CULL_COMPONENTS.finding(message)
                })
            }
            SemanticKind::BARYCENTRICS => {
                let mode = element.facts.interpolation;
                let is_flat = mode.location().is_some() && !mode.is_perspective();
                if !self.perspectives.contains(&is_flat) {
                    self.perspectives.push(is_flat);
                    return None;
                }
                let message = "occurs again with the same perspective; of two sets, one must be `noperspective`";
                Some(rules::SIGNATURE_BARYCENTRICS_REPEATED.finding(message))
            }
            kind if kind.is_depth() && self.kinds.iter().any(|earlier| earlier.is_depth()) => {
                Some(rules::SIGNATURE_SEMANTICS_EXCLUSIVE.finding("is a second depth, but a pixel has one"))
            }
            kind if self.kinds.contains(&kind) => {
                Some(rules::SIGNATURE_SYSTEM_VALUE_REPEATED.finding("occurs a second time, but can occur only once"))
            }
            kind => {
                self.kinds.push(kind);
                None
            }
        }
    }

    /// An element's own rules judge whether it should have a register, and whether that exists.
    fn place(&mut self, element: &Listed<'_>) -> Option<Finding> {
        let (facts, stored) = (&element.facts, element.stored);
        let (row, column) = stored.start_row.zip(stored.start_column)?;
        if !facts.meaning.has_register() || facts.meaning == Interpretation::TARGET {
            return None;
        }
        let mut block = varyings::Element::new("");
        (block.kind, block.component_type, block.interpolation) =
            (facts.kind, facts.component_type, facts.interpolation);
        (block.columns, block.start) = (stored.columns, Some(Start { row, column }));
        if !(0..facts.rows).all(|index| block.push_row(index)) {
            return None;
        }
        let (rule, fault) = match self.registers.place(&block).err()?.problem {
            Problem::Overlap => (rules::SIGNATURE_OVERLAP, "shares a component with an earlier element"),
            Problem::MixedInterpolation => {
                (rules::SIGNATURE_ROW_SHARING, "shares a row with another interpolation mode")
            }
            Problem::MixedWidths => (rules::SIGNATURE_ROW_WIDTHS, "shares a row with components of another width"),
            Problem::SharesIndexedRow => {
                (rules::SIGNATURE_ROW_INDEXING, "puts a system value and an element of several rows in one row")
            }
            Problem::OutOfOrder => {
                (rules::SIGNATURE_ROW_ORDER, "breaks its row's order: arbitrary, system, then generated values")
            }
            Problem::ClipCullRows => (rules::SIGNATURE_CLIP_CULL_ROWS, "spreads the distances over more than two rows"),
            _ => return None,
        };
        Some(rule.finding(format!("at row {row} and column {column} {fault}")))
    }

    /// DXC looks for room for a value without a width, which only a row without one has.
    fn has_free_row(&self) -> bool {
        let mut probe = varyings::Element::new("");
        (probe.kind, probe.component_type) = (SemanticKind::IS_FRONT_FACE, ComponentType::U64);
        (probe.interpolation, probe.columns) = (InterpolationMode::CONSTANT, 1);
        probe.push_row(0)
            && (0..ROWS as u32).any(|row| {
                probe.start = Some(Start { row, column: 3 });
                self.registers.clone().place(&probe).is_ok()
            })
    }
}

/// The rasterizer compares a bounded depth with its own at the centroid or the sample, so the shader must see that one.
fn conservative_depth(entry: &Entry) -> Option<Finding> {
    let [inputs, outputs, _] = &entry.signatures;
    let depth = outputs.iter().find(|output| output.kind.is_depth())?.kind;
    let mode = inputs.iter().rfind(|input| input.kind == SemanticKind::POSITION)?.interpolation;
    let agrees = [InterpolationMode::UNDEFINED, InterpolationMode::LINEAR_NOPERSPECTIVE_CENTROID].contains(&mode);
    (depth != SemanticKind::DEPTH && !agrees && !has_sample_frequency(inputs)).then(|| {
        let depth = depth.hlsl_name().unwrap_or_default();
        let message = format!("it outputs `{depth}`, so `SV_Position` must be `noperspective centroid` or `sample`");
        rules::SIGNATURE_CONSERVATIVE_DEPTH.finding(message)
    })
}
