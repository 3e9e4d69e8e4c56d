//! Reflection from a DXIL module's metadata.

use dxschema_dxil::dx::{self, Reader};
use dxschema_dxil::{BitcodeError, Linkage, Module};
use dxschema_runtime::container::PartType;
use dxschema_runtime::part::{Context, Part};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::shader_models::Capability;
use dxschema_runtime::stages::TessellatorDomain;

use super::annotated::Annotated;
use super::signatures::{self, Modes};
use super::{Result, add_buffer, end_of, records};
use crate::counters::Counters;
use crate::derived::group_shared;
use crate::mangling::unmangled;
use crate::metadata::{Entry, Metadata, Resource};
use crate::reflect::{EntryPoint, Error, Function, Reflection};

/// Returns the class and id of each binding. With `has_signature_parts`, a shader's signatures are left to those.
pub(super) fn read(
    part: PartType,
    bitcode: &[u8],
    has_signature_parts: bool,
    reflection: &mut Reflection,
    modes: &mut Modes,
) -> Result<Vec<(ResourceClass, u32)>> {
    let damaged = |error: dx::Error| Error::from(BitcodeError::from(error)).in_part(part);
    let module = Module::read_declarations(bitcode).map_err(|error| Error::from(error).in_part(part))?;
    let mut metadata = Metadata::read(&module).map_err(damaged)?;
    // `STAT`, which is meant for no validator, always marks the constants that are used.
    let marks_use = metadata.validator.is_unbound() || metadata.shader_model >= Capability::USED_CONSTANTS.since();
    reflection.source = Some(part);
    reflection.stage = Some(metadata.kind);
    reflection.shader_model = Some(metadata.shader_model);
    reflection.features = metadata.flags.to_feature();
    reflection.root_signature = root_signature(&metadata.root_signature)?;
    reflection.subobjects = metadata.subobjects;
    reflection.counters = Counters::stored(&module).map_err(damaged)?;
    reflection.group_shared_bytes = Some(group_shared::total_bytes(&module));

    let ids = metadata.resources.iter().map(|resource| (resource.binding.class, resource.id)).collect();
    let reader = Reader::new(&module);
    let mut types = Annotated::new(&reader, has_min_precision(metadata.flags), marks_use).map_err(damaged)?;
    add_bindings(&mut types, metadata.resources, reflection).map_err(damaged)?;
    reflection.records = records::read(&module, &mut types, &mut metadata.entries).map_err(damaged)?;

    let is_library = metadata.kind == ShaderKind::LIBRARY;
    if is_library {
        reflection.functions = exports(&module, &metadata.entries);
    }
    for entry in metadata.entries {
        let domain = entry.point.tessellation.as_ref().map_or(TessellatorDomain::UNDEFINED, |state| state.domain);
        let mut point = EntryPoint { root_signature: root_signature(&entry.root_signature)?, ..entry.point };
        if has_signature_parts && !is_library {
            modes.add_elements(&entry.signatures);
        } else {
            [point.inputs, point.outputs, point.patch_or_primitive] =
                entry.signatures.map(|elements| signatures::rows(&elements, domain, has_min_precision(metadata.flags)));
        }
        unmangle(&mut point.name);
        point.tessellation.iter_mut().flat_map(|state| &mut state.patch_constant_function).for_each(unmangle);
        reflection.entry_points.push(point);
    }
    Ok(ids)
}

fn has_min_precision(flags: ModuleFlags) -> bool {
    !flags.contains(ModuleFlags::NATIVE_LOW_PRECISION_MODE)
}

fn root_signature(bytes: &[u8]) -> Result<Option<RootSignature>> {
    (!bytes.is_empty()).then(|| RootSignature::decode(bytes, Context::nested(PartType::RTS0))).transpose()
}

fn add_bindings(types: &mut Annotated<'_>, resources: Vec<Resource>, reflection: &mut Reflection) -> dx::Result<()> {
    reflection.bindings.reserve(resources.len());
    for Resource { ty, mut binding, .. } in resources {
        if matches!(binding.kind, ResourceKind::CBUFFER | ResourceKind::TBUFFER) {
            let members = ty.map(|ty| types.buffer(ty)).transpose()?.flatten().unwrap_or_default();
            let size = binding.size.unwrap_or_else(|| end_of(&members));
            add_buffer(&mut reflection.buffers, &mut binding, size, members);
        } else if let Some(ty) = ty {
            types.add_element(ty, &mut binding)?;
        }
        reflection.bindings.push(binding);
    }
    Ok(())
}

/// What the module alone knows. `STAT` has no bodies, so there only entry points can be told from imports.
fn exports(module: &Module, entries: &[Entry]) -> Vec<Function> {
    let mut stages = vec![None; module.function_count()];
    for entry in entries {
        entry.function.into_iter().for_each(|function| stages[function.index()] = Some(entry.point.stage));
    }
    let exported = module.functions().filter_map(|function| {
        let is_exported = module[function].is_defined() && module[function].symbol.linkage == Linkage::EXTERNAL;
        let stage = stages[function.index()].or(is_exported.then_some(ShaderKind::LIBRARY))?;
        let mangled_name = module.name(function).to_string();
        let mut name = mangled_name.clone();
        unmangle(&mut name);
        Some(Function { name, mangled_name, stage, ..Function::default() })
    });
    exported.collect()
}

fn unmangle(name: &mut String) {
    *name = unmangled(dxschema_runtime::NameRef(name.as_bytes())).to_string();
}
