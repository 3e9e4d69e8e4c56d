//! The containers inside FXC's libraries and effects.

use dxschema_runtime::Container;
use dxschema_runtime::container::PartType;
use dxschema_runtime::legacy::LibraryHeader;
use dxschema_runtime::program::ShaderKind;

use super::{Result, shader, text};
use crate::fxc::Bundle;
use crate::reflect::{Function, Reflection};

pub(super) fn read(container: &Container<'_>, reflection: &mut Reflection) -> Result<()> {
    let bundle = Bundle::of(*container);
    let Some(header) = container.decode::<LibraryHeader>()? else { return effect_shaders(bundle, reflection) };
    (reflection.source, reflection.stage) = (Some(PartType::LIBF), Some(ShaderKind::LIBRARY));
    for (index, (inner, function)) in bundle.inner().zip(&header.functions).enumerate() {
        let (name, mut inner) = (text(&function.name), nested(PartType::LIBF, index, inner)?);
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
    Ok(())
}

/// An `fx_5_0` file, which reflects as if it were the `FX10` part of a container.
pub(in crate::reflect) fn effect(file: &[u8]) -> Result<Reflection> {
    let mut reflection = Reflection::default();
    effect_shaders(Bundle::parse(file)?, &mut reflection)?;
    Ok(reflection)
}

fn effect_shaders(bundle: Bundle<'_>, reflection: &mut Reflection) -> Result<()> {
    if let Bundle::Effect(..) | Bundle::BareEffect { .. } = bundle {
        reflection.source = Some(PartType::FX10);
        for inner in bundle.inner() {
            let inner = nested(PartType::FX10, reflection.embedded.len(), inner)?;
            reflection.embedded.extend(inner.stage.is_some().then_some(inner));
        }
    }
    Ok(())
}

fn nested(part: PartType, index: usize, container: dxschema_runtime::Result<Container<'_>>) -> Result<Reflection> {
    let inner = container.and_then(|container| shader(&container));
    inner.map_err(|error| error.context(format_args!("{part}: in shader {index}")))
}
