//! A DXIL shader or library, as DXC describes it.

use std::collections::BTreeMap;

use dxschema_dxil::Module;
use dxschema_dxil::dx::{self, Reader};
use dxschema_runtime::container::PartType;
use dxschema_runtime::legacy::Statistics;
use dxschema_runtime::program::{Program as ProgramPart, ShaderKind};
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_runtime::runtime_data::RuntimeData;
use dxschema_runtime::shader_flags::{FeatureFlags, ModuleFlags};
use dxschema_runtime::stages::InputPrimitive;
use dxschema_runtime::{Container, Name, RawPart};

use super::description::{Description, Program, feature_level, requires, version};
use super::types::Types;
use super::{bindings, usage};
use crate::counters::{Counter, Counters};
use crate::interface::EntryPoint;
use crate::metadata::{Entry, Metadata};
use crate::reflect::{Error, shared_counters};
use crate::validator::Behaviour;

pub(super) fn describe(container: &Container<'_>, tag: PartType, part: RawPart<'_>) -> Result<Description, Error> {
    let bitcode = part.view::<ProgramPart>()?.bitcode;
    let unreadable = |error: dxschema_dxil::BitcodeError| Error::from(error).in_part(tag);
    let damaged = |error: dx::Error| unreadable(error.into());
    let mut module = Module::read_declarations(bitcode).map_err(unreadable)?;
    let mut metadata = Metadata::read(&module).map_err(damaged)?;
    let states_use = metadata.validator.has(Behaviour::USAGE_MASKS);
    if !states_use {
        module = Module::read(bitcode).map_err(unreadable)?;
        metadata = Metadata::read(&module).map_err(damaged)?;
    }

    let mut description = Description { is_library: metadata.kind == ShaderKind::LIBRARY, ..Description::default() };
    let buffer_of = add_resources(&module, &metadata, &mut description).map_err(damaged)?;
    if description.is_library {
        description.programs = functions(container, &module, &metadata, &description, &buffer_of)?;
    } else {
        let counters = Counters::stored(&module).map_err(damaged)?.unwrap_or_default();
        description.programs = vec![shader(&module, &metadata, &counters, &description)];
    }
    if !states_use {
        usage::find_in_code(&module, &metadata, &mut description);
    }
    Ok(description)
}

/// Returns the place of each resource's buffer.
fn add_resources(module: &Module, metadata: &Metadata, to: &mut Description) -> dx::Result<Vec<Option<usize>>> {
    let reader = Reader::new(module);
    let mut types = Types::new(&reader, !metadata.flags.contains(ModuleFlags::NATIVE_LOW_PRECISION_MODE))?;
    let mut buffer_of = vec![None; metadata.resources.len()];
    for class in [ResourceClass::CBV, ResourceClass::UAV, ResourceClass::SRV] {
        for (resource, place) in metadata.resources.iter().zip(&mut buffer_of) {
            let buffer = match resource.binding.kind {
                _ if resource.binding.class != class => continue,
                ResourceKind::CBUFFER | ResourceKind::TBUFFER => types.constants(resource)?,
                ResourceKind::STRUCTURED_BUFFER => types.element(resource)?,
                _ => continue,
            };
            *place = Some(to.buffers.len());
            to.buffers.push(buffer);
        }
    }
    let bindings = metadata.resources.iter().map(|resource| {
        let is_structured = resource.binding.kind == ResourceKind::STRUCTURED_BUFFER;
        bindings::binding(module, resource, if is_structured { types.stride(resource) } else { 0 })
    });
    to.bindings = bindings.collect();
    to.types = types.list;
    Ok(buffer_of)
}

fn shader(module: &Module, metadata: &Metadata, counters: &Counters, description: &Description) -> Program {
    let none = Entry::default();
    let Entry { point, signatures, .. } = metadata.entries.first().unwrap_or(&none);
    let domain = point.tessellation.as_ref().map(|state| state.domain).unwrap_or_default();
    Program {
        version: version(metadata.kind, metadata.shader_model),
        creator: creator(module),
        requires: requires(metadata.flags.to_feature(), point.early_depth_stencil),
        min_feature_level: feature_level(12, 0),
        thread_group: point.thread_group.unwrap_or_default(),
        statistics: statistics(point, counters),
        bindings: (0..description.bindings.len()).collect(),
        buffers: (0..description.buffers.len()).collect(),
        signatures: std::array::from_fn(|which| bindings::signature(&signatures[which], which == 0, domain)),
        ..Program::default()
    }
}

fn creator(module: &Module) -> Option<Name> {
    let &first = module.named("llvm.ident")?.nodes.first()?;
    Some(module.string((*module.tuple(first)?.first()?)?)?.into())
}

fn statistics(point: &EntryPoint, counters: &Counters) -> Statistics {
    let mut statistics = Statistics::default();
    for (counter, field) in shared_counters(&mut statistics) {
        *field = counters[counter];
    }
    let total = |all: [Counter; 3]| all.into_iter().fold(0_u32, |sum, counter| sum.wrapping_add(counters[counter]));
    statistics.temp_arrays =
        total([Counter::LOCAL_ARRAY_BYTES, Counter::STATIC_ARRAY_BYTES, Counter::SHARED_ARRAY_BYTES]);
    statistics.array_instructions =
        total([Counter::LOCAL_ARRAY_ACCESSES, Counter::STATIC_ARRAY_ACCESSES, Counter::SHARED_ARRAY_ACCESSES]);
    if let Some(geometry) = &point.geometry {
        (statistics.input_primitive, statistics.output_topology) = (geometry.input, geometry.output);
        (statistics.max_vertex_count, statistics.geometry_instances) =
            (geometry.max_vertices.unwrap_or(0), geometry.instances);
    }
    if let Some(state) = &point.tessellation {
        statistics.control_points = Some(state.output_control_points.unwrap_or(state.input_control_points));
        (statistics.domain, statistics.partitioning) = (Some(state.domain), state.partitioning);
        statistics.output_primitive = state.output_primitive;
        if point.stage == ShaderKind::HULL {
            let before_first = InputPrimitive::PATCH_1.0 - 1;
            statistics.input_primitive = InputPrimitive(before_first.wrapping_add(state.input_control_points));
        }
    }
    statistics
}

/// The functions that `RDAT` lists, in the order of their names.
fn functions(
    container: &Container<'_>,
    module: &Module,
    metadata: &Metadata,
    description: &Description,
    buffer_of: &[Option<usize>],
) -> Result<Vec<Program>, Error> {
    let Some(part) = container.part(PartType::RDAT) else {
        return Err(
            Error::unsupported("a library needs this part to say what each function uses").in_part(PartType::RDAT)
        );
    };
    let data = part.decode_content::<RuntimeData>()?;
    let ids = metadata.resources.iter().map(|resource| (resource.binding.class, resource.id));
    let places: BTreeMap<_, _> = ids.zip(0..).collect();
    let entries = metadata.entries.iter().filter_map(|entry| Some((module.name(entry.function?).0, &entry.point)));
    let entries: BTreeMap<_, _> = entries.collect();
    let place = |&row: &u32| data.resources.get(row as usize).and_then(|own| places.get(&(own.class, own.id)));
    // DXC looks the buffer up by the resource's name, and so misses that of an array.
    let buffer = |&place: &usize| {
        buffer_of[place].filter(|&at| description.buffers[at].name == description.bindings[place].name)
    };
    let mut functions = Vec::with_capacity(data.functions.len());
    for stored in &data.functions {
        let point = entries.get(stored.name.as_bytes());
        let stage = point.map_or(ShaderKind::LIBRARY, |point| point.stage);
        let is_early = stage == ShaderKind::PIXEL && point.is_some_and(|point| point.early_depth_stencil);
        let bindings: Vec<usize> = stored.resources.iter().filter_map(place).copied().collect();
        functions.push(Program {
            name: stored.name.clone(),
            version: version(stage, metadata.shader_model),
            requires: requires(stored.features.difference(FeatureFlags::USES_DERIVATIVES), is_early),
            buffers: bindings.iter().filter_map(buffer).collect(),
            bindings,
            ..Program::default()
        });
    }
    functions.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(functions)
}
