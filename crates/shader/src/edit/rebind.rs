//! Moves bindings to other registers and spaces.

use std::collections::BTreeMap;

use dxschema_dxil::dx::records::RecordCode;
use dxschema_dxil::{Module, TypeId};
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::{Container, ContainerBuf, Finding, Part};

use super::moves::{self, Move};
use super::programs::edit_modules;
use super::{Edited, Error, handles};
use crate::fxc::Bundle;
use crate::relocation::Relocation;
use dxschema_reflect::Reflection;
use dxschema_reflect::generated::edits::REBIND_UNCOVERED;
use dxschema_reflect::interface::Binding;
use dxschema_reflect::metadata::Metadata;

/// Makes all `moves` at once, so that two bindings can change places. The file is a container or an effect.
///
/// It fails if a move selects no binding, or if two bindings would then share a register.
pub fn rebind(file: &[u8], moves: &[Move]) -> Result<Edited, Error> {
    let before = Reflection::parse(file).map_err(Error::new)?;
    let shaders = if before.embedded.is_empty() { std::slice::from_ref(&before) } else { &before.embedded };
    let bindings: Vec<&Binding> = shaders.iter().flat_map(|shader| &shader.bindings).collect();
    if let Some(idle) = moves.iter().find(|step| !bindings.iter().any(|binding| step.selects(binding))) {
        return Err(idle.not_found(&bindings));
    }
    let bytes = match Bundle::parse(file).map_err(Error::new)? {
        Bundle::Shader(container) if container.find::<Program>().is_some() => {
            of_dxil(&container, &before.bindings, moves)?
        }
        bundle => of_fxc(bundle, moves)?,
    };
    let findings = uncovered(&before, &Reflection::parse(&bytes).map_err(Error::new)?);
    Ok(Edited { bytes, findings })
}

fn of_fxc(bundle: Bundle<'_>, moves: &[Move]) -> Result<Vec<u8>, Error> {
    let edited = bundle.edit(|shader, parts| {
        let bindings = Reflection::parse(shader.bytes()).map_err(crate::fxc::FxcError::new)?.bindings;
        let plan = moves::plan(&bindings, moves).map_err(crate::fxc::FxcError::new)?;
        crate::fxc::rebind(parts, &plan.into_iter().map(|(_, relocation)| relocation).collect::<Vec<Relocation>>())
    });
    edited.map_err(Error::new)
}

fn of_dxil(container: &Container<'_>, bindings: &[Binding], moves: &[Move]) -> Result<Vec<u8>, Error> {
    let plan = moves::plan(bindings, moves)?;
    // A library's resources can share a register, or have none, so there the name tells them apart.
    let is_library = container.part(PartType::RDAT).is_some();
    let key =
        |binding: &Binding| (binding.class, binding.space, binding.register, is_library.then(|| binding.name.clone()));
    let plan: BTreeMap<_, Relocation> =
        plan.into_iter().map(|(at, relocation)| (key(&bindings[at]), relocation)).collect();
    let mut parts = ContainerBuf::from(*container);
    edit_modules(container, &mut parts, |module| {
        let resources = Metadata::read(module).map_err(Error::new)?.resources;
        let mut moved = handles::Moved::default();
        for resource in &resources {
            let (Some(relocation), Some(record)) = (plan.get(&key(&resource.binding)), resource.link.node()) else {
                continue;
            };
            set_numbers(module, record, relocation);
            moved.insert(resource.id, *relocation);
        }
        moved.apply(module)?;
        Ok(true)
    })?;
    parts.sign_like(container).and_then(|()| parts.to_bytes()).map_err(Error::new)
}

/// The records of all classes have their registers where an SRV's has them.
fn set_numbers(module: &mut Module, record: dxschema_dxil::MetadataId, relocation: &Relocation) {
    for (operand, number) in [("space", relocation.to_space), ("register", relocation.to_register)] {
        let number = module.add_integer(TypeId::I32, number);
        let number = module.wrap_value(number);
        if let (Some(operands), Some(place)) = (module.tuple_mut(record), RecordCode::SRV.place(operand)) {
            operands[place] = Some(number);
        }
    }
}

/// A warning for each binding that one of the file's root signatures held, and that now none does.
fn uncovered(before: &Reflection, after: &Reflection) -> Vec<Finding> {
    let of_entries = before.entry_points.iter().filter_map(|entry| entry.root_signature.clone());
    let of_subobjects = before.subobjects.iter().filter_map(|subobject| {
        let data = &subobject.content.as_root_signature()?.data;
        RootSignature::decode(data, dxschema_runtime::part::Context::new(PartType::RTS0)).ok()
    });
    let roots: Vec<RootSignature> =
        before.root_signature.iter().cloned().chain(of_entries).chain(of_subobjects).collect();
    let covered = |shader: &Reflection| {
        let mut covered = vec![false; shader.bindings.len()];
        for slots in roots.iter().map(|root| dxschema_root_signature::slots(root, shader)) {
            covered.iter_mut().zip(slots).for_each(|(covered, slot)| *covered |= slot.is_some());
        }
        covered
    };
    let lost =
        after.bindings.iter().zip(covered(before).into_iter().zip(covered(after))).filter(|(_, (was, is))| *was && !is);
    let finding = |binding: &Binding| {
        REBIND_UNCOVERED.finding(format!("the embedded root signature no longer covers {}", moves::described(binding)))
    };
    lost.map(|(binding, _)| finding(binding)).collect()
}
