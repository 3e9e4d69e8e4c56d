//! Errors that point into a text file.

use std::ops::Range;

use dxschema_diagnostic::{Excerpt, Place};

/// An error that is ready to print, with its own `error:` line and excerpt.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Rendered(pub String);

/// An error at the bytes `span` of `source`, shown with file, line, column and excerpt.
pub fn error_at(file: &str, source: &str, span: Range<usize>, message: &str, help: Option<&str>) -> Rendered {
    Rendered(Excerpt::error(message, Place::new(file, source, span)).help(help).styled())
}
