//! Whether bitcode can hold a module, so that it reads back the same.
//!
//! The model is open to any edit, so this asks of it all that the reader asks of a file. The writer and the rest of the
//! verifier rely on it. A type or constant that nothing uses is not written, and may be anything.

mod code;
mod metadata;
mod symbols;
mod values;

use foldhash::HashMap;

use super::VerifyError;
use super::findings::At;
use crate::generated::llvm_rules as rules;
use crate::{ConstantId, FunctionId, MAX_NESTING, MetadataId, Module, TypeError, TypeId};

/// What is wrong, before it has a place.
type Problem = Result<(), TypeError>;

/// Stops at the first fault.
pub(crate) fn check(module: &Module) -> Result<(), VerifyError> {
    let refuse = |message: &str| Err(VerifyError::new(module, rules::LLVM_GLOBAL_INVALID, At::Module, message));
    if module.is_partial {
        return refuse("only the module's declarations were read");
    }
    // Naming a place prints, and printing recurses, so depth comes first.
    if (module.types.len() > MAX_NESTING && module.too_deep_type().is_some()) || module.has_too_deep_constant() {
        return refuse(&format!("a type or constant nests deeper than the limit of {MAX_NESTING}"));
    }
    let mut checker = Checker {
        module,
        bad_types: HashMap::default(),
        bad_constants: HashMap::default(),
        has_global: vec![false; module.global_count()],
        has_function: vec![false; module.function_count()],
        homes: vec![Home::None; module.instruction_count()],
        is_seen: vec![false; module.metadata_count()],
        pending: Vec::new(),
        has_location: false,
        empty_blocks: 0,
    };
    module.globals().for_each(|id| checker.has_global[id.index()] = true);
    module.functions().for_each(|id| checker.has_function[id.index()] = true);
    checker.find_bad_types();
    checker.find_bad_constants();
    checker.symbols()?;
    module.functions().filter(|&id| module[id].is_defined()).try_for_each(|id| checker.body(id))?;
    checker.roots()
}

/// Each file of this module adds the methods for its subject.
struct Checker<'m> {
    module: &'m Module,
    /// Those that are wrong, or made of one that is. Nearly always none.
    bad_types: HashMap<TypeId, TypeError>,
    bad_constants: HashMap<ConstantId, TypeError>,
    /// Whether each is still in the module.
    has_global: Vec<bool>,
    has_function: Vec<bool>,
    homes: Vec<Home>,
    /// The metadata that has been looked at, and what waits to be.
    is_seen: Vec<bool>,
    pending: Vec<MetadataId>,
    has_location: bool,
    empty_blocks: usize,
}

/// The function of an instruction that has been met, and whether it gives a value there.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    None,
    Value(FunctionId),
    Effect(FunctionId),
}

#[inline]
fn require(holds: bool, problem: &'static str) -> Problem {
    if holds { Ok(()) } else { Err(TypeError::plain(problem)) }
}

#[inline]
fn alignment(bytes: u32) -> Problem {
    require(
        bytes.count_ones() <= 1 && bytes <= crate::model::MAX_ALIGNMENT,
        "an alignment must be a power of two, up to 2^29",
    )
}
