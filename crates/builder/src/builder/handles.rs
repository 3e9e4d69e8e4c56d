//! Makes handles in the way that the shader model demands.

use dxschema_dxil::operation::{BoundRange, Input, Request};
use dxschema_dxil::{Constant, GlobalId, Instruction, InstructionId, TypeId, Value, op};
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::shader_models::Capability;
use dxschema_runtime::{Error, Result};

use super::Builder;
use crate::place::Step;
use crate::resource::{Bound, Origin};

/// Adds an instruction at the cursor, or to the prologue.
type Add = fn(&mut Builder, Instruction) -> Result<InstructionId>;

impl Builder {
    pub(super) fn annotates_handles(&self) -> bool {
        self.model >= Capability::ANNOTATED_HANDLES.model().version()
    }

    /// The handle of a resource. If that is an array, the first of the steps is taken for the index.
    pub(super) fn take_handle(&mut self, resource: &Bound, steps: &mut &[Step]) -> Result<Value> {
        let binding = &resource.binding;
        let function = self.function;
        let key = |index: u32| (function, [binding.class.0, binding.space, binding.register.wrapping_add(index)]);
        let (index, is_uniform) = match resource.is_array.then(|| steps.split_off_first()) {
            None => match self.handles.get(&key(0)) {
                Some(&known) => return Ok(known),
                None => (Input::Integer(0), true),
            },
            Some(Some(&Step::Index { index, is_uniform })) => (index, is_uniform),
            Some(_) => return Err(Error::invalid("it is an array of resources; choose one with `at`")),
        };
        let index = self.index(index, binding.count)?;
        let Some(fixed) = self.module.unsigned(index) else {
            return self.make_handle(resource, index, !is_uniform, Self::add_instruction);
        };
        if let Origin::Heap = resource.origin {
            return self.make_handle(resource, index, false, Self::add_instruction);
        }
        let key = key(fixed as u32);
        if let Some(&known) = self.handles.get(&key) {
            return Ok(known);
        }
        let handle = self.make_handle(resource, index, false, Self::add_to_prologue)?;
        self.handles.insert(key, handle);
        Ok(handle)
    }

    fn make_handle(&mut self, resource: &Bound, index: Value, is_divergent: bool, add: Add) -> Result<Value> {
        let binding = &resource.binding;
        let request: Request = match resource.origin {
            Origin::Heap => {
                op::CreateHandleFromHeap::new(index, binding.class == ResourceClass::SAMPLER, is_divergent).into()
            }
            Origin::Global(global) => {
                let index = resource.is_array.then_some(index);
                op::CreateHandleForLib::new(self.load_resource(global, index, is_divergent, add)?).into()
            }
            Origin::Record(id) => {
                let (first, last, space, class) =
                    (binding.register, binding.last_register(), binding.space, binding.class);
                let register = self.sum(index, first)?;
                if self.annotates_handles() {
                    let range = BoundRange { first, last, space, class }.add_to(&mut self.module);
                    op::CreateHandleFromBinding::new(range, register, is_divergent).into()
                } else {
                    op::CreateHandle::new(class.0, id, register, is_divergent).into()
                }
            }
        };
        let call = self.call(request)?;
        let handle = add(self, call)?;
        if !self.annotates_handles() {
            return Ok(handle.into());
        }
        let properties = resource.properties().add_to(&mut self.module);
        let call = self.call(op::AnnotateHandle::new(handle, properties).into())?;
        add(self, call).map(Value::from)
    }

    /// Loads a resource from a library's variable.
    fn load_resource(
        &mut self,
        global: GlobalId,
        index: Option<Value>,
        is_divergent: bool,
        add: Add,
    ) -> Result<InstructionId> {
        let (mut pointer, mut ty) = (Value::from(global), self.module[global].ty());
        if let Some(index) = index {
            let indices = vec![self.module.add_integer(TypeId::I32, 0), index];
            let element = Instruction::ElementPointer { in_bounds: false, ty, pointer, indices };
            ty = self.module[ty].parts().next().unwrap_or(ty);
            // An unbounded array has the length 0, and the validator checks a constant index only in an instruction.
            pointer = if index.is_constant() {
                let pointer = self.module.pointer_type(ty, 0);
                self.module.add_constant(pointer, Constant::Expression { instruction: element.into() })
            } else {
                let element = add(self, element)?;
                if is_divergent {
                    self.mark(element, "dx.nonuniform");
                }
                element.into()
            };
        }
        add(self, Instruction::Load { pointer, ty, alignment: 4, volatile: false })
    }
}
