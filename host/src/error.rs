//! Why code cannot be written.

use std::fmt;

use dxschema_diagnostic::printable;

/// A file that cannot be read, shaders that disagree, or a layout that the language cannot express. Names from files
/// are safe to print in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl AsRef<str>) -> Self {
        Self(printable(message.as_ref()))
    }

    pub(crate) fn inexpressible(language: &str, member: &str, owner: &str, reason: impl fmt::Display) -> Self {
        Self::new(format!("{language} cannot express `{member}` of `{owner}`: {reason}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
