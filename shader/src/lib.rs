//! What a compiled Direct3D shader means.

mod allowance;
mod bitstream;
pub mod buffer;
mod dxil;
pub mod elements;
pub mod flags;
#[rustfmt::skip]
#[allow(dead_code, reason = "tables are complete, whether or not a row is used")]
mod generated;
pub mod hlsl;
pub mod reflect;
pub mod signature;

pub use bitstream::BitcodeError;
pub mod root_signature;
