//! Collects the mistakes in a schema and renders them with excerpts.

use std::cell::RefCell;
use std::fmt;

pub use dxschema_diagnostic::printable;
use dxschema_diagnostic::{Excerpt, Place, did_you_mean};

use crate::source::Source;

/// More than this many mistakes are counted, not shown.
const MAX_SHOWN: usize = 100;

/// A range of bytes in one of the files read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

#[derive(PartialEq)]
struct Mistake {
    span: Span,
    message: String,
    help: Option<String>,
    earlier: Option<Span>,
}

/// Every pass reports here and carries on, so that one run shows all that is wrong.
#[derive(Default)]
pub struct Mistakes(RefCell<Vec<Mistake>>);

/// The mistake just reported, for adding to.
pub struct Reported<'m>(&'m Mistakes);

impl Mistakes {
    pub fn report(&self, span: Span, message: impl Into<String>) -> Reported<'_> {
        self.0.borrow_mut().push(Mistake { span, message: message.into(), help: None, earlier: None });
        Reported(self)
    }

    /// Reports a name that is none of `known`, and suggests the nearest.
    pub fn unknown<'k>(
        &self,
        span: Span,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Reported<'_> {
        let reported = self.report(span, format!("unknown {what} `{name}`"));
        // Suggestions cost a pass over all names each, and would not be shown.
        if self.count() > MAX_SHOWN {
            return reported;
        }
        let known: Vec<&str> = known.into_iter().collect();
        match did_you_mean(name, known.iter().copied()) {
            Some(help) => reported.help(help),
            None if (1..=12).contains(&known.len()) => reported.help(format!("expected `{}`", known.join("`, `"))),
            None => reported,
        }
    }

    /// The mistake that was reported last.
    pub fn latest(&self) -> Reported<'_> {
        Reported(self)
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }

    /// Fails if anything was reported.
    pub fn finish(&self, sources: &[Source]) -> Result<(), Error> {
        let mut mistakes = self.0.take();
        if mistakes.is_empty() {
            return Ok(());
        }
        let hidden = mistakes.len().saturating_sub(MAX_SHOWN);
        mistakes.truncate(MAX_SHOWN);
        mistakes.sort_by_key(|mistake| mistake.span);
        mistakes.dedup();
        let mut messages: Vec<String> = mistakes.iter().map(|mistake| mistake.render(sources)).collect();
        if hidden > 0 {
            messages.push(format!("error: {hidden} more mistakes are not shown"));
        }
        Err(Error { messages })
    }
}

impl Reported<'_> {
    fn edit(self, change: impl FnOnce(&mut Mistake)) -> Self {
        self.0.0.borrow_mut().last_mut().map(change);
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.edit(|mistake| mistake.help = Some(help.into()))
    }

    /// Adds to the help.
    pub fn also(self, help: String) -> Self {
        self.edit(|mistake| {
            mistake.help = Some(mistake.help.take().map_or(help.clone(), |first| format!("{first} ({help})")))
        })
    }

    /// Also points at the declaration that this one clashes with.
    pub fn earlier(self, span: Span) -> Self {
        self.edit(|mistake| mistake.earlier = Some(span))
    }

    /// For `return mistakes.report(..).none()`.
    pub fn none<T>(self) -> Option<T> {
        None
    }
}

impl Mistake {
    fn render(&self, sources: &[Source]) -> String {
        let place = |span: Span| Place::new(&sources[span.file].label, &sources[span.file].text, span.start..span.end);
        let excerpt = Excerpt::error(&self.message, place(self.span)).help(self.help.as_deref());
        self.earlier.into_iter().fold(excerpt, |excerpt, span| excerpt.related(place(span), "first used here")).plain()
    }
}

/// Why a schema was refused. It displays as every mistake found, each with file, line and excerpt.
pub struct Error {
    messages: Vec<String>,
}

impl Error {
    pub(crate) fn plain(message: &str) -> Self {
        Self { messages: vec![format!("error: {}", printable(message))] }
    }

    /// The values of all `results`, or else all their mistakes.
    pub(crate) fn gather<T>(results: impl Iterator<Item = Result<T, Self>>) -> Result<Vec<T>, Self> {
        let mut messages: Vec<String> = Vec::new();
        let values =
            results.filter_map(|result| result.map_err(|error| messages.extend(error.messages)).ok()).collect();
        if messages.is_empty() { Ok(values) } else { Err(Self { messages }) }
    }

    /// One rendered message per mistake, each starting with `error: `.
    pub fn messages(&self) -> &[String] {
        &self.messages
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.messages.join("\n\n"))
    }
}

// A build script that unwraps the error should show the excerpts.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\n{self}")
    }
}

impl std::error::Error for Error {}
