//! The function behind one overload of an operation: its name, type and attributes.

use std::fmt;

use smallvec::SmallVec;

use super::types::{Precision, Text, spell};
use crate::generated::operations::Operation;
use crate::generated::operations_types::OperandType;
use crate::model::Callee;
use crate::{AttributeKind, FunctionId, Instruction, Module, Place, Type, TypeId, Value};

pub(super) const PREFIX: &str = "dx.op.";

/// The types that an operation's type parameters stand for. It derefs to a slice.
pub type Overloads = SmallVec<[TypeId; 4]>;

/// An operation is unknown, or has no overload for the given types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OverloadError(Operation);

impl fmt::Display for OverloadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(name) = self.0.name() else { return write!(formatter, "there is no operation {}", self.0.0) };
        write!(formatter, "`{name}` is not overloaded on these types")?;
        for (index, overload) in self.0.overloads().iter().enumerate() {
            write!(formatter, "{} one of {}", if index == 0 { ", but on" } else { "; then on" }, overload.choices())?;
        }
        Ok(())
    }
}

impl std::error::Error for OverloadError {}

impl Operation {
    /// The overload that a function's type selects.
    ///
    /// # Errors
    /// If the function is too short to show the types, or the operation has no overload for them.
    pub fn overloads_of(self, module: &Module, function: FunctionId) -> Result<Overloads, OverloadError> {
        let (result, parameters) = module.signature(function);
        let operands = self.operands().iter().map(|operand| operand.ty).zip(parameters.iter().copied().skip(1));
        let places = std::iter::once((self.result(), result)).chain(operands);
        let mut overloads = Overloads::new();
        for index in 0..self.overloads().len() as u8 {
            let mut own = places.clone().filter(|(listed, _)| listed.parameter() == Some(index));
            let shown = own.find_map(|(listed, ty)| listed.parameter_in(module, ty));
            // `QuadVote` is overloaded on `i1`, though only its result has that shape.
            let implied = (self.result() == OperandType::BOOLS_OF_T).then_some(TypeId::I1);
            overloads.push(shown.or(implied).ok_or(OverloadError(self))?);
        }
        self.check_overloads(module, &overloads).map(|()| overloads)
    }

    /// Whether a function has the type of this overload.
    pub fn fits(self, module: &Module, function: FunctionId, overloads: &[TypeId], precision: Precision) -> bool {
        let Type::Function { variadic: false, result, parameters } = &module[module[function].ty()] else {
            return false;
        };
        let [TypeId::I32, parameters @ ..] = parameters.as_slice() else { return false };
        let matches = |listed: OperandType, ty| listed.matches(module, ty, overloads, precision);
        parameters.len() == self.operands().len()
            && matches(self.result(), *result)
            && self.operands().iter().zip(parameters).all(|(operand, &ty)| matches(operand.ty, ty))
    }

    /// The name of the function for an overload, such as `dx.op.sample.f32`.
    pub fn function_name(self, module: &Module, overloads: &[TypeId]) -> impl AsRef<[u8]> + use<> {
        let mut name = Text::from_slice(PREFIX.as_bytes());
        name.extend_from_slice(self.class().as_bytes());
        for &ty in overloads {
            name.push(b'.');
            spell(module, ty, &mut name);
        }
        name
    }

    /// The function for an overload, which is declared if the module lacks it. Give one type for each of
    /// [`overloads`](Self::overloads).
    ///
    /// # Errors
    /// If the operation has no such overload.
    pub fn declare(self, module: &mut Module, overloads: &[TypeId]) -> Result<FunctionId, OverloadError> {
        self.callee(module, overloads).map(|callee| callee.function)
    }

    #[inline]
    pub(super) fn callee(self, module: &mut Module, overloads: &[TypeId]) -> Result<Callee, OverloadError> {
        // The few operations with more type parameters are not remembered.
        let key = (overloads.len() <= 1).then(|| (self.0, overloads.first().copied()));
        if let Some(callee) = key.and_then(|key| module.known_callee(key)) {
            return Ok(callee);
        }
        let callee = Callee {
            function: self.declare_by_name(module, overloads)?,
            opcode: module.add_integer(TypeId::I32, self.0),
        };
        key.into_iter().for_each(|key| module.remember_callee(key, callee));
        Ok(callee)
    }

    #[cold]
    fn declare_by_name(self, module: &mut Module, overloads: &[TypeId]) -> Result<FunctionId, OverloadError> {
        self.check_overloads(module, overloads)?;
        let name = self.function_name(module, overloads);
        if let Some(function) = module.function(&name) {
            return Ok(function);
        }
        let precision = Precision::of(module);
        let mut add = |ty: OperandType| ty.add_to(module, overloads, precision).ok_or(OverloadError(self));
        let result = add(self.result())?;
        let listed = std::iter::once(OperandType::I32).chain(self.operands().iter().map(|operand| operand.ty));
        let parameters: Vec<TypeId> = listed.map(add).collect::<Result<_, _>>()?;
        let ty = module.function_type(result, parameters);
        let attributes = std::iter::once(AttributeKind::NO_UNWIND).chain(self.attribute());
        let attributes = module.add_attributes(attributes.map(|kind| (Place::FUNCTION, kind.into())).collect());
        Ok(module.declare_function(name, ty, attributes))
    }

    /// A call for [`Module::insert`]. The function is declared, and the opcode is put before `arguments`.
    /// [`Module::call_operation`] also finds the overloads, and checks the arguments.
    ///
    /// # Errors
    /// If the operation has no such overload.
    pub fn call(
        self,
        module: &mut Module,
        overloads: &[TypeId],
        arguments: &[Value],
    ) -> Result<Instruction, OverloadError> {
        let Callee { function, opcode } = self.callee(module, overloads)?;
        Ok(Instruction::call(function, [&[opcode], arguments].concat()))
    }

    fn check_overloads(self, module: &Module, types: &[TypeId]) -> Result<(), OverloadError> {
        let overloads = self.overloads();
        let allows_each = overloads.iter().zip(types).all(|(overload, &ty)| overload.allows(module, ty));
        if self.is_known() && overloads.len() == types.len() && allows_each { Ok(()) } else { Err(OverloadError(self)) }
    }
}
