//! Tests of the crate, as one binary.

mod damage;
mod editing;
mod encodings;
mod language;
mod limits;
mod metadata;
mod mistakes;
mod passes;
mod random_edits;
mod real_files;
mod refusals;
mod support;
