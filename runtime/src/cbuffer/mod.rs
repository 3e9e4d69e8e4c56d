//! Constant buffer layout, as DXC does it, in `const fn`s.
//!
//! Describe each member as a [`Declaration`] and pass them to [`lay_out_buffer`] or [`lay_out_struct`]:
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

mod error;
mod footprint;
mod layout;
mod numeric;
mod padded;
#[cfg(test)]
mod tests;

pub use error::{LayoutError, Problem};
pub use footprint::{Footprint, Rules};
pub use layout::{Bits, BufferCursor, Declaration, Place, StructCursor, lay_out_buffer, lay_out_struct};
pub use numeric::{Numeric, Order, Scalar, Shape};
pub use padded::{Slot, padded_members};

/// The bytes in a row, which HLSL calls a register: `c0`, `c1` and so on.
pub const ROW_SIZE: u32 = 16;

/// The most bytes that a constant buffer can hold.
pub const MAX_SIZE: u32 = 4096 * ROW_SIZE;

/// `Ord::max`, which is not yet `const`.
const fn larger(left: u32, right: u32) -> u32 {
    if left > right { left } else { right }
}

/// Sizes saturate, so that a huge type is refused as too large and never wraps around.
const fn round_up(value: u32, multiple: u32) -> u32 {
    value.div_ceil(multiple).saturating_mul(multiple)
}
