//! Two formats that have nothing to do with Direct3D, each a schema and a few edits. `docs/own-formats.md` walks through
//! them.

#![no_std]

extern crate alloc;

pub mod ktx2;
pub mod spirv;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/own-formats.md")]
struct Manual;
