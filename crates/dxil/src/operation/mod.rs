//! The DXIL operations: calls to `dx.op.*` functions whose first argument is an [`Operation`].
//!
//! [`Call`] recognises one, and [`Handle`] says where its resource comes from. To read or make a call by the names of
//! its operands, see [`op`].

mod barrier;
mod handle;
#[doc(hidden)]
pub mod op;
mod properties;
mod request;
mod signature;
#[cfg(test)]
mod tests;
mod types;
mod view;

pub use self::barrier::Barrier;
pub use self::handle::{Handle, HandleSource};
pub use self::properties::{BoundRange, NodeProperties, ResourceProperties};
pub use self::request::{CallError, Input, Request};
pub use self::signature::{OverloadError, Overloads};
pub use self::types::{MATRIX_PREFIX, Precision};
pub use self::view::{NamedValue, Operands};
pub use crate::generated::operations::{Operation, Parameter, Role};
pub use crate::generated::operations_barriers::{BarrierMemory, BarrierMode, BarrierSemantics};
pub use crate::generated::operations_demands::{Check, Demand};
pub use crate::generated::operations_types::{MatrixLayout, MatrixScope, MatrixUse};
pub use crate::generated::operations_types::{OperandType, Overload, Purpose, ResourceTraits, TypeClasses};
use crate::{ConstantId, FunctionId, Instruction, InstructionId, Module, Value};

/// A call to an operation. Its opcode may be unknown, and until the module is validated its arguments may be any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call<'m> {
    /// The opcode.
    pub operation: Operation,
    /// The function that is called.
    pub function: FunctionId,
    /// What follows the opcode, as in [`Operation::operands`].
    pub arguments: &'m [Value],
}

impl<'m> Call<'m> {
    /// The instruction as a call, if its callee is named like an operation and its opcode is a constant.
    #[inline(always)]
    pub fn of(module: &Module, instruction: &'m Instruction) -> Option<Self> {
        let (function, [opcode, arguments @ ..]) = instruction.as_call()? else { return None };
        let opcode = module.unsigned(*opcode).filter(|_| is_operation(module, function))?;
        Some(Self { operation: Operation(opcode.try_into().ok()?), function, arguments })
    }

    /// The call whose result a value is.
    #[inline]
    pub fn defining(module: &'m Module, value: Value) -> Option<Self> {
        Self::of(module, module.definition(value)?)
    }

    /// What it needs of its stage, if it is a barrier.
    pub fn barrier(&self, module: &Module) -> Option<Barrier> {
        Barrier::new(module, *self)
    }
}

impl Operation {
    /// Whether only a shader model in preview has it. It may still change its number.
    pub const fn is_experimental(self) -> bool {
        self.0 >= Self::EXPERIMENTAL_NOP.0
    }
}

/// Whether a function is named like those of operations.
#[inline]
pub fn is_operation(module: &Module, function: FunctionId) -> bool {
    module.name(function).0.starts_with(signature::PREFIX.as_bytes())
}

/// Every call to an operation, with the function that it is in.
pub fn calls(module: &Module) -> impl Iterator<Item = (FunctionId, InstructionId, Call<'_>)> {
    module.functions().flat_map(move |function| {
        module[function].instructions().filter_map(move |id| Some((function, id, Call::of(module, &module[id])?)))
    })
}

/// Those of the [`calls`] whose operation is wanted. Where they are few, this is the faster way to find them.
pub fn calls_where(
    module: &Module,
    is_wanted: impl Fn(Operation) -> bool,
) -> Vec<(FunctionId, InstructionId, Call<'_>)> {
    let opcode = |index| u32::try_from(module.unsigned(ConstantId::new(index).into())?).ok().map(Operation);
    let wanted: Vec<bool> = (0..module.constant_count()).map(|index| opcode(index).is_some_and(&is_wanted)).collect();
    let mut found = Vec::new();
    for function in module.functions() {
        module[function].instructions().for_each(|id| {
            if let Some((_, [Value::Constant(opcode), ..])) = module[id].as_call()
                && wanted[opcode.index()]
            {
                found.extend(Call::of(module, &module[id]).map(|call| (function, id, call)));
            }
        });
    }
    found
}
