//! What a compiled Direct3D shader means: reflection, flag analysis and validation, on any platform and without COM.
//!
//! One call reflects the output of DXC or FXC:
//!
//! ```
//! # let bytes = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/dxc/stages/cs_cbuffer_layouts.dxil"))?;
//! let shader = dxschema_shader::Reflection::parse(&bytes)?;
//! for binding in &shader.bindings {
//!     println!("{}: {} {} in space {}", binding.name, binding.class, binding.register, binding.space);
//! }
//! # assert_eq!(shader.binding("Packed").map(|binding| binding.register), Some(3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | List bindings, buffers and signatures | [`Reflection`], with the types in [`reflect`] and [`buffer`] |
//! | Find out why a shader needs a feature | [`flags`] |
//! | Check a shader or a pipeline | [`validate`], [`link`] |
//! | Print, parse or check a root signature | [`root_signature`] |
//! | Build a container around bitcode | [`assemble`], and [`elements`] for signature metadata |
//! | Print a program, move its bindings or strip its names | [`listing`], [`edit`] |
//! | Lay out what HLSL source declares | [`hlsl`], [`signature`] |
//! | See what stripping leaves in a module | [`Residue`] |

pub mod assemble;
pub mod edit;
mod fxc;
mod relocation;

pub use dxschema_dxil as dxil;
pub use dxschema_hlsl::{self as hlsl, buffer};
pub use dxschema_reflect::{Reflection, Residue, elements, flags, listing, reflect, signature};
pub use dxschema_root_signature as root_signature;
pub use dxschema_validate::{self as validate, link};
