//! The errors that several crates have in common.

use std::fmt;
use std::ops::Range;

use crate::printable;

/// A mistake in a listing. Its texts are safe to print.
// Boxed, so that the results of a parser's innermost calls stay small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(Box<(Range<usize>, String, Option<String>)>);

impl ParseError {
    /// A mistake at the bytes `span`.
    #[cold]
    pub fn new(span: Range<usize>, message: impl fmt::Display) -> Self {
        Self(Box::new((span, printable(&message.to_string()), None)))
    }

    /// Adds how to put it right.
    #[cold]
    #[must_use]
    pub fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.2 = help.into().as_deref().map(printable);
        self
    }

    /// The bytes of the listing that are wrong. It is empty where something is missing.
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

/// Declares an error that is only a message, with a `new` for its own crate that makes the message safe to print.
#[macro_export]
macro_rules! message_error {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident;) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        $visibility struct $name(String);

        impl $name {
            #[cold]
            #[doc(hidden)]
            pub fn new(message: impl ::std::fmt::Display) -> Self {
                Self($crate::printable(&message.to_string()))
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                formatter.write_str(&self.0)
            }
        }

        impl ::std::error::Error for $name {}
    };
}
