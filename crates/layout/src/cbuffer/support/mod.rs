//! What `#[derive(ConstantBuffer)]` and `#[derive(Structured)]` call. It is not for use by hand.

mod element;
mod field;
mod plan;

pub use super::access::{BitField, Steps};
pub use element::ElementValue;
pub use field::{Field, Reading};
pub use plan::{Form, Plan};
