//! Changes every module of a container.

use dxschema_dxil::Module;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, ContainerBuf};

use dxschema_runtime::Error;

/// Lets `edit` have the module of each part of `original` that is still among `parts`. It says whether it changed
/// anything. The parts that follow from the program are derived again.
pub(super) fn edit_modules(
    original: &Container<'_>,
    parts: &mut ContainerBuf,
    mut edit: impl FnMut(&mut Module) -> Result<bool, Error>,
) -> Result<(), Error> {
    for part in original.parts().filter(|part| part.is::<Program>()) {
        if parts.part(part.tag()).is_none() {
            continue;
        }
        let in_part = |error: Error| error.in_part(part.tag());
        let mut program: Program = part.decode()?;
        let mut module = Module::read(&program.bitcode).map_err(|error| in_part(error.into()))?;
        if !edit(&mut module).map_err(in_part)? {
            continue;
        }
        if part.tag() == PartType::DXIL.into() {
            crate::assemble::store(parts, module, original).map_err(in_part)?;
        } else {
            program.bitcode = module.write().map_err(|error| in_part(error.into()))?;
            parts.set_as(part.tag(), &program)?;
        }
    }
    Ok(())
}
