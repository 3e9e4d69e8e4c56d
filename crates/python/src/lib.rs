//! `dxschema._native`: plain values in and out of the Rust library. The package around it gives them their classes.

#![cfg(feature = "extension")]

mod error;
mod hlsl;
mod parts;
mod shader;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::hlsl::layout;
    #[pymodule_export]
    use crate::shader::{Shader, assemble, compile_root_signature, derive_root_signature, link};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, and gives its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| dxschema_cli::run(arguments))
    }
}
