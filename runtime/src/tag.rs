//! Four-character codes.

use core::fmt;

use crate::Packed;
use crate::packed::derived::{Fault, Reader, Writer};

/// Four bytes that name something, such as `DXIL` for a part.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag(pub [u8; 4]);

impl Tag {
    /// The tag that `text` spells, if it is four bytes long.
    pub const fn from_text(text: &str) -> Option<Self> {
        match text.as_bytes() {
            &[a, b, c, d] => Some(Self([a, b, c, d])),
            _ => None,
        }
    }
}

impl From<&[u8; 4]> for Tag {
    fn from(bytes: &[u8; 4]) -> Self {
        Self(*bytes)
    }
}

impl Packed for Tag {
    const SIZE: usize = 4;

    #[inline]
    fn __read(reader: &mut Reader<'_>) -> Result<Self, Fault> {
        u32::__read(reader).map(|number| Self(number.to_le_bytes()))
    }

    #[inline]
    fn __write(&self, writer: &mut Writer<'_>) -> Result<(), Fault> {
        u32::from_le_bytes(self.0).__write(writer)
    }
}

/// The four characters, with any that is not printable ASCII escaped.
impl fmt::Display for Tag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.0.escape_ascii())
    }
}

impl fmt::Debug for Tag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Tag({self})")
    }
}
