//! A mistake in either compiler's listing, as an error.

use dxschema_diagnostic::{ParseError, line_at};
use dxschema_runtime::{Error, ErrorKind};

/// It names the line, which only the whole `listing` can tell.
pub(crate) fn mistake(listing: &str, error: ParseError) -> Error {
    let line = line_at(listing, error.span().start);
    let kind = if error.is_limit() { ErrorKind::Limit } else { ErrorKind::Malformed };
    Error::malformed(format_args!("line {line} of the listing: {}", error.message())).of_kind(kind).caused_by(error)
}
