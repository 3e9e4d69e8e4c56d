//! The small language of conditions, counts and rules. It is parsed and typed, never pasted into Rust.

mod names;
mod operators;
pub mod syntax;
pub mod typing;
