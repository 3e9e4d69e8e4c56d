//! Matches one stage's inputs with the outputs of the stage before.

mod cause;

use std::collections::{BTreeMap, BTreeSet};

use dxschema_runtime::Finding;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::semantics::{Availability, Interpretation, SemanticKind, SignaturePoint};

use super::rows::{have_one_type, key, name, place, start, swizzle, type_name, used, width};
use super::{Options, Shader};
use crate::generated::link as rules;
use dxschema_reflect::reflect::Parameter;

/// One list of values that passes between two stages.
pub(super) struct Interface<'a> {
    pub producer: &'a Shader<'a>,
    pub consumer: &'a Shader<'a>,
    /// Each input with its output.
    pub inputs: Vec<(&'a Parameter, Option<&'a Parameter>)>,
    /// The outputs that have no input.
    pub unread: Vec<&'a Parameter>,
    is_patch: bool,
    /// Whether the producer's rows say which components it writes.
    knows_writes: bool,
}

pub(super) fn check(producer: &Shader<'_>, consumer: &Shader<'_>, options: &Options) -> Vec<Finding> {
    let (from, to) = (producer.point, consumer.point);
    let stream = if producer.kind() == ShaderKind::GEOMETRY { options.rasterized_stream } else { 0 };
    let mut outputs: Vec<&Parameter> = from.outputs.iter().filter(|row| row.stream == stream).collect();
    if producer.kind() == ShaderKind::MESH {
        outputs.extend(&from.patch_or_primitive);
    }
    let mut findings = Vec::new();
    let is_position = |row: &Parameter| SemanticKind::of_name(&row.semantic) == SemanticKind::POSITION;
    // A pixel shader that reads the position gets the finding for a missing output instead.
    if consumer.kind() == ShaderKind::PIXEL && !outputs.iter().copied().chain(&to.inputs).any(is_position) {
        let message = format!("{producer} gives the rasterizer no `SV_Position`; add it to the outputs");
        findings.push(rules::LINK_MISSING_POSITION.finding(message));
    }
    findings.extend(Interface::new(producer, consumer, &outputs, &to.inputs, false).findings());
    if producer.kind() == ShaderKind::HULL {
        let constants: Vec<&Parameter> = from.patch_or_primitive.iter().collect();
        findings.extend(Interface::new(producer, consumer, &constants, &to.patch_or_primitive, true).findings());
    }
    findings
}

impl<'a> Interface<'a> {
    fn new(
        producer: &'a Shader<'a>,
        consumer: &'a Shader<'a>,
        outputs: &[&'a Parameter],
        inputs: &'a [Parameter],
        is_patch: bool,
    ) -> Self {
        let written: BTreeMap<_, _> = outputs.iter().map(|&row| (key(row), row)).collect();
        let read: BTreeSet<_> = inputs.iter().map(key).collect();
        Self {
            producer,
            consumer,
            inputs: inputs.iter().map(|row| (row, written.get(&key(row)).copied())).collect(),
            unread: outputs.iter().copied().filter(|row| !read.contains(&key(row))).collect(),
            is_patch,
            // A hull shader that passes its control points through has no code that writes them.
            knows_writes: outputs.iter().any(|row| !row.used_mask.is_empty()),
        }
    }

    fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for &(input, output) in &self.inputs {
            match output {
                Some(output) => findings.extend(self.compare(input, output).into_iter().flatten()),
                None => findings.extend(self.missing(input)),
            }
        }
        if self.is_patch {
            let Self { producer, consumer, .. } = self;
            findings.extend(self.unread.iter().map(|row| {
                let subject = self.subject(row);
                rules::LINK_PATCH_CONSTANTS.finding(format!(
                    "{producer} writes {subject}, but {consumer} does not declare it; use one struct in both"
                ))
            }));
        }
        findings
    }

    fn subject(&self, row: &Parameter) -> String {
        if self.is_patch { format!("the patch constant {}", name(row)) } else { name(row) }
    }

    fn missing(&self, input: &Parameter) -> Option<Finding> {
        let Self { producer, consumer, .. } = self;
        let kind = SemanticKind::of_name(&input.semantic);
        let is_renumbered =
            kind == SemanticKind::PRIMITIVE_ID && input.register.is_some() && producer.stage.makes_primitives();
        if !is_renumbered && is_supplied(kind, input, consumer.kind()) {
            return None;
        }
        let in_other_stream = producer.point.outputs.iter().filter(|_| !self.is_patch);
        let is_same = |row: &&Parameter| row.semantic.eq_ignore_ascii_case(&input.semantic);
        let fix = if let Some(row) = in_other_stream.filter(is_same).find(|row| row.index == input.index) {
            format!("it is in stream {}, which is not the rasterized one", row.stream)
        } else if is_renumbered {
            "after this stage the hardware does not generate it, so add it to the outputs".to_owned()
        } else if let Some(row) = self.unread.iter().copied().find(|row| is_same(row) || start(row) == start(input)) {
            format!("add it to the outputs or, if {} is meant, use that semantic in both", name(row))
        } else {
            "add it to the outputs, or remove it from the inputs".to_owned()
        };
        let message = format!("{consumer} takes {}, but {producer} does not output it; {fix}", self.subject(input));
        Some(rules::LINK_MISSING_OUTPUT.finding(message))
    }

    fn compare(&self, input: &Parameter, output: &Parameter) -> [Option<Finding>; 2] {
        let Self { producer, consumer, .. } = self;
        let subject = self.subject(input);
        let has_moved = input.register.is_some() && start(input) != start(output) && !producer.stage.links_by_name();
        let moved = has_moved.then(|| {
            rules::LINK_REGISTER.finding(format!(
                "{consumer} takes {subject} from {}, but {producer} puts it in {}: {}",
                place(input),
                place(output),
                cause::of_misplacement(self, input, output)
            ))
        });

        let (taken, given) = (type_name(input), type_name(output));
        let types = |fix| format!("{consumer} takes {subject} as {taken}, but {producer} outputs it as {given}; {fix}");
        let unwritten = used(input).difference(used(output));
        let mistyped = if !have_one_type(input, output) {
            Some(rules::LINK_TYPE.finding(types("use the same type in both")))
        } else if width(input) > width(output) {
            Some(rules::LINK_COMPONENTS.finding(types("widen the output, or narrow the input")))
        } else if self.is_patch && width(input) < width(output) {
            Some(rules::LINK_PATCH_CONSTANTS.finding(types("use one struct in both")))
        } else if self.knows_writes && !unwritten.is_empty() {
            Some(rules::LINK_NEVER_WRITTEN.finding(format!(
                "{consumer} reads {} of {subject}, which {producer} declares but never writes; give it a value",
                swizzle(unwritten)
            )))
        } else {
            None
        };
        [moved, mistyped]
    }
}

/// Whether the hardware supplies an input that the stage before does not write.
fn is_supplied(kind: SemanticKind, input: &Parameter, stage: ShaderKind) -> bool {
    let is_generated = Availability::of(kind, SignaturePoint::PS_IN).is == Interpretation::GENERATED;
    // FXC gives `SV_SampleIndex` a register. A pixel shader reads the final shading rate, whatever has set it.
    let is_rasterized = is_generated || matches!(kind, SemanticKind::SAMPLE_INDEX | SemanticKind::SHADING_RATE);
    input.register.is_none() || (stage == ShaderKind::PIXEL && is_rasterized)
}
