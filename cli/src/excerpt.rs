//! Errors that point into a text file.

use std::ops::Range;

use dxschema_diagnostic::{Excerpt, Place};

/// An error that is ready to print, with its own `error:` line and excerpt.
#[derive(Debug)]
pub struct Rendered(pub String);

impl std::fmt::Display for Rendered {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Rendered {}

/// An error at the bytes `span` of `source`, shown with file, line, column and excerpt.
pub fn error_at(file: &str, source: &str, span: Range<usize>, message: &str, help: Option<&str>) -> Rendered {
    Rendered(Excerpt::error(message, Place::new(file, source, span)).help(help).styled())
}
