//! One broken rule, with its place spelled out.

use std::fmt;

use dxschema_runtime::Rule;

use super::findings::At;
use crate::{Module, Printer};

/// A module is not well-formed LLVM. It displays as the function, the instruction and what is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct VerifyError {
    rule: Rule,
    at: At,
    text: String,
}

impl VerifyError {
    #[cold]
    pub(super) fn new(module: &Module, rule: Rule, at: At, message: impl fmt::Display) -> Self {
        let text = match at {
            At::Module => message.to_string(),
            At::Function(function) => format!("in `{:.256}`: {message}", module.name(function)),
            At::Instruction(function, id) => {
                let listed = Printer::new(module).instruction(function, id);
                let line = listed.lines().flat_map(|line| line.split(" ; ")).next().unwrap_or_default();
                format!("in `{:.256}`, `{:.512}`: {message}", module.name(function), line.trim())
            }
        };
        Self { rule, at, text }
    }

    /// The rule that is broken, one of [`RULES`](super::RULES).
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Where it is broken.
    pub fn at(&self) -> At {
        self.at
    }
}
