//! Splits text into the tokens of C's preprocessor. Comments, white space and continued lines are dropped.
//!
//! The same tokens make up a root signature's text.

use std::borrow::Cow;

use super::{Error, Result, Span};

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// An identifier or keyword.
    Word,
    /// An integer or floating-point literal, with any suffix and without a sign.
    Number,
    /// Text in double or single quotes, with the quotes.
    Quoted,
    /// An operator, a bracket or any other character.
    Symbol,
}

/// A token.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token<'a> {
    /// What it is.
    pub kind: Kind,
    /// How it is spelled.
    pub text: Cow<'a, str>,
    /// Where it is.
    pub span: Span,
    /// Whether it is the first of its line.
    pub starts_line: bool,
    /// Whether white space or a comment comes before it.
    pub(crate) follows_space: bool,
    /// Its line, counted from 1.
    pub(crate) line: u32,
    /// Where its text is written, which for a token of an expansion is in the macro's definition. A token that the
    /// preprocessor makes is written nowhere.
    pub(crate) written_at: Option<u32>,
}

impl<'a> Token<'a> {
    /// A token that the preprocessor makes in the place of this one.
    pub(crate) fn respelled<'b>(&self, kind: Kind, text: impl Into<Cow<'b, str>>) -> Token<'b> {
        let Self { span, follows_space, line, .. } = *self;
        Token { kind, text: text.into(), span, starts_line: false, follows_space, line, written_at: None }
    }

    /// This token of a macro's definition, where `call` uses the macro.
    pub(crate) fn expanded_at(&self, call: &Token<'_>) -> Token<'a> {
        Token { span: call.span, line: call.line, ..self.clone() }
    }
}

const LONG_SYMBOLS: [&str; 11] = ["...", "::", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "##"];

pub(crate) const MAX_TOKENS: usize = 4 << 20;

/// A short alias can make any number of declarations copy one name.
const MAX_NAME_LENGTH: usize = 1024;

/// The tokens of `source`. It fails only on a comment whose end is missing or in doubt, on a name of more than 1,024 bytes, and
/// past 4,194,304 tokens.
pub fn tokens(source: &str) -> Result<Vec<Token<'_>>> {
    tokens_from(source, 0)
}

/// The tokens of a file whose spans begin at `start`.
pub(crate) fn tokens_from(source: &str, start: usize) -> Result<Vec<Token<'_>>> {
    let (mut tokens, mut at, mut starts_line) = (Vec::new(), 0, true);
    let (mut line, mut counted, mut follows_space) = (1, 0, false);
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let span = |length: usize| Span { start: start + at, end: start + at + length };
        if let Some(length) = continuation(rest) {
            at += length;
        } else if first.is_whitespace() || first == '\u{feff}' {
            (at, starts_line, follows_space) = (at + first.len_utf8(), starts_line || is_line_end(first), true);
        } else if let Some(comment) = comment_length(rest) {
            (at, follows_space) = (at + comment.map_err(|error| error.at(span(2)))?, true);
        } else {
            let (kind, text, length) = spliced_token(rest, first);
            let span = span(length);
            if tokens.len() == MAX_TOKENS {
                return Err(too_many_tokens(span));
            }
            if kind == Kind::Word && text.len() > MAX_NAME_LENGTH {
                return Err(Error::limit(
                    span,
                    format!("this name is longer than the limit of {MAX_NAME_LENGTH} bytes"),
                ));
            }
            line += source[counted..at].bytes().filter(|&byte| byte == b'\n').count() as u32;
            let written_at = span.start.try_into().ok();
            tokens.push(Token { kind, text, span, starts_line, follows_space, line, written_at });
            (counted, at, starts_line, follows_space) = (at, at + length, false, false);
        }
    }
    Ok(tokens)
}

pub(crate) fn too_many_tokens(span: Span) -> Error {
    Error::limit(span, format!("the source has more than the limit of {MAX_TOKENS} tokens"))
}

/// The text of `tokens`, with one space wherever they were apart.
pub(crate) fn spell<'t, 'a: 't>(tokens: impl IntoIterator<Item = &'t Token<'a>>) -> String {
    tokens.into_iter().fold(String::new(), |text, token| {
        let gap = if token.follows_space && !text.is_empty() { " " } else { "" };
        text + gap + &token.text
    })
}

fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// The length of a backslash and the line end after it. Like DXC, this allows spaces between them.
pub(crate) fn continuation(text: &str) -> Option<usize> {
    let end = text.strip_prefix('\\')?.trim_start_matches([' ', '\t']);
    let next_line = end.strip_prefix("\r\n").or_else(|| end.strip_prefix(is_line_end))?;
    Some(text.len() - next_line.len())
}

/// `text` after any continued line ends.
fn past_continuations(mut text: &str) -> &str {
    while let Some(length) = continuation(text) {
        text = &text[length..];
    }
    text
}

/// The length of the comment that `text` starts with, if it does.
fn comment_length(text: &str) -> Option<Result<usize>> {
    let second = past_continuations(text.strip_prefix('/')?);
    let Some(content) = second.strip_prefix('*') else {
        return second.starts_with('/').then(|| line_comment_length(text));
    };
    let rest = content.match_indices('*').find_map(|(at, _)| past_continuations(&content[at + 1..]).strip_prefix('/'));
    let unclosed = || Error::new(Span::default(), "this comment is never closed");
    Some(rest.map(|rest| text.len() - rest.len()).ok_or_else(unclosed))
}

/// The bytes before the first line end that is not continued.
fn line_comment_length(text: &str) -> Result<usize> {
    let (mut at, mut has_stray_bytes) = (0, false);
    while let Some(next) = text[at..].chars().next().filter(|&next| !is_line_end(next)) {
        has_stray_bytes |= next == char::REPLACEMENT_CHARACTER;
        let length = continuation(&text[at..]);
        // In Shift JIS, GBK and Big5 the second byte of a character may be that of a backslash.
        if let Some(length) = length.filter(|_| has_stray_bytes && !text.as_bytes()[at - 1].is_ascii()) {
            let next_line = text[at + length..].trim_start_matches([' ', '\t']);
            if !next_line.is_empty() && !next_line.starts_with(is_line_end) && !next_line.starts_with("//") {
                let message = "this comment is not UTF-8, and whether it hides the next line depends on the code page";
                return Err(Error::new(Span::default(), message).with_help("save the file as UTF-8"));
            }
        }
        at += length.unwrap_or(next.len_utf8());
    }
    Ok(at)
}

/// The token that `text` starts with, which continued lines may split, and the bytes that it takes.
fn spliced_token(text: &str, first: char) -> (Kind, Cow<'_, str>, usize) {
    let (kind, length) = token(text, first);
    if kind == Kind::Quoted || continuation(&text[length..]).is_none() {
        return (kind, text[..length].into(), length);
    }
    // For each length of the joined text, that of the text that it comes from.
    let (mut joined, mut lengths, mut rest) = (String::new(), vec![0], text);
    let longest = if kind == Kind::Symbol { 3 } else { length.max(MAX_NAME_LENGTH + 1) };
    while let Some(next) = rest.chars().next().filter(|next| !next.is_whitespace() && joined.len() < longest) {
        joined.push(next);
        lengths.resize(joined.len() + 1, text.len() - rest.len() + next.len_utf8());
        rest = past_continuations(&rest[next.len_utf8()..]);
    }
    let (kind, length) = token(&joined, first);
    joined.truncate(length);
    (kind, joined.into(), lengths[length])
}

fn token(text: &str, first: char) -> (Kind, usize) {
    let length_while = |keep: &mut dyn FnMut(char) -> bool| text.find(|next| !keep(next)).unwrap_or(text.len());
    if text.strip_prefix('.').unwrap_or(text).starts_with(|next: char| next.is_ascii_digit()) {
        let (mut previous, is_hex) = (first, text.starts_with("0x") || text.starts_with("0X"));
        let mut is_in_number = |next| {
            let after_exponent = matches!(std::mem::replace(&mut previous, next), 'e' | 'E') && !is_hex;
            is_in_word(next) || next == '.' || after_exponent && matches!(next, '+' | '-')
        };
        (Kind::Number, length_while(&mut is_in_number))
    } else if is_in_word(first) {
        (Kind::Word, length_while(&mut is_in_word))
    } else if matches!(first, '"' | '\'') {
        (Kind::Quoted, quoted_length(text, first))
    } else {
        let long = LONG_SYMBOLS.iter().find(|symbol| text.starts_with(**symbol));
        (Kind::Symbol, long.map_or(first.len_utf8(), |symbol| symbol.len()))
    }
}

/// A quote that is never closed ends with its line, since prose under `#if 0` or `#error` may hold an apostrophe.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut at = 1;
    while let Some(next) = text[at..].chars().next().filter(|&next| !is_line_end(next)) {
        let escaped = text[at..].strip_prefix('\\').and_then(|rest| rest.chars().next()).map_or(0, char::len_utf8);
        at += continuation(&text[at..]).unwrap_or(next.len_utf8() + escaped);
        if next == quote {
            break;
        }
    }
    at
}
