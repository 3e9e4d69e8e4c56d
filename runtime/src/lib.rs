//! Read, edit and check compiled Direct3D shaders, from DXC or FXC, without losing a byte.
//!
//! ```
//! use dxschema::container::PartType;
//! use dxschema::signature::{SignatureElement, SignaturePart};
//! use dxschema::{Container, ContainerBuf, DigestKind};
//!
//! // A model owns its data and has no counts or offsets to keep right.
//! let mut position = SignatureElement::default();
//! position.name = "POSITION".into();
//! let mut inputs = SignaturePart::default();
//! inputs.elements.push(position);
//!
//! let mut file = ContainerBuf::new();
//! file.set_as(PartType::ISG1, &inputs)?;
//! file.sign(DigestKind::Retail)?;
//! let bytes = file.to_bytes()?; // or `std::fs::read("lit.dxil")`
//!
//! // A view borrows the bytes, at any alignment, and allocates nothing.
//! let container = Container::parse(&bytes)?;
//! assert_eq!(container.digest_kind(), DigestKind::Retail);
//! if let Some(part) = container.part(PartType::ISG1) {
//!     for element in part.view::<SignaturePart>()?.elements {
//!         assert_eq!(element?.name, "POSITION");
//!     }
//! }
//! # Ok::<(), dxschema::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Read a file, or build and edit one | [`Container`], [`ContainerBuf`], and [`pdb`] for DXC's `.pdb` files |
//! | Read a part | [`program`], [`signature`], [`pipeline_state`], [`root_signature`], [`runtime_data`], [`resource_definitions`], [`debug_info`], [`legacy`] |
//! | Name a value | [`shader_flags`], [`semantics`], [`components`], [`resources`], [`stages`] |
//! | Walk any model | [`visit`] |
//! | Lay out what the CPU hands to a shader | [`cbuffer`], [`varyings`] |
//! | Describe data of your own | `schema!`, [`packed`] |
//!
//! Reflection, flag analysis and validation of whole shaders are in the crate `dxschema-shader`.
//!
//! The crate is `no_std` with `alloc`, and has no `unsafe` code.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `layout`, on by default | [`cbuffer`], [`varyings`] and [`included`]. Reading and editing containers needs none of them |
//! | `macros` | `schema!` and the derives, and turns on `layout` |
//! | `glam`, `mint` | Those crates' types as members of buffers and signatures, and turns on `layout` |

#![no_std]

extern crate alloc;

#[cfg(feature = "layout")]
pub mod cbuffer;
mod container_file;
mod conveniences;
mod digest;
mod error;
mod finding;
#[rustfmt::skip]
mod generated;
#[cfg(feature = "layout")]
pub mod included;
#[doc(hidden)]
pub mod message;
mod name;
pub mod operand;
pub mod packed;
pub mod part;
pub mod pdb;
#[cfg(feature = "macros")]
mod schema_macro;
#[doc(hidden)]
pub mod support;
mod tag;
#[cfg(feature = "layout")]
pub mod varyings;
mod version;
pub mod visit;

pub use container_file::{Container, ContainerBuf, PartBuf, RawPart};
pub use digest::{DigestKind, md5};
#[cfg(feature = "macros")]
#[doc = include_str!("varyings/derive.md")]
pub use dxschema_macros::Signature;
pub use error::{Error, Result};
pub use finding::{Finding, Place, Rule, Severity};
pub use generated::*;
pub use name::{Name, NameRef};
pub use packed::Packed;
pub use part::{Part, Record};
pub use tag::Tag;
#[cfg(feature = "layout")]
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

#[cfg(feature = "layout")]
pub use cbuffer::{ConstantBuffer, Structured};
#[cfg(feature = "macros")]
#[doc = include_str!("cbuffer/derive.md")]
pub use dxschema_macros::ConstantBuffer;
#[cfg(feature = "macros")]
#[doc = include_str!("cbuffer/structured.md")]
pub use dxschema_macros::Structured;
