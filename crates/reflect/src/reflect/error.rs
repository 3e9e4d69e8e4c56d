//! Why a container cannot be reflected.

use std::fmt;

use dxschema_runtime::container::PartType;

use dxschema_dxil::BitcodeError;

/// Why a container cannot be reflected.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The container or one of its parts cannot be read.
    Container(dxschema_runtime::Error),
    /// The bitcode in a part is damaged.
    Bitcode(PartType, BitcodeError),
    /// A part can be read, but contradicts itself or exceeds a limit.
    Part(PartType, String),
}

impl From<dxschema_runtime::Error> for Error {
    fn from(error: dxschema_runtime::Error) -> Self {
        Self::Container(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Container(error) => error.fmt(formatter),
            Self::Bitcode(part, error) => write!(formatter, "{part}: {error}"),
            Self::Part(part, message) => write!(formatter, "{part}: {message}"),
        }
    }
}

impl std::error::Error for Error {}

impl From<Error> for dxschema_runtime::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Container(error) => error,
            Error::Bitcode(part, error) => Self::from(error).in_part(part),
            Error::Part(part, message) => Self::malformed(message).in_part(part),
        }
    }
}
