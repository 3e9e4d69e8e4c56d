//! bitcode.
