//! Why code cannot be written.

use std::fmt;

pub use dxschema_runtime::Error;

/// The error for a layout that a language has no way to state.
pub(crate) fn inexpressible(language: &str, member: &str, owner: &str, reason: impl fmt::Display) -> Error {
    Error::unsupported(format_args!("{language} cannot express `{member}` of `{owner}`: {reason}"))
}
