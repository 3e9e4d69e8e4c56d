//! Names as files hold them: bytes that are usually text.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

/// A borrowed name, without its NUL. It stays bytes until someone asks for text.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameRef<'a>(pub &'a [u8]);

/// An owned name, without its NUL. Make one from a string with `into()`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub Vec<u8>);

impl<'a> NameRef<'a> {
    /// Its bytes.
    pub const fn as_bytes(self) -> &'a [u8] {
        self.0
    }

    /// Its text, if it is UTF-8. `to_string()` always gives some text.
    pub fn to_str(self) -> Option<&'a str> {
        core::str::from_utf8(self.0).ok()
    }
}

impl Name {
    /// Its bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Its text, if it is UTF-8. `to_string()` always gives some text.
    pub fn to_str(&self) -> Option<&str> {
        NameRef(&self.0).to_str()
    }
}

macro_rules! name_traits {
    ($name:ty) => {
        impl $name {
            /// Its length in bytes.
            pub fn len(&self) -> usize {
                self.0.len()
            }

            /// Whether it has no bytes.
            pub fn is_empty(&self) -> bool {
                self.0.is_empty()
            }
        }

        /// Its text, with U+FFFD for whatever is not UTF-8.
        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(&String::from_utf8_lossy(&self.0))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(formatter, "\"{}", self.0.escape_ascii())?;
                formatter.write_char('"')
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, text: &&str) -> bool {
                self.as_bytes() == text.as_bytes()
            }
        }
    };
}

name_traits!(Name);
name_traits!(NameRef<'_>);

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<NameRef<'_>> for Name {
    fn from(name: NameRef<'_>) -> Self {
        Self(name.0.into())
    }
}
