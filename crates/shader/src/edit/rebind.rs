//! Moves bindings to other registers and spaces.

use std::collections::BTreeMap;

use dxschema_dxil::dx::records::RecordCode;
use dxschema_dxil::{Module, TypeId};
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, ContainerBuf, Error};

use super::moves::{self, Move};
use super::programs::edit_modules;
use super::{handles, roots};
use crate::exit::Draft;
use crate::fxc::{Bundle, whole_arrays};
use crate::relocation::Relocation;
use crate::shader::Shader;
use dxschema_reflect::Reflection;
use dxschema_reflect::interface::Binding;
use dxschema_reflect::metadata::Metadata;

impl Shader {
    /// This shader with bindings in other registers. All `moves` happen at once, so two bindings can change places.
    ///
    /// An embedded root signature follows, so each binding keeps its root parameter and its offset in a table. Only if it
    /// binds the new registers already does it stay as it is.
    ///
    /// It fails if a move selects no binding, or if two bindings would then share a register.
    pub fn rebind(&self, moves: &[Move]) -> Result<Self, Error> {
        self.expect_whole()?;
        let before = self.reflect()?;
        let shaders = if before.embedded.is_empty() { std::slice::from_ref(&*before) } else { &before.embedded };
        let bindings: Vec<Binding> = shaders.iter().flat_map(|shader| whole_arrays(&shader.bindings)).collect();
        let bindings: Vec<&Binding> = bindings.iter().collect();
        if let Some(idle) = moves.iter().find(|step| !bindings.iter().any(|binding| step.selects(binding))) {
            return Err(idle.not_found(&bindings));
        }
        self.release(Draft::new(match Bundle::parse(self.bytes())? {
            Bundle::Shader(container) if container.find::<Program>().is_some() => of_dxil(container, &before, moves)?,
            bundle => of_fxc(bundle, moves)?,
        }))
    }
}

fn of_fxc(bundle: Bundle<'_>, moves: &[Move]) -> Result<Vec<u8>, Error> {
    bundle.edit(|shader, parts| {
        let before = Reflection::parse(shader.bytes())?;
        let plan = moves::plan(&whole_arrays(&before.bindings), moves)?;
        let relocations: Vec<Relocation> = plan.into_iter().map(|(_, relocation)| relocation).collect();
        roots::follow(parts, before.stage, &relocations)?;
        crate::fxc::rebind(parts, &relocations)
    })
}

fn of_dxil(container: Container<'_>, before: &Reflection, moves: &[Move]) -> Result<Vec<u8>, Error> {
    let (bindings, plan) = (&before.bindings, moves::plan(&before.bindings, moves)?);
    let mut parts = ContainerBuf::from(container);
    let relocations: Vec<Relocation> = plan.iter().map(|(_, relocation)| *relocation).collect();
    roots::follow(&mut parts, before.stage, &relocations)?;
    // A library's `RDAT` is derived again, with the subobjects that this one has.
    let with_roots = parts.to_bytes()?;
    let container = &Container::parse(&with_roots)?;
    // A library's resources can share a register, or have none, so there the name tells them apart.
    let is_library = container.part(PartType::RDAT).is_some();
    let key =
        |binding: &Binding| (binding.class, binding.space, binding.register, is_library.then(|| binding.name.clone()));
    let plan: BTreeMap<_, Relocation> =
        plan.into_iter().map(|(at, relocation)| (key(&bindings[at]), relocation)).collect();
    edit_modules(container, &mut parts, |module| {
        let resources = Metadata::read(module)?.resources;
        let mut moved = handles::Moved::default();
        for resource in &resources {
            let (Some(relocation), Some(record)) = (plan.get(&key(&resource.binding)), resource.link.node()) else {
                continue;
            };
            set_numbers(module, record, relocation);
            moved.insert(resource.id, *relocation);
        }
        moved.apply(module)?;
        roots::follow_in_module(module, &relocations)?;
        Ok(true)
    })?;
    parts.to_bytes()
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
