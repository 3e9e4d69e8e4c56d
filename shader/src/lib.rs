//! What a compiled Direct3D shader means.

pub mod bitstream;
pub mod dxil;
pub mod elements;
pub mod flags;
pub mod hlsl;
pub mod reflect;
