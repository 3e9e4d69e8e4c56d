//! What one instruction demands of its operands.

use super::{Callee, Shared, Verifier};
use crate::generated::llvm_rules as rules;
use crate::verify::At;
use crate::{AttributeKind, AttributesId, CastOperator, Constant, FunctionId, Instruction, InstructionId};
use crate::{Ordering, Place, Position, Tail, Type, TypeId, Value};

impl Verifier<'_, '_> {
    #[inline(always)]
    pub(super) fn instruction(&mut self, position: Position, id: InstructionId) {
        let (module, at) = (self.module, At::Instruction(position.function, id));
        match module[id] {
            Instruction::Binary { .. } | Instruction::ExtractValue { .. } => {}
            Instruction::Call { attributes, tail, callee, ref arguments, .. } => {
                if let Value::Function(callee) = callee {
                    self.call(position.function, id, callee, attributes, arguments);
                }
                if tail == Tail::MUST {
                    self.tail_call(position, id);
                }
            }
            _ => self.other_instruction(position.function, id),
        }
        if !module.attachments(id).is_empty() {
            self.attachments(at, id);
        }
    }

    pub(super) fn cast(&self, at: At, operator: CastOperator, value: Value, to: TypeId) {
        let from = self.module.type_of(value);
        if !self.module.cast_is_valid(operator, from, to) {
            let (keyword, [from, to]) =
                (operator.keyword_name().unwrap_or_default(), [from, to].map(|ty| self.findings.ty(ty)));
            self.findings.add(rules::LLVM_OPERAND_TYPE, at, format!("`{keyword}` cannot turn {from} into {to}"));
        }
    }

    fn other_instruction(&self, function: FunctionId, id: InstructionId) {
        use Instruction as I;
        let (module, at) = (self.module, At::Instruction(function, id));
        let demand = |holds: bool, what: &str, ty: TypeId, expected: &str| {
            if !holds {
                let message = format!("{what} is {}, but must be {expected}", self.findings.ty(ty));
                self.findings.add(rules::LLVM_OPERAND_TYPE, at, message);
            }
        };
        let integer =
            |what, value| demand(module[module.type_of(value)].is_integer(), what, module.type_of(value), "an integer");
        let result = module.type_of(id);
        demand(
            result == TypeId::VOID || module[result].is_first_class() && result != TypeId::METADATA,
            "the result",
            result,
            "a value",
        );
        match module[id] {
            I::Cast { value, to, operator } => self.cast(at, operator, value, to),
            I::Compare { left, predicate, .. } => {
                let ty = module.type_of(left);
                let scalar = &module[module.scalar_type(ty)];
                let name = if scalar.is_float() { predicate.float_name() } else { predicate.integer_name() };
                let is_comparable = scalar.is_float() || scalar.is_integer() || scalar.is_pointer();
                demand(is_comparable && name.is_some(), "what it compares", ty, "a type that has this predicate");
            }
            I::Select { condition, .. } => {
                let ty = module.type_of(condition);
                let fits = ty == TypeId::I1
                    || module.scalar_type(result) != result && module[ty].length() == module[result].length();
                demand(fits, "the condition", ty, "`i1`, or a vector as long as the values");
            }
            I::ExtractElement { index, .. } | I::InsertElement { index, .. } => integer("the index", index),
            I::Shuffle { left, mask, .. }
                if self.is_due(
                    Shared::Mask(mask, module.type_of(left)),
                    module[result].length().unwrap_or(0) as usize,
                ) =>
            {
                let choices = 2 * module[module.type_of(left)].length().unwrap_or(0);
                let expected = "a constant vector of `i32` that selects elements of the operands";
                demand(self.is_mask(mask, choices), "the mask", module.type_of(mask), expected);
            }
            I::Return { value } => {
                let (given, expected) =
                    (value.map_or(TypeId::VOID, |value| module.type_of(value)), module.signature(function).0);
                if given != expected {
                    demand(false, "what it returns", given, &self.findings.ty(expected));
                }
            }
            I::Switch { ref cases, .. } => {
                let mut values: Vec<Value> = cases.iter().map(|case| case.value).collect();
                values.sort_unstable();
                if let Some(pair) = values.windows(2).find(|pair| pair[0] == pair[1]) {
                    let message = format!("it has the case {} twice", self.findings.value(at, pair[0]));
                    self.findings.add(rules::LLVM_BLOCK_INVALID, at, message);
                }
            }
            I::Allocate { ty, count, .. } => {
                demand(self.is_sized(ty), "what it allocates", ty, "a type with a size");
                integer("the count", count);
            }
            I::ElementPointer { ty, pointer, ref indices, .. } => {
                demand(self.is_sized(ty), "what it indexes", ty, "a type with a size");
                if let Type::Vector { length, .. } = module[result] {
                    for ty in indices.iter().chain([&pointer]).map(|&value| module.type_of(value)) {
                        let fits = !matches!(module[ty], Type::Vector { length: own, .. } if own != length);
                        demand(fits, "an operand", ty, "as long as the other vectors");
                    }
                }
            }
            I::AtomicLoad { ty, alignment, ordering, .. } => {
                self.atomic(
                    at,
                    ty,
                    Some(alignment),
                    ![Ordering::RELEASE, Ordering::ACQUIRE_RELEASE].contains(&ordering),
                );
            }
            I::AtomicStore { value, alignment, ordering, .. } => {
                let is_ordered = ![Ordering::ACQUIRE, Ordering::ACQUIRE_RELEASE].contains(&ordering);
                self.atomic(at, module.type_of(value), Some(alignment), is_ordered);
            }
            I::AtomicUpdate { ordering, .. } => self.atomic(at, result, None, ordering >= Ordering::MONOTONIC),
            I::CompareExchange { value, ordering, failure_ordering, .. } => {
                let on_failure = [Ordering::MONOTONIC, Ordering::ACQUIRE, Ordering::SEQUENTIAL];
                self.atomic(
                    at,
                    module.type_of(value),
                    None,
                    on_failure.contains(&failure_ordering) && ordering >= failure_ordering,
                );
            }
            _ => {}
        }
    }

    fn is_mask(&self, mask: Value, choices: u64) -> bool {
        let module = self.module;
        let selects = |&element: &Value| {
            module.is_undef(element) || module.unsigned(element).is_some_and(|index| index < choices)
        };
        module.scalar_type(module.type_of(mask)) == TypeId::I32
            && match module.constant(mask) {
                Some(Constant::Undef | Constant::Null) => true,
                Some(Constant::Data { elements }) => elements.iter().all(|&index| index < choices),
                Some(Constant::Aggregate { elements }) => elements.iter().all(selects),
                _ => false,
            }
    }

    /// Only a load or a store has an `alignment`, and only they can move a pointer.
    fn atomic(&self, at: At, ty: TypeId, alignment: Option<u32>, has_right_ordering: bool) {
        let invalid = |message: &str| self.findings.add(rules::LLVM_MEMORY_ACCESS_INVALID, at, message);
        if !has_right_ordering {
            invalid("this kind of access cannot have this ordering");
        }
        if alignment == Some(0) {
            invalid("an atomic access must state its alignment");
        }
        match self.module[ty] {
            Type::Integer { bits: bits @ 8.. } if bits.is_power_of_two() => {}
            Type::Pointer { .. } if alignment.is_some() => {}
            _ => invalid(&format!(
                "it accesses {}, but needs an integer of 8, 16, 32 or more bits",
                self.findings.ty(ty)
            )),
        }
    }

    #[inline]
    fn call(
        &mut self,
        caller: FunctionId,
        id: InstructionId,
        callee: FunctionId,
        attributes: AttributesId,
        arguments: &[Value],
    ) {
        let (module, at) = (self.module, At::Instruction(caller, id));
        let known = self.callees[callee.index()].unwrap_or_else(|| Callee {
            attributes: AttributesId::default(),
            intrinsic: self.declared_intrinsic(callee),
        });
        self.callees[callee.index()] = Some(Callee { attributes, ..known });
        if attributes != known.attributes
            && attributes != AttributesId::default()
            && self.is_due(Shared::Attributes(attributes, module[callee].ty()), module[attributes].all().len())
        {
            let (result, parameters) = module.signature(callee);
            let types: Vec<TypeId> = arguments.iter().map(|&argument| module.type_of(argument)).collect();
            self.attributes(at, &module[attributes], result, &types, parameters.len());
        }
        if let Some(intrinsic) = known.intrinsic {
            self.intrinsic_call(caller, id, intrinsic, arguments);
        }
    }

    /// A `musttail` call passes its arguments as its caller takes them, and its result is returned at once.
    fn tail_call(&self, position: Position, id: InstructionId) {
        use AttributeKind as Kind;
        let (module, caller) = (self.module, &self.module[position.function]);
        let Instruction::Call { callee: Value::Function(callee), convention, attributes, .. } = module[id] else {
            return;
        };
        let is_congruent = |(own, other): (TypeId, TypeId)| match (&module[own], &module[other]) {
            (Type::Pointer { address_space: own, .. }, Type::Pointer { address_space: other, .. }) => own == other,
            _ => own == other,
        };
        let is_variadic = |ty| matches!(module[ty], Type::Function { variadic: true, .. });
        let passing = |attributes: AttributesId| {
            let kinds = [
                Kind::STRUCT_RESULT,
                Kind::BY_VALUE,
                Kind::IN_ALLOCA,
                Kind::IN_REGISTER,
                Kind::RETURNED,
                Kind::ALIGNMENT,
            ];
            let counts = move |&(place, kind): &(Place, Kind)| place.as_parameter().is_some() && kinds.contains(&kind);
            super::attributes::known(&module[attributes]).filter(counts)
        };
        let (own, other) = (caller.ty(), module[callee].ty());
        let is_alike = convention == caller.convention
            && is_variadic(own) == is_variadic(other)
            && module[own].parts().count() == module[other].parts().count()
            && module[own].parts().zip(module[other].parts()).all(is_congruent)
            && passing(attributes).eq(passing(caller.attributes));

        let mut rest = caller[position.block].instructions[position.index + 1..].iter().copied().peekable();
        let casts_result = |&next: &InstructionId| match module[next] {
            Instruction::Cast { value, operator: CastOperator::BITCAST, .. } => value == Value::from(id),
            _ => false,
        };
        let result = Value::from(rest.next_if(casts_result).unwrap_or(id));
        let returns = |next: InstructionId| match module[next] {
            Instruction::Return { value } => value.is_none_or(|value| value == result),
            _ => false,
        };
        if !is_alike || !rest.next().is_some_and(returns) {
            let message =
                "a `musttail` call must have its caller's signature, and be followed by a return of its result";
            self.findings.add(rules::LLVM_CALL_INVALID, At::Instruction(position.function, id), message);
        }
    }
}
