//! Global variables, aliases and the heads of functions.

use std::collections::HashSet;

use super::{Verifier, intrinsic, is_intrinsic};
use crate::generated::llvm_rules as rules;
use crate::verify::At;
use crate::{AliasId, AttributeKind, CastOperator, Constant, ConstantId, Convention, DllStorage, FunctionId};
use crate::{GlobalId, Instruction, Linkage, Place, Symbol, Type, TypeId, Value};

/// Conventions that cannot pass a variable number of arguments.
const FIXED_CONVENTIONS: [Convention; 5] =
    [Convention::FAST, Convention::COLD, Convention::INTEL_OPEN_CL, Convention::PTX_KERNEL, Convention::PTX_DEVICE];

impl Verifier<'_, '_> {
    pub(super) fn globals(&self) {
        self.module.globals().for_each(|global| self.variable(global));
        self.comdats();
        let mut sound = HashSet::new();
        self.module.aliases().for_each(|alias| self.alias(alias, &mut sound));
        (0..self.module.constant_count()).map(ConstantId::new).for_each(|constant| self.constant(constant));
    }

    pub(super) fn function(&self, id: FunctionId) {
        let (module, function, at) = (self.module, &self.module[id], At::Function(id));
        self.symbol(id.into(), function.symbol, function.is_defined());
        let invalid = |problem: &str| self.findings.add(rules::LLVM_SIGNATURE_INVALID, at, problem);
        let (result, parameters) = module.signature(id);
        if [Linkage::COMMON, Linkage::APPENDING].contains(&function.symbol.linkage) {
            self.bad_global(id, "has a linkage that only variables can have");
        }
        if !function.is_defined() && (function.personality.is_some() || !function.attachments.is_empty()) {
            self.bad_global(id, "has no body, so it can have neither metadata nor a personality");
        }
        let is_intrinsic_value = |value: Value| matches!(value, Value::Function(other) if is_intrinsic(module, other));
        if [function.prefix, function.prologue, function.personality].into_iter().flatten().any(is_intrinsic_value) {
            self.bad_global(id, "holds an intrinsic, which can only be called");
        }
        if result != TypeId::VOID && !module[result].is_first_class() {
            invalid("it returns something that is no value");
        }
        if !is_intrinsic(module, id) && parameters.contains(&TypeId::METADATA) {
            invalid("it takes metadata, but is no intrinsic");
        }
        if is_intrinsic(module, id) && function.is_defined() {
            invalid("it has a body, but names that start with `llvm.` are for intrinsics");
        }
        if matches!(module[function.ty()], Type::Function { variadic: true, .. })
            && FIXED_CONVENTIONS.contains(&function.convention)
        {
            invalid("its calling convention cannot pass a variable number of arguments");
        }

        let attributes = &module[function.attributes];
        self.attributes(at, attributes, result, parameters, parameters.len());
        let misplaced = |problem: &str| self.findings.add(rules::LLVM_ATTRIBUTE_INVALID, at, problem);
        for (place, kind) in super::attributes::known(attributes) {
            match kind {
                AttributeKind::STRUCT_RESULT if result != TypeId::VOID && place <= Place::parameter(1) => {
                    misplaced("it has an `sret` parameter, so it must return `void`");
                }
                AttributeKind::BUILTIN => misplaced("`builtin` belongs on a call, not on a function"),
                AttributeKind::JUMP_TABLE if !function.symbol.unnamed_address => {
                    misplaced("`jumptable` needs `unnamed_addr`");
                }
                _ => {}
            }
        }
    }

    fn bad_global(&self, global: impl Into<Value>, problem: &str) {
        let message = format!("`@{}` {problem}", self.module.name(global));
        self.findings.add(rules::LLVM_GLOBAL_INVALID, At::Module, message);
    }

    fn symbol(&self, value: Value, symbol: Symbol, is_defined: bool) {
        let is_elsewhere = symbol.linkage == Linkage::AVAILABLE_EXTERNALLY;
        if !is_defined && ![Linkage::EXTERNAL, Linkage::EXTERNAL_WEAK].contains(&symbol.linkage) {
            self.bad_global(value, "is only declared, so its linkage must be `external` or `extern_weak`");
        }
        if symbol.comdat.is_some() && (!is_defined || is_elsewhere) {
            self.bad_global(value, "is defined elsewhere, so it cannot be in a comdat");
        }
        let is_imported = !is_defined && symbol.linkage == Linkage::EXTERNAL || is_elsewhere;
        if symbol.dll_storage == DllStorage::IMPORT && !is_imported && !matches!(value, Value::Alias(_)) {
            self.bad_global(value, "is `dllimport`, so it must be an external declaration");
        }
    }

    fn comdats(&self) {
        let module = self.module;
        let names: HashSet<&[u8]> = module.comdats.iter().map(|comdat| module.text(comdat.name).0).collect();
        let variables = module.globals().map(|id| (Value::from(id), module[id].symbol));
        let functions = module.functions().map(|id| (id.into(), module[id].symbol));
        let aliases = module.aliases().map(|id| (id.into(), module[id].symbol));
        for (value, symbol) in variables.chain(functions).chain(aliases) {
            if symbol.linkage == Linkage::PRIVATE && names.contains(module.name(value).0) {
                self.bad_global(value, "gives a comdat its name, so it cannot be `private`");
            }
        }
    }

    fn variable(&self, id: GlobalId) {
        let (module, global) = (self.module, &self.module[id]);
        self.symbol(id.into(), global.symbol, global.initializer.is_some());
        if global.symbol.linkage == Linkage::APPENDING && !matches!(module[global.ty()], Type::Array { .. }) {
            self.bad_global(id, "is `appending`, but no array");
        }
        if let Some(initializer) = global.initializer {
            if module.type_of(initializer) != global.ty() {
                let [own, given] = [global.ty(), module.type_of(initializer)].map(|ty| self.findings.ty(ty));
                self.bad_global(id, &format!("holds {own}, but starts as {given}"));
            }
            let is_blank = module.constant(initializer).is_some_and(Constant::is_zero) && !global.is_constant;
            if global.symbol.linkage == Linkage::COMMON && (!is_blank || global.symbol.comdat.is_some()) {
                self.bad_global(id, "is `common`, so it must start as zero, be writable and be in no comdat");
            }
        }
        let fits = match module.name(id).0 {
            b"llvm.global_ctors" | b"llvm.global_dtors" => self.lists_constructors(id),
            b"llvm.used" | b"llvm.compiler.used" => self.lists_globals(id),
            _ => return,
        };
        if !fits || global.initializer.is_some() && global.symbol.linkage != Linkage::APPENDING {
            self.bad_global(id, "must be an `appending` array of what LLVM lists under this name");
        }
    }

    /// Each element is a priority, a `void ()*` and perhaps an `i8*`.
    fn lists_constructors(&self, id: GlobalId) -> bool {
        let module = self.module;
        let Type::Array { element, .. } = module[module[id].ty()] else { return true };
        let Type::Struct { members, .. } = &module[element] else { return false };
        let [TypeId::I32, function, rest @ ..] = members.as_slice() else { return false };
        let procedure = Type::Function { variadic: false, result: TypeId::VOID, parameters: Vec::new() };
        matches!(module[*function], Type::Pointer { pointee, address_space: 0 } if module[pointee] == procedure)
            && rest.len() <= 1
            && rest.iter().all(|&data| module[data].pointee() == Some(TypeId::I8))
    }

    /// Each element is the address of something with a name.
    fn lists_globals(&self, id: GlobalId) -> bool {
        let module = self.module;
        let Type::Array { element, .. } = module[module[id].ty()] else { return true };
        let uncast = |&value: &Value| match module.definition(value)? {
            Instruction::Cast { value, .. } => Some(*value),
            Instruction::ElementPointer { pointer, indices, .. } => {
                indices.iter().all(|&index| module.signed(index) == Some(0)).then_some(*pointer)
            }
            _ => None,
        };
        let is_named =
            |&member| std::iter::successors(Some(member), uncast).any(|value| !module.name(value).is_empty());
        let are_named = |list| match module.constant(list) {
            Some(Constant::Aggregate { elements }) => elements.iter().all(is_named),
            _ => false,
        };
        module[element].is_pointer() && module[id].initializer.is_none_or(are_named)
    }

    fn alias(&self, id: AliasId, sound: &mut HashSet<Value>) {
        let (module, alias) = (self.module, &self.module[id]);
        self.symbol(id.into(), alias.symbol, true);
        let foreign = [Linkage::APPENDING, Linkage::COMMON, Linkage::EXTERNAL_WEAK, Linkage::AVAILABLE_EXTERNALLY];
        if foreign.contains(&alias.symbol.linkage) {
            self.bad_global(id, "has a linkage that no alias can have");
        }
        let is_address = module.constant(alias.target).is_none() || module.definition(alias.target).is_some();
        if !is_address || module.type_of(alias.target) != module.type_of(id) {
            self.bad_global(id, "must stand for an address of its own type");
        }
        // What one alias leads to is not followed again for the next, and is only reported for the first.
        let (mut pending, mut own) = (vec![alias.target], HashSet::from([id]));
        while let Some(value) = pending.pop() {
            let is_sound = match value {
                Value::Global(global) => module[global].initializer.is_some(),
                Value::Function(function) => module[function].is_defined(),
                Value::Alias(other) => {
                    own.insert(other) && ![Linkage::WEAK, Linkage::LINK_ONCE].contains(&module[other].symbol.linkage)
                }
                _ => true,
            };
            match value {
                _ if !is_sound => {
                    return self.bad_global(id, "must lead to a definition, without a cycle or a weak alias");
                }
                _ if !sound.insert(value) => {}
                Value::Alias(other) => pending.push(module[other].target),
                Value::Constant(constant) => module[constant].for_each_value(|part| pending.push(part)),
                _ => {}
            }
        }
    }

    fn constant(&self, id: ConstantId) {
        let module = self.module;
        if let Some(&Instruction::Cast { operator: CastOperator::BITCAST, value, to }) = module.definition(id.into()) {
            self.cast(At::Module, CastOperator::BITCAST, value, to);
        }
        module[id].for_each_value(|part| {
            if let Value::Function(function) = part
                && intrinsic(module, function).is_some()
            {
                self.findings.add(
                    rules::LLVM_CALL_INVALID,
                    At::Function(function),
                    "a constant holds this intrinsic's address",
                );
            }
        });
    }
}
