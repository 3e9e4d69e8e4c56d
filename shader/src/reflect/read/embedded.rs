//! The containers inside FXC's libraries and effects.

use dxschema::Container;
use dxschema::container::PartType;
use dxschema::legacy::LibraryHeader;
use dxschema::program::ShaderKind;

use super::{Result, shader, text};
use crate::reflect::{Error, Function, Reflection};

/// Where a container's header holds its size.
const SIZE_AT: usize = 24;

pub(super) fn read(container: &Container<'_>, reflection: &mut Reflection) -> Result<()> {
    if let Some(header) = container.decode::<LibraryHeader>()? {
        (reflection.source, reflection.stage) = (Some(PartType::LIBF), Some(ShaderKind::LIBRARY));
        let parts = container.parts().filter(|part| part.tag() == PartType::LIBF.into());
        for (index, (part, function)) in parts.zip(&header.functions).enumerate() {
            let (name, mut inner) = (text(&function.name), nested(PartType::LIBF, index, part.data())?);
            inner.entry_points.iter_mut().for_each(|point| point.name.clone_from(&name));
            reflection.shader_model = reflection.shader_model.max(inner.shader_model);
            reflection.features |= inner.features;
            reflection.functions.push(Function {
                mangled_name: name.clone(),
                name,
                stage: ShaderKind::LIBRARY,
                features: inner.features,
                min_shader_model: inner.shader_model,
                ..Function::default()
            });
            reflection.embedded.push(inner);
        }
    }
    if let Some(effect) = container.part(PartType::FX10) {
        reflection.source = Some(PartType::FX10);
        let mut rest = effect.data();
        while let Some(bytes) = next_container(&mut rest) {
            let inner = nested(PartType::FX10, reflection.embedded.len(), bytes)?;
            // The others are expressions, which an effect evaluates on the CPU.
            reflection.embedded.extend(inner.stage.is_some().then_some(inner));
        }
    }
    Ok(())
}

fn nested(part: PartType, index: usize, bytes: &[u8]) -> Result<Reflection> {
    let inner = Container::parse(bytes).map_err(Error::from).and_then(|container| shader(&container));
    inner.map_err(|error| Error::Part(part, format!("in shader {index}: {error}")))
}

/// An effect keeps its shaders in a heap of strings and values, each after a word that repeats its size.
fn next_container<'a>(heap: &mut &'a [u8]) -> Option<&'a [u8]> {
    loop {
        let (size, blob) = heap.split_first_chunk::<4>()?;
        let whole =
            Container::has_magic(blob).then(|| blob.split_at_checked(u32::from_le_bytes(*size) as usize)).flatten();
        if let Some((container, rest)) = whole.filter(|(own, _)| own.get(SIZE_AT..SIZE_AT + 4) == Some(size)) {
            *heap = rest;
            return Some(container);
        }
        *heap = &heap[1..];
    }
}
