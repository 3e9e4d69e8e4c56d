//! What `#[derive(ConstantBuffer)]` calls. It is not for use by hand.

mod access;
mod field;
mod plan;

pub use access::{BitField, Steps};
pub use field::{Field, Reading};
pub use plan::Plan;
