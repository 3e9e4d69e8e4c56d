//! Node records, which are gone once `OutputComplete` has handed them on.

use dxschema_dxil::verify::At;
use dxschema_dxil::{FunctionId, InstructionId, Position, Value};

use crate::code::context::Code;
use crate::generated::code_functions as rules;

/// `completions` are a function's calls to `OutputComplete`, with their handles.
pub(super) fn check(code: &Code<'_>, function: FunctionId, mut completions: Vec<(Value, InstructionId)>) {
    let analyses = code.analyses;
    completions.sort_unstable();
    for of_handle in completions.chunk_by(|one, other| one.0 == other.0) {
        let (handle, dominators) = (of_handle[0].0, analyses.dominators(function));
        let placed = |user| if let Value::Instruction(id) = user { Some((analyses.position(id)?, id)) } else { None };
        let mut users: Vec<(Position, InstructionId)> = analyses.uses().users(handle).filter_map(placed).collect();
        users.retain(|(at, _)| at.function == function);
        // In this order a call is directly followed by all that it dominates.
        users.sort_unstable_by_key(|(at, _)| (!dominators.reaches(at.block), dominators.rank(at.block), at.index));
        users.dedup();
        let mut completed = None;
        for (position, user) in users {
            if completed.is_some_and(|completion| analyses.dominates(completion, position)) {
                let message = format!(
                    "`OutputComplete` has already handed on {}",
                    code.findings.value(At::Function(function), handle)
                );
                code.findings.add(rules::RECORD_USED_AFTER_COMPLETION, At::Instruction(function, user), message);
            } else if of_handle.binary_search(&(handle, user)).is_ok() {
                completed = Some(position);
            }
        }
    }
}
