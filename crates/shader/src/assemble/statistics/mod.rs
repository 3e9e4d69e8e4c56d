//! Keeps `STAT` true to a program that has changed.
//!
//! DXC moves the names of resources and the members of structs there, so a listing or module lacks them. `STAT` keeps
//! those, and takes all else from the new program.

mod annotations;
mod fresh;
mod import;
mod matching;
mod used;

use dxschema_dxil::Module;
use dxschema_dxil::dx::records::{NamedNode, RecordCode};
use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::counters::Counters;
use dxschema_reflect::metadata::{Entry, Metadata, Resource};
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, Part, RawPart, Result};
pub(super) use fresh::split_off;
pub(super) use used::mark_reads;

use self::import::Importer;

/// What `STAT` repeats of its program.
const REPEATED: [NamedNode; 6] = [
    NamedNode::VERSION,
    NamedNode::SHADER_MODEL,
    NamedNode::RESOURCES,
    NamedNode::VIEW_ID_STATE,
    NamedNode::TARGET_TYPES,
    NamedNode::ENTRY_POINTS,
];

/// The data of the `STAT` part of `container` for the program `new`, or `None` if it says nothing about that one.
pub(super) fn updated(container: &Container<'_>, part: RawPart<'_>, new: &Module) -> Result<Option<Vec<u8>>> {
    let Some(old) = container.part(PartType::DXIL) else { return Ok(None) };
    let old = Module::read(old.view::<Program>()?.bitcode)?;
    let mut program: Program = part.decode()?;
    let mut module = Module::read(&program.bitcode)?;
    let (old, new, stored) = (Analysed::new(&old, None)?, Analysed::new(new, None)?, Metadata::read(&module)?);
    let Some(matches) = matching::resources(&mut module, &stored, &old, &new)? else { return Ok(None) };

    let mut has_changed = !has_same_interface(&old, &new, &matches);
    if has_changed {
        repeat_interface(&mut module, &new, &matches)?;
    }
    has_changed |= used::follow(&mut module, &old, &new, &matches)?;
    if annotations::merge(&mut module, new.module)? {
        let resources = Metadata::read(&module)?.resources;
        used::mark_reads_of(&mut module, &resources, &new)?;
        has_changed = true;
    }
    let counters = Counters::of(new.module);
    if Counters::stored(&module)?.is_some_and(|stored| stored != counters) && counters != Counters::of(old.module) {
        counters.store(&mut module);
        has_changed = true;
    }
    if !has_changed {
        return Ok(Some(part.data().to_vec()));
    }
    let header = new.program_header()?;
    (program.major_version, program.minor_version) = (header.major_version, header.minor_version);
    (program.dxil_minor_version, program.bitcode) = (header.dxil_minor_version, module.write()?);
    program.encode_for(part.context()).map(Some)
}

fn has_same_interface(old: &Analysed<'_>, new: &Analysed<'_>, matches: &[Option<matching::Match<'_>>]) -> bool {
    let is_same = |(at, (resource, found)): (usize, (&Resource, &Option<matching::Match<'_>>))| {
        found.as_ref().is_some_and(|found| {
            let mut binding = old.metadata.resources[found.old].binding.clone();
            binding.name.clone_from(&resource.binding.name);
            let has_name = resource.binding.name.is_empty() || resource.binding.name == found.stored.binding.name;
            found.old == at && found.has_same_type && has_name && binding == resource.binding
        })
    };
    let entry = |(old, new): (&Entry, &Entry)| {
        (&old.point, &old.signatures, &old.root_signature) == (&new.point, &new.signatures, &new.root_signature)
    };
    let functions = |module: &Module| -> Vec<Vec<u8>> {
        module.functions().filter(|&id| module[id].is_defined()).map(|id| module.name(id).0.to_vec()).collect()
    };
    let (before, after) = (&old.metadata, &new.metadata);
    (before.shader_model, before.flags, &before.view_id_state)
        == (after.shader_model, after.flags, &after.view_id_state)
        && (before.resources.len(), before.entries.len()) == (after.resources.len(), after.entries.len())
        && after.resources.iter().zip(matches).enumerate().all(is_same)
        && before.entries.iter().zip(&after.entries).all(entry)
        && functions(old.module) == functions(new.module)
}

/// Gives `module` the functions, entry points and resources of `new`. A resource that it knows keeps its name and type.
fn repeat_interface(module: &mut Module, new: &Analysed<'_>, matches: &[Option<matching::Match<'_>>]) -> Result<()> {
    // The declarations of operations tell which structs are payloads.
    let is_gone =
        |&id: &_| module.name(id).0.starts_with(b"dx.op.") && new.module.function(module.name(id).0).is_none();
    module.functions().filter(is_gone).collect::<Vec<_>>().into_iter().for_each(|id| module.remove_function(id));
    let mut importer = Importer::new(new.module, module);
    for function in new.module.functions() {
        importer.function(function)?;
    }
    for (resource, found) in new.metadata.resources.iter().zip(matches) {
        let (Some(record), Some(found)) = (resource.link.node(), found) else { continue };
        let kept = [("name", resource.binding.name.is_empty()), ("symbol", found.has_same_type)];
        let places = kept.into_iter().filter(|it| it.1).filter_map(|(operand, _)| RecordCode::SRV.place(operand));
        importer.tuple_over(record, found.stored.link.node(), &places.collect::<Vec<_>>())?;
    }
    for key in REPEATED.iter().filter_map(|name| name.key_name()) {
        importer.named(key)?;
    }
    Ok(())
}
