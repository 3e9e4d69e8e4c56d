//! Tells the bodies of functions from the rest, so that the macros in them need not be expanded.

use crate::generated::language::Names;
use crate::lexer::{Kind, Token};

/// Where the next token of the output stands.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The braces that are open since a function's own, with that one.
    braces: usize,
    /// The parentheses and square brackets that are open outside any function.
    brackets: usize,
    /// The declaration so far has parentheses outside its attributes.
    has_parameters: bool,
    /// It has a token that no function's heading has.
    is_other: bool,
}

impl Place {
    pub fn is_in_function(self) -> bool {
        self.braces > 0
    }

    /// Moves past a token.
    pub fn step(&mut self, text: &str) {
        match text {
            "{" if self.braces > 0 || self.has_parameters && !self.is_other && self.brackets == 0 => self.braces += 1,
            "}" if self.braces > 1 => self.braces -= 1,
            "}" if self.braces == 1 => *self = Self::default(),
            _ if self.braces > 0 => {}
            "(" | "[" => {
                self.has_parameters |= text == "(" && self.brackets == 0;
                self.brackets += 1;
            }
            ")" | "]" => self.brackets = self.brackets.saturating_sub(1),
            _ if self.brackets > 0 => {}
            "{" | "}" | ";" => *self = Self::default(),
            "=" | "struct" | "class" | "enum" | "cbuffer" | "tbuffer" | "namespace" => self.is_other = true,
            _ => {}
        }
    }
}

/// Whether a macro with this body, used in a function, can change what is read outside it or name a payload.
pub fn reaches_out(body: &[Token<'_>]) -> bool {
    let mut open = 0_usize;
    for token in body {
        match &*token.text {
            "(" | "[" | "{" => open += 1,
            ")" | "]" | "}" if open > 0 => open -= 1,
            ")" | "]" | "}" | "_Pragma" | "__COUNTER__" => return true,
            word if token.kind == Kind::Word && Names::RECORD_CALLS.has(word) => return true,
            _ => {}
        }
    }
    open > 0
}
