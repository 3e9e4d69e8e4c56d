//! Evaluates integer constant expressions, for `#if`, array sizes and `static const`.

use dxschema_layout::cbuffer::Scalar;

use super::item::Item;
use super::lexer::Kind;
use super::{Error, MAX_NESTING, Result, Span};

/// The type of an integer. Mixing two gives the later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Bool,
    /// A literal without a suffix takes the type of whatever it meets.
    Literal,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
}

impl Width {
    pub fn of(scalar: Scalar) -> Option<Self> {
        Some(match scalar.native() {
            Scalar::Bool => Self::Bool,
            Scalar::Int16 => Self::I16,
            Scalar::Uint16 => Self::U16,
            Scalar::Int => Self::I32,
            Scalar::Uint => Self::U32,
            Scalar::Int64 => Self::I64,
            Scalar::Uint64 => Self::U64,
            _ => return None,
        })
    }

    /// `value` converted to this type.
    pub fn wrap(self, value: i128) -> Integer {
        let value = match self {
            Self::Bool => (value != 0).into(),
            Self::I16 => (value as i16).into(),
            Self::U16 => (value as u16).into(),
            Self::I32 => (value as i32).into(),
            Self::U32 => (value as u32).into(),
            Self::I64 | Self::Literal => (value as i64).into(),
            Self::U64 => (value as u64).into(),
        };
        Integer { value, width: self }
    }

    /// HLSL uses only as many bits of a shift count as the type needs.
    fn shift_mask(self) -> i128 {
        match self {
            Self::I16 | Self::U16 => 15,
            Self::I32 | Self::U32 => 31,
            _ => 63,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Integer {
    pub value: i128,
    pub width: Width,
}

/// What a name means in an expression.
pub enum Meaning {
    Value(Integer),
    Cast(Width),
}

/// Looks up a name, given as the words between its `::`.
pub type Lookup<'a> = &'a dyn Fn(&[&str], Span) -> Result<Meaning>;

/// Evaluates all of `items`. `context` is blamed if the expression ends early.
pub fn evaluate(items: &[Item<'_>], context: Span, lookup: Lookup<'_>) -> Result<Integer> {
    let mut reader = Reader { items, context, lookup, depth: 0 };
    let value = reader.conditional()?;
    match reader.items.first() {
        Some(extra) => value.and(Err(not_constant(extra))),
        None => value,
    }
}

fn not_constant(item: &Item<'_>) -> Error {
    Error::new(item.span, format!("`{}` cannot be evaluated as part of an integer constant", item.text))
}

/// A value that may be unknown. That is an error only if it is used, so `0 && UNKNOWN` is 0.
type Value = Result<Integer>;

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
        Ok(condition.and_then(|condition| if condition.value != 0 { then } else { otherwise }))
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
        let mut arithmetic = |operation: fn(i128) -> i128| {
            let promoted = |operand: Integer| operand.width.max(Width::Literal).wrap(operation(operand.value));
            Ok(self.nested(Self::unary)?.map(promoted))
        };
        match (item.kind, &*item.text) {
            (_, "+") => arithmetic(|value| value),
            (_, "-") => arithmetic(|value| -value),
            (_, "~") => arithmetic(|value| !value),
            (_, "!") => Ok(self.nested(Self::unary)?.map(|operand| truth(operand.value == 0))),
            (_, "true" | "false") => Ok(Ok(truth(item.text == "true"))),
            (_, "(") => self.parenthesis(),
            (Kind::Number, text) => Ok(literal(text).ok_or_else(|| not_constant(item))),
            (Kind::Quoted, text) => match *text.as_bytes() {
                [b'\'', character, b'\''] => Ok(Ok(Width::Literal.wrap(character.into()))),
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
            && let Ok(Meaning::Cast(width)) = (self.lookup)(&[&name.text], name.span)
        {
            self.items = rest;
            return Ok(self.nested(Self::unary)?.map(|operand| width.wrap(operand.value)));
        }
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
            (Ok(Meaning::Cast(width)), true) => Ok(self.parenthesis()?.map(|operand| width.wrap(operand.value))),
            (Err(error), false) => Ok(Err(error)),
            _ => Err(not_constant(first)),
        }
    }
}

pub fn truth(value: bool) -> Integer {
    Width::Bool.wrap(value.into())
}

fn literal(text: &str) -> Option<Integer> {
    let text = text.to_ascii_lowercase();
    let digits = text.trim_end_matches(['u', 'l']);
    let value = match (digits.strip_prefix("0x"), digits.strip_prefix("0b")) {
        (Some(hex), _) => u64::from_str_radix(hex, 16),
        (_, Some(binary)) => u64::from_str_radix(binary, 2),
        _ => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }),
    }
    .ok()?;
    let width = match &text[digits.len()..] {
        "" if i64::try_from(value).is_ok() => Width::Literal,
        "u" if u32::try_from(value).is_ok() => Width::U32,
        "l" | "ll" => Width::I64,
        "" | "u" | "ul" | "lu" | "ull" | "llu" => Width::U64,
        _ => return None,
    };
    Some(width.wrap(value.into()))
}

fn apply(operator: &Item<'_>, left: Value, right: Value) -> Value {
    let symbol = &*operator.text;
    if let "&&" | "||" = symbol {
        let decisive = symbol == "||";
        if [&left, &right].iter().any(|side| side.as_ref().is_ok_and(|side| (side.value != 0) == decisive)) {
            return Ok(truth(decisive));
        }
        return left.and(right).map(|_| truth(!decisive));
    }
    let (left, right) = (left?, right?);
    if let "<<" | ">>" = symbol {
        let width = left.width.max(Width::Literal);
        let count = right.value & width.shift_mask();
        return Ok(width.wrap(if symbol == "<<" { left.value << count } else { left.value >> count }));
    }
    let width = left.width.max(right.width).max(Width::Literal);
    let (left, right) = (width.wrap(left.value).value, width.wrap(right.value).value);
    Ok(match symbol {
        "/" | "%" if right == 0 => return Err(Error::new(operator.span, "this divides by zero")),
        "/" => width.wrap(left / right),
        "%" => width.wrap(left % right),
        "*" => width.wrap(left.wrapping_mul(right)),
        "+" => width.wrap(left + right),
        "-" => width.wrap(left - right),
        "&" => width.wrap(left & right),
        "|" => width.wrap(left | right),
        "^" => width.wrap(left ^ right),
        "==" => truth(left == right),
        "!=" => truth(left != right),
        "<" => truth(left < right),
        ">" => truth(left > right),
        "<=" => truth(left <= right),
        _ => truth(left >= right),
    })
}
