//! Positions in the source, and errors that have one.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use dxschema_runtime::ErrorKind;

/// A range of bytes in the source, or past its end in an included file: see [`Sources`](crate::Sources).
///
/// What a macro expands to has the span of the macro's name where it is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// The same bytes as a range.
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// Something in the source that is wrong or cannot be resolved, or that deserves a warning.
// The text is shared, because every declaration that depends on a faulty one holds a copy of its error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    span: Span,
    message: Arc<str>,
    help: Option<Arc<str>>,
    kind: ErrorKind,
}

impl Error {
    /// An error at `span`.
    pub fn new(span: Span, message: impl Into<Arc<str>>) -> Self {
        Self { span, message: message.into(), help: None, kind: ErrorKind::Malformed }
    }

    /// An error at `span` of a source that may be sound, but passes a limit.
    pub fn limit(span: Span, message: impl Into<Arc<str>>) -> Self {
        Self { kind: ErrorKind::Limit, ..Self::new(span, message) }
    }

    /// Whether the source is malformed, or passes a limit.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Adds what the user can do about it.
    #[must_use]
    pub fn with_help(self, help: impl Into<Arc<str>>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Where it is.
    pub fn span(&self) -> Span {
        self.span
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What the user can do about it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The same error at another place.
    pub(crate) fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub(super) fn too_deep(span: Span, what: &str) -> Self {
        Self::limit(span, format!("{what} nest more deeply than the limit of {}", super::MAX_NESTING))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
