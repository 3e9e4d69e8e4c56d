//! A mistake in either compiler's listing, as an error.

use dxschema_diagnostic::ParseError;
use dxschema_runtime::{Error, ErrorKind};

pub(crate) fn mistake(error: ParseError) -> Error {
    Error::wrap(if error.is_limit() { ErrorKind::Limit } else { ErrorKind::Malformed }, error)
}
