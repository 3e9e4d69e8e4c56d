//! Shows constant buffers and the elements of structured buffers, whether they come from HLSL source or from a compiled shader.

mod drawing;

use anyhow::Result;
pub use drawing::{draw, draw_rows};
use dxschema_shader::buffer::Buffer;

/// The value of the key `cbuffers`.
pub fn json(buffers: &[Buffer]) -> Result<serde_json::Value> {
    Ok(dxschema_text::reflection::buffers(buffers)?)
}

/// The source of a Rust struct for each buffer, after the structs that it uses.
pub fn rust(buffers: &[Buffer]) -> Result<String> {
    Ok(dxschema_host::rust::structs(buffers)?)
}
