//! What a compiled Direct3D shader declares and needs: reflection, flags and listings.
//!
//! Most programs want `dxschema::Shader`, which is built on this crate. The hidden modules are what the validator and the
//! edits share with it, and change without notice.

#[doc(hidden)]
pub mod allowance;
#[doc(hidden)]
pub mod analysed;
#[doc(hidden)]
pub mod associations;
pub mod counters;
pub mod d3d12;
#[doc(hidden)]
pub mod debug_info;
#[doc(hidden)]
pub mod derived;
pub mod elements;
pub mod finish;
pub mod flags;
#[doc(hidden)]
pub mod fxc;
#[doc(hidden)]
#[rustfmt::skip]
pub mod generated;
#[doc(hidden)]
pub mod interface;
pub mod listing;
#[doc(hidden)]
pub mod mangling;
#[doc(hidden)]
pub mod metadata;
mod propagation;
pub mod reflect;
mod residue;
pub mod signature;
#[doc(hidden)]
pub mod validator;

pub use reflect::Reflection;
pub use residue::Residue;
