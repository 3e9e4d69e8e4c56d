//! What a function looks like from outside: whether it has a body, its parameters and its attributes.

use std::cell::LazyCell;

use dxschema_dxil::operation::is_operation;
use dxschema_dxil::verify::At;
use dxschema_dxil::verify::{Intrinsic, intrinsic, is_intrinsic};
use dxschema_dxil::{Attribute, FunctionId, Module, Place, Type, TypeId};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_models::Capability;
use dxschema_runtime::{NameRef, Rule};

use super::context::Code;
use super::types::without_arrays;
use crate::generated::code_functions as rules;
use crate::generated::code_instructions::ATTACHMENT_UNKNOWN;
use crate::generated::code_objects::ObjectType;

pub(super) fn check(code: &Code<'_>) {
    let module = code.module;
    let holds_object = LazyCell::new(|| types_with_objects(code));
    for function in module.functions() {
        let at = At::Function(function);
        if module[function].is_defined() {
            parameters(code, function);
        } else {
            declaration(code, function);
            if is_intrinsic(module, function) || takes_opcode(module, function) {
                continue;
            }
        }
        let (result, parameters) = module.signature(function);
        let is_object =
            |ty: &&TypeId| module[**ty].bits().is_none() && **ty != TypeId::VOID && holds_object[ty.index()];
        if let Some(&ty) = parameters.iter().chain([&result]).find(is_object) {
            let message = format!("{} holds an object, which only inlining can pass on", code.findings.ty(ty));
            code.findings.add(rules::FUNCTION_PASSES_OBJECT, at, message);
        }
        if !code.is_library {
            attributes(code, function);
        }
        for attachment in &module[function].attachments {
            let message =
                format!("it has `!{}`, but a function can have no metadata", module.attachment_name(attachment.kind));
            code.findings.add(ATTACHMENT_UNKNOWN, at, message);
        }
    }
}

/// Whether calls to a function are DXIL operations.
#[inline]
pub(super) fn takes_opcode(module: &Module, function: FunctionId) -> bool {
    is_operation(module, function) && !module[function].is_defined() && !module.signature(function).1.is_empty()
}

pub(super) fn is_lifetime_marker(module: &Module, function: FunctionId) -> bool {
    matches!(intrinsic(module, function), Some(Intrinsic::LIFETIME_START | Intrinsic::LIFETIME_END))
}

fn declaration(code: &Code<'_>, function: FunctionId) {
    let report = |rule, message: &str| code.findings.add(rule, At::Function(function), message);
    if Some(code.metadata.dxil_version) >= Capability::LIFETIME_MARKERS.model().dxil_version()
        && is_lifetime_marker(code.module, function)
    {
        return;
    }
    if !code.is_library && !takes_opcode(code.module, function) {
        report(
            rules::FUNCTION_UNDEFINED,
            "it has no body and is no DXIL operation, which only a library can leave to the linker",
        );
    } else if code.analysed.calls.callers(function).len() == 0 && code.analyses.uses().users(function).len() == 0 {
        report(rules::FUNCTION_UNUSED, "it is declared, but nothing calls it");
    } else if code.is_stored(function) {
        report(rules::FUNCTION_ADDRESS_TAKEN, "its address is used, but it can only be called");
    }
}

/// What a ray tracing stage takes, and the rule that each of those is a struct.
fn stage_parameters(stage: ShaderKind) -> &'static [(&'static str, Rule)] {
    const PAYLOAD: (&str, Rule) = ("payload", rules::ENTRY_PAYLOAD_NOT_STRUCT);
    match stage {
        ShaderKind::ANY_HIT | ShaderKind::CLOSEST_HIT => &[PAYLOAD, ("attributes", rules::ENTRY_ATTRIBUTES_NOT_STRUCT)],
        ShaderKind::MISS => &[PAYLOAD],
        ShaderKind::CALLABLE => &[("parameters", rules::ENTRY_PARAMETER_NOT_STRUCT)],
        _ => &[],
    }
}

fn parameters(code: &Code<'_>, function: FunctionId) {
    let (module, findings) = (code.module, &code.findings);
    let report = |rule, message: String| findings.add(rule, At::Function(function), message);
    let (result, parameters) = module.signature(function);
    let target = |ty: TypeId| module[ty].pointee().unwrap_or(ty);
    let is_struct = |ty| matches!(module[ty], Type::Struct { .. } | Type::Opaque { .. });
    let stage = code.entry(function).map(|entry| entry.point.stage);
    let expected = stage.map_or(&[][..], stage_parameters);
    if stage.is_some() || code.hulls(function).next().is_some() {
        if result != TypeId::VOID {
            report(rules::ENTRY_RETURNS_VALUE, format!("it returns {}, but must return `void`", findings.ty(result)));
        }
        if parameters.len() > expected.len() {
            let rule = if expected.is_empty() { rules::ENTRY_TAKES_PARAMETERS } else { rules::ENTRY_PARAMETER_EXTRA };
            report(
                rule,
                format!("the number of its parameters is {}, but must be {}", parameters.len(), expected.len()),
            );
        }
    }
    for (index, &(name, rule)) in expected.iter().enumerate() {
        match parameters.get(index) {
            None => report(rules::ENTRY_PARAMETER_MISSING, format!("it lacks parameter {index}, for the {name}")),
            Some(&ty) if !is_struct(target(ty)) => {
                report(rule, format!("the {name} must be a struct, not {}", findings.ty(ty)))
            }
            Some(_) => {}
        }
    }
    let own_struct = parameters.iter().find(|&&ty| is_struct(without_arrays(code, target(ty))));
    if let Some(&ty) = own_struct.filter(|_| !code.is_library && expected.is_empty()) {
        report(
            rules::FUNCTION_PASSES_STRUCT,
            format!("it takes {}, whose members must be passed one by one", findings.ty(ty)),
        );
    }
}

fn attributes(code: &Code<'_>, function: FunctionId) {
    for attribute in code.module[code.module[function].attributes].at(Place::FUNCTION) {
        let Attribute::Text { key, value } = attribute else { continue };
        let message = match (key.as_slice(), value.as_slice()) {
            (b"waveops-include-helper-lanes", _) | (b"fp32-denorm-mode", b"any" | b"ftz" | b"preserve") => continue,
            (b"fp32-denorm-mode", _) => {
                format!("`fp32-denorm-mode` is `{}`, but must be `any`, `ftz` or `preserve`", NameRef(value))
            }
            _ => format!("it has the attribute `{}`, which only a library can have", NameRef(key)),
        };
        code.findings.add(rules::FUNCTION_ATTRIBUTE_UNKNOWN, At::Function(function), message);
    }
}

/// For each type, whether it is an object or leads to one. It spreads outwards, since structs may point to each other.
fn types_with_objects(code: &Code<'_>) -> Vec<bool> {
    let module = code.module;
    let mut holders = Vec::new();
    for ty in module.types() {
        match module[ty] {
            Type::Pointer { pointee, .. } => holders.push((pointee, ty)),
            // DXC does not look through an array of pointers.
            Type::Array { element, .. } if !module[element].is_pointer() => holders.push((element, ty)),
            Type::Struct { ref members, .. } => holders.extend(members.iter().map(|&member| (member, ty))),
            _ => {}
        }
    }
    holders.sort_unstable();
    let mut holds_object = vec![false; module.types().len()];
    let mut pending: Vec<TypeId> = module.types().filter(|&ty| names_object(code.type_name(ty))).collect();
    while let Some(ty) = pending.pop() {
        if !std::mem::replace(&mut holds_object[ty.index()], true) {
            let from_here = &holders[holders.partition_point(|&(part, _)| part < ty)..];
            pending.extend(from_here.iter().take_while(|(part, _)| *part == ty).map(|&(_, holder)| holder));
        }
    }
    holds_object
}

fn names_object(name: &[u8]) -> bool {
    fn after<'n>(name: &'n [u8], prefixes: [&str; 2]) -> &'n [u8] {
        prefixes.iter().fold(name, |name, prefix| name.strip_prefix(prefix.as_bytes()).unwrap_or(name))
    }
    if name.is_empty() || name.starts_with(b"dx.types.") || name.ends_with(b"_slice_type") {
        return name.starts_with(b"dx.types.");
    }
    let name = after(name, ["class.", "struct."]);
    let stem = name.split(|&byte| byte == b'<').next().unwrap_or(name);
    let row = |stem| ObjectType::from_name(str::from_utf8(stem).ok()?);
    let view = || row(after(stem, ["RasterizerOrdered", "RW"])).filter(|row| row.has_views());
    row(stem).or_else(view).is_some_and(|row| row.is_template() == (stem != name))
}
