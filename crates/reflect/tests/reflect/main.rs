//! Tests of the crate, as one binary.

mod elements;
mod finish;
