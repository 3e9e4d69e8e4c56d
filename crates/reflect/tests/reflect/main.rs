//! Tests of the crate, as one binary.

mod d3d12;
mod elements;
mod finish;
