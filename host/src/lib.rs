//! Rust and C++ types for the program that feeds a Direct3D shader.
