//! The body of a function: its instructions in order, with their operands and the type of every value.
//!
//! This is enough to ask what a function does. It is no verifier: blocks, alignments and attributes are not kept.

mod decode;
#[cfg(test)]
mod tests;

use super::Span;
use super::module::{Function, Module};
use super::types::{Type, TypeId};
use super::values::{Value, ValueId, ValueKind, Values};
use crate::bitstream::{Record, Result};
use crate::generated::instructions::{BinaryOperator, CastOperator, FunctionCode};

/// The type of a value. An instruction may give one that the type table does not list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueType {
    Listed(TypeId),
    Pointer {
        pointee: TypeId,
        address_space: u32,
    },
    /// What `cmpxchg` gives: the old value, and whether it was replaced.
    Exchanged(TypeId),
    /// What `shufflevector` gives: a vector of these, of any length.
    Shuffled(TypeId),
    /// `i1`, or a vector of it.
    Condition,
    /// No value.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    None,
    Binary(BinaryOperator),
    Cast(CastOperator),
    /// The callee. The operands are the arguments.
    Call(ValueId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub code: FunctionCode,
    pub detail: Detail,
    pub result: ValueType,
    /// See [`Body::operands`].
    operands: Span,
}

/// Where a value comes from.
#[derive(Clone, Copy)]
pub(crate) enum Definition<'b> {
    /// A constant or global, with the table that holds its operands.
    Constant(&'b Value, &'b Values),
    Parameter(TypeId),
    Result(&'b Instruction),
}

#[derive(Clone, Copy)]
enum Local {
    Constant(u32),
    Result(u32),
}

/// One function at a time. Reading the next reuses the memory.
pub(crate) struct Body<'m> {
    pub module: &'m Module<'m>,
    pub instructions: Vec<Instruction>,
    operands: Vec<ValueId>,
    /// Values are numbered through the module's, these, and then `locals`.
    parameters: &'m [TypeId],
    locals: Vec<Local>,
    constants: Values,
    record: Record,
}

impl<'m> Body<'m> {
    /// Stands for an argument that is metadata or a label.
    const NO_VALUE: ValueId = ValueId(u32::MAX);

    pub fn new(module: &'m Module<'m>) -> Self {
        Self {
            module,
            instructions: Vec::new(),
            operands: Vec::new(),
            parameters: &[],
            locals: Vec::new(),
            constants: Values::default(),
            record: Record::default(),
        }
    }

    /// Replaces the content with that of `function`. A declaration has no instructions.
    pub fn read(&mut self, function: &Function) -> Result<()> {
        self.instructions.clear();
        self.operands.clear();
        self.locals.clear();
        self.constants.clear();
        self.parameters = match self.module.types[function.ty] {
            Type::Function { parameters, .. } => self.module.types.list(parameters),
            _ => &[],
        };
        function.body.map_or(Ok(()), |extent| self.decode(extent))
    }

    /// The values that an instruction uses. Those of a `phi` or `select` start with the first that it may give.
    #[inline]
    pub fn operands(&self, instruction: &Instruction) -> &[ValueId] {
        instruction.operands.of(&self.operands)
    }

    #[inline]
    pub fn definition(&self, id: ValueId) -> Option<Definition<'_>> {
        let shared = &self.module.values;
        let Some(index) = (id.0 as usize).checked_sub(shared.list.len()) else {
            return shared.get(id).map(|value| Definition::Constant(value, shared));
        };
        let Some(index) = index.checked_sub(self.parameters.len()) else {
            return Some(Definition::Parameter(self.parameters[index]));
        };
        Some(match *self.locals.get(index)? {
            Local::Constant(at) => Definition::Constant(&self.constants.list[at as usize], &self.constants),
            Local::Result(at) => Definition::Result(&self.instructions[at as usize]),
        })
    }

    #[inline]
    pub fn type_of(&self, id: ValueId) -> ValueType {
        match self.definition(id) {
            Some(Definition::Constant(&Value { ty, .. }, _) | Definition::Parameter(ty)) => ValueType::Listed(ty),
            Some(Definition::Result(instruction)) => instruction.result,
            None => ValueType::Nothing,
        }
    }

    /// The constant or global with this number.
    #[inline]
    pub fn constant(&self, id: ValueId) -> Option<&Value> {
        match self.definition(id)? {
            Definition::Constant(value, _) => Some(value),
            _ => None,
        }
    }

    /// The instruction that gives this value.
    pub fn instruction(&self, id: ValueId) -> Option<&Instruction> {
        match self.definition(id)? {
            Definition::Result(instruction) => Some(instruction),
            _ => None,
        }
    }

    /// An integer constant, zero-extended.
    #[inline]
    pub fn integer(&self, id: ValueId) -> Option<u64> {
        self.constant(id)?.unsigned(&self.module.types)
    }

    /// The fields of a constant structure of `N` integers.
    pub fn integers<const N: usize>(&self, id: ValueId) -> Option<[u64; N]> {
        let mut numbers = [0; N];
        match self.definition(id)? {
            Definition::Constant(Value { kind: ValueKind::Null, .. }, _) => {}
            Definition::Constant(&Value { kind: ValueKind::Aggregate(fields), .. }, table) if fields.len() == N => {
                for (number, &field) in numbers.iter_mut().zip(table.operands(fields)) {
                    *number = self.integer(ValueId::from_operand(field))?;
                }
            }
            _ => return None,
        }
        Some(numbers)
    }

    /// The function that an instruction calls directly, as an index into the module's `functions`.
    #[inline]
    pub fn callee(&self, instruction: &Instruction) -> Option<usize> {
        let Detail::Call(callee) = instruction.detail else { return None };
        match self.module.values.get(callee)?.kind {
            ValueKind::Function(index) => Some(index as usize),
            _ => None,
        }
    }

    /// The global variable or function that a constant points into, through casts and offsets.
    pub fn base(&self, mut id: ValueId) -> Option<ValueKind> {
        // LLVM folds such chains to two or three steps, so only a damaged file has a long one, or a cycle.
        const MAX_STEPS: usize = 16;
        for _ in 0..MAX_STEPS {
            let Definition::Constant(value, table) = self.definition(id)? else { return None };
            id = match value.kind {
                ValueKind::Global(_) | ValueKind::Function(_) => return Some(value.kind),
                ValueKind::Cast(inner) | ValueKind::Alias(inner) => inner,
                ValueKind::ElementPointer(operands) => ValueId::from_operand(*table.operands(operands).first()?),
                _ => return None,
            };
        }
        None
    }

    /// What a pointer points to, and its address space.
    #[inline]
    pub fn pointee(&self, ty: ValueType) -> Option<(TypeId, u32)> {
        match ty {
            ValueType::Pointer { pointee, address_space } => Some((pointee, address_space)),
            ValueType::Listed(id) => match self.module.types[id] {
                Type::Pointer { pointee, address_space } => Some((pointee, address_space)),
                _ => None,
            },
            _ => None,
        }
    }

    /// An instruction's name in a listing.
    pub fn mnemonic(&self, instruction: &Instruction) -> &'static str {
        let is_integer = |id| matches!(self.module.types[id], Type::Integer { .. });
        let specific = match (instruction.detail, instruction.result) {
            (Detail::Binary(operator), ValueType::Listed(id)) if !is_integer(id) => operator.float_mnemonic(),
            (Detail::Binary(operator), _) => operator.mnemonic(),
            (Detail::Cast(operator), _) => operator.mnemonic(),
            _ => None,
        };
        specific.or(instruction.code.mnemonic()).unwrap_or_default()
    }
}
