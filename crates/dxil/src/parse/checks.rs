//! What LLVM's parser asks of an instruction beyond what its bitcode reader does.

use super::Parser;
use crate::{Instruction, Ordering, Type, TypeError, TypeId, Value};

impl Parser<'_> {
    pub(super) fn check(&self, instruction: &Instruction) -> Result<(), TypeError> {
        use Instruction as I;
        let module = &self.module;
        let ty = |value: Value| &module[module.type_of(value)];
        let scalar = |value: Value| &module[module.scalar_type(module.type_of(value))];
        let lanes = |value: Value| if let Type::Vector { length, .. } = *ty(value) { Some(length) } else { None };
        let require = |holds: bool, problem, value: Value| {
            if holds { Ok(()) } else { Err(TypeError::new(problem, module.type_of(value))) }
        };
        let plain = |holds: bool, problem| if holds { Ok(()) } else { Err(TypeError::plain(problem)) };
        plain(
            instruction.has_valid_ordering(),
            "this access cannot have this ordering, and an atomic load or store needs `align`",
        )?;
        match *instruction {
            I::Binary { flags, .. } => {
                plain(instruction.allowed_flags().contains(flags), "this arithmetic does not take these flags")
            }
            I::Compare { left, predicate, flags, .. } => {
                plain(instruction.allowed_flags().contains(flags), "this comparison does not take these flags")?;
                match predicate.float_name() {
                    Some(_) => require(scalar(left).is_float(), "`fcmp` compares floats", left),
                    None => require(
                        scalar(left).is_integer() || scalar(left).is_pointer(),
                        "`icmp` compares integers or pointers",
                        left,
                    ),
                }
            }
            I::Cast { value, to, operator } => require(
                module.cast_is_valid(operator, module.type_of(value), to),
                "this cast cannot make that type from its operand",
                value,
            ),
            I::Select { yes, condition, .. } => require(
                lanes(condition).is_none() || lanes(condition) == lanes(yes),
                "the condition must be as long as the values",
                condition,
            ),
            I::ExtractElement { index, .. } | I::InsertElement { index, .. } => {
                require(ty(index).is_integer(), "an index must be an integer", index)
            }
            I::Shuffle { mask, .. } => require(
                mask.is_constant() && *scalar(mask) == module[TypeId::I32],
                "a mask must be a constant vector of `i32`",
                mask,
            ),
            I::Return { value } => {
                let wanted = self.locals.function.map_or(TypeId::VOID, |function| module.signature(function).0);
                let found = value.map_or(TypeId::VOID, |value| module.type_of(value));
                if found == wanted {
                    Ok(())
                } else {
                    Err(TypeError::mismatch("`ret` must give what the function returns", found, wanted))
                }
            }
            I::Switch { value, ref cases, .. } => {
                require(ty(value).is_integer(), "a switch needs an integer", value)?;
                let different: foldhash::HashSet<_> = cases.iter().map(|case| case.value).collect();
                plain(different.len() == cases.len(), "two cases have the same value")
            }
            I::IndirectBranch { address, .. } => {
                require(ty(address).is_pointer(), "a computed jump needs a pointer", address)
            }
            I::Allocate { ty: held, count, .. } => {
                plain(module[held].is_storable(), "memory cannot hold this type")?;
                require(ty(count).is_integer(), "a count must be an integer", count)
            }
            I::Phi { ty, .. } | I::VariableArgument { ty, .. } | I::LandingPad { ty, .. } => {
                plain(module[ty].is_storable(), "no value can have this type")
            }
            I::ElementPointer { ty: pointee, ref indices, .. } => {
                plain(
                    indices.is_empty() || !matches!(module[pointee], Type::Function { .. }),
                    "a function has no elements",
                )?;
                indices
                    .iter()
                    .try_for_each(|&index| require(scalar(index).is_integer(), "an index must be an integer", index))
            }
            I::AtomicUpdate { value, .. } | I::CompareExchange { value, .. } => {
                if let I::CompareExchange { ordering, failure_ordering: failure, .. } = *instruction {
                    let is_valid = matches!(failure, Ordering::MONOTONIC | Ordering::ACQUIRE | Ordering::SEQUENTIAL)
                        && failure <= ordering;
                    plain(
                        is_valid,
                        "the second ordering must be `monotonic`, `acquire` or `seq_cst`, and no stronger than the first",
                    )?;
                }
                let is_valid = matches!(*ty(value), Type::Integer { bits: bits @ 8.. } if bits.is_power_of_two());
                require(is_valid, "an atomic update needs an integer of 8, 16, 32 or more bits", value)
            }
            _ => Ok(()),
        }
    }
}
