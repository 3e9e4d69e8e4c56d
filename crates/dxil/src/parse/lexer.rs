//! Splits a listing into tokens. It never fails: what is no token is one of the kind `Invalid`.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword or a type such as `i32`.
    Word,
    /// `name:` or `"name":`.
    Label,
    /// `%name`, `%"name"` or `%1`.
    Local,
    Global,
    Comdat,
    /// `!name`. A `!` before anything else is punctuation.
    MetadataName,
    /// `#1`.
    Group,
    String,
    Integer,
    Float,
    Ellipsis,
    Punctuation(u8),
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub start: usize,
}

/// What a value, block or type is called.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name<'t> {
    Number(u32),
    Text(Cow<'t, [u8]>),
}

const fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_')
}

const fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

const NAME: [bool; 256] = crate::byte_set!(is_name_byte);
const WORD: [bool; 256] = crate::byte_set!(is_word_byte);

impl<'t> Token<'t> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    #[inline]
    pub fn is(&self, word: &str) -> bool {
        self.kind == Kind::Word && self.text == word
    }

    /// The bytes of a string, label or name, without its sigil, quotes and escapes.
    #[inline]
    pub fn bytes(&self) -> Cow<'t, [u8]> {
        let bytes = self.text.as_bytes();
        let bare = match self.kind {
            Kind::String => bytes,
            Kind::Label => &bytes[..bytes.len() - 1],
            _ => bytes.get(1..).unwrap_or_default(),
        };
        match bare {
            [b'"', inner @ .., b'"'] => unescape(inner),
            _ if self.kind == Kind::MetadataName => unescape(bare),
            _ => Cow::Borrowed(bare),
        }
    }

    /// The name in a token with a sigil. A number that is too large for anything to have stays so.
    #[inline]
    pub fn name(&self) -> Name<'t> {
        match self.text.as_bytes() {
            [_, b'0'..=b'9', ..] => Name::Number(self.text[1..].parse().unwrap_or(u32::MAX)),
            _ => Name::Text(self.bytes()),
        }
    }
}

/// `\\` is a backslash and `\41` a byte. Any other backslash stands for itself.
fn unescape(mut rest: &[u8]) -> Cow<'_, [u8]> {
    if !rest.contains(&b'\\') {
        return Cow::Borrowed(rest);
    }
    let mut bytes = Vec::with_capacity(rest.len());
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    loop {
        let (byte, length) = match *rest {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (digit(high) << 4 | digit(low), 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

#[derive(Clone)]
pub(super) struct Lexer<'t> {
    source: &'t str,
    at: usize,
}

impl<'t> Lexer<'t> {
    pub fn new(source: &'t str) -> Self {
        Self { source, at: if source.starts_with('\u{FEFF}') { '\u{FEFF}'.len_utf8() } else { 0 } }
    }

    #[inline(never)]
    pub fn next(&mut self) -> Token<'t> {
        let mut start = self.at;
        loop {
            start = self.skip(start, |byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | 0));
            if self.byte(start) != Some(b';') {
                break;
            }
            let rest = &self.source.as_bytes()[start..];
            start += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        }
        let (kind, end) = self.scan(start);
        self.at = end;
        Token { kind, text: &self.source[start..end], start }
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> Option<u8> {
        self.source.as_bytes().get(at).copied()
    }

    #[inline(always)]
    fn skip(&self, mut at: usize, test: impl Fn(u8) -> bool) -> usize {
        while self.byte(at).is_some_and(&test) {
            at += 1;
        }
        at
    }

    #[inline(always)]
    fn scan(&self, start: usize) -> (Kind, usize) {
        let (Some(first), next) = (self.byte(start), start + 1) else { return (Kind::End, start) };
        let (is_name, is_digit) = (|byte: u8| NAME[usize::from(byte)], |byte: u8| byte.is_ascii_digit());
        match first {
            b',' | b'(' | b')' | b'=' | b'{' | b'}' | b'[' | b']' | b'<' | b'>' | b'*' | b'|' => {
                (Kind::Punctuation(first), next)
            }
            b'%' | b'@' => self.named(if first == b'%' { Kind::Local } else { Kind::Global }, next),
            b'!' => match self.byte(next) {
                Some(byte) if is_name(byte) && !is_digit(byte) || byte == b'\\' => {
                    (Kind::MetadataName, self.skip(next, |byte| is_name(byte) || byte == b'\\'))
                }
                _ => (Kind::Punctuation(first), next),
            },
            b'#' if self.byte(next).is_some_and(is_digit) => (Kind::Group, self.skip(next, is_digit)),
            b'"' => match self.quoted(Kind::String, start) {
                (Kind::String, end) if self.byte(end) == Some(b':') => (Kind::Label, end + 1),
                other => other,
            },
            _ if is_name(first) || first == b'+' => {
                let word = self.skip(start, |byte| WORD[usize::from(byte)]);
                let name = self.skip(word, is_name);
                match first {
                    _ if self.byte(name) == Some(b':') && name > start => (Kind::Label, name + 1),
                    b'0'..=b'9' | b'-' | b'+' => self.number(start),
                    b'$' => self.named(Kind::Comdat, next),
                    b'.' if self.source[start..].starts_with("...") => (Kind::Ellipsis, start + 3),
                    b'.' => (Kind::Invalid, name),
                    _ => (Kind::Word, word),
                }
            }
            _ => (Kind::Invalid, start + self.source[start..].chars().next().map_or(1, char::len_utf8)),
        }
    }

    /// What follows a sigil.
    #[inline(always)]
    fn named(&self, kind: Kind, at: usize) -> (Kind, usize) {
        match self.byte(at) {
            Some(b'0'..=b'9') if kind != Kind::Comdat => (kind, self.skip(at, |byte| byte.is_ascii_digit())),
            Some(b'"') => self.quoted(kind, at),
            Some(byte) if NAME[usize::from(byte)] => (kind, self.skip(at, |byte| NAME[usize::from(byte)])),
            _ => (Kind::Invalid, at),
        }
    }

    fn quoted(&self, kind: Kind, quote: usize) -> (Kind, usize) {
        let inside = &self.source.as_bytes()[quote + 1..];
        memchr::memchr(b'"', inside).map_or((Kind::Invalid, quote + 1), |length| (kind, quote + length + 2))
    }

    #[inline(always)]
    fn number(&self, start: usize) -> (Kind, usize) {
        let is_digit = |byte: u8| byte.is_ascii_digit();
        let after_sign = |at: usize| at + usize::from(matches!(self.byte(at), Some(b'-' | b'+')));
        let whole = self.skip(after_sign(start), is_digit);
        match self.byte(whole) {
            _ if whole == after_sign(start) => (Kind::Invalid, whole),
            Some(b'x') if &self.source[start..whole] == "0" => {
                (Kind::Float, self.skip(whole, |byte| byte.is_ascii_alphanumeric()))
            }
            Some(b'.') => {
                let end = self.skip(whole + 1, is_digit);
                let has_exponent =
                    matches!(self.byte(end), Some(b'e' | b'E')) && self.byte(after_sign(end + 1)).is_some_and(is_digit);
                (Kind::Float, if has_exponent { self.skip(after_sign(end + 1), is_digit) } else { end })
            }
            _ => (Kind::Integer, whole),
        }
    }
}
