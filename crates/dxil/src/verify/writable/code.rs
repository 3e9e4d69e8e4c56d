//! Blocks and instructions.

use super::{At, Checker, Home, Problem, VerifyError, alignment, require, rules};
use crate::generated::instructions::OperandKindRef;
use crate::print::explain;
use crate::{
    BlockId, CastOperator, Convention, FunctionId, Instruction, InstructionId, Type, TypeError, TypeId, Value,
};

/// An empty block takes no bits, and the reader refuses more blocks than a file has room for.
const MAX_EMPTY_BLOCKS: usize = 64;

impl Checker<'_> {
    pub(super) fn body(&mut self, function: FunctionId) -> Result<(), VerifyError> {
        let module = self.module;
        self.blocks(function)?;
        self.local_names(function)?;
        for id in module[function].instructions() {
            let refuse =
                |rule, error| VerifyError::new(module, rule, At::Instruction(function, id), explain(module, &error));
            self.instruction(function, id).map_err(|error| refuse(rules::LLVM_OPERAND_TYPE, error))?;
            if module.location_node(id).is_some() || !module.attachments(id).is_empty() {
                self.instruction_metadata(id).map_err(|error| refuse(rules::LLVM_METADATA_INVALID, error))?;
            }
        }
        Ok(())
    }

    /// Bitcode ends a block at its terminator, so only the last blocks may lack one.
    fn blocks(&mut self, function: FunctionId) -> Result<(), VerifyError> {
        let module = self.module;
        let refuse = |at, message: &str| Err(VerifyError::new(module, rules::LLVM_BLOCK_INVALID, at, message));
        let mut open = None;
        for (number, block) in module[function].blocks.iter().enumerate() {
            self.empty_blocks += usize::from(block.instructions.is_empty());
            if let Some(open) = open.filter(|_| !block.instructions.is_empty() || self.empty_blocks > MAX_EMPTY_BLOCKS)
            {
                return refuse(At::Function(function), &format!("block {open} must end in a branch or a return"));
            }
            open = open.or(module.terminator(function, BlockId::new(number)).is_none().then_some(number));
            for (index, &id) in block.instructions.iter().enumerate() {
                let home =
                    if module.type_of(id) == TypeId::VOID { Home::Effect(function) } else { Home::Value(function) };
                if std::mem::replace(&mut self.homes[id.index()], home) != Home::None {
                    return refuse(At::Instruction(function, id), "it stands in two places");
                }
                if module[id].ends_block() && index + 1 < block.instructions.len() {
                    return refuse(At::Instruction(function, id), "it ends the block, but more instructions follow");
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn instruction(&mut self, function: FunctionId, id: InstructionId) -> Problem {
        let (module, ty) = (self.module, self.module.type_of(id));
        let instruction = &module[id];
        module.check_result(instruction, ty)?;
        if ty != TypeId::VOID {
            self.value_type(ty)?;
        }
        match *instruction {
            Instruction::Call { callee, ref arguments, .. } | Instruction::Invoke { callee, ref arguments, .. } => {
                self.operand(function, callee)?;
                let is_fixed = |index| module.callee_signature(callee).is_ok_and(|(_, fixed, _)| index < fixed.len());
                for (index, &argument) in arguments.iter().enumerate() {
                    match argument {
                        Value::Instruction(_) | Value::Constant(_) => self.operand(function, argument)?,
                        Value::Metadata(wrapper) if is_fixed(index) => match module.wrapped_value(wrapper) {
                            Some(value) => self.operand(function, value)?,
                            None => self.metadata(wrapper)?,
                        },
                        Value::Label(block) if is_fixed(index) => target(block, module[function].blocks.len())?,
                        _ => self.operand(function, argument)?,
                    }
                }
            }
            Instruction::Cast { value, to, operator: CastOperator::BITCAST }
                if matches!((&module[module.type_of(value)], &module[to]),
                    (Type::Pointer { address_space: from, .. }, Type::Pointer { address_space, .. }) if from != address_space) =>
            {
                return require(false, "a `bitcast` cannot change the address space");
            }
            _ => {
                let mut outcome = Ok(());
                instruction.for_each_value(|value| {
                    if let (Err(error), Ok(())) = (self.operand(function, value), &outcome) {
                        outcome = Err(error);
                    }
                });
                outcome?;
            }
        }
        self.qualifiers(instruction, module[function].blocks.len())
    }

    #[inline(always)]
    fn operand(&self, function: FunctionId, value: Value) -> Problem {
        match value {
            Value::Instruction(id) if self.homes[id.index()] == Home::Value(function) => Ok(()),
            Value::Constant(_) if self.bad_constants.is_empty() => Ok(()),
            Value::Function(id) if self.has_function[id.index()] => Ok(()),
            _ => self.rarer_operand(function, value),
        }
    }

    fn rarer_operand(&self, function: FunctionId, value: Value) -> Problem {
        let module = self.module;
        match value {
            Value::Instruction(id) if self.homes[id.index()] == Home::Effect(function) => {
                require(false, "it uses an instruction that gives no value")
            }
            Value::Instruction(_) => {
                require(false, "it uses an instruction that was removed, or is in another function")
            }
            Value::Argument(id) => {
                let is_here = module[function].arguments.contains(&(id.index() as u32));
                require(is_here, "it uses an argument of another function")?;
                self.value_type(module[id].ty)
            }
            _ => self.constant(value),
        }
    }

    /// All operands that are no values. `blocks` is how many the function has.
    #[inline(always)]
    pub(super) fn qualifiers(&self, instruction: &Instruction, blocks: usize) -> Problem {
        // The bulk of every shader, without the cost of asking the row.
        match *instruction {
            Instruction::ExtractValue { .. } => Ok(()),
            Instruction::Jump { target: block } => target(block, blocks),
            Instruction::Binary { operator, flags, .. }
                if operator.is_known() && operator.allowed_flags().contains(flags) =>
            {
                Ok(())
            }
            Instruction::Call { attributes, tail, convention, .. }
                if (attributes, tail, convention) == Default::default() =>
            {
                Ok(())
            }
            _ => self.listed_qualifiers(instruction, blocks),
        }
    }

    fn listed_qualifiers(&self, instruction: &Instruction, blocks: usize) -> Problem {
        use OperandKindRef as Is;
        let known = |is_known| require(is_known, "LLVM has no such operator, ordering or kind of call");
        instruction.operands().try_for_each(|(_, operand)| match operand {
            Is::Block(&block) => target(block, blocks),
            Is::Blocks(targets) => targets.iter().try_for_each(|&block| target(block, blocks)),
            Is::Cases(cases) => cases.iter().try_for_each(|case| target(case.target, blocks)),
            Is::Incoming(inputs) => inputs.iter().try_for_each(|input| target(input.block, blocks)),
            Is::Type(&ty) => self.value_type(ty),
            Is::Alignment(&bytes) => alignment(bytes),
            Is::Arithmetic(&flags) => {
                require(instruction.allowed_flags().contains(flags), "it does not take these flags")
            }
            Is::BinaryOperator(operator) => known(operator.is_known()),
            Is::CastOperator(operator) => known(operator.is_known()),
            Is::AtomicOperator(operator) => known(operator.is_known()),
            Is::Ordering(ordering) => known(ordering.is_known()),
            Is::Tail(tail) => known(tail.is_known()),
            Is::Convention(convention) => known(convention.0 <= Convention::MAX),
            Is::Attributes(&list) => self.attributes(list),
            _ => Ok(()),
        })?;
        if let Instruction::Compare { left, flags, .. } = *instruction
            && !flags.is_empty()
            && let ty = self.module.type_of(left)
            && !self.module[self.module.scalar_type(ty)].is_float()
        {
            return Err(TypeError::new("only a comparison of floats takes flags", ty));
        }
        require(instruction.has_valid_ordering(), "it cannot have this ordering, or is atomic and lacks `align`")
    }
}

fn target(block: BlockId, blocks: usize) -> Problem {
    require(block.index() < blocks, "it names a block that the function does not have")
}
