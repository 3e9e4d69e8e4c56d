//! Puts the programs of a listing into a file.

use dxschema_fxc::Program;
use dxschema_reflect::fxc::{Bundle, program_of};
use dxschema_reflect::generated::edits::LEVEL_9_NOT_EDITED;
use dxschema_reflect::listing;
use dxschema_runtime::container::PartType;
use dxschema_runtime::legacy::{Level9Program, TokenProgram};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::{Container, ContainerBuf, Error, Result, Tag, Version};

use super::derived;
use crate::exit::Draft;
use crate::mistake::mistake;

/// `file` with the programs of FXC's listing in place of its own.
pub(crate) fn replace_programs(file: &[u8], listing: &str) -> Result<Draft> {
    let bundle = Bundle::parse(file)?;
    let shaders = bundle.shaders()?;
    if shaders.iter().any(|shader| shader.part(PartType::DXIL).is_some()) {
        return Err(Error::unsupported("the listing is FXC's, but the container holds DXIL"));
    }
    // A program that is missing or damaged can be replaced too.
    let empty = |_| Program::new(ShaderKind::PIXEL, Version::new(5, 0));
    let originals: Vec<Program> = shaders.iter().map(|shader| program_of(shader).unwrap_or_else(empty)).collect();
    let programs = Program::parse_edited(listing, &originals).map_err(|error| mistake(listing, error))?;
    if let Ok(original) = listing::disassemble(file, &listing::Options::default()) {
        dxschema_fxc::compare_headers(listing, &original).map_err(|error| mistake(listing, error))?;
    }
    let (mut draft, mut pairs) = (Draft::new(Vec::new()), originals.iter().zip(&programs));
    draft.bytes = bundle.edit(|shader, parts| {
        let (old, new) = pairs.next().expect("there is one for each shader");
        if replace(shader, parts, new)? {
            // Without an old program to compare with, what FXC took from the source stays as it is.
            derived::follow(shader, parts, if old.instructions.is_empty() { new } else { old }, new)?;
            let stale = [PartType::SDBG, PartType::SPDB].into_iter().filter(|&tag| parts.remove(tag));
            draft.dropped.extend(stale.map(Tag::from));
            if let Some(part) = shader.find::<Level9Program>() {
                let message = "a device of feature level 9 runs this program instead, which the edit does not reach; \
                               strip the part first if you need no such device";
                draft.findings.push(LEVEL_9_NOT_EDITED.finding(message).in_part(part.tag()));
            }
        }
        Ok(())
    })?;
    Ok(draft)
}

/// Says whether the program has changed.
fn replace(shader: &Container<'_>, parts: &mut ContainerBuf, program: &Program) -> Result<bool> {
    let (old, new) = (shader.find::<TokenProgram>(), program.to_bytes()?);
    if old.is_some_and(|old| old.data() == new) {
        return Ok(false);
    }
    // FXC has `SHEX` for shader model 5, and for what it lets shader model 4 use of that.
    let usual = if program.shader_model.major < 5 { PartType::SHDR } else { PartType::SHEX };
    match old.and_then(|old| parts.parts.iter_mut().find(|part| part.tag == old.tag())) {
        Some(part) if usual == PartType::SHEX => (part.tag, part.data) = (usual.into(), new),
        Some(part) => part.data = new,
        None => parts.set_data(usual, new),
    }
    Ok(true)
}
