//! The functions whose names start with `llvm.`.

use super::Verifier;
use crate::generated::intrinsics::{Intrinsic, IntrinsicType};
use crate::generated::llvm_rules as rules;
use crate::verify::At;
use crate::{FunctionId, InstructionId, Module, Type, TypeId, Value};

/// Whether a function has a name that LLVM reserves, known or not.
pub fn is_intrinsic(module: &Module, function: FunctionId) -> bool {
    module.name(function).0.starts_with(b"llvm.")
}

/// The intrinsic that a function is named after.
pub fn intrinsic(module: &Module, function: FunctionId) -> Option<Intrinsic> {
    let name = Some(module.name(function).0).filter(|_| is_intrinsic(module, function))?;
    Intrinsic::values().iter().copied().find(|row| {
        let is_overloaded = || row.results().iter().chain(row.parameters()).any(|ty| ty.is_overloaded());
        match row.llvm_name().and_then(|own| name.strip_prefix(own.as_bytes())) {
            Some([]) => !is_overloaded(),
            Some([b'.', ..]) => is_overloaded(),
            _ => false,
        }
    })
}

impl Verifier<'_, '_> {
    /// The intrinsic that a called function is, if it has the right type and the right name for that type.
    pub(super) fn declared_intrinsic(&self, function: FunctionId) -> Option<Intrinsic> {
        let (module, row) = (self.module, intrinsic(self.module, function)?);
        let Type::Function { variadic, result, parameters } = &module[module[function].ty()] else { return None };
        let results = match &module[*result] {
            Type::Void => &[],
            Type::Struct { members, .. } if row.results().len() > 1 => members.as_slice(),
            _ => std::slice::from_ref(result),
        };
        let fixed = row.parameters().strip_suffix(&[IntrinsicType::REST]);
        let listed = fixed.unwrap_or(row.parameters());
        let mut overloads = Vec::new();
        let mut pairs = row.results().iter().chain(listed).zip(results.iter().chain(parameters));
        let fits = (results.len(), parameters.len(), *variadic) == (row.results().len(), listed.len(), fixed.is_some())
            && pairs.all(|(&listed, &ty)| matches(module, listed, ty, &mut overloads));

        let mut name = row.llvm_name()?.to_owned();
        name.extend(overloads.into_iter().map(|ty| format!(".{}", self.mangled(ty))));
        let problem = match fits {
            true if module.name(function) == name.as_str() => return Some(row),
            true => format!("for its types it must be named `{name}`"),
            false => format!("it lacks the signature that LLVM gives `{}`", row.llvm_name()?),
        };
        self.findings.add(rules::LLVM_CALL_INVALID, At::Function(function), problem);
        None
    }

    pub(super) fn intrinsic_call(
        &mut self,
        caller: FunctionId,
        id: InstructionId,
        row: Intrinsic,
        arguments: &[Value],
    ) {
        let module = self.module;
        let invalid = |message: &str| self.findings.add(rules::LLVM_CALL_INVALID, At::Instruction(caller, id), message);
        for (index, (listed, &argument)) in row.parameters().iter().zip(arguments).enumerate() {
            if listed.is_constant() && module.signed(argument).is_none() {
                invalid(&format!("argument {index} must be an integer constant"));
            }
        }
        let number = |index: usize| module.unsigned(arguments[index]).unwrap_or(0);
        match row {
            Intrinsic::MEMCPY | Intrinsic::MEMMOVE | Intrinsic::MEMSET if number(3).count_ones() > 1 => {
                invalid(&format!("the alignment is {}, but must be 0 or a power of two", number(3)));
            }
            Intrinsic::PREFETCH if number(1) > 1 || number(2) > 3 => {
                invalid("the kind of access must be 0 or 1, and the locality at most 3");
            }
            Intrinsic::DBG_DECLARE | Intrinsic::DBG_VALUE => self.debug_calls.push((caller, id)),
            _ => {}
        }
    }

    /// A type as the name of an intrinsic spells it.
    fn mangled(&self, ty: TypeId) -> String {
        match self.module[ty] {
            Type::Pointer { pointee, address_space } => format!("p{address_space}{}", self.mangled(pointee)),
            Type::Array { length, element } => format!("a{length}{}", self.mangled(element)),
            Type::Vector { length, element } => format!("v{length}{}", self.mangled(element)),
            Type::Integer { bits } => format!("i{bits}"),
            ref other => match other.bits() {
                Some(bits) => format!("f{bits}"),
                None => self.module.text(other.name().unwrap_or_default()).to_string(),
            },
        }
    }
}

/// A type that the declaration chooses is added to `overloads`.
fn matches(module: &Module, listed: IntrinsicType, ty: TypeId, overloads: &mut Vec<TypeId>) -> bool {
    let target = |ty| if let Type::Pointer { pointee, address_space: 0 } = module[ty] { Some(pointee) } else { None };
    overloads.extend(listed.is_overloaded().then_some(ty));
    match listed {
        IntrinsicType::POINTER => target(ty) == Some(TypeId::I8),
        IntrinsicType::POINTER_TO_POINTER => target(ty).and_then(target) == Some(TypeId::I8),
        IntrinsicType::DESCRIPTOR => {
            target(ty).is_some_and(|ty| matches!(&module[ty], Type::Struct { members, .. } if members.is_empty()))
        }
        IntrinsicType::METADATA => ty == TypeId::METADATA,
        IntrinsicType::ANY_INT => module[module.scalar_type(ty)].is_integer(),
        IntrinsicType::ANY_FLOAT => module[module.scalar_type(ty)].is_float(),
        IntrinsicType::ANY_POINTER => module[ty].is_pointer(),
        IntrinsicType::SAME => overloads.first() == Some(&ty),
        _ => module[ty].is_integer() && module[ty].bits() == listed.bits(),
    }
}
