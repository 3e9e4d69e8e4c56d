//! The files of a schema.

use std::collections::BTreeSet;
use std::path::PathBuf;

/// One schema file.
pub struct Source {
    /// How messages name it.
    pub label: String,
    /// The path that it was named by.
    pub named: PathBuf,
    /// Its name without folder or extension.
    pub stem: String,
    /// Where it was read from, unless it is built in or was given as text.
    pub path: Option<PathBuf>,
    pub builtin: bool,
    pub text: String,
    /// The files whose items it may use: itself and all that it imports, directly or not.
    pub visible: BTreeSet<usize>,
}
