//! Types the small language of conditions, counts and rules. It is never pasted into Rust.

mod names;
mod operators;
pub mod typing;
