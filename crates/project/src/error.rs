//! Why a project file cannot be used.

use std::path::PathBuf;
use std::{fmt, io};

use dxschema_diagnostic::{Excerpt, ParseError, Place, printable};

/// Why a project file cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It cannot be read, or is too large.
    #[error("cannot read {}", printable(&path.to_string_lossy()))]
    Unreadable {
        /// The project file.
        path: PathBuf,
        /// What went wrong.
        source: io::Error,
    },
    /// Something in it is wrong.
    #[error(transparent)]
    Mistake(Mistake),
}

/// A mistake in a project file. It displays with its file, line and excerpt.
#[derive(Debug, thiserror::Error)]
pub struct Mistake {
    pub(crate) file: String,
    pub(crate) text: String,
    pub(crate) error: ParseError,
}

impl Mistake {
    /// What is wrong, at which bytes of the text.
    pub fn error(&self) -> &ParseError {
        &self.error
    }

    /// What it displays, in a terminal's colours.
    pub fn styled(&self) -> String {
        self.excerpt().styled()
    }

    fn excerpt(&self) -> Excerpt<'_> {
        Excerpt::error(self.error.message(), Place::new(&self.file, &self.text, self.error.span()))
            .help(self.error.help())
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.excerpt().plain())
    }
}
