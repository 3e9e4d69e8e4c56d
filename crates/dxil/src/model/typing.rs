//! The type that an instruction gives, and whether its operands fit.
//!
//! These are the checks of LLVM's bitcode reader. What only its verifier refuses, the model can hold.

use super::{Constant, Instruction, Module, Type, TypeId, Value};
use crate::generated::qualifiers::CastOperator;

/// Operands whose types do not fit their instruction.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}")]
pub struct TypeError {
    problem: &'static str,
    /// The type that was found, and the one that was wanted.
    pub(crate) types: [Option<TypeId>; 2],
}

impl TypeError {
    pub(crate) fn plain(problem: &'static str) -> Self {
        Self { problem, types: [None, None] }
    }

    pub(crate) fn mismatch(problem: &'static str, found: TypeId, wanted: TypeId) -> Self {
        Self { problem, types: [Some(found), Some(wanted)] }
    }

    #[cold]
    pub(crate) fn new(problem: &'static str, found: TypeId) -> Self {
        Self { problem, types: [Some(found), None] }
    }
}

type Result<T> = std::result::Result<T, TypeError>;

/// The type of a result, which the module need not have yet.
#[derive(Clone, Copy)]
enum Outcome {
    Existing(TypeId),
    Vector {
        length: u32,
        element: TypeId,
    },
    /// A pointer, or a vector of so many.
    Pointer {
        pointee: TypeId,
        address_space: u32,
        lanes: Option<u32>,
    },
    /// A structure of this and an `i1`.
    Flagged(TypeId),
}

impl Module {
    /// The type of what an instruction gives, which is `void` if it gives nothing.
    ///
    /// # Errors
    /// If the types of its operands do not fit.
    #[inline]
    pub fn result_type(&mut self, instruction: &Instruction) -> Result<TypeId> {
        Ok(match self.outcome(instruction)? {
            Outcome::Existing(ty) => ty,
            Outcome::Vector { length, element } => self.add_type(Type::Vector { length, element }),
            Outcome::Pointer { pointee, address_space, lanes } => {
                let element = self.pointer_type(pointee, address_space);
                lanes.map_or(element, |length| self.add_type(Type::Vector { length, element }))
            }
            Outcome::Flagged(ty) => self.add_type(flagged(ty)),
        })
    }

    /// Checks that the operands of an instruction fit, and that it gives `ty`.
    #[inline(always)]
    pub(crate) fn check_result(&self, instruction: &Instruction, ty: TypeId) -> Result<()> {
        const CHANGED: &str = "its result must keep its type";
        let is_same = match self.outcome(instruction)? {
            Outcome::Existing(found) if found == ty => true,
            Outcome::Existing(found) => return Err(TypeError::mismatch(CHANGED, found, ty)),
            Outcome::Vector { length, element } => self[ty] == Type::Vector { length, element },
            Outcome::Pointer { pointee, address_space, lanes } => {
                self.lanes(ty) == lanes && self[self.scalar_type(ty)] == Type::Pointer { pointee, address_space }
            }
            Outcome::Flagged(old) => self[ty] == flagged(old),
        };
        if is_same { Ok(()) } else { Err(TypeError::new(CHANGED, ty)) }
    }

    #[inline(always)]
    fn outcome(&self, instruction: &Instruction) -> Result<Outcome> {
        use Instruction as I;
        Ok(Outcome::Existing(match *instruction {
            I::Binary { left, right, operator, .. } => {
                let ty = self.same_type(left, right)?;
                match &self[self.scalar_type(ty)] {
                    scalar if operator.is_float() && scalar.is_float() => ty,
                    Type::Integer { .. } if !operator.is_float() => ty,
                    _ if operator.is_float() => return Err(TypeError::new("this arithmetic takes floats", ty)),
                    _ => return Err(TypeError::new("this arithmetic takes integers", ty)),
                }
            }
            I::Cast { to: ty, .. } | I::VariableArgument { ty, .. } | I::LandingPad { ty, .. } => ty,
            I::ExtractValue { aggregate, ref indices } => self.member_type(aggregate, indices)?,
            I::Compare { left, right, .. } => match self.lanes(self.same_type(left, right)?) {
                Some(length) => return Ok(Outcome::Vector { length, element: TypeId::I1 }),
                None => TypeId::I1,
            },
            I::Call { callee, ref arguments, .. } => self.call_type(callee, arguments)?,
            _ => return self.rarer_outcome(instruction),
        }))
    }

    fn rarer_outcome(&self, instruction: &Instruction) -> Result<Outcome> {
        use Instruction as I;
        Ok(Outcome::Existing(match *instruction {
            I::Invoke { callee, ref arguments, .. } => self.call_type(callee, arguments)?,
            I::ExtractElement { vector, .. } => self.vector(vector)?.1,
            I::InsertElement { vector, element, .. } => {
                self.expect(element, self.vector(vector)?.1, "the new element must have the type of the vector's")?;
                self.type_of(vector)
            }
            I::Shuffle { left, right, mask } => {
                self.same_type(left, right)?;
                let (element, length) = (self.vector(left)?.1, self.vector(mask)?.0);
                return Ok(Outcome::Vector { length, element });
            }
            I::InsertValue { aggregate, value, ref indices } => {
                self.expect(
                    value,
                    self.member_type(aggregate, indices)?,
                    "the new member must have the old one's type",
                )?;
                self.type_of(aggregate)
            }
            I::Select { yes, no, condition } => {
                if self.scalar_type(self.type_of(condition)) != TypeId::I1 {
                    return Err(TypeError::new("a condition must be `i1` or a vector of it", self.type_of(condition)));
                }
                self.same_type(yes, no)?
            }
            I::Branch { condition, .. } => {
                self.expect(condition, TypeId::I1, "a branch needs a condition of one bit")?;
                TypeId::VOID
            }
            I::Switch { value, ref cases, .. } => {
                for case in cases {
                    let ty = self.same_type(value, case.value)?;
                    if !matches!(
                        self.constant(case.value),
                        Some(Constant::Integer { .. } | Constant::WideInteger { .. })
                    ) {
                        return Err(TypeError::new("a case must be an integer constant", ty));
                    }
                }
                TypeId::VOID
            }
            I::Phi { ty, ref incoming } => {
                incoming
                    .iter()
                    .try_for_each(|input| self.expect(input.value, ty, "a phi's inputs must have its type"))?;
                ty
            }
            I::Allocate { ty, .. } => return Ok(Outcome::Pointer { pointee: ty, address_space: 0, lanes: None }),
            I::Load { pointer, ty, .. } | I::AtomicLoad { pointer, ty, .. } => self.accessed(pointer, ty)?,
            I::Store { pointer, value, .. } | I::AtomicStore { pointer, value, .. } => {
                self.accessed(pointer, self.type_of(value))?;
                TypeId::VOID
            }
            I::AtomicUpdate { pointer, value, .. } => self.accessed(pointer, self.type_of(value))?,
            I::CompareExchange { pointer, expected, value, .. } => {
                return self.accessed(pointer, self.same_type(expected, value)?).map(Outcome::Flagged);
            }
            I::ElementPointer { ty, pointer, ref indices, .. } => return self.element_pointer(ty, pointer, indices),
            _ => TypeId::VOID,
        }))
    }

    #[inline(always)]
    pub(crate) fn expect(&self, value: Value, wanted: TypeId, problem: &'static str) -> Result<()> {
        let found = self.type_of(value);
        if found == wanted { Ok(()) } else { Err(TypeError { problem, types: [Some(found), Some(wanted)] }) }
    }

    #[inline(always)]
    fn same_type(&self, first: Value, second: Value) -> Result<TypeId> {
        let ty = self.type_of(first);
        self.expect(second, ty, "the operands must have one type").map(|()| ty)
    }

    fn vector(&self, value: Value) -> Result<(u32, TypeId)> {
        match self[self.type_of(value)] {
            Type::Vector { length, element } => Ok((length, element)),
            _ => Err(TypeError::new("this operand must be a vector", self.type_of(value))),
        }
    }

    #[inline(always)]
    fn member_type(&self, aggregate: Value, indices: &[u32]) -> Result<TypeId> {
        let ty = self.type_of(aggregate);
        if indices.is_empty() {
            return Err(TypeError::new("a member needs at least one index", ty));
        }
        indices.iter().try_fold(ty, |ty, &index| {
            let member = match &self[ty] {
                Type::Struct { members, .. } => members.get(index as usize).copied(),
                Type::Array { length, element } => (u64::from(index) < *length).then_some(*element),
                _ => return Err(TypeError::new("only a structure or array has members", ty)),
            };
            member.ok_or_else(|| TypeError::new("an index is past the last member", ty))
        })
    }

    /// Checks that `ty` can be loaded or stored through `pointer`.
    fn accessed(&self, pointer: Value, ty: TypeId) -> Result<TypeId> {
        let pointer = self.type_of(pointer);
        match self[pointer].pointee() {
            None => Err(TypeError::new("memory is reached through a pointer", pointer)),
            Some(pointee) if pointee != ty => Err(TypeError {
                problem: "the type must be what the pointer points to",
                types: [Some(ty), Some(pointee)],
            }),
            Some(_) if !self[ty].is_storable() => Err(TypeError::new("memory cannot hold this type", ty)),
            Some(_) => Ok(ty),
        }
    }

    /// The result, parameters and whether it is variadic, of the function that a value of type `pointer` points to.
    #[inline]
    pub(crate) fn pointee_signature(&self, pointer: TypeId) -> Result<(TypeId, &[TypeId], bool)> {
        match self[pointer].pointee().map(|pointee| &self[pointee]) {
            Some(Type::Function { variadic, result, parameters }) => Ok((*result, parameters, *variadic)),
            _ => Err(TypeError::new("only a pointer to a function can be called", pointer)),
        }
    }

    /// The same for what a call calls.
    #[inline(always)]
    pub(crate) fn callee_signature(&self, callee: Value) -> Result<(TypeId, &[TypeId], bool)> {
        if let Value::Function(function) = callee
            && let Type::Function { variadic, result, parameters } = &self[self[function].ty]
        {
            return Ok((*result, parameters, *variadic));
        }
        self.pointee_signature(self.type_of(callee))
    }

    #[inline(always)]
    fn call_type(&self, callee: Value, arguments: &[Value]) -> Result<TypeId> {
        let (result, parameters, variadic) = self.callee_signature(callee)?;
        if arguments.len() < parameters.len() || arguments.len() > parameters.len() && !variadic {
            return Err(TypeError::new("a call needs one argument for each parameter", self.type_of(callee)));
        }
        let check = |(&argument, &ty)| self.expect(argument, ty, "an argument must have its parameter's type");
        arguments.iter().zip(parameters).try_for_each(check).map(|()| result)
    }

    fn element_pointer(&self, ty: TypeId, pointer: Value, indices: &[Value]) -> Result<Outcome> {
        let Type::Pointer { pointee, address_space } = self[self.scalar_type(self.type_of(pointer))] else {
            return Err(TypeError::new("an address is computed from a pointer", self.type_of(pointer)));
        };
        if pointee != ty {
            let types = [Some(ty), Some(pointee)];
            return Err(TypeError { problem: "the type must be what the pointer points to", types });
        }
        let element = indices.iter().skip(1).try_fold(ty, |ty, &index| {
            let index_type = self.scalar_type(self.type_of(index));
            let member = match &self[ty] {
                Type::Struct { .. } => self.splat(index).filter(|_| index_type == TypeId::I32),
                _ => self[index_type].is_integer().then_some(0),
            };
            let member = member.and_then(|member| self[ty].member(member));
            member.ok_or_else(|| TypeError::new("an index does not select a member or element", ty))
        })?;
        let lanes = std::iter::once(&pointer).chain(indices).find_map(|&value| self.lanes(self.type_of(value)));
        Ok(Outcome::Pointer { pointee: element, address_space, lanes })
    }

    /// Checks that a constant can have a type, and that its parts are constants of the right types.
    pub(crate) fn check_constant(&self, ty: TypeId, constant: &Constant) -> Result<()> {
        let own = &self[ty];
        let require = |holds: bool, problem| if holds { Ok(()) } else { Err(TypeError::new(problem, ty)) };
        let has_length =
            |length: usize| require(own.length() == Some(length as u64), "a constant needs one value for each element");
        let part = |value: Value| require(value.is_constant(), "a constant can only be made of constants");
        match constant {
            Constant::Integer { .. } | Constant::WideInteger { .. } => {
                require(own.is_integer(), "an integer constant needs an integer type")
            }
            Constant::Float { .. } => require(own.is_float(), "a float constant needs a float type"),
            Constant::Data { elements } => {
                let holds_data =
                    !matches!(own, Type::Struct { .. }) && own.member(0).is_some_and(TypeId::is_data_element);
                require(holds_data, "`Data` needs an array or vector of `i8` to `i64`, `float` or `double`")?;
                has_length(elements.len())
            }
            Constant::Aggregate { elements } => {
                has_length(elements.len())?;
                elements.iter().zip(0..).try_for_each(|(&element, index)| {
                    part(element)?;
                    self.expect(
                        element,
                        own.member(index).unwrap_or_default(),
                        "a constant's element must have its place's type",
                    )
                })
            }
            Constant::Expression { instruction } => {
                instruction.values().try_for_each(part)?;
                self.check_result(instruction, ty)?;
                require(own.is_storable(), "no constant can have this type")
            }
            Constant::Assembly { .. } => self.pointee_signature(ty).map(drop),
            Constant::BlockAddress { .. } => require(
                *own == Type::Pointer { pointee: TypeId::I8, address_space: 0 },
                "the address of a block is an `i8*`",
            ),
            Constant::Null | Constant::Undef => require(own.is_storable(), "no constant can have this type"),
        }
    }

    /// An integer constant, or the one that every element of a vector is.
    fn splat(&self, value: Value) -> Option<u64> {
        match self.constant(value)? {
            Constant::Null => Some(0),
            // No shader has a longer vector, and each use would pay for its length.
            Constant::Data { elements } if elements.len() <= 1024 => {
                elements.first().copied().filter(|first| elements.iter().all(|e| e == first))
            }
            _ => self.unsigned(value),
        }
    }

    /// Whether a cast can turn one type into another. The reader does not ask this, but LLVM's verifier does.
    pub fn cast_is_valid(&self, operator: CastOperator, from: TypeId, to: TypeId) -> bool {
        use CastOperator as C;
        let length = |ty| if let Type::Vector { length, .. } = self[ty] { u64::from(length) } else { 0 };
        let (source, target) = (&self[self.scalar_type(from)], &self[self.scalar_type(to)]);
        let bits = |scalar: &Type| u64::from(scalar.bits().unwrap_or(if *scalar == Type::Mmx { 64 } else { 0 }));
        let space =
            |scalar: &Type| if let Type::Pointer { address_space, .. } = *scalar { Some(address_space) } else { None };
        if operator == C::BITCAST && !source.is_pointer() && !target.is_pointer() {
            return bits(source) != 0 && bits(source) * length(from).max(1) == bits(target) * length(to).max(1);
        }
        length(from) == length(to)
            && match operator {
                C::TRUNCATE => source.is_integer() && target.is_integer() && bits(source) > bits(target),
                C::ZERO_EXTEND | C::SIGN_EXTEND => {
                    source.is_integer() && target.is_integer() && bits(source) < bits(target)
                }
                C::FLOAT_TRUNCATE => source.is_float() && target.is_float() && bits(source) > bits(target),
                C::FLOAT_EXTEND => source.is_float() && target.is_float() && bits(source) < bits(target),
                C::UNSIGNED_TO_FLOAT | C::SIGNED_TO_FLOAT => source.is_integer() && target.is_float(),
                C::FLOAT_TO_UNSIGNED | C::FLOAT_TO_SIGNED => source.is_float() && target.is_integer(),
                C::POINTER_TO_INTEGER => source.is_pointer() && target.is_integer(),
                C::INTEGER_TO_POINTER => source.is_integer() && target.is_pointer(),
                C::BITCAST => space(source) == space(target),
                C::ADDRESS_SPACE => source.is_pointer() && target.is_pointer() && space(source) != space(target),
                _ => false,
            }
    }
}

fn flagged(ty: TypeId) -> Type {
    Type::Struct { name: None, packed: false, members: vec![ty, TypeId::I1] }
}
