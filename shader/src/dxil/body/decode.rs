//! Turns the records of a function block into instructions.

use super::{Body, Detail, Instruction, Local, ValueType};
use crate::bitstream::{BitcodeError, Entry, Extent, Record, Result, malformed};
use crate::dxil::Span;
use crate::dxil::types::{Type, TypeId};
use crate::dxil::values::{ValueId, signed};
use crate::generated::bitcode::BlockId;
use crate::generated::instructions::{BinaryOperator, CastOperator, FunctionCode as Code};

/// In a call's convention: the function's type follows.
const CALL_HAS_TYPE: u64 = 1 << 15;

/// In the alignment of `alloca`: the type is the content's, not the pointer's.
const ALLOCATION_HAS_TYPE: u64 = 1 << 6;

impl Body<'_> {
    pub(super) fn decode(&mut self, extent: Extent) -> Result<()> {
        let module = self.module;
        let mut block = module.open(extent);
        let mut record = std::mem::take(&mut self.record);
        let (mut declared_blocks, mut ended_blocks) = (0, 0);
        // The highest value that is used, and where.
        let mut furthest = (0, 0);
        loop {
            match block.next(&mut record)? {
                Entry::Record => match Code(record.code) {
                    Code::DECLARE_BLOCKS => [declared_blocks] = record.first("the count of basic blocks")?,
                    Code::LOCATION | Code::SAME_LOCATION => {}
                    _ if ended_blocks >= declared_blocks => {
                        return Err(malformed!(record.bit, "an instruction follows the last basic block"));
                    }
                    code => {
                        ended_blocks += u64::from(code.ends_block());
                        let needed = self.push_instruction(&record)?;
                        if needed > furthest.0 {
                            furthest = (needed, record.bit);
                        }
                    }
                },
                Entry::Block(nested) if nested.id == BlockId::CONSTANTS => {
                    let first = self.constants.list.len() as u32;
                    self.constants.read_constants(module.open(nested), &module.types, &mut record)?;
                    self.locals.extend((first..self.constants.list.len() as u32).map(Local::Constant));
                }
                Entry::Block(_) => {}
                Entry::End => break,
            }
        }
        if ended_blocks != declared_blocks || declared_blocks == 0 {
            return Err(malformed!(record.bit, "a function declares {declared_blocks} blocks, but has {ended_blocks}"));
        }
        if furthest.0 > self.value_count().into() {
            let (id, count) = (furthest.0 - 1, self.value_count());
            return Err(malformed!(furthest.1, "value {id} is used, but only {count} are defined"));
        }
        self.record = record;
        Ok(())
    }

    fn value_count(&self) -> u32 {
        (self.module.values.list.len() + self.parameters.len() + self.locals.len()) as u32
    }

    /// Returns how many values there must be for its operands to exist.
    #[inline]
    fn push_instruction(&mut self, record: &Record) -> Result<u64> {
        let (start, own) = (self.operands.len(), self.value_count());
        let mut reader = Reader { body: self, record, rest: &record.operands, own, needed: 0, detail: Detail::None };
        let result = reader.instruction()?;
        let Reader { needed, detail, .. } = reader;
        if result.is_some() {
            self.locals.push(Local::Result(self.instructions.len() as u32));
        }
        let (result, operands) = (result.unwrap_or(ValueType::Nothing), Span::since(start, &self.operands));
        self.instructions.push(Instruction { code: Code(record.code), detail, result, operands });
        Ok(needed)
    }
}

/// A cursor over one record, which appends the values that it passes to the body's operands.
struct Reader<'r, 'm> {
    body: &'r mut Body<'m>,
    record: &'r Record,
    rest: &'r [u64],
    /// The number that the instruction's result will have.
    own: u32,
    needed: u64,
    detail: Detail,
}

impl Reader<'_, '_> {
    /// Returns the type of the result, if there is one.
    #[inline]
    fn instruction(&mut self) -> Result<Option<ValueType>> {
        let code = Code(self.record.code);
        Ok(Some(match code {
            Code::CALL => return self.call(),
            Code::BINARY => {
                let ty = self.two_alike()?;
                let operator = BinaryOperator(self.small()?);
                self.detail = operator.is_known().then_some(Detail::Binary(operator)).ok_or_else(|| self.operator())?;
                ty
            }
            Code::CAST => {
                self.typed_value()?;
                let ty = self.ty()?;
                let operator = CastOperator(self.small()?);
                self.detail = operator.is_known().then_some(Detail::Cast(operator)).ok_or_else(|| self.operator())?;
                ValueType::Listed(ty)
            }
            Code::COMPARE | Code::OLD_COMPARE => {
                self.two_alike()?;
                self.number()?;
                ValueType::Condition
            }
            Code::SELECT | Code::OLD_SELECT | Code::INSERT_ELEMENT => {
                let ty = self.two_alike()?;
                self.operand(code != Code::OLD_SELECT)?;
                ty
            }
            Code::SHUFFLE => {
                let vector = self.two_alike()?;
                self.typed_value()?;
                match self.member(vector, None)? {
                    ValueType::Listed(element) => ValueType::Shuffled(element),
                    condition => condition,
                }
            }
            Code::EXTRACT_ELEMENT => {
                let vector = self.typed_value()?;
                self.typed_value()?;
                self.member(vector, None)?
            }
            Code::EXTRACT_VALUE => {
                let aggregate = self.typed_value()?;
                self.rest.iter().try_fold(aggregate, |ty, &index| self.member(ty, Some(index)))?
            }
            Code::INSERT_VALUE => {
                let ty = self.typed_value()?;
                self.typed_value()?;
                ty
            }
            Code::PHI => self.phi()?,
            Code::ADDRESS | Code::OLD_ADDRESS | Code::OLD_IN_BOUNDS_ADDRESS => self.address(code)?,
            Code::ALLOCATE => {
                let ty = self.ty()?;
                self.ty()?;
                let count = ValueId::from_operand(self.number()?);
                self.push(count);
                match self.number()? & ALLOCATION_HAS_TYPE {
                    0 => ValueType::Listed(ty),
                    _ => ValueType::Pointer { pointee: ty, address_space: 0 },
                }
            }
            Code::LOAD | Code::ATOMIC_LOAD => ValueType::Listed(self.pointer()?.0),
            Code::ATOMIC_UPDATE => {
                let (pointee, _) = self.pointer()?;
                self.value()?;
                ValueType::Listed(pointee)
            }
            Code::COMPARE_EXCHANGE | Code::OLD_COMPARE_EXCHANGE => {
                let (pointee, _) = self.pointer()?;
                self.operand(code == Code::COMPARE_EXCHANGE)?;
                self.value()?;
                // Before LLVM had weak exchanges, the record was shorter and gave only the old value.
                if self.rest.len() < 5 { ValueType::Listed(pointee) } else { ValueType::Exchanged(pointee) }
            }
            _ => return self.statement(code).map(|()| None),
        }))
    }

    /// An instruction that never has a result.
    fn statement(&mut self, code: Code) -> Result<()> {
        match code {
            Code::STORE | Code::ATOMIC_STORE | Code::OLD_STORE | Code::OLD_ATOMIC_STORE => {
                self.pointer()?;
                self.operand(matches!(code, Code::STORE | Code::ATOMIC_STORE))
            }
            Code::RETURN if !self.rest.is_empty() => self.operand(true),
            Code::BRANCH => {
                self.number()?;
                if self.rest.is_empty() { Ok(()) } else { self.number().and_then(|_| self.operand(false)) }
            }
            // The cases are constants of the value's own type, so they add nothing.
            Code::SWITCH => self.ty().and_then(|_| self.operand(false)),
            Code::RETURN | Code::UNREACHABLE | Code::FENCE => Ok(()),
            _ => Err(match code.mnemonic() {
                Some(mnemonic) => malformed!(self.record.bit, "DXIL does not allow the instruction `{mnemonic}`"),
                None => malformed!(self.record.bit, "LLVM 3.7 has no instruction with code {}", code.0),
            }),
        }
    }

    #[inline]
    fn call(&mut self) -> Result<Option<ValueType>> {
        self.number()?;
        if self.number()? & CALL_HAS_TYPE != 0 {
            self.ty()?;
        }
        let (function, _) = self.pointer()?;
        self.detail = self.body.operands.pop().map_or(Detail::None, Detail::Call);
        let types = &self.body.module.types;
        let Type::Function { result, parameters } = types[function] else {
            return Err(malformed!(self.record.bit, "a call's callee is not a function"));
        };
        for &parameter in types.list(parameters) {
            if let Type::Metadata | Type::Label = types[parameter] {
                self.number()?;
                self.body.operands.push(Body::NO_VALUE);
            } else {
                self.value()?;
            }
        }
        while !self.rest.is_empty() {
            self.typed_value()?;
        }
        Ok((!matches!(types[result], Type::Void)).then_some(ValueType::Listed(result)))
    }

    fn phi(&mut self) -> Result<ValueType> {
        let ty = self.ty()?;
        while !self.rest.is_empty() {
            let operand = self.number()?;
            self.number()?;
            let relative = || i64::from(self.own).wrapping_sub(signed(operand)) as u64;
            self.push(ValueId::from_operand(if self.body.module.relative_ids { relative() } else { operand }));
        }
        Ok(ValueType::Listed(ty))
    }

    fn address(&mut self, code: Code) -> Result<ValueType> {
        if code == Code::ADDRESS {
            self.number()?;
            self.ty()?;
        }
        let (pointee, address_space) = self.pointer()?;
        let mut ty = ValueType::Listed(pointee);
        // The first index steps over whole pointees.
        if !self.rest.is_empty() {
            self.typed_value()?;
        }
        while !self.rest.is_empty() {
            self.typed_value()?;
            ty = self.member(ty, self.body.operands.last().and_then(|&index| self.body.integer(index)))?;
        }
        Ok(if let ValueType::Listed(pointee) = ty { ValueType::Pointer { pointee, address_space } } else { ty })
    }

    /// The type of an aggregate's member. Only a structure needs to know the index.
    #[inline]
    fn member(&self, aggregate: ValueType, index: Option<u64>) -> Result<ValueType> {
        let types = &self.body.module.types;
        let member = match (aggregate, index) {
            (ValueType::Listed(id), _) => match types[id] {
                Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
                Type::Struct { fields, .. } => {
                    index.and_then(|at| types.list(fields).get(usize::try_from(at).ok()?).copied())
                }
                _ => None,
            },
            (ValueType::Exchanged(old), Some(0)) => Some(old),
            (ValueType::Exchanged(_), Some(1)) | (ValueType::Condition, None) => return Ok(ValueType::Condition),
            (ValueType::Shuffled(element), None) => Some(element),
            _ => None,
        };
        member
            .map(ValueType::Listed)
            .ok_or_else(|| malformed!(self.record.bit, "an index selects no member of its type"))
    }

    #[inline]
    fn number(&mut self) -> Result<u64> {
        let Some((&first, rest)) = self.rest.split_first() else {
            let (name, count) = (Code(self.record.code).mnemonic().unwrap_or_default(), self.record.operands.len());
            return Err(malformed!(self.record.bit, "a `{name}` instruction needs more than {count} operands"));
        };
        self.rest = rest;
        Ok(first)
    }

    fn small(&mut self) -> Result<u32> {
        Ok(self.number()?.try_into().unwrap_or(u32::MAX))
    }

    fn operator(&self) -> BitcodeError {
        malformed!(self.record.bit, "an instruction has an operator that LLVM 3.7 does not know")
    }

    #[inline]
    fn ty(&mut self) -> Result<TypeId> {
        let operand = self.number()?;
        self.body.module.types.id(operand, self.record.bit)
    }

    #[inline]
    fn push(&mut self, id: ValueId) {
        self.needed = self.needed.max(u64::from(id.0) + 1);
        self.body.operands.push(id);
    }

    /// A value whose type the instruction already implies.
    #[inline]
    fn value(&mut self) -> Result<ValueId> {
        // LLVM subtracts in 32 bits, so a later value wraps around.
        let operand = self.number()? as u32;
        let id = ValueId(if self.body.module.relative_ids { self.own.wrapping_sub(operand) } else { operand });
        self.push(id);
        Ok(id)
    }

    /// A value, followed by its type if it is defined later.
    #[inline]
    fn typed_value(&mut self) -> Result<ValueType> {
        let id = self.value()?;
        if id.0 < self.own { Ok(self.body.type_of(id)) } else { self.ty().map(ValueType::Listed) }
    }

    /// A value that has a type beside it in some forms of the instruction.
    fn operand(&mut self, is_typed: bool) -> Result<()> {
        if is_typed { self.typed_value().map(drop) } else { self.value().map(drop) }
    }

    /// Two values, of which the first gives the type.
    #[inline]
    fn two_alike(&mut self) -> Result<ValueType> {
        let ty = self.typed_value()?;
        self.value()?;
        Ok(ty)
    }

    /// Returns the pointee and the address space.
    #[inline]
    fn pointer(&mut self) -> Result<(TypeId, u32)> {
        let ty = self.typed_value()?;
        self.body.pointee(ty).ok_or_else(|| malformed!(self.record.bit, "an instruction needs a pointer, but has none"))
    }
}
