//! Edits that rewrite the program, and keep the other parts true to it.
//!
//! ```
//! use dxschema_shader::{Reflection, edit};
//!
//! # let bytes = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/dxc/stages/cs_cbuffer_layouts.dxil"))?;
//! let moved = edit::rebind(&bytes, &["Packed=b7,space2".parse()?])?;
//! let binding = Reflection::parse(&moved.bytes)?.binding("Packed").cloned().unwrap();
//! assert_eq!((binding.register, binding.space), (7, 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The output has the kind of digest that the input had.

mod handles;
mod moves;
mod names;
mod programs;
mod rebind;
mod strip;

use dxschema_runtime::Finding;
pub use moves::{Move, Register};
pub use rebind::rebind;
pub use strip::{Strip, strip};

/// A file after an edit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edited {
    /// The file.
    pub bytes: Vec<u8>,
    /// What the edit has made wrong, such as a root signature that no longer covers the shader.
    pub findings: Vec<Finding>,
}

dxschema_diagnostic::message_error! {
    /// Why an edit was not made.
    pub struct Error;
}
