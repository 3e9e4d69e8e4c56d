//! The layout of constant buffers and structured buffers, as DXC does it, in `const fn`s.
//!
//! To mirror a buffer in Rust, derive [`ConstantBuffer`] or [`Structured`]. To lay out types that are known only at
//! run time, describe each member as a [`Declaration`] and pass them to [`lay_out_buffer`], [`lay_out_struct`] or
//! [`lay_out_element`]:
//!
//! ```
//! use dxschema::cbuffer::{Declaration, Footprint, Numeric, Place, Rules, Scalar, lay_out_buffer};
//!
//! let float3 = Footprint::numeric(Numeric::vector(Scalar::Float, 3), Rules::DEFAULT);
//! let members = [Declaration::new("corners", float3.array(2)), Declaration::new("normal", float3)];
//! let mut places = [Place::EMPTY; 2];
//! assert_eq!(lay_out_buffer(&members, &mut places), Ok(44));
//! assert_eq!(places[1].offset, 32);
//! ```

mod access;
mod buffer;
mod error;
mod footprint;
mod half;
mod hlsl;
mod layout;
#[cfg(any(feature = "glam", feature = "mint"))]
mod math_crates;
mod numeric;
mod padded;
mod structured;
#[doc(hidden)]
pub mod support;
#[cfg(test)]
mod tests;
mod types;
mod value;

pub use buffer::{ConstantBuffer, TooShort};
pub use error::{LayoutError, Problem};
pub use footprint::{Footprint, Packing, Rules};
pub use half::Half;
pub use layout::{Bits, Declaration, Place, lay_out_buffer, lay_out_element, lay_out_struct};
#[doc(hidden)]
pub use layout::{BufferCursor, StructCursor};
pub use numeric::{Numeric, Order, Scalar, Shape};
pub use padded::{Slot, padded_members};
pub use structured::Structured;
pub use types::{Element, Layout, Member, Type};
pub use value::{Component, Matrix, StoredAs, Value, Vector};

/// The bytes in a row, which HLSL calls a register: `c0`, `c1` and so on.
pub const ROW_SIZE: u32 = 16;

/// The most bytes that a constant buffer can hold.
pub const MAX_SIZE: u32 = 4096 * ROW_SIZE;

/// The most bytes that [`lay_out_element`] lays out. Direct3D allows a structured buffer a stride of 2,048 bytes, but
/// the same rules serve payloads, records and raw loads.
pub const MAX_ELEMENT_SIZE: u32 = 1 << 30;

/// `Ord::max`, which is not yet `const`.
const fn larger(left: u32, right: u32) -> u32 {
    if left > right { left } else { right }
}

/// Sizes saturate, so that a huge type is refused as too large and never wraps around.
const fn round_up(value: u32, multiple: u32) -> u32 {
    value.div_ceil(multiple).saturating_mul(multiple)
}
