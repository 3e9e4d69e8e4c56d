//! What an instruction can use.

use super::{AliasId, ArgumentId, BlockId, ConstantId, FunctionId, GlobalId, InstructionId, MetadataId, Module};
use super::{Instruction, NameId, TypeId};
use dxschema_runtime::NameRef;

/// An operand. Every id converts to one with `into`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// The result of an instruction.
    Instruction(InstructionId),
    /// A constant.
    Constant(ConstantId),
    /// An argument of the function.
    Argument(ArgumentId),
    /// The address of a global variable.
    Global(GlobalId),
    /// The address of a function.
    Function(FunctionId),
    /// Another name for an address.
    Alias(AliasId),
    /// Metadata as the argument of a call, such as one to `llvm.dbg.value`.
    Metadata(MetadataId),
    /// A block as the argument of a call. No shader has one.
    Label(BlockId),
}

macro_rules! from_ids {
    ($($variant:ident($id:ty)),*) => {$(
        impl From<$id> for Value {
            #[inline]
            fn from(id: $id) -> Self {
                Self::$variant(id)
            }
        }
    )*};
}
from_ids!(Instruction(InstructionId), Constant(ConstantId), Argument(ArgumentId), Global(GlobalId));
from_ids!(Function(FunctionId), Alias(AliasId), Metadata(MetadataId));

impl Default for Value {
    #[inline]
    fn default() -> Self {
        Self::Constant(ConstantId::default())
    }
}

impl Value {
    /// Whether it is a constant or the address of something global.
    pub const fn is_constant(self) -> bool {
        matches!(self, Self::Constant(_) | Self::Global(_) | Self::Function(_) | Self::Alias(_))
    }

    /// Whether it belongs to one function.
    pub const fn is_local(self) -> bool {
        matches!(self, Self::Instruction(_) | Self::Argument(_) | Self::Label(_))
    }
}

impl Module {
    /// The type of a value. That of a global variable or function is a pointer.
    #[inline(always)]
    pub fn type_of(&self, value: impl Into<Value>) -> TypeId {
        // Nearly every operand is one of these two, and callers get just that much inlined.
        match value.into() {
            Value::Instruction(id) => self.instructions[id.index()].ty,
            Value::Constant(id) => self.constants[id.index()].0,
            other => self.type_of_any(other),
        }
    }

    #[inline(never)]
    fn type_of_any(&self, value: Value) -> TypeId {
        match value {
            Value::Instruction(id) => self.instructions[id.index()].ty,
            Value::Constant(id) => self.constants[id.index()].0,
            Value::Argument(id) => self[id].ty,
            Value::Global(id) => self[id].pointer,
            Value::Function(id) => self[id].pointer,
            Value::Alias(id) => self[id].ty,
            Value::Metadata(_) => TypeId::METADATA,
            Value::Label(_) => TypeId::LABEL,
        }
    }

    /// The name of a value. It is empty if the value has none, as most instructions do.
    #[inline]
    pub fn name(&self, value: impl Into<Value>) -> NameRef<'_> {
        self.text(match value.into() {
            Value::Instruction(id) => self.instructions[id.index()].name,
            Value::Argument(id) => self[id].name,
            Value::Global(id) => self[id].symbol.name,
            Value::Function(id) => self[id].symbol.name,
            Value::Alias(id) => self[id].symbol.name,
            Value::Constant(_) | Value::Metadata(_) | Value::Label(_) => NameId::default(),
        })
    }

    /// Renames a value. An empty name removes its name, and a constant never has one.
    ///
    /// Names must be unique among the globals, and within each function.
    pub fn set_name(&mut self, value: impl Into<Value>, name: impl AsRef<[u8]>) {
        let name = self.add_name(name);
        self.give_name(value.into(), name);
    }

    pub(crate) fn give_name(&mut self, value: Value, name: NameId) {
        match value {
            Value::Instruction(id) => self.instructions[id.index()].name = name,
            Value::Argument(id) => self[id].name = name,
            Value::Global(id) => self[id].symbol.name = name,
            Value::Function(id) => self[id].symbol.name = name,
            Value::Alias(id) => self[id].symbol.name = name,
            Value::Constant(_) | Value::Metadata(_) | Value::Label(_) => {}
        }
    }

    /// What a pointer leads into, such as a global variable or an `alloca`, before any offsets and casts.
    pub fn pointer_base(&self, pointer: Value) -> Value {
        let inner = |&outer: &Value| match *self.definition(outer)? {
            Instruction::Cast { value, .. } | Instruction::ElementPointer { pointer: value, .. } => Some(value),
            _ => None,
        };
        // Code that never runs may make them a cycle.
        std::iter::successors(Some(pointer), inner).take(super::MAX_NESTING).last().unwrap_or(pointer)
    }

    /// The instruction that computes a value, whether it stands in a block or inside a constant.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<&Instruction> {
        match value {
            Value::Instruction(id) => Some(&self[id]),
            Value::Constant(id) => match &self[id] {
                super::Constant::Expression { instruction } => Some(instruction),
                _ => None,
            },
            _ => None,
        }
    }
}
