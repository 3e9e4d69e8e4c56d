//! Read, edit and check compiled Direct3D shaders.

#![no_std]

extern crate alloc;

pub mod cbuffer;
mod finding;
#[rustfmt::skip]
mod generated;
mod name;
pub mod packed;
#[doc(hidden)]
pub mod support;
mod tag;
pub mod varyings;
mod version;
pub mod visit;

pub use finding::{Finding, Rule, Severity};
pub use generated::*;
pub use name::{Name, NameRef};
pub use tag::Tag;
pub use version::Version;
