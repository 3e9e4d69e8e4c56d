//! The error of both compilers' listings.

use std::fmt;
use std::ops::Range;

use crate::printable;

/// A mistake in a listing. Its texts are safe to print.
// Boxed, so that the results of a parser's innermost calls stay small.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("byte {} of the listing: {}", self.span().start, self.message())]
pub struct ParseError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    span: Range<usize>,
    message: String,
    help: Option<String>,
    is_limit: bool,
}

impl ParseError {
    /// A mistake at the bytes `span`.
    #[cold]
    pub fn new(span: Range<usize>, message: impl fmt::Display) -> Self {
        Self(Box::new(Details { span, message: printable(&message.to_string()), help: None, is_limit: false }))
    }

    /// A listing that may be sound, but passes a limit at the bytes `span`.
    #[cold]
    pub fn limit(span: Range<usize>, message: impl fmt::Display) -> Self {
        let mut error = Self::new(span, message);
        error.0.is_limit = true;
        error
    }

    /// Whether it was made by [`limit`](Self::limit).
    pub fn is_limit(&self) -> bool {
        self.0.is_limit
    }

    /// Adds how to put it right.
    #[cold]
    #[must_use]
    pub fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.help = help.into().as_deref().map(printable);
        self
    }

    /// The bytes of the listing that are wrong. It is empty where something is missing.
    pub fn span(&self) -> Range<usize> {
        self.0.span.clone()
    }

    /// What is wrong there.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to put it right, if that is known.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}
