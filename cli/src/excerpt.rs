//! Errors that point into a text file.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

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
    let boundary = |at: usize| (0..=at.min(source.len())).rev().find(|&at| source.is_char_boundary(at)).unwrap_or(0);
    let mark = AnnotationKind::Primary.span(boundary(span.start)..boundary(span.end.max(span.start)));
    let mut group = Level::ERROR
        .primary_title(crate::text::printable(message))
        .element(Snippet::source(source).path(file).annotation(mark));
    if let Some(help) = help {
        group = group.element(Level::HELP.message(crate::text::printable(help)));
    }
    Rendered(Renderer::styled().render(&[group]))
}
