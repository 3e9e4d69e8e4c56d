//! Types the operators of an expression.

use super::typing::Typer;
use crate::ir::{Expr, Operation, Type};
use crate::mistakes::Span;
use crate::syntax::Syntax;

fn node(operator: &'static str, left: Expr, right: Expr, result: Type, span: Span) -> Expr {
    Expr::new(Operation::Binary(operator, Box::new(left), Box::new(right)), result, span)
}

impl Typer<'_, '_> {
    /// Types two operands, each of which may take its type from the other.
    fn pair(&self, left: &Syntax, right: &Syntax, beside: Option<&Type>) -> Option<(Expr, Expr)> {
        if self.needs_context(left) && !self.needs_context(right) {
            return self.pair(right, left, beside).map(|(right, left)| (left, right));
        }
        let left = self.any(left, beside)?;
        let right = self.any(right, Some(&left.result))?;
        Some((left, right))
    }

    pub(super) fn binary(
        &self,
        operator: &'static str,
        left: &Syntax,
        right: &Syntax,
        beside: Option<&Type>,
        span: Span,
    ) -> Option<Expr> {
        match operator {
            "&&" | "||" => {
                let (left, right) = self.condition(left).zip(self.condition(right))?;
                Some(node(operator, left, right, Type::Bool, span))
            }
            "==" | "!=" | "<" | "<=" | ">" | ">=" => {
                let (left, right) = self.pair(left, right, None)?;
                self.compare(operator, left, right, span)
            }
            "??" => {
                let (left, right) = self.pair(left, right, beside)?;
                let (result, is_optional) = (self.common(&left, &right, span)?, right.is_optional);
                Some(Expr { is_optional, ..node(operator, left, right, result, span) })
            }
            _ => {
                let (left, right) = self.integer(left).zip(self.integer(right))?;
                let literal = right.literal();
                if matches!(operator, "/" | "%") && literal.is_none_or(|divisor| divisor <= 0) {
                    return self.refuse(right.span, "a divisor is a literal above 0");
                } else if matches!(operator, "<<" | ">>") && literal.is_some_and(|shift| !(0..64).contains(&shift)) {
                    return self.refuse(right.span, "a shift is from 0 to 63");
                }
                Some(node(operator, left, right, Type::Int(None), span))
            }
        }
    }

    pub(super) fn compare(&self, operator: &'static str, left: Expr, right: Expr, span: Span) -> Option<Expr> {
        let is_equality = matches!(operator, "==" | "!=");
        let is_text = |expr: &Expr| matches!(expr.operation, Operation::Text(_));
        let fits = match (&left.result, &right.result) {
            (Type::Int(_), Type::Int(_) | Type::Enum(_)) | (Type::Enum(_), Type::Int(_)) => true,
            (Type::Enum(one), Type::Enum(other)) => one == other,
            (Type::Float { .. }, Type::Float { .. }) => true,
            (Type::Float { .. }, Type::Int(_)) => right.literal().is_some(),
            (Type::Int(_), Type::Float { .. }) => left.literal().is_some(),
            (Type::Bool, Type::Bool) | (Type::Tag, Type::Tag) => is_equality,
            (Type::Text, Type::Text) => {
                let are_there = !is_text(&left) && !left.is_optional && !right.is_optional;
                is_equality && (is_text(&left) != is_text(&right) || are_there)
            }
            _ => false,
        };
        if !fits {
            let (left, right) = (self.describe(&left.result), self.describe(&right.result));
            return self.refuse(span, format!("`{operator}` cannot compare {left} with {right}"));
        }
        Some(node(operator, left, right, Type::Bool, span))
    }

    /// The type of a value that is one of two.
    fn common(&self, left: &Expr, right: &Expr, span: Span) -> Option<Type> {
        match (&left.result, &right.result) {
            (Type::Int(_), Type::Int(_) | Type::Enum(_)) | (Type::Enum(_), Type::Int(_)) => Some(Type::Int(None)),
            (Type::Float { .. }, Type::Float { .. }) => Some(Type::Float { bytes: 8 }),
            (one, other) if one == other && one.is_copied() => Some(one.clone()),
            (one, other) => {
                self.refuse(span, format!("cannot choose between {} and {}", self.describe(one), self.describe(other)))
            }
        }
    }

    pub(super) fn choice(&self, [condition, yes, no]: &[Syntax; 3], beside: Option<&Type>, span: Span) -> Option<Expr> {
        let (condition, (yes, no)) = self.condition(condition).zip(self.pair(yes, no, beside))?;
        let (result, is_optional) = (self.common(&yes, &no, span)?, yes.is_optional || no.is_optional);
        Some(Expr { operation: Operation::Choice(Box::new([condition, yes, no])), result, is_optional, span })
    }
}
