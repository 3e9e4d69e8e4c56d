//! Rust and C++ types and constants for the program that feeds Direct3D shaders, from the compiled shaders or HLSL.
//!
//! In a build script:
//!
//! ```
//! # let out = tempfile::tempdir()?;
//! # let out = out.path();
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/renderer"))?;
//! let mut bindings = dxschema_host::Bindings::new();
//! bindings.add_file("shaders/lit_vs.dxil")?.add_file("shaders/lit_ps.hlsl")?;
//! std::fs::write(out.join("shaders.rs"), bindings.rust()?)?;
//! print!("{}", bindings.cargo_instructions());
//! # assert!(bindings.cpp()?.contains("static_assert(offsetof(Frame, lampCount) == 300);"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate then has `include!(concat!(env!("OUT_DIR"), "/shaders.rs"));`, and depends on `dxschema` with the
//! feature `macros`.

mod bindings;
mod cpp;
mod error;
mod input;
mod mapping;
mod names;
mod plan;
#[doc(hidden)]
pub mod rust;
mod shader;
mod source;
mod types;
mod values;

pub use bindings::Bindings;
pub use error::Error;
#[doc(hidden)]
pub use source::is_compiled;
pub use source::reflect_source;

type Result<T> = std::result::Result<T, Error>;
