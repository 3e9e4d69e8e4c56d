//! What LLVM's verifier demands of any module, beyond what the reader has already checked.
//!
//! Instructions that DXIL forbids outright, such as `invoke` and `fence`, are not looked into.

mod attributes;
mod blocks;
mod debug;
mod globals;
mod instructions;
mod intrinsics;
mod metadata;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use dxschema_dxil::analysis::Analyses;
use dxschema_dxil::{AttributesId, FunctionId, InstructionId, MetadataId, Module, Type, TypeId, Value};

pub(super) use self::intrinsics::{intrinsic, is_intrinsic};
use super::findings::Findings;
use crate::generated::code_intrinsics::Intrinsic;

pub(super) fn verify<'m>(analyses: &Analyses<'m>, findings: &Findings<'m>) {
    let module = analyses.module();
    let mut verifier = Verifier {
        module,
        analyses,
        findings,
        callees: vec![None; module.function_count()],
        sized: RefCell::default(),
        seen: RefCell::default(),
        debug_calls: Vec::new(),
    };
    verifier.globals();
    for function in module.functions() {
        verifier.function(function);
        if module[function].is_defined() {
            verifier.body(function);
        }
    }
    verifier.module_metadata();
    verifier.debug_information();
}

/// Each file of this module adds the methods for its subject.
struct Verifier<'a, 'm> {
    module: &'m Module,
    analyses: &'a Analyses<'m>,
    findings: &'a Findings<'m>,
    /// What earlier calls to each function have settled.
    callees: Vec<Option<Callee>>,
    sized: RefCell<HashMap<TypeId, bool>>,
    seen: RefCell<HashSet<Shared>>,
    /// The calls to `llvm.dbg.declare` and `llvm.dbg.value`.
    debug_calls: Vec<(FunctionId, InstructionId)>,
}

#[derive(Clone, Copy)]
struct Callee {
    /// Those of the last call, which need no second look.
    attributes: AttributesId,
    /// `None` too if its signature is wrong.
    intrinsic: Option<Intrinsic>,
}

/// Something of any length that many instructions may share, with the type that it is used for.
#[derive(PartialEq, Eq, Hash)]
enum Shared {
    Attributes(AttributesId, TypeId),
    Range(MetadataId, TypeId),
    Mask(Value, TypeId),
}

impl Verifier<'_, '_> {
    /// Whether to look at something that may be shared. A long one is looked at, and reported, only once.
    fn is_due(&self, shared: Shared, length: usize) -> bool {
        const SHORT: usize = 16;
        length <= SHORT || self.seen.borrow_mut().insert(shared)
    }

    /// Whether values of a type take a known amount of memory.
    fn is_sized(&self, ty: TypeId) -> bool {
        match &self.module[ty] {
            Type::Array { element, .. } | Type::Vector { element, .. } => self.is_sized(*element),
            Type::Struct { members, .. } => {
                let known = self.sized.borrow().get(&ty).copied();
                known.unwrap_or_else(|| {
                    let is_sized = members.iter().all(|&member| self.is_sized(member));
                    self.sized.borrow_mut().insert(ty, is_sized);
                    is_sized
                })
            }
            Type::Opaque { .. } => false,
            other => other.is_storable(),
        }
    }
}
