//! Why bitcode cannot be read, and where.

use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, BitcodeError>;

/// Bitcode that is damaged, or is not DXIL.
// Boxed, so that the results of the innermost loops fit in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitcodeError(Box<(usize, String)>);

impl BitcodeError {
    #[cold]
    pub(crate) fn new(bit: usize, message: fmt::Arguments<'_>) -> Self {
        Self(Box::new((bit, message.to_string())))
    }

    /// A fault that a reader of the module's meaning found, such as one of its `dx.*` metadata.
    #[cold]
    pub fn at(bit: u64, message: impl fmt::Display) -> Self {
        Self(Box::new((bit as usize, message.to_string())))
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

impl fmt::Display for BitcodeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "bit {} of the bitcode: {}", self.bit(), self.message())
    }
}

impl std::error::Error for BitcodeError {}

/// A [`BitcodeError`] from a bit position and a format string.
macro_rules! malformed {
    ($bit:expr, $($message:tt)+) => {
        $crate::bitstream::BitcodeError::new($bit, format_args!($($message)+))
    };
}
pub(crate) use malformed;
