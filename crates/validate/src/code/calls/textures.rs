//! The coordinates and offsets that an operation gives a texture. Those that the texture lacks must be `undef`.

use std::ops::{Range, RangeInclusive};

use dxschema_runtime::resources::ResourceClass;

use super::Invocation;
use crate::code::context::since;
use crate::generated::code_addressing::Addressing;
use crate::generated::code_resources as rules;

/// What four bits hold, as in Direct3D 11's bytecode.
const IMMEDIATE_OFFSETS: RangeInclusive<i64> = -8..=7;

/// The operands are a texture, a sampler, four coordinates and three offsets.
pub(super) fn sample(it: Invocation<'_, '_>) {
    if let Some(count) = addressing(it).coordinates() {
        coordinates(it, 2..6, count);
        offsets(it, 6..9);
    }
}

/// The same with two offsets, which may be computed.
pub(super) fn gather(it: Invocation<'_, '_>) {
    let Some(count) = addressing(it).coordinates() else { return };
    coordinates(it, 2..6, count);
    if addressing(it).offsets() == Some(0) {
        (6..8).filter(|&operand| !it.is_undef(operand)).for_each(|operand| extra_offset(it, operand));
    } else if !it.is_undef(6) && it.is_undef(7) {
        missing_offset(it, 7);
    }
}

/// The operands are a texture, a sampler and three coordinates.
pub(super) fn level(it: Invocation<'_, '_>) {
    if let Some(count) = addressing(it).directions() {
        coordinates(it, 2..5, count);
    }
}

/// The operands are a texture, a level or sample, three coordinates and three offsets.
pub(super) fn load(it: Invocation<'_, '_>) {
    let Some(resource) = it.resource else { return };
    let (kind, is_uav) = (resource.kind(), resource.class() == Some(ResourceClass::UAV));
    if kind.is_multisampled() && it.is_undef(1) {
        it.fault(rules::LOAD_SAMPLE_MISSING, 1, format!("is `undef`, but must name a sample of the {kind}"));
    } else if is_uav && !kind.is_multisampled() && !it.is_undef(1) {
        it.fault(rules::LOAD_LEVEL_ON_UAV, 1, "must be `undef`, since a UAV has one level");
    }
    match (5..8).find(|&operand| !it.is_undef(operand)) {
        Some(operand) if is_uav => it.fault(rules::LOAD_OFFSET_ON_UAV, operand, "must be `undef` for a UAV"),
        Some(_) => offsets(it, 5..8),
        None => {}
    }
}

/// An unknown resource has none of the columns.
fn addressing(it: Invocation<'_, '_>) -> Addressing {
    Addressing(it.resource.unwrap_or_default().kind().0)
}

fn coordinates(it: Invocation<'_, '_>, operands: Range<usize>, count: u8) {
    for (operand, axis) in operands.zip(0..).filter(|&(operand, axis)| it.is_undef(operand) == (axis < count)) {
        let (rule, problem) = if axis < count {
            (rules::COORDINATE_MISSING, "is `undef`, but")
        } else {
            (rules::COORDINATE_EXTRA, "must be `undef`, since")
        };
        it.fault(rule, operand, format!("{problem} a {} takes {count} of these coordinates", addressing(it)));
    }
}

/// The first offset says whether there are any. DXC lets even a cube have that one.
fn offsets(it: Invocation<'_, '_>, operands: Range<usize>) {
    let Some(count) = addressing(it).offsets() else { return };
    let has_offsets = !it.is_undef(operands.start);
    for (operand, axis) in operands.zip(0..) {
        let is_immediate =
            || it.module.signed(it.call.arguments[operand]).is_some_and(|offset| IMMEDIATE_OFFSETS.contains(&offset));
        match (axis < count.max(1), it.is_undef(operand)) {
            (false, false) => extra_offset(it, operand),
            (true, true) if has_offsets => missing_offset(it, operand),
            (true, false) if has_offsets && !it.has(since::COMPUTED_OFFSETS) && !is_immediate() => {
                let (least, most, model) =
                    (IMMEDIATE_OFFSETS.start(), IMMEDIATE_OFFSETS.end(), since::COMPUTED_OFFSETS);
                it.fault(
                    rules::TEXEL_OFFSET_OUT_OF_RANGE,
                    operand,
                    format!("must be a constant from {least} to {most} before shader model {model}"),
                );
            }
            _ => {}
        }
    }
}

fn extra_offset(it: Invocation<'_, '_>, operand: usize) {
    it.fault(
        rules::TEXEL_OFFSET_EXTRA,
        operand,
        format!("must be `undef`, since a {} has no such offset", addressing(it)),
    );
}

fn missing_offset(it: Invocation<'_, '_>, operand: usize) {
    it.fault(rules::TEXEL_OFFSET_MISSING, operand, "is `undef`, although the first offset is not");
}
