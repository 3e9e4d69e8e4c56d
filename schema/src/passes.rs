//! Runs the passes between reading a schema and emitting it.

use crate::ir::Items;
use crate::load::Loader;
use crate::mistakes::Error;
use crate::{check, lower};

/// Lowers and checks all that `loader` has read.
pub fn run(loader: Loader) -> Result<Items, Error> {
    let Loader { sources, documents, mistakes, .. } = loader;
    // What is left of a file with broken syntax or a missing import would only give false leads.
    mistakes.finish(&sources)?;
    let mut draft = lower::lower(&sources, &documents, &mistakes)?;
    check::check(&mut draft);
    let items = draft.items;
    mistakes.finish(&sources)?;
    Ok(Items { sources, ..items })
}
