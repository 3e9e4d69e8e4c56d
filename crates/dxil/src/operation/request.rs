//! Makes a call from its operands: finds the overload, gives literals their types, and checks the rest.

use std::fmt;

use smallvec::SmallVec;

use super::types::describe;
use super::{Operands, Operation, Overloads, Parameter, Precision};
use crate::{ArgumentId, Constant, GlobalId, Instruction, InstructionId, Module, Type, TypeId, Value, float};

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
    pub fn to_value(self, module: &mut Module, ty: TypeId) -> Option<Value> {
        match (self, &module[ty]) {
            (Self::Value(value), _) => (module.type_of(value) == ty).then_some(value),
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
    pub fn of(self, ty: TypeId) -> Self {
        Self { overload: Some(ty), ..self }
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

    /// What each type parameter stands for. A value decides before a literal does.
    fn overloads(&self, module: &Module) -> Result<Overloads, CallError> {
        let chosen = |(overload, index): (&super::Overload, u8)| {
            let own = self.operands().filter(|(operand, _)| operand.ty.parameter() == Some(index));
            let shown = |(operand, input): (&'static Parameter, Input)| {
                Some((operand.ty.parameter_in(module, input.own_type(module)?)?, Some(operand)))
            };
            let stated = self.overload.filter(|_| index == 0).or(overload.only_type()).map(|ty| (ty, None));
            let values = own.clone().filter(|(_, input)| matches!(input, Input::Value(_)));
            match stated.or_else(|| values.chain(own.clone()).find_map(shown)) {
                Some((ty, _)) if overload.allows(module, ty) => Ok(ty),
                Some((ty, operand)) => {
                    let verb = if operand.is_some() { "is" } else { "is overloaded on" };
                    let (found, choices) = (describe(module, ty), overload.choices());
                    Err(self.error(operand, format!("{verb} {found}, but must be one of {choices}")))
                }
                None => {
                    let operand = own.map(|(operand, _)| operand).next();
                    Err(self.error(operand, format!("needs a type, which is one of {}", overload.choices())))
                }
            }
        };
        self.operation.overloads().iter().zip(0..).map(chosen).collect()
    }
}

impl<V: Operands<Operand: Into<Input>>> From<V> for Request {
    fn from(operands: V) -> Self {
        let mut request = Self::new(V::OPERATION, []);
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
        self.requested_call(&call.into())
    }

    fn requested_call(&mut self, request: &Request) -> Result<Instruction, CallError> {
        let (operation, given) = (request.operation, request.inputs.len());
        if given != operation.operands().len() {
            return Err(request.error(None, format!("takes {} operands, not {given}", operation.operands().len())));
        }
        let (overloads, precision) = (request.overloads(self)?, Precision::of(self));
        let mut arguments = Vec::with_capacity(1 + given);
        arguments.push(self.add_integer(TypeId::I32, operation.0));
        for (operand, input) in request.operands() {
            arguments.push(match input {
                Input::Value(value) if operand.ty.matches(self, self.type_of(value), &overloads, precision) => value,
                _ => {
                    let ty = operand.ty.add_to(self, &overloads, precision).unwrap_or(TypeId::VOID);
                    input.to_value(self, ty).ok_or_else(|| request.error(Some(operand), self.misfit(input, ty)))?
                }
            });
        }
        let function = operation.declare(self, &overloads);
        Ok(Instruction::call(function.map_err(|_| request.error(None, "is no operation".into()))?, arguments))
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
