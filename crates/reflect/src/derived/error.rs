//! Why no container can be built around a module.

use std::fmt;

use dxschema_dxil::{ParseError, WriteError, dx};

use dxschema_dxil::BitcodeError;

/// Why no container can be built around a module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The bitcode is damaged, or is not DXIL.
    Bitcode(BitcodeError),
    /// A part cannot hold a value of the module.
    Part(dxschema_runtime::Error),
    /// The module contradicts itself or exceeds a limit.
    Module(String),
    /// The listing has a mistake.
    Listing(ParseError),
    /// The file whose program is to be replaced is missing or damaged, or does not suit the listing.
    Container(String),
}

impl Error {
    /// For a module that no bitcode stands for.
    pub fn without_bit(self) -> Self {
        match self {
            Self::Bitcode(error) => Self::unfit(error.message()),
            other => other,
        }
    }

    pub(super) fn unfit(message: impl Into<String>) -> Self {
        Self::Module(message.into())
    }
}

impl From<BitcodeError> for Error {
    fn from(error: BitcodeError) -> Self {
        Self::Bitcode(error)
    }
}

impl From<dx::Error> for Error {
    fn from(error: dx::Error) -> Self {
        Self::Bitcode(error.into())
    }
}

impl From<WriteError> for Error {
    fn from(error: WriteError) -> Self {
        Self::Module(error.to_string())
    }
}

impl From<dxschema_runtime::Error> for Error {
    fn from(error: dxschema_runtime::Error) -> Self {
        Self::Part(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bitcode(error) => error.fmt(formatter),
            Self::Part(error) => error.fmt(formatter),
            Self::Listing(error) => error.fmt(formatter),
            Self::Module(message) | Self::Container(message) => formatter.write_str(message),
        }
    }
}

impl std::error::Error for Error {}
