//! The coordinates and offsets that an operation gives a texture. Those that the texture lacks must be `undef`.

use std::ops::RangeInclusive;

use dxschema_dxil::op;
use dxschema_dxil::operation::{NamedValue, Purpose};
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_runtime::shader_models::Capability;

use super::Invocation;
use crate::generated::code_addressing::Addressing;
use crate::generated::code_resources as rules;

/// What four bits hold, as in Direct3D 11's bytecode.
const IMMEDIATE_OFFSETS: RangeInclusive<i64> = -8..=7;

pub(super) fn sample(it: Invocation<'_, '_>) {
    if let Some(count) = resource_kind(it).coordinates() {
        coordinates(it, count);
        offsets(it);
    }
}

/// A gather has two offsets, which may be computed.
pub(super) fn gather(it: Invocation<'_, '_>) {
    let Some(count) = resource_kind(it).coordinates() else { return };
    coordinates(it, count);
    let mut offsets = it.call.operands(Purpose::TEXEL_OFFSET);
    if resource_kind(it).offsets() == Some(0) {
        offsets.filter(|&offset| !it.is_undef(offset)).for_each(|offset| extra_offset(it, offset));
    } else if offsets.next().is_some_and(|first| !it.is_undef(first)) {
        offsets.filter(|&offset| it.is_undef(offset)).for_each(|offset| missing_offset(it, offset));
    }
}

pub(super) fn level(it: Invocation<'_, '_>) {
    if let Some(count) = resource_kind(it).directions() {
        coordinates(it, count);
    }
}

pub(super) fn load(it: Invocation<'_, '_>) {
    let Some(op::TextureLoad { mip_level_or_sample_count: level, .. }) = it.call.named_view() else { return };
    let Some(resource) = it.resource else { return };
    let (kind, is_uav) = (resource.kind(), resource.class() == Some(ResourceClass::UAV));
    if kind.is_multisampled() && it.is_undef(level) {
        it.fault(rules::LOAD_SAMPLE_MISSING, level, format!("is `undef`, but must name a sample of the {kind}"));
    } else if is_uav && !kind.is_multisampled() && !it.is_undef(level) {
        it.fault(rules::LOAD_LEVEL_ON_UAV, level, "must be `undef`, since a UAV has one level");
    }
    match it.call.operands(Purpose::TEXEL_OFFSET).find(|&offset| !it.is_undef(offset)) {
        Some(offset) if is_uav => it.fault(rules::LOAD_OFFSET_ON_UAV, offset, "must be `undef` for a UAV"),
        Some(_) => offsets(it),
        None => {}
    }
}

/// An unknown resource has none of the columns.
fn resource_kind(it: Invocation<'_, '_>) -> ResourceKind {
    it.resource.unwrap_or_default().kind()
}

fn coordinates(it: Invocation<'_, '_>, count: u8) {
    let operands = it.call.operands(Purpose::COORDINATE);
    for (operand, axis) in operands.zip(0..).filter(|&(operand, axis)| it.is_undef(operand) == (axis < count)) {
        let (rule, problem) = if axis < count {
            (rules::COORDINATE_MISSING, "is `undef`, but")
        } else {
            (rules::COORDINATE_EXTRA, "must be `undef`, since")
        };
        it.fault(rule, operand, format!("{problem} a {} takes {count} of these coordinates", resource_kind(it)));
    }
}

/// The first offset says whether there are any. DXC lets even a cube have that one.
fn offsets(it: Invocation<'_, '_>) {
    let Some(count) = resource_kind(it).offsets() else { return };
    let operands = it.call.operands(Purpose::TEXEL_OFFSET);
    let has_offsets = operands.clone().next().is_some_and(|first| !it.is_undef(first));
    for (operand, axis) in operands.zip(0..) {
        let is_immediate = || it.module.signed(operand.value).is_some_and(|offset| IMMEDIATE_OFFSETS.contains(&offset));
        match (axis < count.max(1), it.is_undef(operand)) {
            (false, false) => extra_offset(it, operand),
            (true, true) if has_offsets => missing_offset(it, operand),
            (true, false) if has_offsets && !it.has(Capability::COMPUTED_OFFSETS.since()) && !is_immediate() => {
                let (least, most, model) =
                    (IMMEDIATE_OFFSETS.start(), IMMEDIATE_OFFSETS.end(), Capability::COMPUTED_OFFSETS.since());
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

fn extra_offset(it: Invocation<'_, '_>, operand: NamedValue) {
    it.fault(
        rules::TEXEL_OFFSET_EXTRA,
        operand,
        format!("must be `undef`, since a {} has no such offset", resource_kind(it)),
    );
}

fn missing_offset(it: Invocation<'_, '_>, operand: NamedValue) {
    it.fault(rules::TEXEL_OFFSET_MISSING, operand, "is `undef`, although the first offset is not");
}
