//! Builds a root signature from what shaders bind.

use std::collections::BTreeMap;

use dxschema_runtime::Part;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::root_signature::{
    DescriptorRange, DescriptorTable, RootDescriptor, RootParameter, RootPayload, RootSignature,
};
use dxschema_runtime::root_signature_values::{
    DescriptorRangeFlags, RootParameterType, RootSignatureFlags, ShaderVisibility,
};
use dxschema_runtime::semantics::SystemValue;

use super::check;
use super::entries::{Registers, visibility_of};
use crate::generated::root_signature_rules::Heap;
use dxschema_reflect::reflect::{Binding, EntryPoint, Reflection};

dxschema_diagnostic::message_error! {
    /// Why no root signature can serve the shaders, such as a binding in a space that the system reserves.
    pub struct DeriveError;
}

/// A small root signature, of version 1.1, that serves all of `shaders`.
///
/// A constant buffer is a root descriptor. All else lies in one table of views and one of samplers for each visibility,
/// but an unbounded array has a table to itself. If that passes Direct3D's 64 words, the constant buffers move into the
/// tables, and then the unbounded arrays share tables, each at offset 0. [`slots`](super::slots()) says what went where.
///
/// ```
/// use dxschema_reflect::Reflection;
/// use dxschema_root_signature::{self as root_signature, Slot};
///
/// # let read = |name: &str| std::fs::read(format!("{}/../../examples/renderer/shaders/{name}", env!("CARGO_MANIFEST_DIR")));
/// let (vertex, pixel) = (Reflection::parse(&read("lit_vs.dxil")?)?, Reflection::parse(&read("lit_ps.dxil")?)?);
/// let root = root_signature::derive([&vertex, &pixel])?;
/// for (binding, slot) in pixel.bindings.iter().zip(root_signature::slots(&root, &pixel)) {
///     println!("{} is set through root parameter {:?}", binding.name, slot.and_then(Slot::parameter));
///     # assert!(slot.is_some());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn derive<'a>(shaders: impl IntoIterator<Item = &'a Reflection>) -> Result<RootSignature, DeriveError> {
    let with_embedded = shaders.into_iter().flat_map(|shader| std::iter::once(shader).chain(&shader.embedded));
    let stages: Vec<_> = with_embedded.filter_map(|shader| Some((shader.stage?, shader))).collect();
    let needs = needs(&stages);
    let mut signature = RootSignature::default();
    signature.flags = flags(&stages);
    let mut findings = Vec::new();
    for thrift in [Thrift::None, Thrift::BuffersInTables, Thrift::SharedUnboundedTables] {
        signature.parameters = parameters(&needs, thrift);
        findings = [signature.check(), check(&signature)].concat();
        if findings.is_empty() {
            return Ok(signature);
        }
    }
    Err(DeriveError::new(format_args!("no valid root signature holds these bindings: {}", findings[0].message)))
}

/// What is given up to save words. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Thrift {
    None,
    BuffersInTables,
    SharedUnboundedTables,
}

/// Registers that must lie within one entry.
#[derive(Clone, Copy)]
struct Need<'a> {
    registers: Registers,
    visibility: ShaderVisibility,
    binding: &'a Binding,
}

/// What the stages bind, in the order of the registers, such that no stage sees a register twice.
fn needs<'a>(stages: &[(ShaderKind, &'a Reflection)]) -> Vec<Need<'a>> {
    let mut needs = Vec::new();
    for &(stage, shader) in stages {
        let need =
            |binding| Some(Need { registers: Registers::of(binding)?, visibility: visibility_of(stage), binding });
        needs.extend(shader.bindings.iter().filter_map(need));
    }
    let order = |Need { registers, .. }: &Need<'_>| (registers.class, registers.space, registers.first);
    needs.sort_by_key(order);

    let mut apart = Vec::new();
    for (whole, group) in overlapping(&needs) {
        // Stages number their registers apart, so only a name shows that two of them mean one resource.
        let identity = |need: &Need<'a>| (&need.binding.name, need.binding.kind, need.registers);
        let is_one_resource = !whole.binding.name.is_empty() && group.iter().all(|it| identity(it) == identity(&whole));
        if group.iter().all(|need| need.visibility == whole.visibility) {
            apart.push(whole);
        } else if is_one_resource || group.iter().any(|need| need.visibility == ShaderVisibility::ALL) {
            apart.push(Need { visibility: ShaderVisibility::ALL, ..whole });
        } else {
            for &visibility in ShaderVisibility::values() {
                let own: Vec<_> = group.iter().filter(|need| need.visibility == visibility).copied().collect();
                apart.extend(overlapping(&own).map(|(whole, _)| whole));
            }
        }
    }
    apart
}

/// The runs of sorted needs that share registers, each with its first need stretched over all of it.
fn overlapping<'a, 'n>(mut needs: &'n [Need<'a>]) -> impl Iterator<Item = (Need<'a>, &'n [Need<'a>])> {
    std::iter::from_fn(move || {
        let mut whole = *needs.first()?;
        let joins = |Need { registers: next, .. }: &&Need<'_>| {
            let held = &mut whole.registers;
            let joins = (next.class, next.space) == (held.class, held.space) && next.first <= held.last;
            held.last = if joins { held.last.max(next.last) } else { held.last };
            joins
        };
        let count = needs.iter().take_while(joins).count();
        Some((whole, needs.split_off(..count)?))
    })
}

fn parameters(needs: &[Need<'_>], thrift: Thrift) -> Vec<RootParameter> {
    let mut parameters = Vec::new();
    // An unbounded range has a number, since no range can follow it in a table.
    let mut tables: BTreeMap<(Option<usize>, bool, ShaderVisibility), DescriptorTable> = BTreeMap::new();
    for (number, &Need { registers, visibility, .. }) in needs.iter().enumerate() {
        if thrift == Thrift::None && registers.class == ResourceClass::CBV && registers.first == registers.last {
            parameters.push(parameter(RootParameterType::CBV, visibility, root_descriptor(registers)));
            continue;
        }
        let is_shared = thrift == Thrift::SharedUnboundedTables;
        let own = registers.is_unbounded().then_some(if is_shared { 0 } else { number });
        append(tables.entry((own, registers.class == ResourceClass::SAMPLER, visibility)).or_default(), registers);
    }
    let table = |((_, _, visibility), table)| {
        parameter(RootParameterType::DESCRIPTOR_TABLE, visibility, RootPayload::Table(table))
    };
    parameters.extend(tables.into_iter().map(table));
    parameters
}

fn parameter(kind: RootParameterType, visibility: ShaderVisibility, payload: RootPayload) -> RootParameter {
    let mut parameter = RootParameter::default();
    (parameter.parameter_type, parameter.visibility, parameter.payload) = (kind, visibility, payload);
    parameter
}

fn root_descriptor(registers: Registers) -> RootPayload {
    let mut descriptor = RootDescriptor::default();
    (descriptor.register, descriptor.space) = (registers.first, registers.space);
    descriptor.flags = Some(Default::default());
    RootPayload::Descriptor(descriptor)
}

/// Adds a range, or lengthens the last one if `registers` continue it.
fn append(table: &mut DescriptorTable, registers: Registers) {
    let Registers { class, space, first, last } = registers;
    let mut range = DescriptorRange::default();
    (range.class, range.space, range.base_register) = (class, space, first);
    if registers.is_unbounded() {
        // Static descriptors must all be valid, which those of an unbounded array seldom are.
        (range.count, range.table_offset) = (None, Some(0));
        range.flags = Some(DescriptorRangeFlags::DESCRIPTORS_VOLATILE);
    } else if let Some(before) = table.ranges.last_mut()
        && (before.class, before.space, before.count) == (class, space, first.checked_sub(before.base_register))
    {
        return before.count = Some(last - before.base_register + 1);
    } else {
        (range.count, range.flags) = (Some(last - first + 1), Some(Default::default()));
    }
    table.ranges.push(range);
}

fn flags(stages: &[(ShaderKind, &Reflection)]) -> RootSignatureFlags {
    let mut flags = RootSignatureFlags::empty();
    let mut wanted = RootSignatureFlags::empty();
    for &(stage, shader) in stages {
        let heaps = Heap::values().iter().filter(|heap| shader.features.contains(heap.feature()));
        let heaps = heaps.fold(RootSignatureFlags::empty(), |all, heap| all | heap.root_flag());
        flags |= heaps;
        if shader.entry_points.iter().any(reads_vertex_buffers) {
            flags |= RootSignatureFlags::ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT;
        }
        if !shader.bindings.is_empty() || !heaps.is_empty() {
            wanted |= visibility_of(stage).denied_by();
        }
    }
    // A library may hold any stage, and denying access means nothing to a compute shader.
    let visibilities = || stages.iter().map(|&(stage, _)| visibility_of(stage));
    if visibilities().all(|visibility| visibility != ShaderVisibility::ALL) {
        // A runtime from before mesh shaders refuses the flags that name their stages.
        let is_mesh = |visibility| [ShaderVisibility::AMPLIFICATION, ShaderVisibility::MESH].contains(&visibility);
        let known = ShaderVisibility::values().iter().filter(|&&it| !is_mesh(it) || visibilities().any(is_mesh));
        flags = known.fold(flags, |flags, visibility| flags | visibility.denied_by().difference(wanted));
    }
    flags
}

fn reads_vertex_buffers(point: &EntryPoint) -> bool {
    let is_generated = |value| [SystemValue::VERTEX_ID, SystemValue::INSTANCE_ID].contains(&value);
    point.stage == ShaderKind::VERTEX && point.inputs.iter().any(|input| !is_generated(input.system_value))
}
