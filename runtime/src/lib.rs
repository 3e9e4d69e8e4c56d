//! Read, edit and check compiled Direct3D shaders.

#![no_std]

extern crate alloc;

pub mod cbuffer;
mod digest;
mod finding;
#[rustfmt::skip]
mod generated;
#[doc(hidden)]
pub mod message;
mod name;
pub mod packed;
pub mod pdb;
#[doc(hidden)]
pub mod support;
mod tag;
pub mod varyings;
mod version;
pub mod visit;

pub use digest::DigestKind;
#[doc(hidden)]
pub use digest::md5;
pub use finding::{Finding, Rule, Severity};
pub use generated::*;
pub use name::{Name, NameRef};
pub use tag::Tag;
pub use version::Version;
