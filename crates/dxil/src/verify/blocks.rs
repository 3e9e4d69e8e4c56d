//! The shape of a body: terminators, phis, and definitions before their uses.

use super::{Verifier, is_intrinsic};
use crate::generated::llvm_rules as rules;
use crate::verify::At;
use crate::{BlockId, Constant, FunctionId, Incoming, Instruction, InstructionId, Position, Value};

impl Verifier<'_, '_> {
    pub(super) fn body(&mut self, function: FunctionId) {
        let (module, findings) = (self.module, self.findings);
        let invalid = |at, message: String| findings.add(rules::LLVM_BLOCK_INVALID, at, message);
        let blocks = module[function].block_ids();
        if let Some(block) = blocks.clone().find(|&block| module.terminator(function, block).is_none()) {
            let block = findings.block(function, block);
            return invalid(At::Function(function), format!("the block {block} must end in a branch or a return"));
        }
        for block in blocks {
            let instructions = &module[function][block].instructions;
            let mut phis_may_follow = true;
            for (index, &id) in instructions.iter().enumerate() {
                let (at, position) = (At::Instruction(function, id), Position { function, block, index });
                let instruction = &module[id];
                if let Instruction::Phi { incoming, .. } = instruction {
                    if !phis_may_follow {
                        findings.add(rules::LLVM_PHI_INVALID, at, "it must come before the block's other instructions");
                    }
                    self.phi(at, position, incoming);
                } else {
                    phis_may_follow = false;
                    self.operands(at, position, instruction);
                }
                if instruction.ends_block() {
                    if index + 1 != instructions.len() {
                        invalid(at, "it ends the block, but more instructions follow".into());
                    }
                    if instruction.successors().any(|next| next == BlockId::default()) {
                        invalid(at, "it goes to the function's first block, which only a call may enter".into());
                    }
                }
                self.instruction(position, id);
                self.checked[id.index()] = Some((function, block));
            }
        }
    }

    fn phi(&self, at: At, position: Position, incoming: &[Incoming]) {
        let Position { function, block, .. } = position;
        let invalid = |message: String| self.findings.add(rules::LLVM_PHI_INVALID, at, message);
        let predecessors = self.analyses.flow(function).predecessors(block);
        if incoming.is_empty() || incoming.len() != predecessors.len() {
            return invalid(format!(
                "the number of its values is {}, but that of the edges into its block is {}",
                incoming.len(),
                predecessors.len()
            ));
        }
        let mut sorted = incoming.to_vec();
        sorted.sort_unstable_by_key(|input| input.block);
        let name = |block| self.findings.block(function, block);
        if let Some((input, edge)) = sorted.iter().zip(predecessors).find(|(input, edge)| input.block != *edge) {
            return invalid(if input.block < edge {
                format!("it has a value for an edge from {} that does not exist", name(input.block))
            } else {
                format!("it has no value for an edge from {}", name(edge))
            });
        }
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0].block == pair[1].block && pair[0] != pair[1]) {
            return invalid(format!("it has different values for the edges from {}", name(pair[0].block)));
        }
        for &Incoming { value, block: from } in incoming {
            // LLVM lets a phi use one above it, wherever the edge comes from.
            if !matches!(value, Value::Instruction(id) if self.is_above(id, position)) {
                self.operand(at, Position { block: from, index: usize::MAX, function }, value);
            }
        }
    }

    #[inline]
    fn operands(&self, at: At, position: Position, instruction: &Instruction) {
        let check = |value| match value {
            Value::Instruction(id) if self.is_above(id, position) => {}
            Value::Constant(id) if !matches!(self.module[id], Constant::Assembly { .. }) => {}
            _ => self.operand(at, position, value),
        };
        match instruction {
            Instruction::Call { callee: Value::Function(_) | Value::Constant(_), arguments, .. } => {
                arguments.iter().copied().for_each(check);
            }
            _ => instruction.for_each_value(check),
        }
    }

    /// Whether it is in the same block as the instruction that is being checked, and before it.
    #[inline]
    fn is_above(&self, definition: InstructionId, position: Position) -> bool {
        self.checked[definition.index()] == Some((position.function, position.block))
    }

    /// A value that is used at `position`, other than as a callee.
    fn operand(&self, at: At, position: Position, value: Value) {
        let module = self.module;
        let is_available = match value {
            Value::Instruction(id) => {
                self.analyses.position(id).is_some_and(|own| self.analyses.dominates(own, position))
            }
            Value::Argument(id) => module[id].function == position.function,
            Value::Function(id) if is_intrinsic(module, id) => {
                return self.findings.add(rules::LLVM_CALL_INVALID, at, "an intrinsic can only be called");
            }
            Value::Constant(id) if matches!(module[id], Constant::Assembly { .. }) => {
                return self.findings.add(rules::LLVM_CALL_INVALID, at, "inline assembly can only be called");
            }
            _ => true,
        };
        if !is_available {
            let message = format!("{} is not computed on every path that leads here", self.findings.value(at, value));
            self.findings.add(rules::LLVM_USE_BEFORE_DEFINITION, at, message);
        }
    }
}
