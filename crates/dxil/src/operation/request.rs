//! Makes a call from its operands: finds the overload, gives literals their types, and checks the rest.

use std::fmt;

use smallvec::SmallVec;

use super::types::describe;
use super::{Operands, Operation, Overloads, Parameter};
use crate::model::Callee;
use crate::{
    ArgumentId, Constant, FunctionId, GlobalId, Instruction, InstructionId, Module, Type, TypeId, Value, float,
};

/// What is given for an operand: a value, or a Rust literal that takes the operand's type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// A value of the module.
    Value(Value),
    /// An `i1`.
    Bool(bool),
    /// An integer that the operand's type can hold, with or without a sign.
    Integer(i64),
    /// The nearest `half`, `float` or `double`.
    Float(f64),
    /// `undef`.
    Undef,
}

macro_rules! inputs {
    ($($variant:ident: $($ty:ty),*;)*) => {$($(
        impl From<$ty> for Input {
            #[inline]
            fn from(value: $ty) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

inputs! {
    Value: Value, InstructionId, ArgumentId, GlobalId;
    Bool: bool;
    Integer: u8, i32, u32, i64;
    Float: f32, f64;
}

impl Input {
    /// Its type where nothing asks for another: `i32` for an integer, and `float` for a float. `undef` has none.
    #[inline]
    pub fn own_type(self, module: &Module) -> Option<TypeId> {
        match self {
            Self::Value(value) => Some(module.type_of(value)),
            Self::Bool(_) => Some(TypeId::I1),
            Self::Integer(_) => Some(TypeId::I32),
            Self::Float(_) => Some(TypeId::FLOAT),
            Self::Undef => None,
        }
    }

    /// It as a value of this type, unless it cannot be one.
    #[inline]
    pub fn to_value(self, module: &mut Module, ty: TypeId) -> Option<Value> {
        match self {
            Self::Value(value) => (module.type_of(value) == ty).then_some(value),
            literal => literal.to_constant(module, ty),
        }
    }

    fn to_constant(self, module: &mut Module, ty: TypeId) -> Option<Value> {
        match (self, &module[ty]) {
            (Self::Bool(bit), _) if ty == TypeId::I1 => Some(module.add_integer(ty, bit)),
            (Self::Integer(number), &Type::Integer { bits }) if Constant::fits(number, bits) => {
                Some(module.add_integer(ty, number))
            }
            (Self::Float(number), _) => {
                Some(module.add_constant(ty, Constant::Float { bits: float::nearest(ty, number)?, high: 0 }))
            }
            (Self::Undef, _) => Some(module.add_constant(ty, Constant::Undef)),
            _ => None,
        }
    }
}

/// A call that is yet to be made. Every struct in [`op`](crate::op) converts to one.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    operation: Operation,
    inputs: SmallVec<[Input; 12]>,
    overload: Option<TypeId>,
}

impl Request {
    /// A call with one input for each of [`Operation::operands`].
    pub fn new(operation: Operation, inputs: impl IntoIterator<Item = Input>) -> Self {
        Self { operation, inputs: inputs.into_iter().collect(), overload: None }
    }

    /// Gives the operation's first type parameter. Without this it follows from the operands.
    #[must_use]
    #[inline]
    pub fn of(mut self, ty: TypeId) -> Self {
        self.overload = Some(ty);
        self
    }

    /// What is called.
    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// What is passed.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    fn operands(&self) -> impl Iterator<Item = (&'static Parameter, Input)> + Clone {
        self.operation.operands().iter().zip(self.inputs.iter().copied())
    }

    fn error(&self, operand: Option<&Parameter>, problem: String) -> CallError {
        CallError { operation: self.operation, operand: operand.map(|operand| operand.name), problem }
    }

    /// What a type parameter stands for, with the operand that shows it. A value decides before a literal does.
    fn shown(&self, module: &Module, index: u8) -> Option<(TypeId, Option<&'static Parameter>)> {
        let mut by_literal = None;
        for (operand, input) in self.operands().filter(|(operand, _)| operand.ty.parameter() == Some(index)) {
            let shown =
                input.own_type(module).and_then(|ty| Some((operand.ty.parameter_in(module, ty)?, Some(operand))));
            if shown.is_some() && matches!(input, Input::Value(_)) {
                return shown;
            }
            by_literal = by_literal.or(shown);
        }
        by_literal
    }

    /// What each type parameter stands for.
    fn overloads(&self, module: &Module) -> Result<Overloads, CallError> {
        let mut types = Overloads::new();
        for (overload, index) in self.operation.overloads().iter().zip(0..) {
            let stated = self.overload.filter(|_| index == 0).or_else(|| overload.only_type()).map(|ty| (ty, None));
            match stated.or_else(|| self.shown(module, index)) {
                Some((ty, _)) if overload.allows(module, ty) => types.push(ty),
                Some((ty, operand)) => {
                    let verb = if operand.is_some() { "is" } else { "is overloaded on" };
                    let (found, choices) = (describe(module, ty), overload.choices());
                    return Err(self.error(operand, format!("{verb} {found}, but must be one of {choices}")));
                }
                None => {
                    let operand =
                        self.operation.operands().iter().find(|operand| operand.ty.parameter() == Some(index));
                    return Err(self.error(operand, format!("needs a type, which is one of {}", overload.choices())));
                }
            }
        }
        Ok(types)
    }
}

impl<V: Operands<Operand: Into<Input>>> From<V> for Request {
    #[inline]
    fn from(operands: V) -> Self {
        let mut request = Self { operation: V::OPERATION, inputs: SmallVec::new(), overload: None };
        operands.for_each(|operand| request.inputs.push(operand.into()));
        request
    }
}

/// A call's operands do not fit its operation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallError {
    operation: Operation,
    operand: Option<&'static str>,
    problem: String,
}

impl CallError {
    /// What was to be called.
    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// The name of the operand at fault, as a listing has it, if it is one operand's fault.
    pub fn operand(&self) -> Option<&'static str> {
        self.operand
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(operand) = self.operand {
            write!(formatter, "`{operand}` of ")?;
        }
        write!(formatter, "`{}` {}", self.operation, self.problem)
    }
}

impl std::error::Error for CallError {}

impl Module {
    /// A call to an operation, for [`insert`](Self::insert). Its function is declared if the module lacks it.
    ///
    /// # Errors
    /// If an operand has the wrong type, or nothing shows the overload. Then nothing is declared.
    pub fn call_operation(&mut self, call: impl Into<Request>) -> Result<Instruction, CallError> {
        self.requested_call(&call.into()).map(|(function, arguments)| Instruction::call(function, arguments))
    }

    /// Like [`call_operation`](Self::call_operation) and then [`add_instruction`](Self::add_instruction), but the types
    /// are checked only once.
    ///
    /// # Errors
    /// As for the former.
    pub fn add_operation(&mut self, call: &Request) -> Result<InstructionId, CallError> {
        let (function, arguments) = self.requested_call(call)?;
        Ok(self.place(Instruction::call(function, arguments), self.signature(function).0))
    }

    fn requested_call(&mut self, request: &Request) -> Result<(FunctionId, Vec<Value>), CallError> {
        let (operation, given) = (request.operation, request.inputs.len());
        if given != operation.operands().len() {
            return Err(request.error(None, format!("takes {} operands, not {given}", operation.operands().len())));
        }
        let (overloads, declared) = (request.overloads(self)?, self.function_order.len());
        let Callee { function, opcode } =
            operation.callee(self, &overloads).map_err(|_| request.error(None, "is no operation".into()))?;
        let parameters = match self.signature(function).1 {
            [TypeId::I32, rest @ ..] if rest.len() == given => rest,
            _ => return Err(request.error(None, format!("is declared wrongly as `{}`", self.name(function)))),
        };
        // A literal may need a new constant, so it waits until the signature is no longer borrowed.
        let (mut arguments, mut others) = (vec![opcode; 1 + given], SmallVec::<[(usize, TypeId); 8]>::new());
        for (index, ((argument, &input), &ty)) in
            arguments[1..].iter_mut().zip(request.inputs()).zip(parameters).enumerate()
        {
            match input {
                Input::Value(value) if self.type_of(value) == ty => *argument = value,
                _ => others.push((index, ty)),
            }
        }
        for &(index, ty) in &others {
            let input = request.inputs[index];
            let Some(value) = input.to_value(self, ty) else {
                self.function_order.truncate(declared);
                return Err(request.error(operation.operands().get(index), self.misfit(input, ty)));
            };
            arguments[1 + index] = value;
        }
        Ok((function, arguments))
    }

    #[cold]
    fn misfit(&self, input: Input, wanted: TypeId) -> String {
        let found = match input {
            Input::Value(value) => describe(self, self.type_of(value)),
            Input::Bool(bit) => bit.to_string(),
            Input::Integer(number) => format!("the integer {number}"),
            Input::Float(number) => format!("the float {number:?}"),
            Input::Undef => "undef".into(),
        };
        format!("is {found}, but must be {}", describe(self, wanted))
    }
}
