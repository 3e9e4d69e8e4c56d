//! A mistake in a listing, and where it is.

pub use dxschema_diagnostic::ParseError;

pub(super) type Result<T> = std::result::Result<T, ParseError>;

/// A [`ParseError`] from a span and a format string.
macro_rules! mistake {
    ($span:expr, $($message:tt)+) => {
        $crate::parse::ParseError::new($span, format_args!($($message)+))
    };
}
pub(super) use mistake;
