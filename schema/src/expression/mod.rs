//! The small language of conditions, counts and rules. It is parsed and typed, never pasted into Rust.

pub mod syntax;
