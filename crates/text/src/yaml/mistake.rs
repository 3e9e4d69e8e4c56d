//! What is wrong with a document, and where.

use std::fmt;
use std::ops::Range;

use saphyr_parser::{Marker, Span};

/// Why a text was refused, and where. It is displayed as `line:column: message; help`.
#[derive(Clone, Debug)]
pub struct Error {
    mistake: Mistake,
    text: String,
    refusal: Option<dxschema_runtime::Error>,
}

impl Error {
    #[cfg(feature = "shader")]
    pub(super) fn refusal(refusal: dxschema_runtime::Error) -> Self {
        Self {
            mistake: Mistake::new(Place::default(), refusal.to_string()),
            text: String::new(),
            refusal: Some(refusal),
        }
    }

    /// Why the container was refused, with its findings, if the text itself has no mistake and so no place.
    pub fn as_refusal(&self) -> Option<&dxschema_runtime::Error> {
        self.refusal.as_ref()
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.mistake.message
    }

    /// How it might be mended.
    pub fn help(&self) -> Option<&str> {
        self.mistake.help.as_deref()
    }

    /// The text as it was read, up to the end of the line at fault: with line feeds for its line ends, and its macros
    /// replaced.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes of [`text`](Self::text) that are at fault.
    pub fn span(&self) -> Range<usize> {
        self.mistake.place.bytes_in(&self.text)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(refusal) = &self.refusal {
            return refusal.fmt(formatter);
        }
        let Place { line, column, .. } = self.mistake.place;
        write!(formatter, "{}:{}: {}", line.max(1), column + 1, self.message())?;
        self.help().map_or(Ok(()), |help| write!(formatter, "; {help}"))
    }
}

impl std::error::Error for Error {}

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
    /// The character that starts at byte `offset`.
    pub fn at(text: &str, offset: usize) -> Self {
        let (line, column) = (dxschema_diagnostic::line_at(text, offset), text[..offset].chars().rev());
        Self { line: line as u32, column: column.take_while(|&it| it != '\n').count() as u32, width: 1 }
    }

    fn bytes_in(self, text: &str) -> Range<usize> {
        let start: usize = text.split_inclusive('\n').take(self.line.saturating_sub(1) as usize).map(str::len).sum();
        let line = text[start..].lines().next().unwrap_or_default();
        let offset = |column: u32| start + line.char_indices().nth(column as usize).map_or(line.len(), |(at, _)| at);
        offset(self.column)..offset(self.column + self.width)
    }
}

/// A reason to refuse a document.
#[derive(Clone, Debug)]
pub struct Mistake {
    place: Place,
    pub message: String,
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
        // Any letter is one edit away from any other.
        match dxschema_diagnostic::did_you_mean(found, choices.iter().copied()) {
            Some(help) => self.with_help(help),
            None if choices.is_empty() => self,
            None => {
                let more = if choices.len() > MOST_LISTED { " and more" } else { "" };
                let listed = choices[..choices.len().min(MOST_LISTED)].join("`, `");
                self.with_help(format!("the choices here are `{listed}`{more}"))
            }
        }
    }

    pub fn in_text(self, text: &str) -> Error {
        // The parser notices such a space only on the next line, and the excerpt does not show it.
        let mut nearby = (1..).zip(text.lines()).skip(self.place.line.saturating_sub(2) as usize).take(2);
        let odd_space = nearby.find(|(_, line): &(u32, _)| line.contains('\u{a0}'));
        let odd_space =
            odd_space.map(|(number, _)| format!("line {number} has a no-break space, which is no space to YAML"));
        let end = self.place.bytes_in(text).end;
        let text = text[..text[end..].find('\n').map_or(text.len(), |length| end + length + 1)].to_owned();
        Error { mistake: Self { help: odd_space.or(self.help), ..self }, text, refusal: None }
    }
}
