//! Tests of the crate, as one binary.

mod damage;
mod editing;
mod encodings;
mod language;
mod limits;
mod metadata;
mod mistakes;
mod real_files;
mod support;
