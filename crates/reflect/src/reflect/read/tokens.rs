//! Reflection from the declarations of a shader model 4 or 5 program. They survive the stripping of `RDEF`.

use dxschema_fxc::tables::{GlobalFlags, Usage};
use dxschema_fxc::{Opcode, Operation, Reader};
use dxschema_runtime::Container;
use dxschema_runtime::legacy::TokenProgram;
use dxschema_runtime::stages::StreamMask;

use super::signatures::Modes;
use super::{Result, add_buffer};
use crate::fxc::declared_binding;
use crate::reflect::{EntryPoint, Error, Geometry, Reflection};

pub(super) fn read(container: &Container<'_>, reflection: &mut Reflection, modes: &mut Modes) -> Result<()> {
    let Some(part) = container.find::<TokenProgram>() else { return Ok(()) };
    let fault =
        |error: dxschema_fxc::Error| Error::wrap(dxschema_runtime::ErrorKind::Malformed, error).in_part(part.tag());
    let reader = Reader::new(part.data()).map_err(fault)?;
    let mut point = EntryPoint { stage: reader.stage(), ..EntryPoint::default() };
    let (source, shader_model) = (Some(part.tag().into()), Some(reader.shader_model()));
    *reflection = Reflection { source, stage: Some(point.stage), shader_model, ..Reflection::default() };
    let mut group_shared_bytes = 0_u32;

    for encoded in reader {
        let encoded = encoded.map_err(fault)?;
        if !is_wanted(encoded.opcode()) {
            continue;
        }
        let declaration = encoded.decode().map_err(fault)?;
        if let Some(mut binding) = declared_binding(&declaration) {
            if let Some(size) = binding.size {
                add_buffer(&mut reflection.buffers, &mut binding, size, Vec::new());
            }
            reflection.bindings.push(binding);
        } else {
            group_shared_bytes = group_shared_bytes.saturating_add(group_shared(&declaration.operation));
            set_property(&declaration.operation, &mut point, modes);
        }
    }
    if let Some(geometry) = point.geometry.as_mut().filter(|geometry| geometry.streams.is_empty()) {
        geometry.streams = StreamMask::STREAM_0;
    }
    (reflection.entry_points, reflection.group_shared_bytes) = (vec![point], Some(group_shared_bytes));
    Ok(())
}

/// The stage and its settings, without the signatures.
pub(crate) fn declared_entry_point(container: &Container<'_>) -> Result<EntryPoint> {
    let mut reflection = Reflection::default();
    read(container, &mut reflection, &mut Modes::default())?;
    Ok(reflection.entry_points.pop().unwrap_or_default())
}

fn group_shared(declaration: &Operation) -> u32 {
    match *declaration {
        Operation::DclTgsmRaw { size, .. } => size,
        Operation::DclTgsmStructured { stride, count, .. } => stride.saturating_mul(count),
        _ => 0,
    }
}

/// The signatures have all that is declared of an input or output, but for a pixel shader's interpolation.
fn is_wanted(opcode: Opcode) -> bool {
    let is_in_signature = || opcode.slots().first().is_some_and(|slot| slot.kind.usage() == Some(Usage::DECLARED));
    opcode.is_declaration() && !opcode.is_data() && !is_in_signature()
}

fn set_property(declaration: &Operation, point: &mut EntryPoint, modes: &mut Modes) {
    let new_geometry = || Geometry { instances: Some(1), ..Geometry::default() };
    let (geometry, tessellation) = (&mut point.geometry, &mut point.tessellation);
    match *declaration {
        Operation::DclThreadGroup { x, y, z } => point.thread_group = Some([x, y, z]),
        Operation::DclGlobalFlags { flags } => {
            point.early_depth_stencil = flags.contains(GlobalFlags::EARLY_DEPTH_STENCIL)
        }
        Operation::DclInputPs { interpolation, ref register }
        | Operation::DclInputPsSgv { interpolation, ref register, .. }
        | Operation::DclInputPsSiv { interpolation, ref register, .. } => {
            register.fixed_index(0).into_iter().for_each(|register| modes.add_input(register, interpolation));
        }
        Operation::DclInputPrimitive { primitive } => geometry.get_or_insert_with(new_geometry).input = primitive,
        Operation::DclOutputTopology { topology } => geometry.get_or_insert_with(new_geometry).output = topology,
        Operation::DclMaxOut { vertices } => geometry.get_or_insert_with(new_geometry).max_vertices = Some(vertices),
        Operation::DclGsInstances { count } => geometry.get_or_insert_with(new_geometry).instances = Some(count),
        Operation::DclStream { ref stream } => {
            let bit = stream.fixed_index(0).and_then(|stream| 1u32.checked_shl(stream));
            geometry.get_or_insert_with(new_geometry).streams |= StreamMask(bit.unwrap_or(0));
        }
        Operation::DclTessellatorDomain { domain } => tessellation.get_or_insert_default().domain = domain,
        Operation::DclInputControlPointCount { count } => {
            tessellation.get_or_insert_default().input_control_points = count
        }
        Operation::DclOutputControlPointCount { count } => {
            tessellation.get_or_insert_default().output_control_points = Some(count);
        }
        Operation::DclTessellatorPartitioning { partitioning } => {
            tessellation.get_or_insert_default().partitioning = Some(partitioning);
        }
        Operation::DclTessellatorOutputPrimitive { primitive } => {
            tessellation.get_or_insert_default().output_primitive = Some(primitive);
        }
        Operation::DclHsMaxTessfactor { factor } => {
            tessellation.get_or_insert_default().max_factor = Some(f32::from_bits(factor))
        }
        _ => {}
    }
}
