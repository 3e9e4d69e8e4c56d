//! A position in a listing, and the mistakes that are found there.

use dxschema_diagnostic::{ParseError, did_you_mean, quoted};

use super::number::integer;
use crate::model::field::Vocabulary;

pub(super) type Result<T> = std::result::Result<T, ParseError>;

const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// Blanks and comments are skipped before each token. The end of a line is no blank.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn rest_of_line(&self) -> &'a str {
        self.rest().split(LINE_ENDS).next().unwrap_or_default()
    }

    /// The characters that come at once and pass a test.
    pub fn take(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.len() - rest.trim_start_matches(test).len();
        self.at += length;
        &rest[..length]
    }

    /// Skips blanks and comments, and gives the position after them.
    pub fn skip(&mut self) -> usize {
        if self.text.as_bytes().get(self.at).is_some_and(|&next| next.is_ascii_graphic() && next != b'/') {
            return self.at;
        }
        loop {
            self.take(|own| (own.is_whitespace() || own == '\u{FEFF}') && !LINE_ENDS.contains(&own));
            if self.rest().starts_with("//") {
                self.at += self.rest_of_line().len();
            } else if let Some(length) = self.rest().strip_prefix("/*").and_then(|comment| comment.find("*/")) {
                self.at += length + "/**/".len();
                continue;
            }
            return self.at;
        }
    }

    /// Also skips the ends of lines, and lines such as `#line 7`.
    pub fn skip_lines(&mut self) {
        loop {
            self.skip();
            if self.rest().starts_with('#') {
                self.at += self.rest_of_line().len();
            }
            if self.take(|own| LINE_ENDS.contains(&own)).is_empty() {
                return;
            }
        }
    }

    pub fn peek(&mut self) -> Option<char> {
        self.skip();
        self.rest().chars().next()
    }

    pub fn is_at_line_end(&mut self) -> bool {
        self.peek().is_none_or(|next| LINE_ENDS.contains(&next))
    }

    /// Takes `text` if it is next, whatever its case and its spacing, and is not just the start of a longer word.
    pub fn eat(&mut self, text: &str) -> bool {
        self.skip();
        let mut ahead = *self;
        let mut previous = b' ';
        for wanted in text.bytes() {
            let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
            if !(is_in_word(previous) && is_in_word(wanted)) {
                ahead.skip();
            }
            previous = wanted;
            if wanted != b' ' {
                if !ahead.rest().as_bytes().first().is_some_and(|found| found.eq_ignore_ascii_case(&wanted)) {
                    return false;
                }
                ahead.at += 1;
            }
        }
        if previous.is_ascii_alphanumeric() && ahead.rest().starts_with(|next: char| next.is_ascii_alphabetic()) {
            return false;
        }
        *self = ahead;
        true
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{}`", text.trim()))) }
    }

    pub fn identifier(&mut self) -> &'a str {
        self.skip();
        self.take(|own| own.is_ascii_alphanumeric() || own == '_')
    }

    /// An error for whatever is next, where `wanted` should be.
    pub fn unexpected(&self, wanted: &str) -> ParseError {
        let mut ahead = *self;
        if ahead.is_at_line_end() {
            return ParseError::new(self.at..self.at, format!("expected {wanted}, but the line ends"));
        }
        let start = ahead.at;
        if ahead.identifier().is_empty() {
            ahead.at += ahead.rest().chars().next().map_or(0, char::len_utf8);
        }
        ParseError::new(
            start..ahead.at,
            format!("expected {wanted}, but found {}", quoted(&self.text[start..ahead.at])),
        )
    }

    /// A number of any form, which `read` gives the value of.
    pub fn number<T>(&mut self, wanted: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let (start, mut ahead) = (self.skip(), *self);
        let is_part = |own: char| own.is_ascii_alphanumeric() || own == '.' || own == '#';
        ahead.at += usize::from(ahead.rest().starts_with(['-', '+']));
        let digits = ahead.take(is_part);
        if digits.ends_with(['e', 'E']) && !digits.contains(['x', 'X']) && ahead.rest().starts_with(['-', '+']) {
            ahead.at += 1;
            ahead.take(is_part);
        }
        if !digits.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return Err(self.unexpected(wanted));
        }
        *self = ahead;
        let text = &self.text[start..self.at];
        read(text).ok_or_else(|| ParseError::new(start..self.at, format!("{} is not {wanted}", quoted(text))))
    }

    pub fn integer(&mut self) -> Result<u32> {
        self.number("an integer of 32 bits", integer)
    }

    /// The value of the longest of some words that is next, or else a number.
    pub fn word(&mut self, vocabulary: Vocabulary) -> Option<u32> {
        self.skip();
        let after = |(value, word): (u32, &str)| {
            let mut ahead = *self;
            (ahead.eat(word) && !ahead.rest().starts_with(|next: char| next.is_ascii_digit()))
                .then_some((ahead.at, value))
        };
        let number = || {
            let mut ahead = *self;
            ahead.integer().ok().map(|value| (ahead.at, value))
        };
        let (end, value) = vocabulary.words().filter_map(after).max().or_else(number)?;
        self.at = end;
        Some(value)
    }

    pub fn expect_word(&mut self, vocabulary: Vocabulary, wanted: &str) -> Result<u32> {
        self.word(vocabulary).ok_or_else(|| {
            let words = || vocabulary.words().map(|(_, word)| word);
            let listed = || format!("it is one of {}", words().map(quoted).collect::<Vec<_>>().join(", "));
            let mut ahead = *self;
            self.unexpected(wanted).with_help(did_you_mean(ahead.identifier(), words()).unwrap_or_else(listed))
        })
    }

    /// Items with commas between, up to `end`. They may take several lines if that is a brace.
    pub fn items<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let skip = |cursor: &mut Self| {
            if end == "}" {
                cursor.skip_lines()
            }
        };
        let mut items = Vec::new();
        loop {
            skip(self);
            if self.eat(end) {
                return Ok(items);
            }
            if !items.is_empty() && !self.eat(",") {
                return Err(self.unexpected(&format!("`,` or `{end}`")));
            }
            skip(self);
            items.push(item(self)?);
        }
    }
}
