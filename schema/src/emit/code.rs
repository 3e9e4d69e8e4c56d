//! Rust expressions that know how tightly they bind, so that they get parentheses only where those are needed.

use proc_macro2::TokenStream;
use quote::quote;

use crate::ir::{Expr, Type};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Choice,
    Or,
    And,
    Comparison,
    /// Shifts and bit operators. Operators within these get parentheses, which readers expect.
    Bits,
    Sum,
    Product,
    Prefix,
    Atom,
}

#[derive(Clone)]
pub struct Code {
    pub tokens: TokenStream,
    level: Level,
    /// Whether it is the runtime's `Num`, or an `Option` of it.
    is_num: bool,
}

impl Code {
    pub fn new(level: Level, tokens: TokenStream) -> Self {
        Self { tokens, level, is_num: false }
    }

    pub fn atom(tokens: TokenStream) -> Self {
        Self::new(Level::Atom, tokens)
    }

    pub fn known_as_num(self, is_num: bool) -> Self {
        Self { is_num, ..self }
    }

    /// Its tokens, for a place that binds as tightly as `level`.
    pub fn at(&self, level: Level) -> TokenStream {
        let tokens = &self.tokens;
        if self.level < level { quote!((#tokens)) } else { tokens.clone() }
    }

    /// Appends a method call or a field.
    pub fn then(&self, suffix: TokenStream) -> Self {
        let receiver = self.at(Level::Atom);
        Self::atom(quote!(#receiver #suffix))
    }

    pub fn not(&self) -> Self {
        let operand = self.at(Level::Prefix);
        Self::new(Level::Prefix, quote!(!#operand))
    }

    pub fn binary(left: Self, operator: &str, right: Self) -> Self {
        let (level, left_level, right_level) = match operator {
            "||" => (Level::Or, Level::Or, Level::Or),
            "&&" => (Level::And, Level::And, Level::And),
            "+" | "-" => (Level::Sum, Level::Sum, Level::Product),
            "*" | "/" | "%" => (Level::Product, Level::Product, Level::Prefix),
            "&" | "|" | "<<" | ">>" => (Level::Bits, Level::Prefix, Level::Prefix),
            _ => (Level::Comparison, Level::Bits, Level::Bits),
        };
        let (left, right) = (left.at(left_level), right.at(right_level));
        let operator: TokenStream = operator.parse().unwrap_or_default();
        Self::new(level, quote!(#left #operator #right))
    }

    /// The value of `expr`, which this is the code for, as a `Num`. An absent one is 0.
    pub fn number(self, expr: &Expr) -> Self {
        let tokens = &self.tokens;
        if self.is_num && !expr.is_optional {
            self
        } else {
            Self::atom(quote!(support::num(#tokens))).known_as_num(true)
        }
    }

    /// The value of `expr` as a `Num` or an `f64`, if `result` is such, and still optional if it was.
    pub fn converted(self, expr: &Expr, result: &Type) -> Self {
        let tokens = &self.tokens;
        match (result, expr.is_optional) {
            (Type::Int(_), _) if self.is_num => self,
            (Type::Int(_), false) => self.number(expr),
            (Type::Int(_), true) => self.then(quote!(.map(support::num))),
            (Type::Float { .. }, _) if *result == expr.result => self,
            (Type::Float { .. }, false) => Self::atom(quote!(f64::from(#tokens))),
            (Type::Float { .. }, true) => self.then(quote!(.map(f64::from))),
            _ => self,
        }
    }

    /// The value of `expr`, with the default of its type if it is absent.
    pub fn plain(self, expr: &Expr) -> Self {
        if expr.is_optional { self.then(quote!(.unwrap_or_default())) } else { self }
    }

    /// The value of `expr` as an `Option`.
    pub fn optional(self, expr: &Expr) -> Self {
        let tokens = &self.tokens;
        if expr.is_optional { self } else { Self::atom(quote!(Some(#tokens))) }
    }
}
