//! Prints a program as `dxc -dumpbin` or `fxc /dumpbin` does, with the header of comments that describes it.

mod comments;
mod fxc;
mod signatures;

use std::fmt;

/// What to print.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Prints only the functions of a DXIL module that have this name, mangled or not, and no header.
    pub function: Option<String>,
    /// Also prints what FXC's listing rounds or leaves out. A DXIL listing loses nothing in any case.
    pub exact: bool,
}

/// Why there is no listing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

/// The listing of a shader, library or effect from FXC.
pub fn disassemble(file: &[u8], options: &Options) -> Result<String, Error> {
    fxc::listing(file, options.exact).map_err(Error::new)
}

impl Error {
    fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
