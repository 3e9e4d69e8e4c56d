//! Puts the programs of a listing into a file.

use dxschema_fxc::{Opcode, Operation, Program};
use dxschema_runtime::container::PartType;
use dxschema_runtime::legacy::{Statistics, TokenProgram};
use dxschema_runtime::{Container, ContainerBuf};

use dxschema_reflect::fxc::{Bundle, FxcError};

/// The file with one of `programs` in the place of each shader's own.
pub(crate) fn replace_programs(bundle: Bundle<'_>, programs: Vec<Program>) -> Result<Vec<u8>, FxcError> {
    let mut programs = programs.into_iter();
    bundle.edit(|shader, parts| replace(shader, parts, &programs.next().expect("there is one for each shader")))
}

fn replace(shader: &Container<'_>, parts: &mut ContainerBuf, program: &Program) -> Result<(), FxcError> {
    if shader.part(PartType::DXIL).is_some() {
        return Err(FxcError::new("the listing is FXC's, but the container holds DXIL"));
    }
    let (old, new) = (shader.find::<TokenProgram>(), program.to_bytes()?);
    if old.is_some_and(|old| old.data() == new) {
        return Ok(());
    }
    // FXC has `SHEX` for shader model 5, and for what it lets shader model 4 use of that.
    let usual = if program.shader_model.major < 5 { PartType::SHDR } else { PartType::SHEX };
    match old.and_then(|old| parts.parts.iter_mut().find(|part| part.tag == old.tag())) {
        Some(part) if usual == PartType::SHEX => (part.tag, part.data) = (usual.into(), new),
        Some(part) => part.data = new,
        None => parts.set_data(usual, new),
    }
    if let Some(mut statistics) = shader.decode::<Statistics>()? {
        count(program, &mut statistics);
        parts.set(&statistics)?;
    }
    parts.retain(|part| ![PartType::SDBG, PartType::SPDB].contains(&part.tag.into()));
    Ok(())
}

/// FXC takes its other counts before it has chosen the instructions, so they cannot be had from those.
fn count(program: &Program, statistics: &mut Statistics) {
    (statistics.instructions, statistics.temp_registers) = (0, 0);
    for instruction in &program.instructions {
        let opcode = instruction.opcode();
        statistics.instructions +=
            u32::from(!opcode.is_declaration() && opcode.starts().is_none() && opcode != Opcode::ABORT);
        if let Operation::DclTemps { count } = instruction.operation {
            statistics.temp_registers = statistics.temp_registers.max(count);
        }
    }
}
