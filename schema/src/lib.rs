//! Turns TOML tables into Rust.

#[doc(hidden)]
pub mod derive;
