//! A mistake in a listing, and where it is.

pub use dxschema_diagnostic::ParseError;

pub(super) type Result<T> = std::result::Result<T, ParseError>;

/// A [`ParseError`] from a span and a format string. `Limit:` before them makes it one about a limit.
macro_rules! mistake {
    (Limit: $span:expr, $($message:tt)+) => {
        $crate::parse::ParseError::limit($span, format_args!($($message)+))
    };
    ($span:expr, $($message:tt)+) => {
        $crate::parse::ParseError::new($span, format_args!($($message)+))
    };
}
pub(super) use mistake;
