//! LLVM's own instructions on values.

use dxschema_dxil::operation::Input;
use dxschema_dxil::{ArithmeticFlags, BinaryOperator, CastOperator, Indices, Instruction, Predicate, TypeId, Value};
use dxschema_runtime::Result;

use super::Builder;

macro_rules! binary {
    ($($(#[$doc:meta])* $name:ident: $($operator:ident)|+;)*) => {$(
        $(#[$doc])*
        pub fn $name(&mut self, left: impl Into<Input>, right: impl Into<Input>) -> Result<Value> {
            self.arithmetic(stringify!($name), &[$(BinaryOperator::$operator),+], left.into(), right.into())
        }
    )*};
}

impl Builder {
    binary! {
        /// Adds integers, which wrap, or floats.
        add: ADD | FLOAT_ADD;
        /// Subtracts integers, which wrap, or floats.
        sub: SUB | FLOAT_SUB;
        /// Multiplies integers, which wrap, or floats.
        mul: MUL | FLOAT_MUL;
        /// Divides floats.
        div: FLOAT_DIV;
        /// The remainder of floats, which has the sign of `left`.
        rem: FLOAT_REM;
        /// Divides signed integers.
        div_signed: SIGNED_DIV;
        /// Divides unsigned integers.
        div_unsigned: UNSIGNED_DIV;
        /// The remainder of signed integers.
        rem_signed: SIGNED_REM;
        /// The remainder of unsigned integers.
        rem_unsigned: UNSIGNED_REM;
        /// The bits that both integers or Booleans have.
        and: AND;
        /// The bits that either has.
        or: OR;
        /// The bits that only one has.
        xor: XOR;
        /// Shifts left. In all shifts, `right` must be below the width; HLSL masks it first.
        shl: SHIFT_LEFT;
        /// Shifts right, and copies the sign.
        shr_signed: ARITHMETIC_SHIFT_RIGHT;
        /// Shifts right, and fills with zeros.
        shr_unsigned: LOGICAL_SHIFT_RIGHT;
    }

    /// Any of LLVM's arithmetic.
    pub fn binary(
        &mut self,
        operator: BinaryOperator,
        left: impl Into<Input>,
        right: impl Into<Input>,
    ) -> Result<Value> {
        self.arithmetic(operator.keyword_name().unwrap_or("binary"), &[operator], left.into(), right.into())
    }

    /// Changes the sign of an integer or float.
    pub fn neg(&mut self, value: Value) -> Result<Value> {
        let zero = if self.is_float(self.module.type_of(value)) { Input::Float(-0.0) } else { Input::Integer(0) };
        self.sub(zero, value)
    }

    /// Flips every bit of an integer or Boolean.
    pub fn not(&mut self, value: Value) -> Result<Value> {
        self.xor(value, -1)
    }

    /// Compares two integers or two floats, and gives an `i1`.
    pub fn compare(&mut self, predicate: Predicate, left: impl Into<Input>, right: impl Into<Input>) -> Result<Value> {
        let (left, is_float) = (left.into(), predicate.float_name().is_some());
        let (ty, values) = self.pair("compare", ["left", "right"], [left, right.into()])?;
        if !predicate.is_known() || !self.is_number(ty, is_float) {
            return Err(self.misfit("left", &predicate.to_string(), left, number(is_float)));
        }
        let ([left, right], flags) = (values, self.flags(is_float));
        self.insert(Instruction::Compare { left, right, predicate, flags })
    }

    /// `yes` if the condition holds, or else `no`.
    pub fn select(
        &mut self,
        condition: impl Into<Input>,
        yes: impl Into<Input>,
        no: impl Into<Input>,
    ) -> Result<Value> {
        let condition = self.operand("condition", "select", condition.into(), TypeId::I1)?;
        let (_, [yes, no]) = self.pair("select", ["yes", "no"], [yes.into(), no.into()])?;
        self.insert(Instruction::Select { yes, no, condition })
    }

    /// Converts a value to another type.
    pub fn cast(&mut self, operator: CastOperator, value: impl Into<Input>, to: TypeId) -> Result<Value> {
        let value = self.own_value("value", "cast", value.into())?;
        if !self.module.cast_is_valid(operator, self.module.type_of(value), to) {
            let wanted = format!("what {operator} can turn into {}", self.type_name(to));
            return Err(self.misfit("value", "cast", value.into(), &wanted));
        }
        self.insert(Instruction::Cast { value, to, operator })
    }

    /// One member of the struct that an operation gives.
    pub fn member(&mut self, aggregate: Value, number: u32) -> Result<Value> {
        let ty = &self.module[self.module.type_of(aggregate)];
        if !ty.is_aggregate() || ty.length() <= Some(number.into()) {
            return Err(self.misfit(
                "aggregate",
                "member",
                aggregate.into(),
                &format!("a struct with a member {number}"),
            ));
        }
        self.insert(Instruction::ExtractValue { aggregate, indices: Indices::from_slice(&[number]) })
    }

    /// Its first `N` members: `let [r, g, b, a] = b.members(sampled)?`.
    pub fn members<const N: usize>(&mut self, aggregate: Value) -> Result<[Value; N]> {
        let mut members = [aggregate; N];
        for (member, number) in members.iter_mut().zip(0..) {
            *member = self.member(aggregate, number)?;
        }
        Ok(members)
    }

    /// An input as a value of its own type.
    #[inline]
    pub(super) fn own_value(&mut self, name: &str, user: &str, input: Input) -> Result<Value> {
        match input.own_type(&self.module).filter(|&ty| ty != TypeId::VOID) {
            Some(ty) => self.operand(name, user, input, ty),
            None => Err(self.misfit(name, user, input, "a value with a type")),
        }
    }

    /// Takes the first of the operators that suits the operands.
    fn arithmetic(&mut self, user: &str, operators: &[BinaryOperator], left: Input, right: Input) -> Result<Value> {
        let (ty, values) = self.pair(user, ["left", "right"], [left, right])?;
        let is_float = self.is_float(ty);
        let suits = |it: &&BinaryOperator| it.is_float() == is_float && it.is_known() && self.is_number(ty, is_float);
        let Some(&operator) = operators.iter().find(suits) else {
            let wanted = if let [only] = operators { number(only.is_float()) } else { "a number" };
            return Err(self.misfit("left", user, left, wanted));
        };
        let ([left, right], flags) = (values, self.flags(operator.is_float()));
        self.insert(Instruction::Binary { left, right, operator, flags })
    }

    /// Two operands of one type. A value decides it before a literal does.
    #[inline(always)]
    fn pair(&mut self, user: &str, names: [&str; 2], inputs: [Input; 2]) -> Result<(TypeId, [Value; 2])> {
        let first = usize::from(!matches!(inputs[0], Input::Value(_)) && matches!(inputs[1], Input::Value(_)));
        let decider = self.own_value(names[first], user, inputs[first])?;
        let ty = self.module.type_of(decider);
        let other = self.operand(names[1 - first], user, inputs[1 - first], ty)?;
        Ok((ty, if first == 0 { [decider, other] } else { [other, decider] }))
    }

    fn is_float(&self, ty: TypeId) -> bool {
        self.module[self.module.scalar_type(ty)].is_float()
    }

    fn is_number(&self, ty: TypeId, as_float: bool) -> bool {
        if as_float { self.is_float(ty) } else { self.module[self.module.scalar_type(ty)].is_integer() }
    }

    fn flags(&self, is_float: bool) -> ArithmeticFlags {
        if is_float && self.fast_math { ArithmeticFlags::FAST_MATH } else { ArithmeticFlags::empty() }
    }
}

fn number(is_float: bool) -> &'static str {
    if is_float { "a float" } else { "an integer" }
}
