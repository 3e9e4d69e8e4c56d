//! Loads and stores of buffers, the masks of all stores, and counters.

use std::collections::BTreeMap;

use dxschema_dxil::operation::{Handle, HandleSource, OperandType, Operation, Purpose};
use dxschema_dxil::{Instruction, TypeId, op};
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_runtime::shader_models::Capability;

use super::Invocation;
use super::handles::describe;
use crate::generated::code_resources as rules;

/// The bytes in a row of a constant buffer.
const ROW: i32 = 16;

pub(super) fn address(it: Invocation<'_, '_>) {
    let address = it.call.operand(Purpose::POSITION).or_else(|| it.call.operand(Purpose::COORDINATE));
    if let Some(address) = address.filter(|&address| it.is_undef(address)) {
        it.fault(rules::ADDRESS_UNDEFINED, address, "is `undef`, so any place may be accessed; set the variable first");
    }
}

/// `component` is what is moved.
pub(super) fn access(it: Invocation<'_, '_>, component: Option<TypeId>) {
    if component.is_some_and(|ty| it.module[ty].bits() == Some(64)) {
        it.needs(Capability::WIDE_RAW_ACCESS.since(), rules::BUFFER_ACCESS_TOO_WIDE, "moving 64-bit components");
    }
    let Some(offset) = it.call.operand(Purpose::ELEMENT_OFFSET) else { return };
    match (it.resource.unwrap_or_default().kind(), it.is_undef(offset)) {
        (ResourceKind::STRUCTURED_BUFFER, true) => {
            it.fault(
                rules::BUFFER_OFFSET_MISSING,
                offset,
                "is `undef`, but a structured buffer needs an offset into its element",
            );
        }
        (kind @ (ResourceKind::RAW_BUFFER | ResourceKind::TYPED_BUFFER | ResourceKind::TBUFFER), false) => {
            it.fault(
                rules::BUFFER_OFFSET_EXTRA,
                offset,
                format!("must be `undef`, since a {kind} is addressed by one number"),
            );
        }
        _ => {}
    }
}

pub(super) fn store(it: Invocation<'_, '_>) {
    access(it, it.call.operand(Purpose::STORED).map(|stored| it.module.type_of(stored.value)));
    let is_typed =
        [ResourceKind::TYPED_BUFFER, ResourceKind::TBUFFER].contains(&it.resource.unwrap_or_default().kind());
    mask(it, is_typed && it.call.operation == Operation::BUFFER_STORE);
}

/// A store's mask selects exactly the values that are defined.
pub(super) fn mask(it: Invocation<'_, '_>, is_typed: bool) {
    let Some((operand, mask)) = it.constant(Purpose::MASK) else { return };
    if is_typed && mask != 0b1111 {
        it.fault(rules::STORE_MASK_PARTIAL, operand, format!("is {mask}, but must be 15 for a resource with a format"));
    }
    if ![0b1, 0b11, 0b111, 0b1111].contains(&mask) {
        it.fault(rules::STORE_MASK_GAP, operand, format!("is {mask}, but must be 1, 3, 7 or 15"));
    }
    let values = it.call.operands(Purpose::STORED).zip(0..).map(|(value, bit)| (value, mask >> bit & 1 == 1));
    if let Some((value, _)) = values.clone().find(|&(value, is_selected)| is_selected && it.is_undef(value)) {
        it.fault(rules::STORED_VALUE_UNDEFINED, value, format!("is `undef`, but the mask {mask} stores it"));
    } else if let Some((value, _)) = values.clone().find(|&(value, is_selected)| !is_selected && !it.is_undef(value)) {
        it.fault(rules::STORE_MASK_MISMATCH, value, format!("must be `undef`, since the mask {mask} leaves it out"));
    }
}

/// DXC looks at a load only if its position is a constant, and reckons in signed words.
pub(super) fn constants(it: Invocation<'_, '_>) {
    let (Some(resource), Some(handle)) = (it.resource, it.call.operand(Purpose::RESOURCE)) else { return };
    let Some((operand, position)) = it.constant(Purpose::POSITION) else { return };
    let unit = if it.call.operation == Operation::CBUFFER_LOAD_LEGACY { ROW } else { 1 };
    let (offset, size) = ((position as i32).wrapping_mul(unit), resource.detail() as i32);
    if resource.class() != Some(ResourceClass::CBV) {
        it.fault(
            rules::CONSTANTS_NOT_CBUFFER,
            handle,
            format!("is {}, but must be a constant buffer", describe(resource)),
        );
    } else if size > 0 && offset >= size {
        it.fault(
            rules::CONSTANTS_OUT_OF_BOUNDS,
            operand,
            format!("is {position}, which starts at byte {offset} of a buffer of {size}"),
        );
    }
}

pub(super) fn status(it: Invocation<'_, '_>) {
    let (module, Some(op::CheckAccessFullyMapped { status })) = (it.module, it.call.named_view()) else { return };
    if let Some(Instruction::ExtractValue { aggregate, indices }) = module.definition(status.value)
        && let (ty, &[index @ (1 | 4)]) = (module.type_of(*aggregate), indices.as_slice())
        && module[ty].length() == Some(u64::from(index) + 1)
        && OperandType::LOADED_T.matches(module, ty, module[ty].member(0).as_slice(), it.precision)
    {
        return;
    }
    it.fault(rules::STATUS_NOT_FROM_LOAD, status, "must be the last field of what a load or a sample returns");
}

/// For the id of each buffer whose counter has been updated, whether that was upwards.
#[derive(Default)]
pub(super) struct Counters(BTreeMap<u64, bool>);

impl Counters {
    pub fn check(&mut self, it: Invocation<'_, '_>) {
        if let Some(op::BufferUpdateCounter { uav, inc }) = it.call.named_view()
            && let Handle { properties: None, source: HandleSource::Id { id, .. }, .. } =
                Handle::of(it.module, uav.value)
            && let (Some(id), Some(step)) = (it.module.unsigned(id), it.number(inc))
            && *self.0.entry(id).or_insert(step == 1) != (step == 1)
        {
            it.fault(rules::COUNTER_BOTH_WAYS, inc, "moves the counter the other way than an earlier call does");
        }
    }
}
