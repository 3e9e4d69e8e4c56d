//! A mistake in a listing, and where it is.

use std::fmt;
use std::ops::Range;

use dxschema_diagnostic::printable;

pub(super) type Result<T> = std::result::Result<T, ParseError>;

/// A mistake in a listing.
// Boxed, so that the results of the innermost calls stay small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(Box<(Range<usize>, String, Option<String>)>);

impl ParseError {
    #[cold]
    pub(super) fn new(span: Range<usize>, message: fmt::Arguments<'_>) -> Self {
        Self(Box::new((span, printable(&message.to_string()), None)))
    }

    #[cold]
    pub(super) fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.2 = help.into().as_deref().map(printable);
        self
    }

    /// The bytes of the listing that are wrong. It is empty at the end of the listing.
    pub fn span(&self) -> Range<usize> {
        self.0.0.clone()
    }

    /// What is wrong there.
    pub fn message(&self) -> &str {
        &self.0.1
    }

    /// How to put it right, if that is known.
    pub fn help(&self) -> Option<&str> {
        self.0.2.as_deref()
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "byte {} of the listing: {}", self.span().start, self.message())
    }
}

impl std::error::Error for ParseError {}

/// A [`ParseError`] from a span and a format string.
macro_rules! mistake {
    ($span:expr, $($message:tt)+) => {
        $crate::parse::ParseError::new($span, format_args!($($message)+))
    };
}
pub(super) use mistake;
