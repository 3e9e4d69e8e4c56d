//! Numbered values: global variables, functions and constants.

use super::Span;
use super::types::{Type, TypeId, Types};
use crate::bitstream::{Block, Record, Result, malformed};
use crate::generated::bitcode::ConstantCode;

/// A value's number. Constants may refer forward, so it is checked when it is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ValueId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    pub ty: TypeId,
    pub kind: ValueKind,
}

/// For each `Span`, see [`Values::operands`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueKind {
    /// An index into the module's `globals`.
    Global(u32),
    /// An index into the module's `functions`.
    Function(u32),
    Alias(ValueId),
    /// All zeros. A zero of an integer or float type is an `Integer` or `Float` instead.
    Null,
    Undef,
    /// Sign-extended, so `i1 true` is -1.
    Integer(i64),
    /// The bits of a half, float or double.
    Float(u64),
    /// The value numbers of its elements.
    Aggregate(Span),
    /// The numbers in an array or vector.
    Data(Span),
    Cast(ValueId),
    /// The value numbers of a pointer and its indices.
    ElementPointer(Span),
    /// A constant of a kind that says nothing about a shader.
    Other,
}

/// Values in the order of their numbers. A function's constants go in a table of their own.
#[derive(Clone, Default)]
pub(crate) struct Values {
    pub list: Vec<Value>,
    operands: Vec<u64>,
}

impl ValueId {
    /// A number too large for any value stays too large.
    #[inline]
    pub fn from_operand(operand: u64) -> Self {
        Self(operand.try_into().unwrap_or(u32::MAX))
    }
}

impl Value {
    /// An integer constant, zero-extended.
    #[inline]
    pub fn unsigned(&self, types: &Types) -> Option<u64> {
        match (self.kind, types[self.ty]) {
            (ValueKind::Integer(value), Type::Integer { bits }) => Some(value as u64 & u64::MAX >> (64 - bits.min(64))),
            _ => None,
        }
    }
}

impl Values {
    #[inline]
    pub fn get(&self, id: ValueId) -> Option<&Value> {
        self.list.get(id.0 as usize)
    }

    pub fn operands(&self, span: Span) -> &[u64] {
        span.of(&self.operands)
    }

    /// Empties the table and keeps its memory.
    pub fn clear(&mut self) {
        self.list.clear();
        self.operands.clear();
    }

    /// Appends the constants of a block.
    pub fn read_constants(&mut self, mut block: Block<'_>, types: &Types, record: &mut Record) -> Result<()> {
        let mut current = None;
        while block.next_record(record)? {
            let code = ConstantCode(record.code);
            if code == ConstantCode::SET_TYPE {
                current = Some(types.id(record.first::<1>("the type of constants")?[0], record.bit)?);
                continue;
            }
            let Some(ty) = current.or_else(|| types.int32()) else {
                return Err(malformed!(record.bit, "a constant has no type"));
            };
            let operands = record.operands.iter().copied();
            let kind = match code {
                ConstantCode::NULL => match types[ty] {
                    Type::Integer { .. } => ValueKind::Integer(0),
                    Type::Half | Type::Float | Type::Double => ValueKind::Float(0),
                    _ => ValueKind::Null,
                },
                ConstantCode::UNDEF => ValueKind::Undef,
                ConstantCode::INTEGER => ValueKind::Integer(signed(record.first::<1>("an integer")?[0])),
                ConstantCode::FLOAT => ValueKind::Float(record.first::<1>("a float")?[0]),
                ConstantCode::AGGREGATE => ValueKind::Aggregate(Span::push(&mut self.operands, operands)),
                ConstantCode::DATA | ConstantCode::STRING => ValueKind::Data(Span::push(&mut self.operands, operands)),
                ConstantCode::TERMINATED_STRING => ValueKind::Data(Span::push(&mut self.operands, operands.chain([0]))),
                ConstantCode::CAST => ValueKind::Cast(ValueId::from_operand(record.first::<3>("a cast")?[2])),
                ConstantCode::ELEMENT_POINTER | ConstantCode::IN_BOUNDS_ELEMENT_POINTER => {
                    // Pairs of type and value, after a source type that older writers leave out.
                    let values = operands.skip(record.operands.len() % 2 + 1).step_by(2);
                    ValueKind::ElementPointer(Span::push(&mut self.operands, values))
                }
                _ => ValueKind::Other,
            };
            self.list.push(Value { ty, kind });
        }
        Ok(())
    }
}

/// Decodes a number whose sign is in bit 0. Minus zero stands for the lowest number.
#[inline]
pub(crate) fn signed(operand: u64) -> i64 {
    match (operand & 1, (operand >> 1) as i64) {
        (0, magnitude) => magnitude,
        (_, 0) => i64::MIN,
        (_, magnitude) => -magnitude,
    }
}
