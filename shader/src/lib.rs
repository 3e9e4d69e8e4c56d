//! What a compiled Direct3D shader means: reflection, flag analysis and validation, on any platform and without COM.
//!
//! One call reflects the output of DXC or FXC:
//!
//! ```
//! # let bytes = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/dxc/stages/cs_cbuffer_layouts.dxil"))?;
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

mod allowance;
mod analysed;
pub mod assemble;
mod debug_info;
mod derived;
pub mod edit;
pub mod elements;
pub mod flags;
mod fxc;
#[rustfmt::skip]
#[allow(dead_code, reason = "tables are complete, whether or not a row is used")]
mod generated;
mod interface;
#[cfg(test)]
mod layers;
pub mod link;
pub mod listing;
mod mangling;
mod metadata;
pub mod reflect;
mod relocation;
mod residue;
pub mod root_signature;
pub mod signature;
pub mod validate;
mod validator;

pub use dxschema_dxil::{self as dxil, BitcodeError};
pub use dxschema_hlsl::{self as hlsl, buffer};
pub use reflect::Reflection;
pub use residue::Residue;
