//! Looks at tokens, takes them, and says which one was expected.

use std::borrow::Cow;
use std::ops::Range;

use dxschema_diagnostic::did_you_mean;

use super::lexer::{Kind, Name, Token};
use super::{ParseError, Parser, Result, mistake};
use crate::model::MAX_ALIGNMENT;
use crate::{MAX_NESTING, TypeId};

/// A longer token is cut in a message.
const MAX_SHOWN: usize = 80;

impl Token<'_> {
    /// Its text for a message.
    pub fn shown(&self) -> String {
        match self.text.char_indices().nth(MAX_SHOWN) {
            Some((end, _)) => format!("{}...", &self.text[..end]),
            None => self.text.into(),
        }
    }
}

/// The help for a name that is not defined, from those that are.
pub(super) fn similar_name<'n>(token: Token<'_>, names: impl Iterator<Item = &'n Name<'n>>) -> Option<String> {
    let (Name::Text(_), Some(sigil)) = (token.name(), token.text.get(..1)) else { return None };
    let spelled = |name: &Name<'_>| match name {
        Name::Text(text) => Some(format!("{sigil}{}", String::from_utf8_lossy(text))),
        Name::Number(_) => None,
    };
    did_you_mean(token.text, names.filter_map(spelled).collect::<Vec<_>>().iter().map(String::as_str))
}

impl<'t> Parser<'t> {
    #[inline]
    pub(super) fn advance(&mut self) -> Token<'t> {
        self.end = self.token.span().end;
        std::mem::replace(&mut self.token, self.lexer.next())
    }

    /// The token after the next.
    pub(super) fn peek(&self) -> Token<'t> {
        self.lexer.clone().next()
    }

    /// From `start` to the end of the last token that was taken.
    pub(super) fn since(&self, start: usize) -> Range<usize> {
        start..self.end.max(start)
    }

    #[inline]
    pub(super) fn sees(&self, punctuation: u8) -> bool {
        self.token.kind == Kind::Punctuation(punctuation)
    }

    #[inline]
    pub(super) fn accept(&mut self, punctuation: u8) -> bool {
        self.sees(punctuation).then(|| self.advance()).is_some()
    }

    #[inline]
    pub(super) fn accept_word(&mut self, word: &str) -> bool {
        self.token.is(word).then(|| self.advance()).is_some()
    }

    /// Takes a word if `lookup` knows it.
    #[inline]
    pub(super) fn accept_known<T>(&mut self, lookup: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let known = if self.token.kind == Kind::Word { lookup(self.token.text) } else { None };
        known.inspect(|_| _ = self.advance())
    }

    /// Takes one of the words that `spell` gives for `choices`.
    pub(super) fn choice<T: Copy>(
        &mut self,
        what: &str,
        choices: &[T],
        spell: fn(T) -> Option<&'static str>,
    ) -> Result<T> {
        let known = self.accept_known(|word| choices.iter().copied().find(|&choice| spell(choice) == Some(word)));
        known.ok_or_else(|| {
            self.unexpected(what).with_help(did_you_mean(self.token.text, choices.iter().copied().filter_map(spell)))
        })
    }

    #[inline]
    pub(super) fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.accept(punctuation) {
            Ok(())
        } else {
            Err(self.unexpected(format_args!("`{}`", char::from(punctuation))))
        }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.accept_word(word) { Ok(()) } else { Err(self.unexpected(format_args!("`{word}`"))) }
    }

    #[inline]
    pub(super) fn take(&mut self, kind: Kind, what: &str) -> Result<Token<'t>> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.unexpected(what)) }
    }

    #[cold]
    pub(super) fn unexpected(&self, wanted: impl std::fmt::Display) -> ParseError {
        match self.token {
            Token { kind: Kind::End, .. } => mistake!(self.end..self.end, "expected {wanted}, but the listing ends"),
            token @ Token { kind: Kind::Invalid, text, .. } if text.ends_with('"') => {
                mistake!(token.span(), "this quote is never closed")
            }
            token => mistake!(token.span(), "expected {wanted}, found `{}`", token.shown()),
        }
    }

    pub(super) fn string(&mut self) -> Result<Cow<'t, [u8]>> {
        Ok(self.take(Kind::String, "text in quotes")?.bytes())
    }

    #[inline]
    pub(super) fn integer<T: std::str::FromStr>(&mut self, what: &str) -> Result<T> {
        let token = self.take(Kind::Integer, what)?;
        token.text.parse().map_err(|_| mistake!(token.span(), "{} is out of range for {what}", token.shown()))
    }

    /// `(N)`.
    pub(super) fn in_parentheses<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let found = inside(self)?;
        self.expect(b')').map(|()| found)
    }

    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Result<u32> {
        let (span, bytes) = (self.token.span(), self.integer::<u32>("an alignment")?);
        if !bytes.is_power_of_two() || bytes > MAX_ALIGNMENT {
            return Err(mistake!(span, "an alignment must be a power of two up to {MAX_ALIGNMENT}"));
        }
        Ok(bytes)
    }

    /// Items with commas between them, and then `close`.
    #[inline]
    pub(super) fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if !self.sees(close) {
            item(self)?;
            while self.accept(b',') {
                item(self)?;
            }
        }
        if self.accept(close) { Ok(()) } else { Err(self.unexpected(format_args!("`,` or `{}`", char::from(close)))) }
    }

    /// Parses something that may hold more of its kind.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(mistake!(Limit: self.token.span(), "this nests deeper than the limit of {MAX_NESTING}"));
        }
        self.depth += 1;
        parse(self).inspect(|_| self.depth -= 1)
    }

    pub(super) fn type_text(&self, ty: TypeId) -> String {
        crate::print::type_text(&self.module, ty)
    }
}
