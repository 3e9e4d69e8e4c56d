//! Reflect, validate, disassemble and edit compiled Direct3D shaders, on any platform and without COM.
//!
//! Start at [`Shader`], which takes the output of DXC or FXC:
//!
//! ```
//! # let bytes = std::fs::read(corpus::fixtures().join("dxc/stages/cs_cbuffer_layouts.dxil"))?;
//! let shader = dxschema_shader::Shader::parse(&bytes)?;
//! for binding in &shader.reflect()?.bindings {
//!     println!("{}: {} {} in space {}", binding.name, binding.class, binding.register, binding.space);
//! }
//! # assert_eq!(shader.reflect()?.binding("Packed").map(|binding| binding.register), Some(3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | For | See |
//! | --- | --- |
//! | What its answers hold | [`reflect`], [`buffer`], [`counters`], [`d3d12`], [`flags`] |
//! | The options of its checks and listings | [`validate`], [`listing`] |
//! | What its edits take | [`edit`], [`assemble`], [`Strictness`] |
//! | Whether stages fit together | [`link`] |
//! | Root signatures | [`root_signature`] |
//! | What HLSL source declares | [`hlsl`], [`signature`] |

pub mod assemble;
mod blame;
pub mod debug;
pub mod edit;
mod exit;
mod form;
mod fxc;
mod linking;
mod mistake;
mod reflection;
mod relocation;
mod root_signatures;
mod shader;
pub mod stats;

pub use blame::{EditNotes, Strictness};
pub use form::Form;
pub use shader::Shader;

pub use dxschema_dxil as dxil;
pub use dxschema_hlsl::{self as hlsl, buffer};
pub use dxschema_reflect::{Reflection, Residue, counters, d3d12, elements, flags, listing, reflect, signature};
pub use dxschema_root_signature as root_signature;
pub use dxschema_validate::{self as validate, link};
