//! Reads the containers that commands work on.

use std::path::Path;

use anyhow::{Context, Result};

use crate::files;

/// The bytes of a file or, if it is a PDB, of the container inside it.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let file = files::read(path)?;
    Ok(dxschema::pdb::container(&file).with_context(|| files::label(path))?.unwrap_or(file))
}
