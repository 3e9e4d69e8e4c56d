//! `RDEF`, on its own and against the program.

use std::collections::{BTreeMap, BTreeSet};

use dxschema_diagnostic::quoted;
use dxschema_fxc::Program;
use dxschema_runtime::definition_values::{BindingType, BufferType, VariableClass};
use dxschema_runtime::resource_definitions::{
    BufferDefinition, MemberDefinition, ResourceDefinitions, TypeDefinition, VariableDefinition,
};
use dxschema_runtime::resources::ResourceKind;
use dxschema_runtime::{Finding, Name, Version};

use crate::generated::fxc_rules as rules;
use dxschema_reflect::fxc::declared_binding;
use dxschema_reflect::reflect::Binding;

/// The offset of a variable that takes no room, such as an interface that nothing uses.
const NOWHERE: u32 = u32::MAX;

pub(super) fn check<'a>(
    definitions: &'a ResourceDefinitions,
    program: Option<&Program>,
) -> impl Iterator<Item = Finding> + 'a {
    let variables = definitions.buffers.iter().enumerate().flat_map(|(row, buffer)| {
        buffer.variables.iter().enumerate().filter_map(move |(own, variable)| {
            Some(variable_finding(buffer, variable)?.at(format!("buffers[{row}].variables[{own}]")))
        })
    });
    let names: BTreeSet<&Name> = definitions.buffers.iter().map(|buffer| &buffer.name).collect();
    let buffers = definitions.bindings.iter().enumerate().filter_map(move |(row, binding)| {
        let is_missing = binding.binding_type == BindingType::CBUFFER && !names.contains(&binding.name);
        let message = || format!("no buffer is named {}", quoted(binding.name.as_bytes()));
        is_missing.then(|| rules::RDEF_BUFFER_MISSING.finding(message()).at(format!("bindings[{row}]")))
    });
    program.and_then(|program| other_profile(definitions, program)).into_iter().chain(variables).chain(buffers)
}

fn other_profile(definitions: &ResourceDefinitions, program: &Program) -> Option<Finding> {
    let model = Version::new(definitions.major_version.into(), definitions.minor_version.into());
    let (field, described, actual) = match definitions.program_type.shader_kind() {
        Some(stage) if stage != program.stage => ("program_type", format!("stage {stage}"), program.stage.to_string()),
        _ if model != program.shader_model => {
            ("major_version", format!("shader model {model}"), program.shader_model.to_string())
        }
        _ => return None,
    };
    Some(
        rules::RDEF_PROGRAM_MISMATCH
            .finding(format!("it is for the {described}, but that of the program is {actual}"))
            .at(field),
    )
}

fn variable_finding(buffer: &BufferDefinition, variable: &VariableDefinition) -> Option<Finding> {
    let &VariableDefinition { byte_offset, size, .. } = variable;
    if buffer.buffer_type == BufferType::INTERFACE_POINTERS || (byte_offset, size) == (NOWHERE, 0) {
        return None;
    }
    let name = || quoted(variable.name.as_bytes());
    if u64::from(byte_offset) + u64::from(size) > buffer.size.into() {
        let (buffer, room) = (quoted(buffer.name.as_bytes()), buffer.size);
        let message = format!("{} has {size} bytes at offset {byte_offset}, but {buffer} has {room}", name());
        return Some(rules::RDEF_VARIABLE_OUTSIDE.finding(message));
    }
    if let Some(member) = member_outside(&variable.definition, buffer.size) {
        let (own, offset, buffer, room) =
            (quoted(member.name.as_bytes()), member.byte_offset, quoted(buffer.name.as_bytes()), buffer.size);
        let message = format!("{} has the member {own} at offset {offset}, but {buffer} has {room} bytes", name());
        return Some(rules::RDEF_VARIABLE_OUTSIDE.finding(message));
    }
    let least = least_size(&variable.definition);
    let message = || format!("{} has {size} bytes, but its type needs at least {least}", name());
    (least > size.into()).then(|| rules::RDEF_VARIABLE_SIZE.finding(message()))
}

/// FXC counts some members from their struct and some from the buffer, so only the buffer's size bounds them all.
/// Decoding has bounded the depth.
fn member_outside(ty: &TypeDefinition, room: u32) -> Option<&MemberDefinition> {
    ty.members.iter().find_map(|member| match least_size(&member.definition) {
        0 => member_outside(&member.definition, room),
        size => (u64::from(member.byte_offset) + size > room.into()).then_some(member),
    })
}

/// The bytes in the numbers of a type, without padding. FXC gives the narrow ones 32 bits too.
fn least_size(ty: &TypeDefinition) -> u64 {
    let is_numeric =
        [VariableClass::SCALAR, VariableClass::VECTOR, VariableClass::MATRIX_ROWS, VariableClass::MATRIX_COLUMNS];
    let bits = ty.base_type.component_type().filter(|_| is_numeric.contains(&ty.class)).and_then(|own| own.bits());
    let factors = [ty.rows, ty.columns, ty.elements.max(1), bits.map_or(0, |bits| u16::from(bits / 8).max(4))];
    factors.into_iter().map(u64::from).product()
}

/// `described` is what reflection makes of the bindings in `definitions`.
pub(super) fn check_bindings<'a>(
    program: &'a Program,
    definitions: &'a ResourceDefinitions,
    described: &'a [Binding],
) -> impl Iterator<Item = Finding> + 'a {
    let by_place: BTreeMap<_, _> = described.iter().map(|own| ((own.class, own.space, own.register), own)).collect();
    // FXC lets buffers share a name.
    let mut sizes = BTreeMap::<&[u8], u32>::new();
    for buffer in &definitions.buffers {
        let size = sizes.entry(buffer.name.as_bytes()).or_default();
        *size = buffer.size.max(*size);
    }
    program.instructions.iter().enumerate().filter_map(move |(index, instruction)| {
        let declared = declared_binding(instruction)?;
        let (class, space) = (declared.class, declared.space);
        let nearest = by_place.range((class, space, 0)..=(class, space, declared.register)).next_back();
        let Some((_, &own)) = nearest.filter(|(_, own)| declared.register <= own.last_register()) else {
            return Some(program.finding(rules::RDEF_BINDING_MISSING, index, "RDEF has no binding there"));
        };
        let difference = difference(&declared, own, sizes.get(own.name.as_bytes()).copied(), program.has_ranges())?;
        Some(program.finding(rules::RDEF_BINDING_MISMATCH, index, format!("in RDEF, `{:.64}` {difference}", own.name)))
    })
}

/// Where `own` differs from a declaration, as the rest of a sentence about it.
fn difference(declared: &Binding, own: &Binding, size: Option<u32>, has_ranges: bool) -> Option<String> {
    let kind = if own.kind == ResourceKind::TBUFFER { ResourceKind::TYPED_BUFFER } else { own.kind };
    let bounds = |binding: &Binding| (binding.register, binding.last_register());
    if kind != declared.kind {
        return Some(format!("is a {}", own.kind));
    }
    if has_ranges && bounds(own) != bounds(declared) {
        let count = own.count.map_or("no end".to_owned(), |count| format!("a count of {count}"));
        return Some(format!("starts at register {}, and has {count}", own.register));
    }
    let stride = own.stride.filter(|_| own.stride != declared.stride).map(|stride| format!("has a stride of {stride}"));
    let numbers =
        own.component_type.filter(|_| own.component_type != declared.component_type).map(|ty| format!("gives {ty}"));
    let sampler =
        own.sampler.filter(|_| own.sampler != declared.sampler).map(|kind| format!("is a sampler of the kind {kind}"));
    let size = size.filter(|&size| declared.size > Some(size)).map(|size| format!("has only {size} bytes"));
    stride.or(numbers).or(sampler).or(size)
}
