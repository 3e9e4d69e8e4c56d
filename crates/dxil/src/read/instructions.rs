//! Reads one instruction, as its row lists the operands.

use super::Reader;
use super::fields::{Fields, alignment};
use crate::bitstream::{Result, decode_signed, malformed};
use crate::generated::instructions::{Opcode, OperandKindMut, Stored};
use crate::model::{EXPLICIT_ALLOCATION, FOR_ARGUMENTS};
use crate::{
    ArithmeticFlags, AtomicOperator, Case, CastOperator, Convention, Incoming, Instruction, Ordering, Predicate,
};
use crate::{Tail, TypeId, Value};

/// What the operands that have been read say about those that follow.
#[derive(Default)]
pub(super) struct Context {
    /// For an older form of a record: the first operand that it has.
    pub start: usize,
    /// For an older form of a record: an operand that it stores in another way.
    pub differs: Option<(usize, Stored)>,
    /// The type of the first value.
    pub first: Option<TypeId>,
    previous: TypeId,
    allowed_flags: ArithmeticFlags,
    has_callee_type: bool,
    /// The type of the result, once that has been checked.
    pub result: Option<TypeId>,
}

impl Reader {
    /// `code` must be known.
    #[inline]
    pub(super) fn read_instruction(
        &mut self,
        code: Opcode,
        fields: &mut Fields<'_>,
        context: &mut Context,
    ) -> Result<Instruction> {
        // With a constant code, the compiler turns the row into straight code. That pays for the commonest.
        match code {
            Opcode::CALL => self.read_row(Opcode::CALL, fields, context),
            Opcode::BINARY => self.read_row(Opcode::BINARY, fields, context),
            Opcode::EXTRACT_VALUE => self.read_row(Opcode::EXTRACT_VALUE, fields, context),
            _ => self.read_any_row(code, fields, context),
        }
    }

    #[inline(always)]
    fn read_row(&mut self, code: Opcode, fields: &mut Fields<'_>, context: &mut Context) -> Result<Instruction> {
        let mut instruction = Instruction::new(code).unwrap_or_default();
        macro_rules! operands {
            ($($index:literal)*) => {$(
                if let (Some(operand), Some(slot)) = (code.operands().get($index), instruction.operand_mut($index)) {
                    self.read_operand(code, operand.stored, slot, fields, context)?;
                }
            )*};
        }
        operands!(0 1 2 3 4);
        debug_assert!(code.operands().len() <= 5);
        Ok(instruction)
    }

    #[inline(never)]
    fn read_any_row(&mut self, code: Opcode, fields: &mut Fields<'_>, context: &mut Context) -> Result<Instruction> {
        let mut instruction = Instruction::new(code).unwrap_or_default();
        for (index, operand) in code.operands().iter().enumerate().skip(context.start) {
            let stored = context.differs.filter(|&(at, _)| at == index).map(|(_, stored)| stored).or(operand.stored);
            if let Some(slot) = instruction.operand_mut(index) {
                self.read_operand(code, stored, slot, fields, context)?;
            }
        }
        Ok(instruction)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_operand(
        &mut self,
        code: Opcode,
        stored: Option<Stored>,
        slot: OperandKindMut<'_>,
        fields: &mut Fields<'_>,
        context: &mut Context,
    ) -> Result<()> {
        use OperandKindMut as Slot;
        let bit = fields.bit;
        match slot {
            Slot::Value(value) => {
                (*value, context.previous) = self.read_value(stored, fields, context)?;
                context.first.get_or_insert(context.previous);
            }
            Slot::OptionalValue(_) if fields.rest.is_empty() => {}
            Slot::OptionalValue(value) => *value = Some(self.any_value(fields)?.0),
            Slot::Values(values) => {
                *values = Vec::with_capacity(fields.rest.len());
                if stored == Some(Stored::ARGUMENTS) && !self.read_arguments(values, fields, context)? {
                    return Ok(());
                }
                while !fields.rest.is_empty() {
                    values.push(self.any_value(fields)?.0);
                }
            }
            Slot::Type(ty) => {
                // Older writers leave out the type of a load.
                let is_missing = matches!((code, fields.rest.len()), (Opcode::LOAD, 2) | (Opcode::ATOMIC_LOAD, 4));
                *ty = if is_missing { self.pointee(context.previous) } else { self.ty(fields.next()?, bit)? };
                context.previous = *ty;
            }
            Slot::Block(block) => *block = self.block(fields.next()?, bit)?,
            Slot::Blocks(blocks) => {
                *blocks = fields.take_rest().iter().map(|&number| self.block(number, bit)).collect::<Result<_>>()?
            }
            Slot::Cases(cases) => {
                while let Some(number) = fields.optional() {
                    let value = self.value(number as u32, context.previous, bit)?;
                    cases.push(Case { value, target: self.block(fields.next()?, bit)? });
                }
            }
            Slot::Incoming(incoming) => {
                incoming.reserve_exact(fields.rest.len() / 2);
                while let Some(stored) = fields.optional() {
                    let stored = if self.relative { decode_signed(stored) as u64 } else { stored };
                    let value = self.value(self.number(stored), context.previous, bit)?;
                    incoming.push(Incoming { value, block: self.block(fields.next()?, bit)? });
                }
            }
            Slot::Clauses(clauses) => {
                for _ in 0..fields.next()? {
                    fields.next()?;
                    clauses.push(self.any_value(fields)?.0);
                }
            }
            Slot::Indices(indices) => {
                for &index in fields.take_rest() {
                    indices.push(index.try_into().map_err(|_| malformed!(bit, "index {index} is too large"))?);
                }
            }
            Slot::Flag(flag) => {
                *flag = match stored {
                    Some(Stored::SHARED) => fields.peek()? & FOR_ARGUMENTS != 0,
                    Some(Stored::INVERTED) => fields.next()? as u32 == 0,
                    _ => fields.next()? != 0,
                }
            }
            Slot::Alignment(bytes) => {
                let flags = if code == Opcode::ALLOCATE { FOR_ARGUMENTS | EXPLICIT_ALLOCATION } else { 0 };
                *bytes = alignment(fields.next()? & !flags, bit)?;
            }
            Slot::BinaryOperator(operator) => {
                let stored = fields.next()?;
                *operator = self.binary_operator(stored, context.previous);
                context.allowed_flags = operator.allowed_flags();
                known(operator.is_known(), "arithmetic for this type", stored, bit)?;
            }
            Slot::CastOperator(operator) => {
                *operator = CastOperator(fields.next()? as u32);
                known(operator.is_known(), "cast", operator.0.into(), bit)?;
            }
            Slot::AtomicOperator(operator) => {
                *operator = AtomicOperator(fields.next()? as u32);
                known(operator.is_known(), "atomic operator", operator.0.into(), bit)?;
            }
            Slot::Predicate(predicate) => {
                *predicate = Predicate(fields.next()? as u32);
                if self.module[self.module.scalar_type(context.previous)].is_float() {
                    context.allowed_flags = ArithmeticFlags::FAST_MATH;
                }
            }
            Slot::Arithmetic(_) if context.allowed_flags.is_empty() => {}
            Slot::Arithmetic(flags) => {
                *flags = ArithmeticFlags::decode(fields.optional().unwrap_or(0), context.allowed_flags)
            }
            Slot::Ordering(ordering) => *ordering = Ordering(fields.next()? as u32).min(Ordering::SEQUENTIAL),
            Slot::Attributes(attributes) => *attributes = self.attributes(fields.next()?),
            Slot::Tail(tail) => {
                let stored = fields.peek()? as u32;
                *tail = if stored & Tail::MUST.0 != 0 { Tail::MUST } else { Tail(stored & Tail::MAY.0) };
            }
            Slot::Convention(convention) => {
                let (stored, (shift, explicit)) = (fields.next()?, code.convention_layout());
                *convention = Convention((stored >> shift) as u32 & Convention::MAX);
                context.has_callee_type = stored & explicit != 0;
            }
        }
        Ok(())
    }

    /// The number of the value that an operand refers to.
    #[inline(always)]
    fn number(&self, stored: u64) -> u32 {
        if self.relative { (self.values.len() as u32).wrapping_sub(stored as u32) } else { stored as u32 }
    }

    /// A value, and its type if it is defined later.
    #[inline(always)]
    pub(super) fn any_value(&mut self, fields: &mut Fields<'_>) -> Result<(Value, TypeId)> {
        let number = self.number(fields.next()?);
        match self.values.get(number as usize) {
            Some(&known) => Ok(known),
            None => {
                let ty = self.ty(fields.next()?, fields.bit)?;
                Ok((self.unusual_value(number, ty, fields.bit)?, ty))
            }
        }
    }

    #[inline(always)]
    fn read_value(
        &mut self,
        stored: Option<Stored>,
        fields: &mut Fields<'_>,
        context: &Context,
    ) -> Result<(Value, TypeId)> {
        let (first, bit) = (context.first.unwrap_or_default(), fields.bit);
        let ty = match stored {
            Some(Stored::LIKE_FIRST) => first,
            Some(Stored::LIKE_PREVIOUS) => context.previous,
            Some(Stored::INSIDE) => self.module[first].pointee().unwrap_or(self.module.scalar_type(first)),
            Some(Stored::CONDITION) => TypeId::I1,
            Some(Stored::AFTER_TYPE) => self.ty(fields.next()?, bit)?,
            Some(Stored::ABSOLUTE) => {
                let ty = self.ty(fields.next()?, bit)?;
                return Ok((self.value(fields.next()? as u32, ty, bit)?, ty));
            }
            Some(Stored::CALLEE) if context.has_callee_type => {
                let claimed = self.ty(fields.next()?, bit)?;
                let (callee, ty) = self.any_value(fields)?;
                if self.module[ty].pointee() != Some(claimed) {
                    return Err(malformed!(bit, "the type that a call gives is not its callee's"));
                }
                return Ok((callee, ty));
            }
            _ => return self.any_value(fields),
        };
        Ok((self.value(self.number(fields.next()?), ty, bit)?, ty))
    }

    /// Reads an argument for each parameter, and says whether more may follow.
    #[inline(always)]
    fn read_arguments(
        &mut self,
        values: &mut Vec<Value>,
        fields: &mut Fields<'_>,
        context: &mut Context,
    ) -> Result<bool> {
        let (callee, bit) = (context.previous, fields.bit);
        loop {
            let signature = self.module.pointee_signature(callee);
            let (result, parameters, variadic) = signature.map_err(|error| malformed!(bit, "{error}"))?;
            context.result = Some(result);
            // Values that are already defined need no change to the module, so the signature stays borrowed.
            let before = values.len();
            if self.relative {
                defined_arguments(&self.values, &parameters[before..], fields.rest, values);
            }
            fields.rest = &fields.rest[values.len() - before..];
            values.push(match parameters.get(values.len()) {
                None => return Ok(variadic),
                Some(&TypeId::LABEL) => Value::Label(self.block(fields.next()?, bit)?),
                Some(&ty) => self.value(self.number(fields.next()?), ty, bit)?,
            });
        }
    }
}

/// Appends arguments that are numbered backwards, up to the first that is not yet defined or has another type.
#[inline(never)]
fn defined_arguments(defined: &[(Value, TypeId)], parameters: &[TypeId], stored: &[u64], values: &mut Vec<Value>) {
    for (&ty, &back) in parameters.iter().zip(stored) {
        match defined.get((defined.len() as u32).wrapping_sub(back as u32) as usize) {
            Some(&(value, own)) if own == ty && !matches!(ty, TypeId::LABEL | TypeId::METADATA) => values.push(value),
            _ => break,
        }
    }
}

#[inline]
fn known(is_known: bool, what: &str, number: u64, bit: usize) -> Result<()> {
    if is_known { Ok(()) } else { Err(malformed!(bit, "there is no {what} with the number {number}")) }
}
