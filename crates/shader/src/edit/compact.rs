//! Lays a container out afresh.

use dxschema_runtime::{ContainerBuf, RawPart, Result};

use crate::assemble;
use crate::shader::Shader;

impl Shader {
    /// This shader with its parts end to end, and without spare padding and dead strings inside them.
    ///
    /// A part with bytes of unknown meaning keeps its layout, since they may hold offsets.
    pub fn compact(&self) -> Result<Self> {
        let container = self.container()?;
        let derived = self.analysed().and_then(assemble::derived).unwrap_or_default();
        self.edit_parts(|parts| {
            for (raw, part) in container.parts().zip(&mut parts.parts) {
                if let Some(data) = compacted(&raw, &derived)? {
                    part.data = data;
                }
            }
            parts.close_gaps();
            Ok(())
        })
    }
}

/// `None` if the part stays as it is.
fn compacted(raw: &RawPart<'_>, derived: &ContainerBuf) -> Result<Option<Vec<u8>>> {
    let Some(mut part) = raw.decode_any()?.filter(|part| !part.has_unknown_content()) else { return Ok(None) };
    part.compact();
    // Microsoft's validator compares a part that follows from the module byte for byte, and each version has its layout.
    let data = derived.part(raw.tag()).map_or_else(|| part.encode(), |data| Ok(data.to_vec()))?;
    let says_the_same = part.schema().decode(&data, raw.context()).is_ok_and(|again| again == part);
    Ok(says_the_same.then_some(data))
}
