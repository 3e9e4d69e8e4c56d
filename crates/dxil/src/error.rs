//! This crate's errors as the one that all crates share. Each stays reachable as its cause.

use dxschema_runtime::{Error, ErrorKind};

use crate::operation::CallError;
use crate::{BitcodeError, TooLong, TypeError, VerifyError, WriteError, dx};

macro_rules! kinds {
    ($($error:ty => $kind:expr),* $(,)?) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Self::wrap($kind(&error), error)
            }
        }
    )*};
}

kinds! {
    BitcodeError => BitcodeError::kind,
    dx::Error => dx::Error::kind,
    TooLong => |_| ErrorKind::Limit,
    TypeError => |_| ErrorKind::Invalid,
    VerifyError => |_| ErrorKind::Invalid,
    WriteError => |_| ErrorKind::Invalid,
    CallError => |_| ErrorKind::Invalid,
}
