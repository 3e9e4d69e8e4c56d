//! Rewrites the modules of a container, and keeps the hash by which its PDB is found.

use std::collections::BTreeSet;

use dxschema_dxil::dx::records::{EntryPoint, NamedNode};
use dxschema_dxil::dx::tags::Property;
use dxschema_dxil::dx::{Reader, Writer};
use dxschema_dxil::{MetadataId, Module};
use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::debug_info;
use dxschema_reflect::derived::runtime_data;
use dxschema_reflect::metadata::Metadata;
use dxschema_runtime::container::{HashFlags, PartType, ShaderHash};
use dxschema_runtime::program::Program;
use dxschema_runtime::runtime_data::RuntimeData;
use dxschema_runtime::subobjects::{Subobject, SubobjectContent};
use dxschema_runtime::{Container, ContainerBuf, Result};

use super::names;
use super::request::{Request, Strip};
use crate::edit::programs::edit_modules;

pub(super) fn strip(shader: &Container<'_>, parts: &mut ContainerBuf, request: &Request) -> Result<()> {
    let Some(program) = shader.part(PartType::DXIL).or_else(|| shader.part(PartType::ILDB)) else { return Ok(()) };
    if !request.has(Strip::Debug) && !request.has(Strip::RootSignature) {
        return Ok(());
    }
    if request.has(Strip::RootSignature) {
        subobjects(shader, parts, program.view::<Program>()?.bitcode)?;
    }
    let hash = shader.view::<ShaderHash>().ok().flatten().filter(|_| parts.part(PartType::HASH).is_some());
    let hash = hash.filter(|hash| !hash.flags.contains(HashFlags::INCLUDES_SOURCE)).map(|hash| hash.digest);
    let before = parts.to_bytes()?;
    let before = Container::parse(&before)?;
    edit_modules(&before, parts, |module| {
        let mut has_changed = request.has(Strip::Debug) && debug_info::strip(module);
        has_changed |= request.has(Strip::RootSignature) && root_signatures(module)?;
        has_changed |= request.has(Strip::Names) && names::remove(module)?;
        hash.filter(|_| has_changed).into_iter().for_each(|hash| debug_info::note_origin(module, hash));
        Ok(has_changed)
    })?;
    // Deriving the parts again has brought a new hash, and those that were to go.
    parts.retain(|part| before.part(part.tag).is_some());
    before.part(PartType::HASH).into_iter().for_each(|hash| parts.set_data(hash.tag(), hash.data().to_vec()));
    Ok(())
}

/// The names of the root signatures among some subobjects, and of the associations that name one.
fn doomed(subobjects: &[Subobject]) -> BTreeSet<Vec<u8>> {
    let roots = subobjects.iter().filter(|subobject| subobject.content.as_root_signature().is_some());
    let roots: BTreeSet<&[u8]> = roots.map(|root| root.name.as_bytes()).collect();
    let is_doomed = |subobject: &&Subobject| match &subobject.content {
        SubobjectContent::Association(association) => roots.contains(association.subobject.as_bytes()),
        content => content.as_root_signature().is_some(),
    };
    subobjects.iter().filter(is_doomed).map(|subobject| subobject.name.as_bytes().to_vec()).collect()
}

/// DXC moves a library's subobjects from its module into `RDAT`.
fn subobjects(shader: &Container<'_>, parts: &mut ContainerBuf, bitcode: &[u8]) -> Result<()> {
    let Some(data) = shader.decode::<RuntimeData>()?.filter(|_| parts.part(PartType::RDAT).is_some()) else {
        return Ok(());
    };
    let doomed = doomed(&data.subobjects);
    if !doomed.is_empty() {
        let module = Module::read(bitcode)?;
        let mut analysed = Analysed::new(&module, Some(shader))?;
        analysed.metadata.subobjects.retain(|subobject| !doomed.contains(subobject.name.as_bytes()));
        parts.set_data(PartType::RDAT, runtime_data::encode(&analysed)?);
    }
    Ok(())
}

/// Says whether the module had any.
fn root_signatures(module: &mut Module) -> Result<bool> {
    let metadata = Metadata::read(module)?;
    let key = |root: NamedNode| root.key_name().unwrap_or_default();
    let (doomed, mut had_any) =
        (doomed(&metadata.subobjects), module.remove_named(key(NamedNode::ROOT_SIGNATURE)).is_some());
    if !doomed.is_empty()
        && let Some(mut root) = module.remove_named(key(NamedNode::SUBOBJECTS))
    {
        let name = |node: MetadataId| module.string((*module.tuple(node)?.first()?)?);
        root.nodes.retain(|&mut node| !name(node).is_some_and(|name| doomed.contains(name.as_bytes())));
        if !root.nodes.is_empty() {
            module.set_named(key(NamedNode::SUBOBJECTS), root.nodes);
        }
        had_any = true;
    }
    if metadata.entries.iter().any(|entry| !entry.root_signature.is_empty()) {
        for link in Reader::new(module).named(NamedNode::ENTRY_POINTS).collect::<Vec<_>>() {
            let EntryPoint { properties, .. } = Reader::new(module).record(link)?;
            let mut writer = Writer::new(module);
            let others = writer.without_tag(properties, &Property::RootSignature { bytes: Vec::new() });
            writer.update(link, |entry: &mut EntryPoint| entry.properties = others)?;
        }
        had_any = true;
    }
    Ok(had_any)
}
