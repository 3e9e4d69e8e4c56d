//! Fixed little-endian layouts for your own types.

#![no_std]

extern crate alloc;

mod bits;
mod cursor;
mod error;
#[cfg(feature = "glam")]
mod glam_types;
#[doc(hidden)]
pub mod message;
mod standard;

use alloc::vec;
use alloc::vec::Vec;

pub use error::PackedError;

use derived::{Fault, Reader, Shape, Writer};

/// What `#[derive(Packed)]` expands to calls of. None of it is meant to be called by hand.
#[doc(hidden)]
pub mod derived {
    pub use super::bits::{BitField, Place, Unit, bits_for};
    pub use super::cursor::{Reader, Writer, read_enum, write_enum};
    pub use super::error::{Fault, Member, Shape, check_size};
}

/// A type with a fixed little-endian layout and no padding. Implement it with `#[derive(Packed)]`.
///
/// Integers up to 128 bits, `f32`, `f64`, `bool` (one byte), `Tag`, every generated enum and flag set,
/// `PhantomData` and arrays of them are `Packed`. So is `cbuffer::Half`, and with the feature `glam` so are that
/// crate's vectors and matrices, the latter column by column. Bytes may have any alignment. Packing an unpacked value
/// gives back the same bytes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no packed layout",
    note = "derive `Packed` for it, or use a number of a fixed size, a `bool`, a `Tag` or an array"
)]
pub trait Packed: Sized {
    /// The size in bytes.
    const SIZE: usize;

    #[doc(hidden)]
    const __SHAPE: &'static Shape = &Shape::Scalar;

    #[doc(hidden)]
    fn __read(reader: &mut Reader<'_>) -> Result<Self, Fault>;

    #[doc(hidden)]
    fn __write(&self, writer: &mut Writer<'_>) -> Result<(), Fault>;

    /// Reads a value from the first [`SIZE`](Self::SIZE) bytes, without allocating.
    #[inline]
    fn unpack(bytes: &[u8]) -> Result<Self, PackedError> {
        Self::__read(&mut Reader::new(bytes, Self::SIZE)).map_err(PackedError::within::<Self>)
    }

    /// Writes the first [`SIZE`](Self::SIZE) bytes, without allocating. On an error, those from its offset on are
    /// unchanged.
    #[inline]
    fn pack(&self, bytes: &mut [u8]) -> Result<(), PackedError> {
        self.__write(&mut Writer::new(bytes, Self::SIZE)).map_err(PackedError::within::<Self>)
    }

    /// The packed bytes in a new vector.
    fn pack_to_vec(&self) -> Result<Vec<u8>, PackedError> {
        let mut bytes = vec![0; Self::SIZE];
        self.pack(&mut bytes)?;
        Ok(bytes)
    }
}
