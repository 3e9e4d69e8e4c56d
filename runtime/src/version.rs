//! Shader models and validator versions.

use core::fmt;

/// A version such as shader model 6.10, ordered by `major` and then `minor`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The number before the dot.
    pub major: u32,
    /// The number after the dot.
    pub minor: u32,
}

impl Version {
    /// The version `major.minor`.
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }

    /// `self >= other`, for `const` code.
    pub const fn is_at_least(self, other: Self) -> bool {
        self.major > other.major || (self.major == other.major && self.minor >= other.minor)
    }
}

/// Reads `6.6`, or `6_6` as in a profile.
impl core::str::FromStr for Version {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let numbers = text.split_once(['.', '_']).and_then(|(major, minor)| major.parse().ok().zip(minor.parse().ok()));
        let (major, minor) = numbers.ok_or_else(|| crate::Error::malformed("expected a version such as 6.6"))?;
        Ok(Self::new(major, minor))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}
