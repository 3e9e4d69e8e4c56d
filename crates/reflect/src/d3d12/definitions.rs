//! FXC's output, whose parts hold nearly every answer as Direct3D gives it.

use dxschema_runtime::container::PartType;
use dxschema_runtime::definition_values::VariableClass;
use dxschema_runtime::legacy::{
    FunctionParameter, FunctionSignature, Level9Program, LibraryHeader, Statistics, TokenProgram,
};
use dxschema_runtime::resource_definitions::{BufferDefinition, ResourceDefinitions, TypeDefinition};
use dxschema_runtime::shader_flags::{FeatureFlags, FeatureInfo};
use dxschema_runtime::{Container, Version};

use super::description::{Buffer, Description, Program, Type, Variable, append, feature_level, requires, version};
use crate::fxc::Bundle;
use crate::reflect::{self, Error};

pub(super) fn describe(container: &Container<'_>) -> Result<Option<Description>, Error> {
    let mut description = Description::default();
    if let Some(header) = container.decode::<LibraryHeader>()? {
        (description.is_library, description.creator) = (true, Some(header.creator));
        description.flags.0 = header.flags;
        for (inner, function) in Bundle::of(*container).inner().zip(header.functions) {
            let program = program(&inner?, &mut description)?;
            let (name, level_9_stages) = (function.name, function.level_9_stages);
            description.programs.push(Program { name, level_9_stages, ..program });
        }
    } else if container.find::<TokenProgram>().is_some() {
        let program = program(container, &mut description)?;
        description.programs.push(program);
    } else {
        return Ok(None);
    }
    Ok(Some(description))
}

fn program(container: &Container<'_>, description: &mut Description) -> Result<Program, Error> {
    let point = reflect::declared_entry_point(container)?;
    let features = container.view::<FeatureInfo>()?.map_or_else(FeatureFlags::default, |features| features.flags);
    let mut program = Program {
        requires: requires(features, point.early_depth_stencil),
        thread_group: point.thread_group.unwrap_or_default(),
        statistics: container.decode::<Statistics>()?.unwrap_or_default(),
        signatures: reflect::stored_signatures(container, point.stage)?,
        parameters: parameters(container)?,
        ..Program::default()
    };
    if let Some(tokens) = container.view::<TokenProgram>()? {
        let model = Version::new(tokens.major_version.into(), tokens.minor_version.into());
        program.version = version(tokens.kind, model);
        program.min_feature_level = min_feature_level(container, model, features)?;
    }
    if let Some(definitions) = container.decode::<ResourceDefinitions>()? {
        (program.creator, program.flags) = (Some(definitions.creator), definitions.flags);
        program.interface_slots = definitions.interface_slots.unwrap_or(0);
        let bindings = definitions.bindings.into_iter().map(|mut binding| {
            // Before shader model 5.1, instructions name a resource by its register.
            (binding.space, binding.id) = (binding.space.or(Some(0)), binding.id.or(Some(binding.register)));
            binding
        });
        program.bindings = append(&mut description.bindings, bindings).collect();
        let buffers = definitions.buffers.into_iter().map(|own| buffer(own, &mut description.types));
        program.buffers = append(&mut description.buffers, buffers).collect();
    }
    Ok(program)
}

fn min_feature_level(container: &Container<'_>, model: Version, features: FeatureFlags) -> Result<u32, Error> {
    if let Some(part) = container.part(PartType::AON9) {
        // The program's first byte is its minor version, and level 9.3 has version 2.x.
        let is_extended = part.view::<Level9Program>()?.program.first().is_some_and(|&minor| minor != 0);
        return Ok(feature_level(9, if is_extended { 3 } else { 1 }));
    }
    Ok(match model.major {
        ..5 => feature_level(10, model.minor),
        _ => feature_level(11, features.contains(FeatureFlags::MAX_64_UAVS).into()),
    })
}

/// The part gives a parameter's shape in registers, and Direct3D as HLSL does.
fn parameters(container: &Container<'_>) -> Result<Vec<FunctionParameter>, Error> {
    let mut parameters = container.decode::<FunctionSignature>()?.map(|own| own.parameters).unwrap_or_default();
    for own in parameters.iter_mut().filter(|own| own.class == VariableClass::MATRIX_COLUMNS) {
        (own.rows, own.columns) = (own.columns, own.rows);
    }
    Ok(parameters)
}

fn buffer(stored: BufferDefinition, types: &mut Vec<Type>) -> Buffer {
    let variables = stored.variables.into_iter().map(|own| Variable {
        name: own.name,
        offset: own.byte_offset,
        size: own.size,
        flags: own.flags,
        default_value: own.default_value,
        textures: [own.start_texture.unwrap_or(u32::MAX), own.texture_count.unwrap_or(0)],
        samplers: [own.start_sampler.unwrap_or(u32::MAX), own.sampler_count.unwrap_or(0)],
        ty: add(own.definition, types),
    });
    let BufferDefinition { name, buffer_type, size, flags, .. } = stored;
    Buffer { name, buffer_type, size, flags, variables: variables.collect() }
}

fn add(stored: TypeDefinition, types: &mut Vec<Type>) -> usize {
    let own = ty(stored, types);
    append(types, [own]).start
}

/// Decoding bounded the depth and the number of types.
fn ty(stored: TypeDefinition, types: &mut Vec<Type>) -> Type {
    let members = stored.members.into_iter();
    let members: Vec<_> = members
        .map(|own| Type { member_name: own.name, offset: own.byte_offset, ..ty(own.definition, types) })
        .collect();
    let interfaces: Vec<_> = stored.interfaces.into_iter().map(|own| ty(own.definition, types)).collect();
    Type {
        name: stored.name,
        class: stored.class,
        base_type: stored.base_type,
        rows: stored.rows.into(),
        columns: stored.columns.into(),
        elements: stored.elements.into(),
        members: append(types, members),
        interfaces: append(types, interfaces),
        pointee: stored.pointee.map(|own| add(*own, types)),
        base_class: stored.base_class.map(|own| add(*own, types)),
        ..Type::default()
    }
}
