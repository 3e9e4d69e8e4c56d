//! Messages that point into a text file.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};

use crate::printable;

/// Some bytes of a text file.
#[derive(Clone, Debug)]
pub struct Place<'a> {
    file: &'a str,
    text: &'a str,
    span: Range<usize>,
}

impl<'a> Place<'a> {
    /// The bytes `span` of `text`, which messages call `file`. The span is moved inside the text and onto characters.
    pub fn new(file: &'a str, text: &'a str, span: Range<usize>) -> Self {
        let boundary = |at: usize| (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        Self { file, text, span: boundary(span.start)..boundary(span.end.max(span.start)) }
    }

    fn snippet(&self) -> Snippet<'a, Annotation<'a>> {
        Snippet::source(self.text).path(printable(self.file))
    }
}

/// A message with its file, line, column and the text around them.
///
/// ```
/// use dxschema_diagnostic::{Excerpt, Place};
///
/// let shown = Excerpt::error("no such type", Place::new("a.hlsl", "\nflaot x;", 1..6)).help(Some("try `float`")).plain();
/// assert!(shown.starts_with("error: no such type\n --> a.hlsl:2:1\n") && shown.ends_with("help: try `float`"));
/// ```
#[derive(Clone, Debug)]
pub struct Excerpt<'a> {
    level: Level<'a>,
    message: &'a str,
    place: Place<'a>,
    related: Vec<(Place<'a>, &'a str)>,
    help: Option<&'a str>,
}

impl<'a> Excerpt<'a> {
    /// An error at `place`.
    pub fn error(message: &'a str, place: Place<'a>) -> Self {
        Self { level: Level::ERROR, message, place, related: Vec::new(), help: None }
    }

    /// A warning at `place`.
    pub fn warning(message: &'a str, place: Place<'a>) -> Self {
        Self { level: Level::WARNING, ..Self::error(message, place) }
    }

    /// Ends with advice, if there is any.
    pub fn help(self, help: Option<&'a str>) -> Self {
        Self { help, ..self }
    }

    /// Also shows another place, such as an earlier declaration.
    pub fn related(mut self, place: Place<'a>, label: &'a str) -> Self {
        self.related.push((place, label));
        self
    }

    /// The text without colours.
    pub fn plain(&self) -> String {
        self.render(&Renderer::plain())
    }

    /// The text with a terminal's colours.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let mark =
            |(place, label): &(Place<'a>, &'a str)| AnnotationKind::Context.span(place.span.clone()).label(*label);
        let (near, far): (Vec<_>, Vec<_>) = self.related.iter().partition(|(place, _)| place.file == self.place.file);
        let primary = AnnotationKind::Primary.span(self.place.span.clone());
        let group = (self.level.clone().primary_title(printable(self.message)))
            .element(self.place.snippet().annotation(primary).annotations(near.into_iter().map(mark)))
            .elements(far.into_iter().map(|related| related.0.snippet().annotation(mark(related))))
            .elements(self.help.map(|help| Level::HELP.message(printable(help))));
        renderer.render(&[group])
    }
}
