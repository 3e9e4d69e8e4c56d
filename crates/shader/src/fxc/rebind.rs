//! Moves bindings in the program, and in every part that names their registers.

use std::collections::BTreeMap;

use dxschema_fxc::tables::SlotKind;
use dxschema_fxc::{Operation, Program, RegisterFile};
use dxschema_reflect::Reflection;
use dxschema_reflect::fxc::{declared_binding, program_of};
use dxschema_runtime::legacy::{Interfaces, Level9Program, TokenProgram};
use dxschema_runtime::resource_definitions::ResourceDefinitions;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::{Container, ContainerBuf, Error, Result};

use super::parts::edit_each;
use super::{arrays, derived};
use crate::relocation::Relocation;

/// Makes all moves at once, in one shader or function. They do not collide, end within 32 bits, and take whole arrays.
pub(crate) fn rebind(parts: &mut ContainerBuf, relocations: &[Relocation]) -> Result<()> {
    let bytes = parts.to_bytes()?;
    let shader = Container::parse(&bytes)?;
    let elements = arrays::by_element(&Reflection::of(&shader)?.bindings, relocations);
    let moves = Moves(elements.iter().map(|own| ((own.class, own.from_space, own.from_register), own)).collect());
    let mut program = program_of(&shader)?;
    let features = program.features();
    if program.has_ranges() {
        moves.ranges(&mut program);
    } else {
        relocations.iter().try_for_each(|relocation| fits(relocation, &program))?;
        moves.registers(&mut program);
    }
    if let Some(part) = shader.find::<TokenProgram>() {
        parts.set_data(part.tag(), program.to_bytes()?);
    }
    edit_each(&shader, parts, |own| {
        moves.definitions(own);
        Ok(())
    })?;
    edit_each(&shader, parts, |own| {
        moves.instances(own);
        Ok(())
    })?;
    edit_each(&shader, parts, |own| {
        moves.level_9(own);
        Ok(())
    })?;
    if program.features() == features { Ok(()) } else { derived::features(&shader, parts, &program) }
}

fn end(relocation: &Relocation) -> u64 {
    u64::from(relocation.to_register) + u64::from(relocation.count.unwrap_or(1))
}

/// Whether a program without ranges has the registers that a binding moves to.
fn fits(relocation: &Relocation, program: &Program) -> Result<()> {
    let (model, letter) = (program.shader_model, relocation.class.register_name().unwrap_or_default());
    if relocation.to_space != 0 {
        return Err(Error::invalid(format_args!("shader model {model} has no register spaces; they came with 5.1")));
    }
    let file = RegisterFile::values().iter().find(|file| file.class() == Some(relocation.class));
    match file.and_then(|file| file.slots()) {
        Some(slots) if end(relocation) > slots.into() => Err(Error::invalid(format_args!(
            "the binding would reach {letter}{}, but shader model {model} ends at {letter}{}",
            end(relocation) - 1,
            slots - 1
        ))),
        _ => Ok(()),
    }
}

/// By the class, space and first register that they move.
struct Moves<'a>(BTreeMap<(ResourceClass, u32, u32), &'a Relocation>);

impl Moves<'_> {
    /// The space and the register that one moves to.
    fn target(&self, class: ResourceClass, space: u32, register: u32) -> (u32, u32) {
        let nearest = self.0.range((class, space, 0)..=(class, space, register)).next_back();
        let place = |(_, own): (_, &&Relocation)| {
            let element = register - own.from_register;
            own.count.is_none_or(|count| element < count).then(|| (own.to_space, own.to_register.wrapping_add(element)))
        };
        nearest.and_then(place).unwrap_or((space, register))
    }

    /// Moves a register of a shader model without spaces, where every register fits a byte.
    fn register<T: Copy + Into<u32> + TryFrom<u32>>(&self, class: ResourceClass, register: &mut T) {
        *register = self.target(class, 0, (*register).into()).1.try_into().unwrap_or(*register);
    }

    /// A register that another picks is that of an interface's object, and moves with the instance.
    fn registers(&self, program: &mut Program) {
        for instruction in &mut program.instructions {
            instruction.visit_operands_mut(|operand| {
                if let (Some(class), Some(_)) = (operand.file.class(), operand.fixed_index(0)) {
                    self.register(class, &mut operand.indices[0].offset);
                }
            });
            if let Operation::DclClipPlanes { words } = &mut instruction.operation {
                // After the count, every second word has a buffer in its low half.
                for word in words.iter_mut().skip(1).step_by(2) {
                    *word = *word & !0xFFFF | self.target(ResourceClass::CBV, 0, *word & 0xFFFF).1;
                }
            }
        }
    }

    /// An operand has the id of its range, and then a register that counts from the start of the space.
    fn ranges(&self, program: &mut Program) {
        let mut distances = BTreeMap::new();
        for instruction in &mut program.instructions {
            let declared = declared_binding(instruction).map(|binding| {
                let (space, register) = self.target(binding.class, binding.space, binding.register);
                instruction.set_number(SlotKind::SPACE, space);
                register.wrapping_sub(binding.register)
            });
            instruction.visit_operands_mut(|operand| {
                let range = (operand.file, operand.fixed_index(0));
                distances.extend(declared.map(|distance| (range, distance)));
                let Some(&distance) = distances.get(&range) else { return };
                let is_bounded = declared.is_some() && operand.fixed_index(2) != Some(u32::MAX);
                for index in operand.indices.iter_mut().skip(1).take(1 + usize::from(is_bounded)) {
                    index.offset = index.offset.wrapping_add(distance);
                }
            });
        }
    }

    fn definitions(&self, definitions: &mut ResourceDefinitions) {
        for binding in &mut definitions.bindings {
            let Some(class) = binding.binding_type.class() else { continue };
            let (space, register) = self.target(class, binding.space.unwrap_or(0), binding.register);
            (binding.space, binding.register) = (binding.space.and(Some(space)), register);
        }
        for variable in definitions.buffers.iter_mut().flat_map(|buffer| &mut buffer.variables) {
            let starts = [
                (ResourceClass::SRV, &mut variable.start_texture),
                (ResourceClass::SAMPLER, &mut variable.start_sampler),
            ];
            for (class, start) in starts {
                start.iter_mut().filter(|start| **start != u32::MAX).for_each(|start| self.register(class, start));
            }
        }
    }

    fn instances(&self, interfaces: &mut Interfaces) {
        for instance in &mut interfaces.instances {
            self.register(ResourceClass::CBV, &mut instance.buffer);
            self.register(ResourceClass::SRV, &mut instance.texture);
            self.register(ResourceClass::SAMPLER, &mut instance.sampler);
        }
    }

    fn level_9(&self, program: &mut Level9Program) {
        program.constants.iter_mut().for_each(|own| self.register(ResourceClass::CBV, &mut own.buffer));
        program.loops.iter_mut().for_each(|own| self.register(ResourceClass::CBV, &mut own.buffer));
        for sampler in &mut program.samplers {
            self.register(ResourceClass::SRV, &mut sampler.texture);
            self.register(ResourceClass::SAMPLER, &mut sampler.sampler);
        }
    }
}
