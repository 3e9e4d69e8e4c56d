//! Makes the parts beside a program follow an edit of it.
//!
//! FXC fills them in from the source, so the code does not give every value back. A value changes only as far as the
//! code's own evidence for it has.

use std::collections::{BTreeMap, BTreeSet};

use dxschema_fxc::tables::{SlotKind, SystemName, Usage, Work};
use dxschema_fxc::{Instruction, Operation, Program, RegisterFile};
use dxschema_layout::cbuffer::ROW_SIZE;
use dxschema_reflect::fxc::{declared_binding, declared_columns};
use dxschema_runtime::components::ComponentMask;
use dxschema_runtime::container::PartType;
use dxschema_runtime::definition_values::{BindingType, VariableFlags};
use dxschema_runtime::legacy::{Statistics, TokenProgram};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resource_definitions::ResourceDefinitions;
use dxschema_runtime::semantics::{InterpolationMode, SignatureKind};
use dxschema_runtime::shader_flags::FeatureInfo;
use dxschema_runtime::signature::SignaturePart;
use dxschema_runtime::{Container, ContainerBuf, Part, PartBuf, Result};

use super::parts::edit_each;

pub(super) fn follow(shader: &Container<'_>, parts: &mut ContainerBuf, old: &Program, new: &Program) -> Result<()> {
    edit_each(shader, parts, |statistics: &mut Statistics| {
        count(statistics, old, new);
        settings(statistics, old, new);
        Ok(())
    })?;
    edit_each(shader, parts, |definitions: &mut ResourceDefinitions| {
        mark_used(definitions, old, new);
        Ok(())
    })?;
    used_columns(shader, parts, old, new)?;
    features(shader, parts, new)
}

/// FXC puts `SFI0` after the program, and leaves it out if it lists nothing.
pub(super) fn features(shader: &Container<'_>, parts: &mut ContainerBuf, program: &Program) -> Result<()> {
    let (mut info, features) = (shader.decode::<FeatureInfo>()?.unwrap_or_default(), program.features());
    let flags = features.needed | (info.flags & features.undecided);
    if flags == std::mem::replace(&mut info.flags, flags) {
        return Ok(());
    }
    let program = parts.parts.iter().position(|part| TokenProgram::accepts(part.tag, &part.data));
    match program.filter(|_| parts.part(PartType::SFI0).is_none()) {
        _ if flags.is_empty() => _ = parts.remove(PartType::SFI0),
        Some(program) => parts.parts.insert(program + 1, PartBuf::new(PartType::SFI0, info.encode()?)),
        None => parts.set(&info)?,
    }
    Ok(())
}

fn count(statistics: &mut Statistics, old: &Program, new: &Program) {
    let count = |program: &Program, counts: &dyn Fn(&Instruction) -> bool| {
        program.instructions.iter().filter(|own| counts(own)).count() as u32
    };
    statistics.instructions = count(new, &|own| own.opcode().is_counted());
    let temps = |own: &Instruction| if let Operation::DclTemps { count } = own.operation { count } else { 0 };
    statistics.temp_registers = new.instructions.iter().map(temps).max().unwrap_or(0);
    for (work, stored) in [
        (Work::FLOAT, Some(&mut statistics.float_instructions)),
        (Work::INT, Some(&mut statistics.int_instructions)),
        (Work::UINT, Some(&mut statistics.uint_instructions)),
        (Work::BRANCH, Some(&mut statistics.dynamic_flow_control)),
        (Work::SAMPLE, Some(&mut statistics.texture_samples)),
        (Work::LOAD, Some(&mut statistics.texture_loads)),
        (Work::COMPARISON, Some(&mut statistics.texture_comparisons)),
        (Work::BIAS, Some(&mut statistics.texture_biases)),
        (Work::GRADIENT, Some(&mut statistics.texture_gradients)),
        (Work::CUT, Some(&mut statistics.cut_instructions)),
        (Work::EMIT, Some(&mut statistics.emit_instructions)),
        (Work::BARRIER, statistics.barriers.as_mut()),
        (Work::ATOMIC, statistics.atomics.as_mut()),
        (Work::STORE, statistics.texture_stores.as_mut()),
    ] {
        let [before, after] = [old, new].map(|program| count(program, &|own| own.opcode().work() == Some(work)));
        stored.into_iter().for_each(|stored| *stored = stored.saturating_add(after).saturating_sub(before));
    }
}

/// The declarations that `STAT` repeats.
fn settings(statistics: &mut Statistics, old: &Program, new: &Program) {
    fn set<T>(field: &mut Option<T>, value: T) {
        *field = field.take().and(Some(value));
    }
    for instruction in &new.instructions {
        match instruction.operation {
            Operation::DclInputPrimitive { primitive } => statistics.input_primitive = primitive,
            Operation::DclOutputTopology { topology } => statistics.output_topology = topology,
            Operation::DclMaxOut { vertices } => statistics.max_vertex_count = vertices,
            Operation::DclGsInstances { count } => set(&mut statistics.geometry_instances, count),
            Operation::DclOutputControlPointCount { count } => set(&mut statistics.control_points, count),
            Operation::DclInputControlPointCount { count } if new.stage == ShaderKind::DOMAIN => {
                set(&mut statistics.control_points, count);
            }
            Operation::DclTessellatorOutputPrimitive { primitive } => set(&mut statistics.output_primitive, primitive),
            Operation::DclTessellatorPartitioning { partitioning } => set(&mut statistics.partitioning, partitioning),
            Operation::DclTessellatorDomain { domain } => set(&mut statistics.domain, domain),
            _ => {}
        }
    }
    let is_per_sample = |instruction: &Instruction| {
        let modes = [InterpolationMode::LINEAR_SAMPLE, InterpolationMode::LINEAR_NOPERSPECTIVE_SAMPLE];
        instruction.number(SlotKind::SYSTEM_NAME) == Some(SystemName::SAMPLE_INDEX.0)
            || instruction.number(SlotKind::INTERPOLATION).is_some_and(|mode| modes.contains(&InterpolationMode(mode)))
    };
    let [before, after] = [old, new].map(|program| program.instructions.iter().any(is_per_sample));
    if before != after {
        statistics.sample_frequency = after.into();
    }
}

/// A signature has the columns that are read of an input, and those that are never written of an output.
fn used_columns(shader: &Container<'_>, parts: &mut ContainerBuf, old: &Program, new: &Program) -> Result<()> {
    let [before, after] = [old, new].map(|program| {
        let mut masks = BTreeMap::<_, ComponentMask>::new();
        for own in declared_columns(program) {
            *masks.entry((own.signature, own.stream, own.register)).or_default() |= own.mask;
        }
        masks
    });
    for part in shader.parts().filter(|_| before != after) {
        let Some(kind) = PartType::from(part.tag()).signature() else { continue };
        let is_read =
            kind == SignatureKind::INPUT || (kind != SignatureKind::OUTPUT && new.stage == ShaderKind::DOMAIN);
        let mut signature: SignaturePart = part.decode()?;
        for element in &mut signature.elements {
            let Some(place) = element.register.map(|register| (kind, element.stream.unwrap_or(0), register)) else {
                continue;
            };
            let [was, is] =
                [&before, &after].map(|masks| masks.get(&place).copied().unwrap_or_default() & element.mask);
            let (set, cleared) = if is_read {
                (is.difference(was), was.difference(is))
            } else {
                (was.difference(is), is.difference(was))
            };
            element.exclusive_mask = element.exclusive_mask.difference(cleared) | set;
        }
        parts.set_as(part.tag(), &signature)?;
    }
    Ok(())
}

fn mark_used(definitions: &mut ResourceDefinitions, old: &Program, new: &Program) {
    let [before, after] = [old, new].map(constants_read);
    let bindings = definitions.bindings.iter().filter(|binding| binding.binding_type == BindingType::CBUFFER);
    let places: BTreeMap<_, _> =
        bindings.map(|binding| (&binding.name, (binding.space.unwrap_or(0), binding.register))).collect();
    for buffer in &mut definitions.buffers {
        let Some(&place) = places.get(&buffer.name) else { continue };
        for variable in &mut buffer.variables {
            let bytes = (place, variable.byte_offset)..(place, variable.byte_offset.saturating_add(variable.size));
            let [was_read, is_read] = [&before, &after].map(|read| read.range(bytes.clone()).next().is_some());
            if was_read != is_read {
                variable.flags.set(VariableFlags::USED, is_read);
            }
        }
    }
}

/// The space and first register of a constant buffer, and the offset of a word that is read from it. A row that a
/// register picks counts as the first of its array.
fn constants_read(program: &Program) -> BTreeSet<((u32, u32), u32)> {
    let (mut places, mut read) = (BTreeMap::new(), BTreeSet::new());
    for instruction in &program.instructions {
        for (slot, operand) in instruction.operands() {
            let inner = operand.indices.iter().filter_map(|index| index.relative.as_deref());
            for operand in inner.chain([operand]).filter(|operand| operand.file == RegisterFile::CONSTANT_BUFFER) {
                let id = operand.fixed_index(0);
                if slot.kind.usage() == Some(Usage::BOUND) {
                    places.extend(declared_binding(instruction).map(|binding| (id, (binding.space, binding.register))));
                } else if let Some((&place, row)) = places.get(&id).zip(operand.indices.last()) {
                    let offset = |column: u32| row.offset.wrapping_mul(ROW_SIZE).wrapping_add(4 * column);
                    read.extend(operand.components.mask().iter().map(|bit| (place, offset(bit.0.trailing_zeros()))));
                }
            }
        }
    }
    read
}
