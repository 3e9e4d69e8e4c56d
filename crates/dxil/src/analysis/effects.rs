//! What an instruction does besides giving its result.

use crate::operation::Call;
use crate::{AttributeKind, Instruction, InstructionId, Module, Place, Value};

impl Module {
    /// Whether an instruction must run even if nothing uses its result: it may write, wait, work with other lanes, or
    /// leave the function. A branch has none of its own.
    #[inline]
    pub fn has_side_effects(&self, id: InstructionId) -> bool {
        use Instruction as I;
        const HARMLESS: [AttributeKind; 2] = [AttributeKind::READ_NONE, AttributeKind::READ_ONLY];
        // The table knows an operation better than whoever declared its function.
        if let Some(call) = Call::of(self, &self[id]) {
            return !call.operation.attribute().is_some_and(|kind| HARMLESS.contains(&kind));
        }
        match self[id] {
            I::Call { callee: Value::Function(callee), attributes, .. } => {
                let has =
                    |kind| [attributes, self[callee].attributes].iter().any(|&it| self[it].has(Place::FUNCTION, kind));
                !HARMLESS.into_iter().any(has)
            }
            I::Load { volatile, .. } => volatile,
            ref other => !other.code().is_pure(),
        }
    }
}
