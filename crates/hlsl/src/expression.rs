//! Evaluates constant expressions, for `#if`, array sizes and `static const`.

use dxschema_layout::cbuffer::Scalar;

use super::item::Item;
use super::lexer::Kind;
use super::number::{Number, Width};
use super::{Error, MAX_NESTING, Result, Span};

/// What a name means in an expression.
pub enum Meaning {
    Value(Number),
    Cast(Scalar),
}

/// Looks up a name, given as the words between its `::`.
pub type Lookup<'a> = &'a dyn Fn(&[&str], Span) -> Result<Meaning>;

/// Evaluates all of `items`. `context` is blamed if the expression ends early.
pub fn evaluate(items: &[Item<'_>], context: Span, lookup: Lookup<'_>, has_typed_literals: bool) -> Result<Number> {
    let mut reader = Reader { items, context, lookup, has_typed_literals, depth: 0 };
    let value = reader.conditional()?;
    match reader.items.first() {
        Some(extra) => value.and(Err(not_constant(extra))),
        None => value,
    }
}

fn not_constant(item: &Item<'_>) -> Error {
    Error::new(item.span, format!("`{}` cannot be evaluated as part of a constant", item.text))
}

/// A value that may be unknown. That is an error only if it is used, so `0 && UNKNOWN` is 0.
type Value = Result<Number>;

const PRECEDENCE: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

struct Reader<'a> {
    items: &'a [Item<'a>],
    context: Span,
    lookup: Lookup<'a>,
    has_typed_literals: bool,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<&'a Item<'a>> {
        self.items.split_off_first().ok_or_else(|| Error::new(self.context, "the expression is incomplete"))
    }

    fn take(&mut self, text: &str) -> bool {
        self.items.first().is_some_and(|item| item.text == text) && self.next().is_ok()
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        self.next().and_then(|item| if item.text == text { Ok(()) } else { Err(not_constant(item)) })
    }

    fn nested(&mut self, read: fn(&mut Self) -> Result<Value>) -> Result<Value> {
        if self.depth == MAX_NESTING {
            return Err(Error::too_deep(self.context, "expressions"));
        }
        self.depth += 1;
        read(self).inspect(|_| self.depth -= 1)
    }

    fn conditional(&mut self) -> Result<Value> {
        let condition = self.binary(0)?;
        if !self.take("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::conditional)?;
        self.expect(":")?;
        let otherwise = self.nested(Self::conditional)?;
        let (then, otherwise) = match (then, otherwise) {
            (Ok(then), Ok(otherwise)) => <[_; 2]>::from(then.in_common(otherwise)).map(Ok).into(),
            unknown => unknown,
        };
        Ok(condition.and_then(|condition| if condition.is_true() { then } else { otherwise }))
    }

    fn binary(&mut self, lowest: usize) -> Result<Value> {
        let mut left = self.unary()?;
        while let Some(operator) = self.items.first()
            && let Some(level) = PRECEDENCE.iter().position(|level| level.contains(&&*operator.text))
            && level >= lowest
        {
            self.next()?;
            left = apply(operator, left, self.binary(level + 1)?);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Value> {
        let item = self.next()?;
        match (item.kind, &*item.text) {
            (_, symbol @ ("+" | "-" | "~" | "!")) => Ok(self
                .nested(Self::unary)?
                .and_then(|operand| operand.unary(symbol).ok_or_else(|| not_constant(item)))),
            (_, "true" | "false") => Ok(Ok((item.text == "true").into())),
            (_, "(") => self.parenthesis(),
            (Kind::Number, text) => {
                Ok(Number::literal(text, self.has_typed_literals).ok_or_else(|| not_constant(item)))
            }
            (Kind::Quoted, text) => match *text.as_bytes() {
                [b'\'', character, b'\''] => Ok(Ok(Width::Literal.wrap(character.into()).into())),
                _ => Err(not_constant(item)),
            },
            (Kind::Word, _) | (_, "::") => self.name(item),
            _ => Err(not_constant(item)),
        }
    }

    /// What follows an opening parenthesis: a cast or a group.
    fn parenthesis(&mut self) -> Result<Value> {
        if let [name, close, rest @ ..] = self.items
            && close.text == ")"
            && let Ok(Meaning::Cast(scalar)) = (self.lookup)(&[&name.text], name.span)
        {
            self.items = rest;
            return Ok(cast(self.nested(Self::unary)?, scalar, name));
        }
        self.group()
    }

    fn group(&mut self) -> Result<Value> {
        let value = self.nested(Self::conditional)?;
        self.expect(")")?;
        Ok(value)
    }

    fn name(&mut self, first: &'a Item<'a>) -> Result<Value> {
        let (mut path, mut span) = (vec![&*first.text], first.span);
        if first.text == "::" {
            path = vec!["", &self.next()?.text];
        }
        while self.take("::") {
            let next = self.next()?;
            path.push(&next.text);
            span = span.to(next.span);
        }
        match ((self.lookup)(&path, span), self.take("(")) {
            (Ok(Meaning::Value(value)), false) => Ok(Ok(value)),
            (Ok(Meaning::Cast(scalar)), true) => Ok(cast(self.group()?, scalar, first)),
            // The functions that DXC evaluates in a constant.
            (Err(_), true) if matches!(path[..], ["min" | "max"]) => {
                let left = self.nested(Self::conditional)?;
                self.expect(",")?;
                let right = self.nested(Self::conditional)?;
                self.expect(")").map(|()| apply(first, left, right))
            }
            (Err(error), false) => Ok(Err(error)),
            _ => Err(not_constant(first)),
        }
    }
}

fn cast(operand: Value, scalar: Scalar, name: &Item<'_>) -> Value {
    operand?.to(scalar).ok_or_else(|| not_constant(name))
}

fn apply(operator: &Item<'_>, left: Value, right: Value) -> Value {
    let symbol = &*operator.text;
    if let "&&" | "||" = symbol {
        let decisive = symbol == "||";
        if [&left, &right].iter().any(|side| side.as_ref().is_ok_and(|side| side.is_true() == decisive)) {
            return Ok(decisive.into());
        }
        return left.and(right).map(|_| (!decisive).into());
    }
    let (left, right) = (left?, right?);
    left.binary(symbol, right).ok_or_else(|| match symbol {
        "/" | "%" if !right.is_true() => Error::new(operator.span, "this divides by zero"),
        _ => not_constant(operator),
    })
}
