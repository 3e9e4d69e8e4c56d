//! Whether a compiled shader's signature is legal, as DXC's validator judges it.

use dxschema::components::ComponentType;
use dxschema::semantics::{SemanticKind, SignatureKind, SignaturePoint};
use dxschema::shader_flags::ModuleFlags;
use dxschema::varyings::{self, Checker, MAX_ELEMENTS, Options, Problem, ROWS, Start};
use dxschema::{Finding, Rule};

use crate::elements::Element;
use crate::generated::signature_rules as rules;
use crate::metadata::{Entry, Metadata};
use crate::validator::{Behaviour, Validator};

/// The findings for an entry point's three signatures, each located as in `VSOut[2]`.
pub(crate) fn check_entry(metadata: &Metadata, entry: &Entry) -> Vec<Finding> {
    let (stage, mut findings) = (entry.point.stage, Vec::new());
    for (&kind, elements) in SignatureKind::values().iter().zip(&entry.signatures) {
        if let Some(point) = SignaturePoint::of(stage, kind) {
            let mut options = Options::new(point);
            options.shader_model = metadata.shader_model;
            options.native_16bit = metadata.flags.contains(ModuleFlags::NATIVE_LOW_PRECISION_MODE);
            options.domain = entry.point.tessellation.as_ref().map(|state| state.domain);
            findings.extend(check(elements, options, metadata.validator));
        } else if !elements.is_empty() {
            let message = format!("a {stage} shader has no {kind} signature, but its metadata lists one");
            findings.push(rules::SIGNATURE_SEMANTIC_UNAVAILABLE.finding(message));
        }
    }
    findings
}

/// The findings for one signature, those of [`Element::check`] among them.
pub(crate) fn check(elements: &[Element], options: Options, validator: Validator) -> Vec<Finding> {
    let stream_count = if options.point == SignaturePoint::GS_OUT { 4 } else { 1 };
    // Each element is compared with all before it.
    if elements.len() > stream_count * MAX_ELEMENTS {
        let message = format!("{} elements cannot fit in {ROWS} rows", elements.len());
        return vec![rules::SIGNATURE_OUT_OF_RANGE.finding(message).at(options.point.to_string())];
    }
    let names: Vec<String> = elements.iter().map(|element| element.name.to_string()).collect();
    let mut streams = vec![(Checker::new(options), Vec::new()); stream_count];
    let mut findings = Vec::new();
    for (at, (element, name)) in elements.iter().zip(&names).enumerate() {
        let mut own = element.check();
        if own.is_empty() {
            own.extend(match (streams.get_mut(element.stream as usize), to_checked(element, name, validator)) {
                (None, _) => Some(rules::SIGNATURE_STREAM.finding(format!(
                    "`{name}` is in stream {}, but only a geometry shader's output has several",
                    element.stream
                ))),
                (_, None) => Some(rules::SIGNATURE_OUT_OF_RANGE.finding(format!("`{name}` has more than {ROWS} rows"))),
                (Some((checker, earlier)), Some(element)) => {
                    earlier.push(element);
                    checker.check_last(earlier).err().map(|error| rule(error.problem).finding(error.to_string()))
                }
            });
        }
        findings.extend(own.into_iter().map(|finding| finding.at(format!("{}[{at}]", options.point))));
    }
    findings
}

fn to_checked<'a>(element: &Element, name: &'a str, validator: Validator) -> Option<varyings::Element<'a>> {
    let mut checked = varyings::Element::new(name);
    checked.kind = element.kind;
    checked.component_type = match (element.kind, element.component_type) {
        (SemanticKind::IS_FRONT_FACE, ComponentType::I1) if !validator.has(Behaviour::FRONT_FACE_IS_UINT) => {
            ComponentType::U32
        }
        (_, component) => component,
    };
    checked.interpolation = element.interpolation;
    checked.columns = element.columns;
    checked.start = element.start_row.zip(element.start_column).map(|(row, column)| Start { row, column });
    element.indices.iter().all(|&index| checked.push_row(index)).then_some(checked)
}

fn rule(problem: Problem<'_>) -> Rule {
    use Problem::*;
    match problem {
        NoSemantic | SemanticLength | WrongKind => rules::SIGNATURE_SEMANTIC_NAME,
        NotAvailable => rules::SIGNATURE_SEMANTIC_UNAVAILABLE,
        IndexTooHigh(_) => rules::SIGNATURE_SEMANTIC_INDEX,
        Duplicate { .. } | RepeatedIndex(_) => rules::SIGNATURE_SEMANTIC_DUPLICATE,
        Excluded(_) | SamePerspective => rules::SIGNATURE_SEMANTICS_EXCLUSIVE,
        UnsupportedType | WideType | WrongType(_) | SeveralRows => rules::SIGNATURE_ELEMENT_TYPE,
        TessFactorRows => rules::SIGNATURE_TESSELLATION_FACTORS,
        ContradictoryModifiers | InterpolatedInteger | InterpolatedPrimitive | NeedsInterpolation | NeedsNoMode => {
            rules::SIGNATURE_INTERPOLATION
        }
        NoRoom | OutOfRange => rules::SIGNATURE_OUT_OF_RANGE,
        ClipCullRows => rules::SIGNATURE_CLIP_CULL_ROWS,
        Overlap => rules::SIGNATURE_OVERLAP,
        OutOfOrder | MixedInterpolation | MixedWidths | SharesIndexedRow => rules::SIGNATURE_ROW_SHARING,
        _ => rules::SIGNATURE_ALLOCATION,
    }
}

#[cfg(test)]
mod tests;
