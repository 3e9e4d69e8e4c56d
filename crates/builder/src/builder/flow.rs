//! The cursor, blocks, structured control flow, and the variables that carry values through it.

use dxschema_dxil::operation::Input;
use dxschema_dxil::{Case, FunctionId, Instruction, InstructionId, Predicate, TypeId, Value};
use dxschema_runtime::{Error, Result};

use super::Builder;
use crate::code::{Block, Cursor};

/// A value that can be assigned again. The finished shader has `phi`s in its place, and no memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    slot: InstructionId,
    ty: TypeId,
    function: FunctionId,
}

impl Builder {
    /// Makes a variable with the type of its first value, which it gets at the cursor.
    pub fn variable(&mut self, first: impl Into<Input>) -> Result<Variable> {
        let first = self.own_value("first", "variable", first.into())?;
        let (ty, count) = (self.module.type_of(first), self.module.add_integer(TypeId::I32, 1));
        let slot =
            self.module.add_instruction(Instruction::Allocate { ty, count, for_arguments: false, alignment: 0 })?;
        self.variables.push((slot, ty));
        let variable = Variable { slot, ty, function: self.function };
        self.set(variable, first).map(|()| variable)
    }

    /// The value that a variable has at the cursor.
    pub fn get(&mut self, variable: Variable) -> Result<Value> {
        let pointer = self.slot(variable)?;
        self.insert(Instruction::Load { pointer, ty: variable.ty, alignment: 0, volatile: false })
    }

    /// Gives a variable another value.
    pub fn set(&mut self, variable: Variable, value: impl Into<Input>) -> Result<()> {
        let (pointer, value) = (self.slot(variable)?, self.operand("value", "set", value.into(), variable.ty)?);
        self.insert(Instruction::Store { pointer, value, alignment: 0, volatile: false }).map(drop)
    }

    /// Writes code that runs only if the condition holds.
    pub fn if_then(&mut self, condition: impl Into<Input>, then: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let condition = self.operand("condition", "if_then", condition.into(), TypeId::I1)?;
        let (rest, yes) = (self.split(), self.block());
        self.branch(condition, yes, rest)?;
        self.fill(yes, rest, then)?;
        self.move_to(Cursor::Start(rest))
    }

    /// Writes code for when the condition holds, and code for when it does not.
    pub fn if_else(
        &mut self,
        condition: impl Into<Input>,
        then: impl FnOnce(&mut Self) -> Result<()>,
        otherwise: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let condition = self.operand("condition", "if_else", condition.into(), TypeId::I1)?;
        let (rest, yes, no) = (self.split(), self.block(), self.block());
        self.branch(condition, yes, no)?;
        self.fill(yes, rest, then)?;
        self.fill(no, rest, otherwise)?;
        self.move_to(Cursor::Start(rest))
    }

    /// Writes code that repeats until it breaks.
    pub fn repeat(&mut self, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (rest, top) = (self.split(), self.block());
        self.jump(top)?;
        self.fill_loop(top, [top, rest], body)?;
        self.move_to(Cursor::Start(rest))
    }

    /// Writes code that runs for each unsigned integer from `start` up to, but without, `end`.
    pub fn for_range(
        &mut self,
        start: impl Into<Input>,
        end: impl Into<Input>,
        body: impl FnOnce(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        let start = self.operand("start", "for_range", start.into(), TypeId::I32)?;
        let end = self.operand("end", "for_range", end.into(), TypeId::I32)?;
        let counter = self.variable(start)?;
        let (rest, top, inside, step) = (self.split(), self.block(), self.block(), self.block());
        self.jump(top)?;
        self.move_to(top)?;
        let index = self.get(counter)?;
        let goes_on = self.compare(Predicate::UNSIGNED_LESS, index, end)?;
        self.branch(goes_on, inside, rest)?;
        self.fill_loop(inside, [step, rest], |own| body(own, index))?;
        self.fill(step, top, |own| own.add(index, 1).and_then(|next| own.set(counter, next)))?;
        self.move_to(Cursor::Start(rest))
    }

    /// Leaves the innermost loop if the condition holds.
    pub fn break_if(&mut self, condition: impl Into<Input>) -> Result<()> {
        let [_, rest] = self.innermost_loop()?;
        self.jump_if("break_if", condition.into(), rest)
    }

    /// Starts the next turn of the innermost loop if the condition holds.
    pub fn continue_if(&mut self, condition: impl Into<Input>) -> Result<()> {
        let [next, _] = self.innermost_loop()?;
        self.jump_if("continue_if", condition.into(), next)
    }

    /// Writes code into a hull shader's patch constant function: at its start, or after that of the last such call.
    pub fn per_patch(&mut self, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.per_patch.ok_or_else(|| Error::invalid("only a hull shader has a patch constant function"))?;
        let (outside, loops) = (self.cursor(), std::mem::take(&mut self.loops));
        let result = self.move_to(start).and_then(|()| body(self));
        (self.per_patch, self.loops) = (Some(self.cursor()), loops);
        self.move_to(outside).and(result)
    }

    /// Adds an empty block to the cursor's function.
    pub fn block(&mut self) -> Block {
        self.code.add_block(self.function)
    }

    /// Moves all that follows the cursor into a new block. The cursor stays, at the end of a block that has yet to end.
    pub fn split(&mut self) -> Block {
        let rest = self.code.split(&mut self.module, self.gap);
        self.gap.before = None;
        rest
    }

    /// Where the cursor is, to come back to.
    pub fn cursor(&self) -> Cursor {
        self.code.previous(self.gap).map_or(Cursor::Start(self.gap.block), Cursor::After)
    }

    /// Moves the cursor.
    pub fn move_to(&mut self, cursor: impl Into<Cursor>) -> Result<()> {
        let cursor = cursor.into();
        let gap = self.code.gap(&self.module, cursor);
        let Some((gap, function)) = gap.and_then(|gap| Some((gap, self.code.function(gap.block)?))) else {
            return Err(Error::invalid(format_args!("{cursor:?} is not in the entry point")));
        };
        self.code.place(gap.block, self.gap.block);
        (self.gap, self.function) = (gap, function);
        Ok(())
    }

    /// Ends the block with a jump.
    pub fn jump(&mut self, target: Block) -> Result<()> {
        self.end(Instruction::Jump { target: target.0 })
    }

    /// Ends the block with a choice of two.
    pub fn branch(&mut self, condition: impl Into<Input>, yes: Block, no: Block) -> Result<()> {
        let condition = self.operand("condition", "branch", condition.into(), TypeId::I1)?;
        self.end(Instruction::Branch { condition, yes: yes.0, no: no.0 })
    }

    /// Ends the block with a choice by an integer.
    pub fn switch(
        &mut self,
        value: Value,
        cases: impl IntoIterator<Item = (i64, Block)>,
        otherwise: Block,
    ) -> Result<()> {
        let ty = self.module.type_of(value);
        let case = |(number, block): (i64, Block)| {
            Ok(Case { value: self.operand("cases", "switch", number.into(), ty)?, target: block.0 })
        };
        let cases = cases.into_iter().map(case).collect::<Result<_>>()?;
        self.end(Instruction::Switch { value, otherwise: otherwise.0, cases })
    }

    /// Ends the block by leaving the shader. The last block needs no call.
    pub fn ret(&mut self) -> Result<()> {
        self.end(Instruction::Return { value: None })
    }

    fn end(&mut self, instruction: Instruction) -> Result<()> {
        if let Some(block) =
            instruction.successors().map(Block).find(|&it| self.code.function(it) != Some(self.function))
        {
            return Err(Error::invalid(format_args!("{block} is in another function")));
        }
        self.add_instruction(instruction).map(drop)
    }

    /// Writes a block, which goes on to `next` unless it ends otherwise.
    fn fill(&mut self, block: Block, next: Block, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.move_to(block)?;
        body(self)?;
        if self.is_ended() { Ok(()) } else { self.jump(next) }
    }

    fn fill_loop(&mut self, block: Block, exits: [Block; 2], body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.loops.push(exits);
        let result = self.fill(block, exits[0], body);
        self.loops.pop();
        result
    }

    fn innermost_loop(&self) -> Result<[Block; 2]> {
        self.loops.last().copied().ok_or_else(|| Error::invalid("the cursor is in no `repeat` or `for_range`"))
    }

    fn jump_if(&mut self, user: &str, condition: Input, target: Block) -> Result<()> {
        let (condition, rest) = (self.operand("condition", user, condition, TypeId::I1)?, self.split());
        if self.module.unsigned(condition) == Some(1) {
            self.jump(target)
        } else {
            self.branch(condition, target, rest)
        }?;
        self.move_to(Cursor::Start(rest))
    }

    fn slot(&self, variable: Variable) -> Result<Value> {
        let is_own = variable.function == self.function;
        is_own
            .then_some(variable.slot.into())
            .ok_or_else(|| Error::invalid("the variable belongs to the other function"))
    }
}
