//! Why bitcode cannot be read, and where.

use std::fmt;

use dxschema_runtime::ErrorKind;

pub(crate) type Result<T> = std::result::Result<T, BitcodeError>;

/// Bitcode that is damaged, or is not DXIL.
// Boxed, so that the results of the innermost loops fit in registers.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bit {} of the bitcode: {}", self.bit(), self.message())]
pub struct BitcodeError(Box<(usize, String, ErrorKind)>);

impl BitcodeError {
    #[cold]
    pub(crate) fn new(bit: usize, message: fmt::Arguments<'_>) -> Self {
        Self(Box::new((bit, message.to_string(), ErrorKind::Malformed)))
    }

    /// A fault that a reader of the module's meaning found, such as one of its `dx.*` metadata.
    #[cold]
    pub fn at(bit: u64, message: impl fmt::Display) -> Self {
        Self(Box::new((bit as usize, message.to_string(), ErrorKind::Malformed)))
    }

    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.2 = kind;
        self
    }

    /// Whether the bitcode is malformed, is cut short or passes a limit.
    pub fn kind(&self) -> ErrorKind {
        self.0.2
    }

    /// The position of the fault, in bits from the start of the bitcode.
    pub fn bit(&self) -> u64 {
        self.0.0 as u64
    }

    /// What is wrong there.
    pub fn message(&self) -> &str {
        &self.0.1
    }
}

/// A [`BitcodeError`] from a bit position and a format string, which another kind such as `Limit:` may precede.
macro_rules! malformed {
    ($kind:ident: $bit:expr, $($message:tt)+) => {
        $crate::bitstream::BitcodeError::new($bit, format_args!($($message)+)).of_kind(dxschema_runtime::ErrorKind::$kind)
    };
    ($bit:expr, $($message:tt)+) => {
        $crate::bitstream::BitcodeError::new($bit, format_args!($($message)+))
    };
}
pub(crate) use malformed;
