//! What `#define` says.

use std::collections::HashMap;

use super::bodies;
use crate::lexer::Token;
use crate::{Error, Result};

pub struct Definition<'a> {
    pub name: Token<'a>,
    /// They are present if there are parentheses.
    pub parameters: Option<Parameters>,
    pub body: Vec<Token<'a>>,
    /// See [`bodies::reaches_out`].
    pub reaches_out: bool,
}

#[derive(Default)]
pub struct Parameters {
    pub positions: HashMap<String, usize>,
    /// The last one takes all that is left. It is `__VA_ARGS__` unless a name comes before its `...`.
    pub is_variadic: bool,
}

impl<'a> Definition<'a> {
    fn new(name: &Token<'a>, parameters: Option<Parameters>, body: &[Token<'a>]) -> Self {
        Self { name: name.clone(), parameters, body: body.to_vec(), reaches_out: bodies::reaches_out(body) }
    }

    /// Reads what follows `name` in a `#define`.
    pub fn read(name: &Token<'a>, rest: &[Token<'a>]) -> Result<Self> {
        if !rest.first().is_some_and(|open| open.text == "(" && !open.follows_space) {
            return Ok(Self::new(name, None, rest));
        }
        let close = rest.iter().position(|token| token.text == ")");
        let close = close.ok_or_else(|| Error::new(rest[0].span, "this parameter list is never closed"))?;
        let mut parameters = Parameters::default();
        for words in rest[1..close].split(|token| token.text == ",") {
            let [first, ..] = words else { continue };
            parameters.is_variadic = words.iter().any(|token| token.text == "...");
            let name = if first.text == "..." { "__VA_ARGS__" } else { &first.text };
            if parameters.positions.insert(name.to_owned(), parameters.positions.len()).is_some() {
                return Err(Error::new(first.span, format!("the parameter `{name}` is repeated")));
            }
        }
        Ok(Self::new(name, Some(parameters), &rest[close + 1..]))
    }

    pub fn position_of(&self, token: &Token<'_>) -> Option<usize> {
        self.parameters.as_ref()?.positions.get(&*token.text).copied()
    }

    pub fn is_variadic_parameter(&self, token: &Token<'_>) -> bool {
        let is_last = |all: &Parameters| self.position_of(token).map(|at| at + 1) == Some(all.positions.len());
        self.parameters.as_ref().is_some_and(|all| all.is_variadic && is_last(all))
    }
}
