//! hlsl.
