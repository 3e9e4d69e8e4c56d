//! Why code cannot be written.

use std::fmt;

dxschema_diagnostic::message_error! {
    /// A file that cannot be read, shaders that disagree, or a layout that the language cannot express. Names from files
    /// are safe to print in it.
    pub struct Error;
}

impl Error {
    pub(crate) fn inexpressible(language: &str, member: &str, owner: &str, reason: impl fmt::Display) -> Self {
        Self::new(format!("{language} cannot express `{member}` of `{owner}`: {reason}"))
    }
}
