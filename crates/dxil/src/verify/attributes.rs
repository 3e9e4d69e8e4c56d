//! The attributes of a function or a call.

use super::Verifier;
use crate::generated::llvm_rules as rules;
use crate::verify::At;
use crate::{Attribute, AttributeKind as Kind, Attributes, Place, Type, TypeId};

/// Pairs that no place can have together.
const CONTRADICTIONS: [(Kind, Kind); 16] = [
    (Kind::BY_VALUE, Kind::IN_ALLOCA),
    (Kind::BY_VALUE, Kind::STRUCT_RESULT),
    (Kind::BY_VALUE, Kind::IN_REGISTER),
    (Kind::BY_VALUE, Kind::NEST),
    (Kind::IN_ALLOCA, Kind::STRUCT_RESULT),
    (Kind::IN_ALLOCA, Kind::IN_REGISTER),
    (Kind::IN_ALLOCA, Kind::NEST),
    (Kind::IN_ALLOCA, Kind::READ_ONLY),
    (Kind::NEST, Kind::STRUCT_RESULT),
    (Kind::NEST, Kind::IN_REGISTER),
    (Kind::STRUCT_RESULT, Kind::RETURNED),
    (Kind::ZERO_EXTEND, Kind::SIGN_EXTEND),
    (Kind::READ_ONLY, Kind::READ_NONE),
    (Kind::ALWAYS_INLINE, Kind::NO_INLINE),
    (Kind::OPTIMIZE_NONE, Kind::OPTIMIZE_FOR_SIZE),
    (Kind::OPTIMIZE_NONE, Kind::MIN_SIZE),
];

impl Verifier<'_, '_> {
    /// `values` are the types of the parameters or arguments. Those after the first `fixed` are variable ones.
    pub(super) fn attributes(&self, at: At, attributes: &Attributes, result: TypeId, values: &[TypeId], fixed: usize) {
        let invalid = |message: String| self.findings.add(rules::LLVM_ATTRIBUTE_INVALID, at, message);
        let mut last_parameter = attributes.all().iter().rev().filter_map(|(place, _)| place.as_parameter());
        if let Some(index) = last_parameter.next().filter(|&index| index >= values.len()) {
            return invalid(format!("parameter {index} has an attribute, but there are only {}", values.len()));
        }
        let mut unique = Vec::new();
        for (place, kind) in known(attributes) {
            let invalid = |problem: &str| invalid(format!("`{}` on {} {problem}", keyword(kind), name(place)));
            let (has_meaning, ty) = match (place, place.as_parameter()) {
                (_, Some(index)) => (kind.on_parameter(), Some(values[index])),
                (Place::RESULT, _) => (kind.on_result() || kind == Kind::ALIGNMENT, Some(result)),
                _ => (kind.on_function(), None),
            };
            if !has_meaning {
                invalid("has no meaning there");
            } else if let Some(ty) = ty.filter(|&ty| !self.suits(kind, ty, result)) {
                invalid(&format!("does not suit {}", self.findings.ty(ty)));
            }
            for &(_, other) in CONTRADICTIONS.iter().filter(|(own, _)| *own == kind) {
                if attributes.has(place, other) {
                    invalid(&format!("contradicts `{}`", keyword(other)));
                }
            }
            match (kind, place.as_parameter()) {
                (Kind::NEST | Kind::RETURNED | Kind::STRUCT_RESULT, _) if unique.contains(&kind) => {
                    invalid("is also on an earlier parameter");
                }
                (Kind::STRUCT_RESULT, Some(index)) if index >= fixed.min(2) => {
                    invalid("must be on one of the first two")
                }
                (Kind::NEST | Kind::RETURNED | Kind::STRUCT_RESULT, _) => unique.push(kind),
                (Kind::IN_ALLOCA, Some(index)) if index + 1 != values.len() => invalid("must be on the last"),
                (Kind::JUMP_TABLE, _) if matches!(at, At::Instruction(..)) => invalid("cannot be given by a call"),
                (Kind::OPTIMIZE_NONE, _) if !attributes.has(place, Kind::NO_INLINE) => invalid("needs `noinline`"),
                _ => {}
            }
        }
    }

    fn suits(&self, kind: Kind, ty: TypeId, result: TypeId) -> bool {
        let (own, returned) = (&self.module[ty], &self.module[result]);
        match kind {
            Kind::ALIGNMENT | Kind::IN_REGISTER => true,
            Kind::SIGN_EXTEND | Kind::ZERO_EXTEND => own.is_integer(),
            Kind::BY_VALUE | Kind::IN_ALLOCA => own.pointee().is_some_and(|pointee| self.is_sized(pointee)),
            Kind::RETURNED => match (own, returned) {
                (Type::Pointer { address_space: from, .. }, Type::Pointer { address_space: to, .. }) => from == to,
                (Type::Vector { .. }, Type::Vector { .. }) => {
                    self.module.cast_is_valid(crate::CastOperator::BITCAST, ty, result)
                }
                _ => ty == result,
            },
            _ => own.is_pointer(),
        }
    }
}

/// The attributes that are not in quotes.
pub(super) fn known(attributes: &Attributes) -> impl Iterator<Item = (Place, Kind)> {
    attributes.all().iter().filter_map(|(place, attribute)| match attribute {
        Attribute::Known(kind, _) => Some((*place, *kind)),
        Attribute::Text { .. } => None,
    })
}

fn keyword(kind: Kind) -> &'static str {
    kind.keyword_name().unwrap_or_default()
}

fn name(place: Place) -> String {
    match place.as_parameter() {
        Some(index) => format!("parameter {index}"),
        None if place == Place::RESULT => "the result".into(),
        None => "the function".into(),
    }
}
