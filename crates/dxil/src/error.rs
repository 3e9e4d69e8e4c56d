//! This crate's errors as the one that all crates share. Each stays reachable as its cause.

use dxschema_runtime::{Error, ErrorKind};

use crate::{BitcodeError, TooLong, TypeError, WriteError, dx};

macro_rules! kinds {
    ($($error:ty => $kind:ident),*) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Self::wrap(ErrorKind::$kind, error)
            }
        }
    )*};
}

kinds!(BitcodeError => Malformed, dx::Error => Malformed, TooLong => Limit, TypeError => Invalid, WriteError => Invalid);
