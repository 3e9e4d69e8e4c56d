//! What is wrong with a document, and where.

use saphyr_parser::{Marker, Span};

use crate::excerpt::{self, Rendered};

/// A run of characters on one line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    /// Counted from 1.
    pub line: u32,
    column: u32,
    width: u32,
}

impl From<Marker> for Place {
    fn from(marker: Marker) -> Self {
        Self { line: marker.line() as u32, column: marker.col() as u32, width: 1 }
    }
}

impl From<Span> for Place {
    fn from(Span { start, end }: Span) -> Self {
        let width = if start.line() == end.line() { end.col().saturating_sub(start.col()) } else { 0 };
        Self { width: width.max(1) as u32, ..start.into() }
    }
}

impl Place {
    fn bytes_in(self, text: &str) -> std::ops::Range<usize> {
        let start: usize = text.split_inclusive('\n').take(self.line.saturating_sub(1) as usize).map(str::len).sum();
        let line = text[start..].lines().next().unwrap_or_default();
        let offset = |column: u32| start + line.char_indices().nth(column as usize).map_or(line.len(), |(at, _)| at);
        offset(self.column)..offset(self.column + self.width)
    }
}

/// A reason to refuse a document.
#[derive(Debug)]
pub struct Mistake {
    place: Place,
    message: String,
    help: Option<String>,
}

pub type Result<T, E = Mistake> = std::result::Result<T, E>;

impl Mistake {
    pub fn new(place: impl Into<Place>, message: impl Into<String>) -> Self {
        Self { place: place.into(), message: message.into(), help: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Suggests the choice that `found` may be a misspelling of, or else lists the choices.
    pub fn with_choices(self, found: &str, choices: &[&str]) -> Self {
        const MOST_LISTED: usize = 24;
        match dxschema_diagnostic::nearest(found, choices.iter().copied()) {
            Some(choice) => self.with_help(format!("did you mean `{choice}`?")),
            None if choices.is_empty() => self,
            None => {
                let more = if choices.len() > MOST_LISTED { " and more" } else { "" };
                let listed = choices[..choices.len().min(MOST_LISTED)].join("`, `");
                self.with_help(format!("the choices here are `{listed}`{more}"))
            }
        }
    }

    pub fn render(&self, label: &str, text: &str) -> Rendered {
        // The parser notices such a space only on the next line, and the excerpt does not show it.
        let mut nearby = (1..).zip(text.lines()).skip(self.place.line.saturating_sub(2) as usize).take(2);
        let odd_space = nearby.find(|(_, line): &(u32, _)| line.contains('\u{a0}'));
        let odd_space =
            odd_space.map(|(number, _)| format!("line {number} has a no-break space, which is no space to YAML"));
        excerpt::error_at(
            label,
            text,
            self.place.bytes_in(text),
            &self.message,
            odd_space.as_deref().or(self.help.as_deref()),
        )
    }
}
