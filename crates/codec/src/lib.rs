//! How a field is stored, where that is more than plain bytes: the codecs and checksums that a schema can name, and the
//! traits for your own.
//!
//! | In a schema | Trait | Ready-made |
//! | --- | --- | --- |
//! | `with` on a number | [`NumberCodec`] | [`Leb128`], [`Int24`], [`Half`] |
//! | `with` on bytes, text or a list of records | [`BytesCodec`] | [`Zlib`], [`Deflate`], [`Utf16`] |
//! | `checksum` | [`Checksum`] | [`Crc32`], [`Adler32`], [`Sum8`], [`Sum32Be`] |
//!
//! The field `{ name = "size", type = "u32", with = "crate::Octal" }` needs this:
//!
//! ```
//! # use dxschema_codec::NumberCodec;
//! # use dxschema_runtime::{Error, Result};
//! /// Octal digits up to a NUL.
//! pub struct Octal;
//!
//! impl NumberCodec<u32> for Octal {
//!     fn decode(stored: &[u8]) -> Result<(u32, usize)> {
//!         let digits = std::ffi::CStr::from_bytes_until_nul(stored).map_err(Error::truncated)?;
//!         let number = u32::from_str_radix(digits.to_str().map_err(Error::malformed)?, 8);
//!         Ok((number.map_err(Error::malformed)?, digits.count_bytes() + 1))
//!     }
//!
//!     fn encode(number: u32) -> Result<Vec<u8>> {
//!         Ok(format!("{number:o}\0").into_bytes())
//!     }
//! }
//! assert_eq!(Octal::decode(b"0017\0rest")?, (15, 5));
//! # Ok::<(), Error>(())
//! ```

#![no_std]

extern crate alloc;

mod bytes;
mod checksums;
mod numbers;
#[doc(hidden)]
pub mod support;

pub use bytes::{BytesCodec, Deflate, Utf16, Zlib};
pub use checksums::{Adler32, Checksum, Crc32, Sum8, Sum32Be};
pub use numbers::{Half, Int24, Leb128, NumberCodec};
