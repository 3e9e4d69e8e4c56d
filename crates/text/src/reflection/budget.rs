//! The limit on how far buffers unfold.

use dxschema_runtime::{Error, Result};

/// Bounds the output, since a few structs that share each other unfold into any number of members.
#[derive(Debug, Default)]
pub struct Budget {
    spent: usize,
}

impl Budget {
    const LIMIT: usize = 32 << 20;

    /// A smaller one than the default.
    pub fn of(bytes: usize) -> Self {
        Self { spent: Self::LIMIT.saturating_sub(bytes) }
    }

    /// Accounts for one entry with this much text, at this depth of nesting.
    pub fn spend(&mut self, text: usize, depth: usize) -> Result<()> {
        self.spent += text + 128 + 24 * depth;
        if self.spent > Self::LIMIT {
            let limit = Self::LIMIT >> 20;
            return Err(Error::limit(format!(
                "the buffers' structs unfold into more than the limit of {limit} MiB of text"
            )));
        }
        Ok(())
    }
}
