//! The trait of Rust types that mirror a constant buffer.

use alloc::string::String;
use core::fmt;

use super::{Layout, Packing, ROW_SIZE};

/// A struct with the layout of an HLSL constant buffer. Derive it; see the derive macro for an example.
pub trait ConstantBuffer: Sized {
    /// The name, offset, size and type of each member.
    const LAYOUT: Layout;

    /// The end of the last member, which is how many bytes are written and read.
    const SIZE: usize = Self::LAYOUT.size as usize;

    /// The size in whole 16-byte rows, as reflection reports it.
    const PADDED_SIZE: usize = Self::SIZE.next_multiple_of(ROW_SIZE as usize);

    /// Writes the first [`SIZE`](Self::SIZE) bytes of `bytes`, which may have any alignment. Padding becomes zero.
    #[inline]
    fn write_to(&self, bytes: &mut [u8]) -> Result<(), TooShort> {
        let too_short = TooShort::new(Packing::Constant, Self::SIZE, bytes.len());
        self.store_buffer(bytes.get_mut(..Self::SIZE).ok_or(too_short)?);
        Ok(())
    }

    /// Reads the first [`SIZE`](Self::SIZE) bytes of `bytes`, which may have any alignment.
    #[inline]
    fn read_from(bytes: &[u8]) -> Result<Self, TooShort> {
        bytes.get(..Self::SIZE).map(Self::load_buffer).ok_or(TooShort::new(Packing::Constant, Self::SIZE, bytes.len()))
    }

    /// The bytes, with zeros after them. An `N` below [`SIZE`](Self::SIZE) does not compile.
    #[inline]
    fn to_bytes<const N: usize>(&self) -> [u8; N] {
        const { assert!(N >= Self::SIZE, "the array is shorter than the constant buffer") };
        let mut bytes = [0; N];
        self.store_buffer(&mut bytes[..Self::SIZE]);
        bytes
    }

    /// The matching declaration in HLSL, after the structs that it uses.
    fn hlsl() -> String {
        super::hlsl::declare(&Self::LAYOUT)
    }

    /// Writes exactly `SIZE` bytes.
    #[doc(hidden)]
    fn store_buffer(&self, bytes: &mut [u8]);

    /// Reads exactly `SIZE` bytes.
    #[doc(hidden)]
    fn load_buffer(bytes: &[u8]) -> Self;
}

/// A slice is shorter than the constant buffer, or than the elements of a structured one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TooShort {
    /// The size of the buffer.
    pub needed: usize,
    /// The length of the slice.
    pub found: usize,
    packing: Packing,
}

impl TooShort {
    #[inline]
    pub(super) fn new(packing: Packing, needed: usize, found: usize) -> Self {
        Self { needed, found, packing }
    }
}

impl fmt::Display for TooShort {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.packing == Packing::Constant { "constant" } else { "structured" };
        write!(formatter, "the {kind} buffer needs {} bytes, but the slice has {}", self.needed, self.found)
    }
}

impl core::error::Error for TooShort {}
