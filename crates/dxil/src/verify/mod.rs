//! Whether a module is well-formed LLVM. What DXIL adds to that is the business of validation.
//!
//! ```
//! use dxschema_dxil::Module;
//!
//! let module = Module::parse("define i32 @twice() { %a = add i32 %b, %b  %b = add i32 1, 1  ret i32 %a }")?;
//! assert_eq!(
//!     module.verify().unwrap_err().to_string(),
//!     "in `twice`, `%a = add i32 %b, %b`: `i32 %b` is not computed on every path that leads here",
//! );
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! There are two steps. `writable` asks what LLVM's reader would, and [`Module::write`] takes that step too. The other
//! files ask what LLVM's verifier does, but not of instructions that DXIL forbids outright, such as `invoke`.

mod attributes;
mod blocks;
mod debug;
mod error;
mod findings;
mod globals;
mod instructions;
mod intrinsics;
mod metadata;
pub(crate) mod writable;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

pub use self::error::VerifyError;
pub use self::findings::{At, Findings};
pub use self::intrinsics::{intrinsic, is_intrinsic};
use crate::analysis::Analyses;
pub use crate::generated::RULES;
pub use crate::generated::intrinsics::{Intrinsic, IntrinsicType};
use crate::{AttributesId, BlockId, FunctionId, InstructionId, MetadataId, Module, Type, TypeId, Value};

impl Module {
    /// Checks all of LLVM's rules: that types fit, blocks and phis are whole, and values are computed before their uses.
    ///
    /// # Errors
    /// The first fault, with its function and instruction.
    pub fn verify(&self) -> Result<(), VerifyError> {
        writable::check(self)?;
        let findings = Findings::new(self);
        check(&Analyses::new(self), &findings);
        findings.into_iter().next().map_or(Ok(()), |(rule, at, message)| Err(VerifyError::new(self, rule, at, message)))
    }
}

/// Finds every fault of a module that was read, or has been written, and not edited since.
pub fn check<'m>(analyses: &Analyses<'m>, findings: &Findings<'m>) {
    let module = analyses.module();
    let mut verifier = Verifier {
        module,
        analyses,
        findings,
        callees: vec![None; module.function_count()],
        checked: vec![None; module.instruction_count()],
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
    /// The block of each instruction that has been checked.
    checked: Vec<Option<(FunctionId, BlockId)>>,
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
