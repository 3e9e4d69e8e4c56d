//! Read, edit and check compiled Direct3D shaders.

#![no_std]

extern crate alloc;

pub mod cbuffer;
mod container_file;
mod conveniences;
mod digest;
mod error;
mod finding;
#[rustfmt::skip]
mod generated;
#[doc(hidden)]
pub mod message;
mod name;
pub mod packed;
pub mod part;
pub mod pdb;
#[cfg(feature = "macros")]
mod schema_macro;
#[doc(hidden)]
pub mod support;
mod tag;
pub mod varyings;
mod version;
pub mod visit;

pub use container_file::{Container, ContainerBuf, PartBuf, RawPart};
pub use digest::DigestKind;
#[doc(hidden)]
pub use digest::md5;
#[cfg(feature = "macros")]
#[doc = include_str!("varyings/derive.md")]
pub use dxschema_macros::Signature;
pub use error::{Error, Result};
pub use finding::{Finding, Rule, Severity};
pub use generated::*;
pub use name::{Name, NameRef};
pub use packed::Packed;
pub use part::{Part, Record};
pub use tag::Tag;
pub use varyings::Signature;
pub use version::Version;

/// Gives a struct or enum a fixed little-endian layout with no padding: see the trait [`Packed`](trait@Packed).
///
/// ```
/// use dxschema::program::ShaderKind;
/// use dxschema::{Packed, Tag};
///
/// #[derive(Packed, Debug, PartialEq)]
/// #[repr(u8)]
/// enum Quality {
///     Low = 0,
///     High = 1,
///     #[packed(other)]
///     Other(u8),
/// }
///
/// #[derive(Packed, Debug, PartialEq)]
/// #[packed(size = 10)]
/// struct Variant {
///     magic: Tag,
///     #[packed(type = u8)]
///     stage: ShaderKind,
///     #[packed(type = u8, bits = 0..4)]
///     quality: Quality,
///     #[packed(bits = 7)]
///     skinned: bool,
///     lods: [u16; 2],
/// }
///
/// let bytes = b"ENGN\x01\x81\x02\x00\x00\x01";
/// let variant = Variant::unpack(bytes)?;
/// assert_eq!((variant.stage, &variant.quality, variant.lods), (ShaderKind::VERTEX, &Quality::High, [2, 256]));
/// assert_eq!(variant.pack_to_vec()?, bytes);
///
/// let error = Variant::unpack(&bytes[..9]).unwrap_err();
/// assert_eq!(error.to_string(), "lods[1] at offset 8: the buffer has only 9 of 10 bytes");
/// # Ok::<(), dxschema::packed::PackedError>(())
/// ```
///
/// | On | Attribute | Meaning |
/// | --- | --- | --- |
/// | A type | `#[packed(size = 20)]` | Compilation fails unless this is the size |
/// | A type | `#[dxschema(crate = path)]` | Where this crate is, if not at `::dxschema` |
/// | A field | `#[packed(type = u8)]` | The field is stored as this number |
/// | A field | `#[packed(type = u8, bits = 0..4)]` | Starts a number, and takes these bits of it |
/// | A field | `#[packed(bits = 4..7)]`, `#[packed(bits = 7)]` | Takes more bits of that number |
/// | A field | `#[packed(bits = rest)]` | Keeps the other bits, unshifted. Without it they must be zero |
/// | A variant | `#[packed(other)]` | Keeps a number that has no variant. Without it such a number is an error |
#[cfg(feature = "macros")]
pub use dxschema_macros::Packed;

pub use cbuffer::ConstantBuffer;
#[cfg(feature = "macros")]
#[doc = include_str!("cbuffer/derive.md")]
pub use dxschema_macros::ConstantBuffer;
