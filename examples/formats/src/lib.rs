//! Formats that have nothing to do with Direct3D, each a schema and a few edits. `docs/own-formats.md` walks through
//! them.

#![no_std]

extern crate alloc;

pub mod gltf;
pub mod ktx2;
pub mod png;
pub mod spirv;
pub mod truetype;
pub mod wasm;
pub mod zip;
