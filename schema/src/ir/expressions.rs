//! Typed expressions.

use super::{Declared, Int};
use crate::mistakes::Span;
use crate::syntax::Syntax;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// With the Rust type that holds it, if views and models agree on one.
    Int(Option<Int>),
    Float {
        bytes: usize,
    },
    Bool,
    Tag,
    /// An enum or a flag set.
    Enum(usize),
    Array(Box<Type>, usize),
    Text,
    /// A list or bytes.
    List,
    /// A record or a union.
    Record(usize),
}

impl Type {
    pub fn is_copied(&self) -> bool {
        !matches!(self, Self::Text | Self::List | Self::Record(_))
    }
}

#[derive(Clone)]
pub struct Expr {
    pub operation: Operation,
    pub result: Type,
    /// Whether the value may be absent.
    pub is_optional: bool,
    pub span: Span,
}

#[derive(Clone)]
pub enum Operation {
    /// Not typed yet. None is left in a checked schema.
    Written(Syntax),
    Integer(i128),
    Float(f64),
    Bool(bool),
    /// Four characters, or a string.
    Text(String),
    /// A row of the enum that is the result.
    Row(usize),
    Field(usize),
    /// A parameter of the record or formula.
    Param(usize),
    /// Of a block, or else of the record.
    Revision(Option<usize>),
    /// The position in a row of lists.
    Index,
    /// The element that an `until` looks at.
    Latest,
    /// The value of the `AnyOf` that this stands in.
    Sought,
    /// A field of a record, or a variant of a union.
    Member(Box<Expr>, usize),
    Flag(Box<Expr>, usize),
    /// What an enum's row has in a column.
    Column(Box<Expr>, usize),
    Element(Box<Expr>, Box<Expr>),
    Function(Function, Box<Expr>),
    Formula(usize, Vec<Expr>),
    Not(Box<Expr>),
    /// An operator, `min` or `max`.
    Binary(&'static str, Box<Expr>, Box<Expr>),
    /// A value, and its comparisons with each of several. They repeat it only if it is a leaf.
    AnyOf(Box<Expr>, Vec<Expr>),
    Choice(Box<[Expr; 3]>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Function {
    Has,
    Len,
    Known,
    Number,
    Stride,
}

impl Expr {
    pub fn new(operation: Operation, result: Type, span: Span) -> Self {
        Self { operation, result, is_optional: false, span }
    }

    pub fn written(syntax: Syntax) -> Self {
        let span = syntax.span;
        Self::new(Operation::Written(syntax), Type::Bool, span)
    }

    /// Its value, if it is an integer literal.
    pub fn literal(&self) -> Option<i128> {
        use crate::syntax::Form;
        match self.operation {
            Operation::Integer(value) | Operation::Written(Syntax { form: Form::Integer(value), .. }) => Some(value),
            _ => None,
        }
    }

    /// Whether it has no other expression within it.
    pub fn is_leaf(&self) -> bool {
        let mut count = 0;
        self.walk(&mut |_| count += 1);
        count == 1
    }

    /// Whether `is_wanted` holds for its operation or one within it.
    pub fn has(&self, is_wanted: impl Fn(&Operation) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |inner| found |= is_wanted(&inner.operation));
        found
    }

    /// Calls `visit` with this expression and each one within it.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        match &self.operation {
            Operation::Member(inner, _) | Operation::Flag(inner, _) | Operation::Column(inner, _) => inner.walk(visit),
            Operation::Function(_, inner) | Operation::Not(inner) => inner.walk(visit),
            Operation::Element(left, right) | Operation::Binary(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Operation::Formula(_, operands) => operands.iter().for_each(|it| it.walk(visit)),
            Operation::AnyOf(value, comparisons) => comparisons.iter().chain([&**value]).for_each(|it| it.walk(visit)),
            Operation::Choice(operands) => operands.iter().for_each(|it| it.walk(visit)),
            _ => {}
        }
    }
}

/// A named expression over integers.
pub struct Formula {
    pub declared: Declared,
    pub params: Vec<Declared>,
    /// Absent only after a mistake.
    pub body: Option<Expr>,
}
