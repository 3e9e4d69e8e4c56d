//! Messages that point into a text file.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use crate::printable;

/// The renderer takes about 100 bytes for each line that it is given, so of a longer text it gets only a piece.
const LONGEST_WHOLE: usize = 1 << 20;
/// How much of such a text is shown before a place, of it and after it.
const LONGEST_PIECE: usize = 1024;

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
        Self { file, text, span: boundary(text, span.start)..boundary(text, span.end.max(span.start)) }
    }

    /// The lines around it, with `marks` on them. Unless the text is whole, each mark must be this place.
    fn lines(&self, marks: Vec<(&Self, AnnotationKind, Option<&'a str>)>) -> Vec<Element<'a>> {
        let (text, file, Range { start, end }) = (self.text, printable(self.file), self.span.clone());
        let (line_start, shown) = if self.is_whole() {
            (0, 0..text.len())
        } else {
            let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
            let last = boundary(text, end.min(start + LONGEST_PIECE) + LONGEST_PIECE);
            (line_start, boundary(text, line_start.max(start.saturating_sub(LONGEST_PIECE)))..last)
        };
        let mark = |(place, kind, label): (&Self, AnnotationKind, Option<&'a str>)| {
            kind.span(place.span.start - shown.start..place.span.end.min(shown.end) - shown.start).label(label)
        };
        let line = crate::line_at(text, line_start);
        let snippet = Snippet::source(&text[shown.clone()]).line_start(line).annotations(marks.into_iter().map(mark));
        if shown.start == line_start {
            return vec![snippet.path(file).into()];
        }
        // The renderer would count columns from the start of the piece.
        let column = text[line_start..start].chars().count() + 1;
        vec![Origin::path(file).line(line).char_column(column).into(), snippet.into()]
    }

    fn is_whole(&self) -> bool {
        self.text.len() <= LONGEST_WHOLE
    }
}

/// The last boundary of a character that is not past `at`.
fn boundary(text: &str, at: usize) -> usize {
    (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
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
        let related = self.related.iter().map(|(place, label)| (place, AnnotationKind::Context, Some(*label)));
        let (mut near, far): (Vec<_>, Vec<_>) =
            related.partition(|(place, ..)| place.file == self.place.file && self.place.is_whole());
        near.insert(0, (&self.place, AnnotationKind::Primary, None));
        let group = Group::with_title(self.level.clone().primary_title(printable(self.message)))
            .elements(self.place.lines(near))
            .elements(far.into_iter().flat_map(|mark| mark.0.lines(vec![mark])))
            .elements(self.help.map(|help| Level::HELP.message(printable(help))));
        renderer.render(&[group])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_in_a_long_text_keeps_its_line_and_column() {
        let shown = |before: &str| {
            let text = format!("{before}flaot x;\n{}", "\n".repeat(LONGEST_WHOLE));
            Excerpt::error("no such type", Place::new("a", &text, before.len()..before.len() + 5)).plain()
        };
        assert_eq!(shown("\n\né "), "error: no such type\n --> a:3:3\n  |\n3 | é flaot x;\n  |   ^^^^^");
        let wide = shown(&format!("\n{}", "é".repeat(9000)));
        assert!(wide.starts_with("error: no such type\n --> a:2:9001\n") && wide.ends_with(" ^^^^^"), "{wide}");
    }
}
