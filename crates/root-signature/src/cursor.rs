//! Steps through the tokens of a root signature, and says what was expected of them.

use dxschema_hlsl::lexer::Token;
use dxschema_hlsl::{Error, Span};

use super::Result;

/// The tokens that are left.
pub struct Cursor<'a> {
    tokens: &'a [Token<'a>],
    end: usize,
}

impl<'a> Cursor<'a> {
    /// For `tokens`, whose text ends at the offset `end`.
    pub fn new(tokens: &'a [Token<'a>], end: usize) -> Self {
        Self { tokens, end }
    }

    pub fn is_at_end(&self) -> bool {
        self.tokens.is_empty()
    }

    /// The next token, which is empty at the end.
    pub fn peek(&self) -> &'a str {
        self.tokens.first().map_or("", |token| &token.text)
    }

    pub fn span(&self) -> Span {
        self.tokens.first().map_or(Span { start: self.end, end: self.end }, |token| token.span)
    }

    pub fn advance(&mut self) {
        self.tokens.split_off_first();
    }

    /// Takes the next token if it is `text` in any case.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek().eq_ignore_ascii_case(text);
        if is_next {
            self.advance();
        }
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expected(&self, what: &str) -> Error {
        let message = match self.peek() {
            "" => format!("expected {what}, but the root signature ends here"),
            found => format!("expected {what}, found `{found:.80}`"),
        };
        Error::new(self.span(), message)
    }

    /// Lists `words`, or if they are many, the nearest.
    pub fn expected_one_of<'w>(&self, words: impl Iterator<Item = &'w str>) -> Error {
        let mut words: Vec<&str> = words.collect();
        let help = dxschema_diagnostic::did_you_mean(self.peek(), words.iter().copied());
        let error = match (words.pop().unwrap_or_default(), words.len()) {
            (only, 0) => self.expected(&format!("`{only}` or a number")),
            (last, 1..8) => self.expected(&format!("`{}` or `{last}`", words.join("`, `"))),
            _ => self.expected(&format!("a name such as `{}`", words[0])),
        };
        match help {
            Some(help) => error.with_help(help),
            None => error,
        }
    }
}
