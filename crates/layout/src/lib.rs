//! HLSL's buffer layout and signature packing: what the CPU hands to a shader.
//!
//! Depend on the crate `dxschema`, which has these modules under the same names, and the derives that go with them.

#![no_std]

extern crate alloc;

#[cfg(target_has_atomic = "ptr")]
pub mod buffer;
pub mod cbuffer;
pub mod included;
pub mod varyings;
