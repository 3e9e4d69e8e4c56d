//! Makes `STAT` for a module that has its names and members, as DXC does.

use dxschema_dxil::Module;
use dxschema_dxil::dx::Writer;
use dxschema_dxil::dx::records::{Cbv, NamedNode, Sampler, Srv, Uav, Version};
use dxschema_reflect::analysed::{Analysed, Surveyed};
use dxschema_reflect::counters::Counters;
use dxschema_runtime::program::{Program, ShaderKind};
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::{Name, Result};

use super::used::mark_reads_of;

/// Moves the annotations of `module` into a program without code, and the names of its resources unless it is a library.
pub(in crate::assemble) fn split_off(module: &mut Module, surveyed: Surveyed) -> Result<(Program, Surveyed)> {
    let (analysed, mut statistics) = (Analysed::resume(module, None, Some(surveyed))?, module.without_bodies());
    mark_reads_of(&mut statistics, &analysed.metadata.resources, &analysed)?;
    Counters::of(module).store(&mut statistics);
    Writer::new(&mut statistics).set_single(NamedNode::VALIDATOR_VERSION, &Version::default());
    let mut program = analysed.program_header()?;
    program.bitcode = statistics.write()?;

    let ((metadata, surveyed), mut writer) = (analysed.suspend(), Writer::new(module));
    writer.set_named(NamedNode::TYPE_ANNOTATIONS, []);
    for resource in metadata.resources.iter().filter(|_| metadata.kind != ShaderKind::LIBRARY) {
        match resource.binding.class {
            ResourceClass::CBV => writer.update(resource.link, |it: &mut Cbv| it.name = Name::default()),
            ResourceClass::SAMPLER => writer.update(resource.link, |it: &mut Sampler| it.name = Name::default()),
            ResourceClass::SRV => writer.update(resource.link, |it: &mut Srv| it.name = Name::default()),
            _ => writer.update(resource.link, |it: &mut Uav| it.name = Name::default()),
        }?;
    }
    Ok((program, surveyed))
}
