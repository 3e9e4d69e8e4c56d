//! Read, edit and check compiled Direct3D shaders.

#![no_std]

extern crate alloc;

pub mod cbuffer;
pub mod packed;
pub mod varyings;
