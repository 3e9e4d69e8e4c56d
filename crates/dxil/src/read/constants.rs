//! A block of constants. Those that are made of others wait for its end, since their parts may come later.

use super::Reader;
use super::fields::Fields;
use crate::bitstream::{Cursor, Record, Result, decode_signed, malformed};
use crate::generated::constants::{ConstantAside, ConstantCode, ConstantPartMut};
use crate::generated::instructions::{ExpressionCode, OperandKindMut, Stored};
use crate::{ArithmeticFlags, BinaryOperator, BlockId, CastOperator, Constant, Instruction, MAX_NESTING, Predicate};
use crate::{Type, TypeId, Value, wide};

/// The records that wait. Until one is built, its value is a label whose number is its index here.
type Waiting = Vec<(Record, usize)>;

/// The constant that is being built.
#[derive(Clone, Copy)]
struct Whole<'w> {
    waiting: &'w Waiting,
    ty: TypeId,
    depth: usize,
    bit: usize,
}

impl Reader {
    pub(super) fn read_constants(&mut self, cursor: &mut Cursor<'_>, record: &mut Record) -> Result<()> {
        let (mut ty, mut waiting) = (TypeId::I32, Waiting::new());
        while self.next_record(cursor, record)? {
            let value = match (ConstantCode(record.code), &record.operands[..]) {
                // Most constants are these, so they do not go through their rows.
                (ConstantCode::INTEGER, &[stored, ..]) if self.module[ty].is_integer() => {
                    self.module.add_integer(ty, decode_signed(stored))
                }
                _ if ConstantAside(record.code) == ConstantAside::SET_TYPE => {
                    ty = self.ty(record.first::<1>("the type of constants")?[0], record.bit)?;
                    if !self.module[ty].is_storable() {
                        return Err(malformed!(record.bit, "no constant can have type {}", record.operands[0]));
                    }
                    continue;
                }
                (code, _) if code == ConstantCode::AGGREGATE || ExpressionCode(code.0).is_known() => {
                    waiting.push((record.clone(), self.values.len()));
                    self.values.push((Value::Label(BlockId::new(waiting.len() - 1)), ty));
                    continue;
                }
                _ => self.read_constant(record, Whole { waiting: &waiting, ty, depth: 0, bit: record.bit })?,
            };
            self.values.push((value, self.module.type_of(value)));
        }
        for (record, number) in &waiting {
            let whole = Whole { waiting: &waiting, ty, depth: 0, bit: record.bit };
            self.built(*number as u64, whole)?;
        }
        Ok(())
    }

    /// The constant with this number, which is built now if it still waits.
    fn built(&mut self, number: u64, whole: Whole<'_>) -> Result<(Value, TypeId)> {
        let index = number as u32 as usize;
        match self.values.get(index) {
            Some(&(value, ty)) if value.is_constant() => Ok((value, ty)),
            Some(&(Value::Label(_), _)) if whole.depth == MAX_NESTING => Err(malformed!(
                whole.bit,
                "a constant contains itself, or nests deeper than the limit of {MAX_NESTING}"
            )),
            Some(&(Value::Label(place), ty)) => {
                let record = &whole.waiting[place.index()].0;
                let whole = Whole { ty, depth: whole.depth + 1, bit: record.bit, ..whole };
                let value = if ExpressionCode(record.code).is_known() {
                    self.read_expression(record, whole)?
                } else {
                    self.read_constant(record, whole)?
                };
                self.values[index] = (value, self.module.type_of(value));
                Ok(self.values[index])
            }
            _ => Err(malformed!(whole.bit, "a constant refers to value {number}, which is no constant")),
        }
    }

    fn constant_part(&mut self, number: u64, wanted: TypeId, whole: Whole<'_>) -> Result<Value> {
        match self.built(number, whole)? {
            (value, ty) if ty == wanted || self.module.is_partial => Ok(value),
            (_, ty) => Err(self.wrong_type(number as u32, ty, wanted, whole.bit)),
        }
    }

    /// A type, then a constant of that type.
    fn typed_part(&mut self, fields: &mut Fields<'_>, whole: Whole<'_>) -> Result<Value> {
        let ty = self.ty(fields.next()?, whole.bit)?;
        self.constant_part(fields.next()?, ty, whole)
    }

    fn read_constant(&mut self, record: &Record, whole: Whole<'_>) -> Result<Value> {
        let Whole { mut ty, bit, .. } = whole;
        let aside = ConstantAside(record.code);
        let code = match aside {
            ConstantAside::STRING | ConstantAside::TERMINATED_STRING => ConstantCode::DATA,
            ConstantAside::OLD_ASSEMBLY => ConstantCode::ASSEMBLY,
            _ if ConstantCode(record.code) == ConstantCode::EXPRESSION => ConstantCode::UNDEF,
            _ => ConstantCode(record.code),
        };
        // As in LLVM, what is not understood is `undef`.
        let mut constant = Constant::new(code).unwrap_or(Constant::Undef);
        let mut fields = Fields::of(record);
        for index in 0..code.operands().len() {
            if index == 0 {
                fields.peek()?;
            }
            match constant.operand_mut(index) {
                Some(ConstantPartMut::Signed(number)) => *number = decode_signed(fields.next()?),
                Some(ConstantPartMut::Bits(bits)) => *bits = fields.optional().unwrap_or(0),
                Some(ConstantPartMut::Words(words)) => *words = fields.take_rest().into(),
                Some(ConstantPartMut::Text(text)) => *text = fields.counted_text()?,
                Some(ConstantPartMut::Block(block)) => *block = BlockId::new(fields.next()? as usize),
                Some(ConstantPartMut::Function(function)) => match self.typed_part(&mut fields, whole)? {
                    Value::Function(id) => *function = id,
                    _ => return Err(malformed!(bit, "the address of a block names no function")),
                },
                Some(ConstantPartMut::Values(elements)) => {
                    let Some(length) = self.module[ty].length() else {
                        return Ok(self.module.add_constant(ty, Constant::Undef));
                    };
                    if length != fields.rest.len() as u64 {
                        return Err(malformed!(
                            bit,
                            "a constant has {} elements, but its type has {length}",
                            fields.rest.len()
                        ));
                    }
                    for (&number, index) in fields.take_rest().iter().zip(0..) {
                        elements.push(self.constant_part(
                            number,
                            self.module[ty].member(index).unwrap_or_default(),
                            whole,
                        )?);
                    }
                }
                Some(ConstantPartMut::Instruction(_)) | None => {}
            }
        }
        let own = &self.module[ty];
        let fits = match &mut constant {
            Constant::Integer { .. } => own.is_integer(),
            Constant::WideInteger { words } => {
                // Each word is stored like a signed number, and those that are missing are 0.
                *words = words.iter().map(|&word| decode_signed(word) as u64).chain([0]).collect();
                if words.len() > wide::MAX_WORDS + 1 {
                    let most = wide::MAX_WORDS * 64;
                    return Err(malformed!(Limit: bit, "an integer has more than the limit of {most} bits"));
                }
                own.is_integer()
            }
            Constant::Float { bits, high } if *own == Type::Extended => {
                (*bits, *high) = (*bits << 16 | *high & 0xFFFF, *bits >> 48);
                true
            }
            Constant::Float { .. } if !own.is_float() => return Ok(self.module.add_constant(ty, Constant::Undef)),
            Constant::Data { elements } => {
                elements.extend((aside == ConstantAside::TERMINATED_STRING).then_some(0));
                // The elements give the length, whatever the type says.
                let length = elements.len();
                let actual = match *own {
                    _ if aside.is_known() => Type::Array { length: length as u64, element: TypeId::I8 },
                    Type::Vector { element, .. } => Type::Vector { length: length as u32, element },
                    Type::Array { element, .. } => Type::Array { length: length as u64, element },
                    _ => Type::Void,
                };
                let fits = actual.member(0).is_some_and(TypeId::is_data_element);
                if actual != *own {
                    ty = self.module.add_type(actual);
                }
                fits
            }
            Constant::Assembly { .. } => self.module.pointee_signature(ty).is_ok(),
            Constant::BlockAddress { .. } => {
                ty = self.module.pointer_type(TypeId::I8, 0);
                true
            }
            _ => true,
        };
        if !fits {
            let ty = crate::print::type_text(&self.module, whole.ty);
            return Err(malformed!(bit, "a constant of the kind {code} cannot have type `{ty}`"));
        }
        Ok(self.module.add_constant(ty, constant))
    }

    fn read_expression(&mut self, record: &Record, whole: Whole<'_>) -> Result<Value> {
        let (code, bit) = (ExpressionCode(record.code), record.bit);
        let mut instruction = Instruction::new(code.computes()).unwrap_or_default();
        let (mut fields, mut first, mut has_type) = (Fields::of(record), None, false);
        let (mut allowed_flags, mut is_understood) = (ArithmeticFlags::empty(), true);
        for operand in code.operands() {
            let index = instruction.code().operands().iter().position(|own| own.name == operand.name);
            match index.and_then(|index| instruction.operand_mut(index)) {
                Some(OperandKindMut::Value(value)) => {
                    *value = self.expression_value(operand.stored, first, &mut fields, whole)?;
                    first = first.or(Some(self.module.type_of(*value)));
                }
                Some(OperandKindMut::Values(values)) => {
                    while !fields.rest.is_empty() {
                        values.push(self.typed_part(&mut fields, whole)?);
                    }
                }
                // Older writers leave the type out.
                Some(OperandKindMut::Type(ty)) if fields.rest.len() % 2 == 1 => {
                    (*ty, has_type) = (self.ty(fields.next()?, bit)?, true)
                }
                Some(OperandKindMut::BinaryOperator(operator)) => {
                    *operator = self.binary_operator(fields.next()?, whole.ty);
                    (allowed_flags, is_understood) = (operator.allowed_flags(), operator.is_known());
                }
                Some(OperandKindMut::CastOperator(operator)) => {
                    *operator = CastOperator(fields.next()? as u32);
                    is_understood = operator.is_known();
                }
                Some(OperandKindMut::Predicate(predicate)) => *predicate = Predicate(fields.next()? as u32),
                Some(OperandKindMut::Arithmetic(flags)) => {
                    let allowed = allowed_flags.difference(ArithmeticFlags::FAST_MATH);
                    *flags = ArithmeticFlags::decode(fields.optional().unwrap_or(0), allowed);
                }
                _ => {}
            }
            if !is_understood {
                return Ok(self.module.add_constant(whole.ty, Constant::Undef));
            }
        }
        match &mut instruction {
            Instruction::Cast { to, .. } => *to = whole.ty,
            Instruction::ElementPointer { in_bounds, ty, .. } => {
                *in_bounds = code == ExpressionCode::IN_BOUNDS_ELEMENT_POINTER;
                if !has_type {
                    *ty = self.pointee(first.unwrap_or_default());
                }
            }
            _ => {}
        }
        let ty = if self.module.is_partial { whole.ty } else { self.result_type(&instruction, bit)? };
        Ok(self.module.add_constant(ty, Constant::Expression { instruction: Box::new(instruction) }))
    }

    fn expression_value(
        &mut self,
        stored: Option<Stored>,
        first: Option<TypeId>,
        fields: &mut Fields<'_>,
        whole: Whole<'_>,
    ) -> Result<Value> {
        let ty = match stored {
            Some(Stored::LIKE_RESULT) => whole.ty,
            Some(Stored::LIKE_FIRST) => first.unwrap_or_default(),
            Some(Stored::INSIDE) => self.module.scalar_type(whole.ty),
            Some(Stored::CONDITION) => self.module.shaped_like(whole.ty, TypeId::I1),
            Some(Stored::MASK) => self.module.shaped_like(whole.ty, TypeId::I32),
            // Older writers leave out the type of a last index.
            _ if fields.rest.len() == 1 && first.is_some() => TypeId::I32,
            _ => return self.typed_part(fields, whole),
        };
        self.constant_part(fields.next()?, ty, whole)
    }

    /// A record has one number for the same arithmetic on integers and floats. The result may be unknown.
    #[inline]
    pub(super) fn binary_operator(&self, stored: u64, ty: TypeId) -> BinaryOperator {
        let is_float = self.module[self.module.scalar_type(ty)].is_float();
        match stored as u32 {
            number @ ..BinaryOperator::FLOAT_BIT => {
                BinaryOperator(number | if is_float { BinaryOperator::FLOAT_BIT } else { 0 })
            }
            _ => BinaryOperator(u32::MAX),
        }
    }

    /// What a pointer or a vector of pointers points to, or else `void`.
    pub(super) fn pointee(&self, pointer: TypeId) -> TypeId {
        self.module[self.module.scalar_type(pointer)].pointee().unwrap_or_default()
    }

    #[inline]
    pub(super) fn result_type(&mut self, instruction: &Instruction, bit: usize) -> Result<TypeId> {
        self.module.result_type(instruction).map_err(|error| {
            malformed!(bit, "in `{}`, {}", instruction.mnemonic(), crate::print::explain(&self.module, &error))
        })
    }
}
