//! Traces handles to the UAVs that they stand for. No flag depends on a handle to anything else.

use std::collections::BTreeMap;

use dxschema_dxil::operation::{BoundRange, Call, ResourceProperties, ResourceTraits, Role};
use dxschema_dxil::{Instruction, InstructionId, Module, Type, TypeId, Value};
use dxschema_runtime::resources::{ResourceClass, ResourceKind};

use crate::metadata::Resource;

#[derive(Clone, Copy)]
pub(super) struct Uav {
    pub kind: ResourceKind,
    /// Of one element, if the kind is typed.
    pub components: u8,
}

/// The UAVs that a module declares, and the three ways in which a handle names one.
pub(super) struct Handles<'m> {
    module: &'m Module,
    /// Each with its place among all the module's resources.
    by_id: Vec<(usize, Uav)>,
    by_global: BTreeMap<Value, usize>,
    /// By lower bound, upper bound and space.
    by_range: BTreeMap<[u32; 3], usize>,
    /// Where each `phi` or `select` that was followed leads, so that none is followed twice.
    first_choices: BTreeMap<InstructionId, Value>,
}

impl<'m> Handles<'m> {
    pub fn new(module: &'m Module, resources: &[Resource]) -> Self {
        let (mut by_id, mut by_global, mut by_range) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        let mut counted = BTreeMap::new();
        let uavs = resources.iter().enumerate().filter(|(_, resource)| resource.binding.class == ResourceClass::UAV);
        for (position, Resource { symbol, ty, binding, .. }) in uavs {
            let element = ty.filter(|_| binding.kind.is_typed()).and_then(|ty| module[ty].member(0));
            let components = element.map_or(0, |element| scalars(module, element, &mut counted));
            by_global.insert(*symbol, by_id.len());
            by_range.entry([binding.register, binding.last_register(), binding.space]).or_insert(by_id.len());
            by_id.push((position, Uav { kind: binding.kind, components }));
        }
        Self { module, by_id, by_global, by_range, first_choices: BTreeMap::new() }
    }

    /// The UAV behind the handle that a call takes first.
    pub fn uav_taken_by(&mut self, call: Call<'_>) -> Option<Uav> {
        let maker = self.maker_of_handle(call)?;
        self.uav_made_by(maker)
    }

    /// The UAV behind the handle that a call gives.
    pub fn uav_made_by(&mut self, call: Call<'_>) -> Option<Uav> {
        let module = self.module;
        let id = match (call.operation.role()?, call.arguments) {
            (Role::ANNOTATION, &[_, properties, ..]) => {
                let properties = ResourceProperties::of(module, properties)?;
                let uav = Uav { kind: properties.kind(), components: properties.components() };
                return properties.traits().contains(ResourceTraits::WRITABLE).then_some(uav);
            }
            (Role::HANDLE_FROM_ID, &[class, id, ..]) if module.unsigned(class)? == u64::from(ResourceClass::UAV.0) => {
                module.unsigned(self.first_choice(id))?.try_into().ok()?
            }
            (Role::HANDLE_FROM_GLOBAL, &[loaded, ..]) => self.loaded_uav(loaded)?,
            _ => return None,
        };
        self.by_id.get(id).map(|&(_, uav)| uav)
    }

    /// The place among the module's resources of the UAV that an atomic acts on. If DXC finds none, it assumes the heap.
    pub fn declaration_of(&mut self, atomic: Call<'_>) -> Option<usize> {
        let annotation = self.maker_of_handle(atomic).filter(|call| call.operation.role() == Some(Role::ANNOTATION))?;
        let maker = Call::defining(self.module, *annotation.arguments.first()?)?;
        let id = match (maker.operation.role()?, *maker.arguments.first()?) {
            (Role::HANDLE_FROM_BINDING, range) => {
                let range = BoundRange::of(self.module, range).filter(|range| range.class == ResourceClass::UAV)?;
                *self.by_range.get(&[range.first, range.last, range.space])?
            }
            (Role::HANDLE_FROM_GLOBAL, loaded) => self.loaded_uav(loaded)?,
            _ => return None,
        };
        Some(self.by_id[id].0)
    }

    /// DXC recognises only a load from the global itself, so not from an element of an array of UAVs.
    fn loaded_uav(&self, loaded: Value) -> Option<usize> {
        let Instruction::Load { pointer, .. } = self.module.definition(loaded)? else { return None };
        self.by_global.get(pointer).copied()
    }

    fn maker_of_handle(&mut self, call: Call<'_>) -> Option<Call<'m>> {
        Call::defining(self.module, self.first_choice(*call.arguments.first()?))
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
