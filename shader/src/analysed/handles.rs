//! Traces handles to the UAVs that they stand for. No flag depends on a handle to anything else.

use std::cell::RefCell;
use std::collections::BTreeMap;

use dxschema::resources::{ResourceClass, ResourceKind};

use crate::dxil::body::{Body, Instruction};
use crate::dxil::metadata::Resource;
use crate::dxil::types::{Type, TypeId, Types};
use crate::dxil::values::ValueId;
use crate::generated::instructions::FunctionCode;
use crate::generated::operations::{Operation, Role};

/// In the first property word of an annotation, whose low byte is the kind.
const ANNOTATED_AS_UAV: u64 = 1 << 12;

#[derive(Clone, Copy)]
pub(super) struct Uav {
    pub kind: ResourceKind,
    /// Of one element, if the kind is typed.
    pub components: u8,
}

/// The UAVs that a module declares, and the three ways in which a handle names one.
#[derive(Default)]
pub(super) struct Uavs {
    /// Each with its place among all the module's resources.
    by_id: Vec<(usize, Uav)>,
    by_global: BTreeMap<ValueId, usize>,
    /// By lower bound, upper bound and space.
    by_binding: BTreeMap<[u32; 3], usize>,
}

impl Uavs {
    pub fn new(resources: &[Resource], types: &Types) -> Self {
        let mut uavs = Self::default();
        let mut element_components = None;
        let declared =
            resources.iter().enumerate().filter(|(_, resource)| resource.binding.class == ResourceClass::UAV);
        for (position, Resource { symbol, ty, binding, .. }) in declared {
            let components = ty
                .filter(|_| binding.kind.is_typed())
                .map_or(0, |ty| element_components.get_or_insert_with(|| components_of_elements(types))[ty.0 as usize]);
            let id = uavs.by_id.len();
            uavs.by_id.push((position, Uav { kind: binding.kind, components }));
            uavs.by_global.extend(symbol.map(|global| (global, id)));
            uavs.by_binding.entry([binding.register, binding.last_register(), binding.space]).or_insert(id);
        }
        uavs
    }
}

/// For each type, the scalars in its first field, which in a resource's type is the element.
fn components_of_elements(types: &Types) -> Vec<u8> {
    let (mut scalars, mut elements) = (Vec::<u8>::new(), Vec::new());
    for &ty in types.all() {
        let of = |id: &TypeId| scalars[id.0 as usize];
        let (own, element) = match ty {
            Type::Array { element, length } | Type::Vector { element, length } => {
                (of(&element).saturating_mul(length.try_into().unwrap_or(u8::MAX)), 0)
            }
            Type::Struct { fields, .. } => {
                let fields = types.list(fields);
                (fields.iter().map(of).fold(0, u8::saturating_add), fields.first().map_or(0, of))
            }
            _ => (1, 0),
        };
        scalars.push(own);
        elements.push(element);
    }
    elements
}

/// The handles of one function.
pub(super) struct Handles<'b> {
    body: &'b Body<'b>,
    is_operation: &'b [bool],
    uavs: &'b Uavs,
    /// Where each `phi` or `select` that was followed leads, so that none is followed twice.
    first_choices: RefCell<BTreeMap<ValueId, ValueId>>,
    atomic_uavs: Vec<usize>,
}

impl<'b> Handles<'b> {
    /// `is_operation` says which of the module's functions are behind DXIL operations.
    pub fn new(body: &'b Body<'b>, is_operation: &'b [bool], uavs: &'b Uavs) -> Self {
        Self { body, is_operation, uavs, first_choices: RefCell::default(), atomic_uavs: Vec::new() }
    }

    /// The DXIL operation that an instruction calls. One without a constant opcode has no known number.
    #[inline]
    pub fn operation(&self, instruction: &Instruction) -> Option<Operation> {
        self.body.callee(instruction).filter(|&callee| self.is_operation[callee])?;
        let opcode = self.argument(instruction, 0).and_then(|opcode| self.body.integer(opcode)?.try_into().ok());
        Some(Operation(opcode.unwrap_or(u32::MAX)))
    }

    /// The UAV behind the handle that a call takes as its first argument after the opcode.
    pub fn uav_in_argument(&self, call: &Instruction) -> Option<Uav> {
        self.uav_made_by(self.maker_of_argument(call)?)
    }

    /// The UAV behind the handle that a call gives.
    pub fn uav_made_by(&self, call: &Instruction) -> Option<Uav> {
        let id = match self.role(call)? {
            Role::ANNOTATION => {
                let [basic, typed] = self.body.integers(self.argument(call, 2)?)?;
                let uav = Uav { kind: ResourceKind(basic as u32 & 0xFF), components: (typed >> 8) as u8 };
                return (basic & ANNOTATED_AS_UAV != 0).then_some(uav);
            }
            Role::HANDLE_FROM_ID if self.body.integer(self.argument(call, 1)?)? == u64::from(ResourceClass::UAV.0) => {
                self.body.integer(self.first_choice(self.argument(call, 2)?))?.try_into().ok()?
            }
            Role::HANDLE_FROM_GLOBAL => self.loaded_uav(call)?,
            _ => return None,
        };
        self.uavs.by_id.get(id).map(|&(_, uav)| uav)
    }

    /// Notes the declared UAV that a 64-bit atomic acts on. False if DXC finds none, and so assumes the heap.
    pub fn mark_atomic(&mut self, atomic: &Instruction) -> bool {
        let declared = self.declared_uav(atomic);
        self.atomic_uavs.extend(declared.map(|id| self.uavs.by_id[id].0));
        declared.is_some()
    }

    pub fn into_atomic_uavs(self) -> Vec<usize> {
        self.atomic_uavs
    }

    fn declared_uav(&self, atomic: &Instruction) -> Option<usize> {
        let annotation = self.maker_of_argument(atomic).filter(|call| self.role(call) == Some(Role::ANNOTATION))?;
        let maker = self.body.instruction(self.argument(annotation, 1)?)?;
        match self.role(maker)? {
            Role::HANDLE_FROM_BINDING => {
                let [lower, upper, space, class] =
                    self.body.integers(self.argument(maker, 1)?)?.map(|word| word as u32);
                self.uavs.by_binding.get(&[lower, upper, space]).copied().filter(|_| class == ResourceClass::UAV.0)
            }
            Role::HANDLE_FROM_GLOBAL => self.loaded_uav(maker),
            _ => None,
        }
    }

    /// DXC recognises only a load from the global itself, so not from an element of an array of UAVs.
    fn loaded_uav(&self, call: &Instruction) -> Option<usize> {
        let load = self.body.instruction(self.argument(call, 1)?).filter(|load| load.code == FunctionCode::LOAD)?;
        self.uavs.by_global.get(&self.argument(load, 0)?).copied()
    }

    fn maker_of_argument(&self, call: &Instruction) -> Option<&'b Instruction> {
        self.body.instruction(self.first_choice(self.argument(call, 1)?))
    }

    /// Follows each `phi` and `select` to the first value that it may give, as DXC does.
    fn first_choice(&self, mut id: ValueId) -> ValueId {
        let is_choice = |instruction: &&Instruction| {
            matches!(instruction.code, FunctionCode::PHI | FunctionCode::SELECT | FunctionCode::OLD_SELECT)
        };
        let mut known = self.first_choices.borrow_mut();
        let mut path = Vec::new();
        while let Some(next) = self.body.instruction(id).filter(is_choice).and_then(|choice| self.argument(choice, 0)) {
            // A choice leads to itself until its end is known, which ends a cycle.
            if let Some(&end) = known.get(&id) {
                id = end;
                break;
            }
            known.insert(id, id);
            path.push(id);
            id = next;
        }
        known.extend(path.into_iter().map(|step| (step, id)));
        id
    }

    fn role(&self, instruction: &Instruction) -> Option<Role> {
        self.operation(instruction)?.role()
    }

    #[inline]
    fn argument(&self, instruction: &Instruction, position: usize) -> Option<ValueId> {
        self.body.operands(instruction).get(position).copied()
    }
}
