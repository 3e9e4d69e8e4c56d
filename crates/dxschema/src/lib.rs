//! Read, edit and check compiled Direct3D shaders, from DXC or FXC, without losing a byte.
//!
//! With the feature `shader`, start at `Shader`. It takes whatever holds a shader, and validates every edit before it signs:
//!
//! ```no_run
//! # #[cfg(feature = "shader")] {
//! let shader = dxschema::Shader::parse(&std::fs::read("lit_ps.dxil")?)?;
//! for binding in &shader.reflect()?.bindings {
//!     println!("{}: {} {}", binding.name, binding.class, binding.register);
//! }
//! std::fs::write("moved.dxil", shader.rebind(&["shadowMap=t3,space1".parse()?])?.bytes())?;
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Below it lie the container and its parts, which need no feature:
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
//! | Tell failures apart | [`Error::kind`] |
//!
//! That much is always there, and is `no_std` with `alloc`. Features add the layers above it, and `full` adds them all.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `layout`, on by default | `cbuffer` and `varyings`: what the CPU hands to a shader. It is `no_std` too |
//! | `codec`, on by default | The codecs and checksums that a schema can name. It is `no_std` too |
//! | `macros` | `schema!` and the derives |
//! | `include` | `include_shader!` |
//! | `shader` | `Shader`, which reflects, validates, disassembles and edits, and in `shader` all that it takes and gives. It includes `dxil`, `fxc` and `hlsl` |
//! | `builder` | Builds DXIL shaders from Rust, or adds code to compiled ones |
//! | `dxil`, `fxc` | Each compiler's programs as values |
//! | `hlsl` | HLSL's preprocessor, and the layout of what it declares |
//! | `text` | Outlines, JSON, YAML and comparisons of any part. Only with `shader` is a container from YAML validated |
//! | `report` | A web page about a shader or a build |
//! | `host` | Rust and C++ types from shaders, for build scripts |
//! | `project` | `dxschema.toml`, and checking all that it declares |
//! | `half`, part of `macros` | Conversions between `cbuffer::Half` and `f32` |
//! | `glam`, `mint` | Those crates' types as members of buffers and signatures. They are not part of `full` |

#![no_std]

#[cfg(feature = "macros")]
mod schema_macro;

#[cfg(feature = "builder")]
pub use dxschema_builder as builder;
#[cfg(feature = "codec")]
pub use dxschema_codec as codec;
#[cfg(feature = "dxil")]
pub use dxschema_dxil as dxil;
#[cfg(feature = "fxc")]
pub use dxschema_fxc as fxc;
#[cfg(feature = "hlsl")]
pub use dxschema_hlsl as hlsl;
#[cfg(feature = "host")]
pub use dxschema_host as host;
#[cfg(feature = "include")]
pub use dxschema_include::include_shader;
#[cfg(feature = "layout")]
pub use dxschema_layout::{
    cbuffer::{self, ConstantBuffer, Structured},
    included,
    varyings::{self, Signature},
};
#[cfg(feature = "macros")]
#[doc = include_str!("constant_buffer.md")]
pub use dxschema_macros::ConstantBuffer;
#[cfg(feature = "macros")]
#[doc = include_str!("packed.md")]
pub use dxschema_macros::Packed;
#[cfg(feature = "macros")]
#[doc = include_str!("signature.md")]
pub use dxschema_macros::Signature;
#[cfg(feature = "macros")]
#[doc = include_str!("structured.md")]
pub use dxschema_macros::Structured;
#[cfg(feature = "macros")]
#[doc(hidden)]
pub use dxschema_macros::schema_from;
#[cfg(feature = "project")]
pub use dxschema_project as project;
#[cfg(feature = "report")]
pub use dxschema_report as report;
pub use dxschema_runtime::*;
#[cfg(feature = "shader")]
pub use dxschema_shader::{self as shader, Reflection, Shader, Strictness};
#[cfg(feature = "text")]
pub use dxschema_text as text;
