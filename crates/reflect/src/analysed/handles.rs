//! Traces handles to the UAVs that they stand for. No flag depends on a handle to anything else.

use std::collections::BTreeMap;

use dxschema_dxil::operation::{Call, Handle, HandleSource, Purpose, ResourceTraits};
use dxschema_dxil::{Instruction, InstructionId, Module, Type, TypeId, Value};
use dxschema_runtime::resources::{ResourceClass, ResourceKind};

use crate::metadata::{Resource, ResourceIndex};

#[derive(Clone, Copy)]
pub(super) struct Uav {
    pub kind: ResourceKind,
    /// Of one element, if the kind is typed.
    pub components: u8,
}

/// The UAVs that a module declares, as DXC finds them from handles.
pub(super) struct Handles<'m> {
    module: &'m Module,
    resources: &'m [Resource],
    /// Only a module with UAVs needs it.
    index: Option<ResourceIndex>,
    /// How many scalars the structs hold that have been counted.
    counted: BTreeMap<TypeId, u8>,
    /// Where each `phi` or `select` that was followed leads, so that none is followed twice.
    first_choices: BTreeMap<InstructionId, Value>,
}

impl<'m> Handles<'m> {
    pub fn new(module: &'m Module, resources: &'m [Resource]) -> Self {
        let has_uav = resources.iter().any(|resource| resource.binding.class == ResourceClass::UAV);
        let index = has_uav.then(|| ResourceIndex::new(resources));
        Self { module, resources, index, counted: BTreeMap::new(), first_choices: BTreeMap::new() }
    }

    /// The UAV that a call works on.
    pub fn uav_taken_by(&mut self, call: Call<'_>) -> Option<Uav> {
        let handle = self.first_choice(call.operand(Purpose::RESOURCE)?.value);
        self.uav(handle)
    }

    /// The UAV behind a handle. One that is made from a range counts only once it is annotated.
    pub fn uav(&mut self, handle: Value) -> Option<Uav> {
        let (module, handle) = (self.module, Handle::of(self.module, handle));
        if let Some(properties) = handle.properties {
            let uav = Uav { kind: properties.kind(), components: properties.components() };
            return properties.traits().contains(ResourceTraits::WRITABLE).then_some(uav);
        }
        let source = match handle.source {
            HandleSource::Id { class, id, index } => HandleSource::Id { class, id: self.first_choice(id), index },
            HandleSource::Range { .. } => return None,
            other => other,
        };
        let Resource { ty, binding, .. } = &self.resources[self.declared(source)?];
        let element = ty.filter(|_| binding.kind.is_typed()).and_then(|ty| module[ty].member(0));
        let components = element.map_or(0, |element| scalars(module, element, &mut self.counted));
        Some(Uav { kind: binding.kind, components })
    }

    /// The place among the module's resources of the UAV that an atomic acts on. If DXC finds none, it assumes the heap.
    pub fn declaration_of(&mut self, atomic: Call<'_>) -> Option<usize> {
        let handle = Handle::of(self.module, self.first_choice(atomic.operand(Purpose::RESOURCE)?.value));
        let place = handle.properties.and_then(|_| self.declared(handle.source))?;
        match handle.source {
            HandleSource::Range { range, .. } if range.last != self.resources[place].binding.last_register() => None,
            HandleSource::Id { .. } => None,
            _ => Some(place),
        }
    }

    /// In a library DXC recognises only a load from the global itself, so not from an element of an array of UAVs.
    fn declared(&self, source: HandleSource) -> Option<usize> {
        if matches!(source, HandleSource::Global { is_whole: false, .. }) {
            return None;
        }
        let place = self.index.as_ref()?.find(self.module, source)?;
        (self.resources[place].binding.class == ResourceClass::UAV).then_some(place)
    }

    /// Follows each `phi` and `select` to the first value that it may give, as DXC does.
    fn first_choice(&mut self, mut value: Value) -> Value {
        let mut path = Vec::new();
        while let Value::Instruction(id) = value {
            let next = match &self.module[id] {
                Instruction::Phi { incoming, .. } if !incoming.is_empty() => incoming[0].value,
                Instruction::Select { yes, .. } => *yes,
                _ => break,
            };
            // A choice leads to itself until its end is known, which ends a cycle.
            if let Some(&end) = self.first_choices.get(&id) {
                value = end;
                break;
            }
            self.first_choices.insert(id, value);
            path.push(id);
            value = next;
        }
        self.first_choices.extend(path.into_iter().map(|step| (step, value)));
        value
    }
}

/// How many scalars a type holds. `counted` keeps the answers for structures, which may be widely shared.
fn scalars(module: &Module, ty: TypeId, counted: &mut BTreeMap<TypeId, u8>) -> u8 {
    match &module[ty] {
        list @ &(Type::Array { element, .. } | Type::Vector { element, .. }) => {
            let length = list.length().and_then(|length| length.try_into().ok()).unwrap_or(u8::MAX);
            scalars(module, element, counted).saturating_mul(length)
        }
        Type::Struct { members, .. } => counted.get(&ty).copied().unwrap_or_else(|| {
            let count = members.iter().map(|&member| scalars(module, member, counted)).fold(0, u8::saturating_add);
            counted.insert(ty, count);
            count
        }),
        _ => 1,
    }
}
