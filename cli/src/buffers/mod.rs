//! Shows constant buffers and the elements of structured buffers, whether they come from HLSL source or from a compiled shader.

mod drawing;
mod json;

use anyhow::{Result, ensure};
pub use drawing::{draw, draw_rows};
use dxschema_shader::buffer::Buffer;
pub use json::json;

/// The source of a Rust struct for each buffer, after the structs that it uses.
pub fn rust(buffers: &[Buffer]) -> Result<String> {
    Ok(dxschema_host::rust::structs(buffers)?)
}

/// The bytes of a buffer's rows that hold no value.
fn padding(buffer: &Buffer) -> u64 {
    padded_size(buffer).saturating_sub(buffer.data_size())
}

fn padded_size(buffer: &Buffer) -> u64 {
    buffer.packing.stride(buffer.size).into()
}

/// Bounds the output, since a few structs that share each other unfold into any number of members.
#[derive(Default)]
struct Budget {
    spent: usize,
}

impl Budget {
    const LIMIT: usize = 32 << 20;

    /// Accounts for one entry with this much text, at this depth of nesting.
    fn spend(&mut self, text: usize, depth: usize) -> Result<()> {
        self.spent += text + 128 + 24 * depth;
        ensure!(
            self.spent <= Self::LIMIT,
            "the buffers' structs unfold into more than the limit of {} MiB of text",
            Self::LIMIT >> 20
        );
        Ok(())
    }
}
