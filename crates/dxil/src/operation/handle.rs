//! How a handle was made.

use dxschema_runtime::resources::ResourceClass;

use super::{BoundRange, Call, Operation, ResourceProperties};
use crate::{GlobalId, Instruction, Module, Value, op};

/// What the calls behind a `%dx.types.Handle` say about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Handle {
    /// What `AnnotateHandle` says, from shader model 6.6 on. Their kind is invalid if they are no constant.
    pub properties: Option<ResourceProperties>,
    /// Where it comes from, before that annotation.
    pub source: HandleSource,
}

/// The ways to make a handle. An `index` counts from the first register of the space, not of the resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandleSource {
    /// `CreateHandle`, before shader model 6.6.
    Id {
        /// The list in the metadata that has the resource.
        class: ResourceClass,
        /// Its place in that list. In a valid module it is a constant.
        id: Value,
        /// The register.
        index: Value,
    },
    /// `CreateHandleFromBinding`.
    Range {
        /// The registers of the resource.
        range: BoundRange,
        /// The register.
        index: Value,
    },
    /// `CreateHandleForLib`, in a library.
    Global {
        /// What the call takes.
        loaded: Value,
        /// The variable which that was loaded from, if it was.
        global: Option<GlobalId>,
        /// Whether it was loaded from the variable itself, and not from an element or through a cast.
        is_whole: bool,
    },
    /// `CreateHandleFromHeap`.
    Heap {
        /// The descriptor.
        index: Value,
        /// Whether the heap is that of the samplers.
        is_sampler: bool,
    },
    /// Any other value, such as an argument, a `phi`, or a call whose class or range is no constant.
    Other(Value),
}

impl Handle {
    /// Looks at the call that gives `handle`, and if that is an annotation, at the one before.
    #[inline]
    pub fn of(module: &Module, handle: Value) -> Self {
        let call = Call::defining(module, handle);
        let (properties, made, maker) = match call.and_then(Call::view) {
            Some(op::AnnotateHandle { res, props }) => {
                (Some(ResourceProperties::of(module, props).unwrap_or_default()), res, Call::defining(module, res))
            }
            None => (None, handle, call),
        };
        Self { properties, source: maker.and_then(|call| source(module, call)).unwrap_or(HandleSource::Other(made)) }
    }
}

fn source(module: &Module, call: Call<'_>) -> Option<HandleSource> {
    Some(match call.operation {
        Operation::CREATE_HANDLE => {
            let op::CreateHandle { resource_class, range_id, index, .. } = call.view()?;
            HandleSource::Id { class: ResourceClass(module.unsigned(resource_class)? as u32), id: range_id, index }
        }
        Operation::CREATE_HANDLE_FROM_BINDING => {
            let op::CreateHandleFromBinding { bind, index, .. } = call.view()?;
            HandleSource::Range { range: BoundRange::of(module, bind)?, index }
        }
        Operation::CREATE_HANDLE_FOR_LIB => {
            let op::CreateHandleForLib { resource: loaded } = call.view()?;
            let pointer = match module.definition(loaded) {
                Some(&Instruction::Load { pointer, .. }) => Some(pointer),
                _ => None,
            };
            let global = match pointer.map(|pointer| module.pointer_base(pointer)) {
                Some(Value::Global(global)) => Some(global),
                _ => None,
            };
            HandleSource::Global { loaded, global, is_whole: matches!(pointer, Some(Value::Global(_))) }
        }
        Operation::CREATE_HANDLE_FROM_HEAP => {
            let op::CreateHandleFromHeap { index, sampler_heap, .. } = call.view()?;
            HandleSource::Heap { index, is_sampler: module.unsigned(sampler_heap).is_some_and(|bit| bit != 0) }
        }
        _ => return None,
    })
}
