//! Tests of the crate, as one binary.

mod bitcode;
mod d3d12;
mod elements;
mod finish;
mod flags;
