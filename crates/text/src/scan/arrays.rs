//! Reads the arrays of numbers in C source, piece by piece.
//!
//! Nothing between the arrays is read as C: the compilers put a listing there, under `#if 0`, and an archive anything.

use encoding_rs::{Decoder, Encoding, UTF_8};

/// How far before its brace an array's name is looked for.
const LONGEST_DECLARATION: usize = 512;
const LONGEST_NUMBER: usize = 64;
/// No array that is shorter than a container's header matters.
const SHORTEST: usize = 32;

pub struct Array {
    pub name: String,
    /// One with a number above 255 holds 32-bit words.
    pub bytes: Vec<u8>,
    /// Whether it goes on past the limit.
    pub is_cut: bool,
}

pub struct Arrays {
    limit: usize,
    /// Only UTF-16 needs decoding. The outer `None` is for a text that has not started.
    decoder: Option<Option<Decoder>>,
    /// The end of the text so far, and then the piece that is being read.
    text: Vec<u8>,
    /// The array that has started, with the place of its brace in `text` as long as it has no name.
    open: Option<(Elements, Option<usize>)>,
}

impl Arrays {
    /// For arrays of at most `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self { limit, decoder: None, text: Vec::new(), open: None }
    }

    /// Reads the next piece of the file, and gives the arrays that end in it.
    pub fn push(&mut self, piece: &[u8], is_last: bool) -> Vec<Array> {
        let (mut at, mut ended) = (self.text.len(), Vec::new());
        self.append(piece, is_last);
        let name = |brace: usize| name_at_end(&self.text[brace.saturating_sub(LONGEST_DECLARATION)..brace]);
        while at < self.text.len() {
            let Some((elements, brace)) = &mut self.open else {
                let Some(skipped) = self.text[at..].iter().position(|&byte| byte == b'{') else { break };
                self.open = Some((Elements::default(), Some(at + skipped)));
                at += skipped + 1;
                continue;
            };
            match elements.push(self.text[at], self.limit) {
                Some(false) => at += 1,
                Some(true) if elements.bytes.len() >= SHORTEST => {
                    let Elements { name: known, bytes, is_cut, .. } = std::mem::take(elements);
                    ended.push(Array { name: brace.map_or(known, name), bytes, is_cut });
                    self.open = None;
                }
                _ => self.open = None,
            }
        }
        if let Some((elements, brace)) = &mut self.open
            && let Some(brace) = brace.take()
        {
            elements.name = name(brace);
        }
        self.text.drain(..self.text.len().saturating_sub(LONGEST_DECLARATION));
        ended
    }

    fn append(&mut self, piece: &[u8], is_last: bool) {
        let encoding = || Encoding::for_bom(piece).map(|(encoding, _)| encoding).filter(|&encoding| encoding != UTF_8);
        match self.decoder.get_or_insert_with(|| encoding().map(Encoding::new_decoder)) {
            Some(decoder) => {
                let mut decoded = String::with_capacity(decoder.max_utf8_buffer_length(piece.len()).unwrap_or(0));
                let _ = decoder.decode_to_string(piece, &mut decoded, is_last);
                self.text.extend_from_slice(decoded.as_bytes());
            }
            None => self.text.extend_from_slice(piece),
        }
    }
}

/// What lies between an array's braces.
#[derive(Default)]
struct Elements {
    name: String,
    bytes: Vec<u8>,
    has_words: bool,
    is_cut: bool,
    /// The number that is being read.
    number: Vec<u8>,
    needs_comma: bool,
    comment: Comment,
}

#[derive(Clone, Copy, Default)]
enum Comment {
    #[default]
    None,
    AfterSlash,
    Line,
    Block,
    BlockAfterStar,
}

impl Elements {
    /// Whether `byte` ends the array. `None` if it shows that this is no array of numbers.
    fn push(&mut self, byte: u8, limit: usize) -> Option<bool> {
        self.comment = match (self.comment, byte) {
            (Comment::None, _) => return self.push_code(byte, limit),
            (Comment::Line, b'\r' | b'\n') | (Comment::BlockAfterStar, b'/') => Comment::None,
            (Comment::AfterSlash, b'/') | (Comment::Line, _) => Comment::Line,
            (Comment::AfterSlash, b'*') => Comment::Block,
            (Comment::AfterSlash, _) => return None,
            (_, b'*') => Comment::BlockAfterStar,
            _ => Comment::Block,
        };
        Some(false)
    }

    fn push_code(&mut self, byte: u8, limit: usize) -> Option<bool> {
        if byte.is_ascii_alphanumeric() || (byte == b'-' && self.number.is_empty()) {
            self.number.push(byte);
            return (!self.needs_comma && self.number.len() <= LONGEST_NUMBER).then_some(false);
        }
        if !self.number.is_empty() {
            self.add(number(&self.number)?, limit);
        }
        match byte {
            b',' if self.needs_comma => self.needs_comma = false,
            b'/' => self.comment = Comment::AfterSlash,
            // A backslash continues a macro.
            _ if byte.is_ascii_whitespace() || byte == b'\\' => {}
            _ => return (byte == b'}').then_some(true),
        }
        Some(false)
    }

    fn add(&mut self, number: i64, limit: usize) {
        if !self.has_words && !(-128..=255).contains(&number) {
            self.has_words = true;
            self.bytes = self.bytes.iter().flat_map(|&earlier| u32::from(earlier).to_le_bytes()).take(limit).collect();
        }
        self.is_cut = self.bytes.len() >= limit;
        if !self.is_cut {
            self.bytes.extend_from_slice(&number.to_le_bytes()[..if self.has_words { 4 } else { 1 }]);
        }
        self.number.clear();
        self.needs_comma = true;
    }
}

fn number(text: &[u8]) -> Option<i64> {
    let (sign, word) = text.strip_prefix(b"-").map_or((1, text), |rest| (-1, rest));
    let word = str::from_utf8(word).ok()?.trim_end_matches(['u', 'U', 'l', 'L']);
    let (radix, digits) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &word[2..]),
        [b'0', ..] => (8, word),
        _ => (10, word),
    };
    u32::from_str_radix(digits, radix).ok().map(|number| sign * i64::from(number))
}

/// The name that `declaration` gives to the array that follows it.
fn name_at_end(declaration: &[u8]) -> String {
    let declaration = String::from_utf8_lossy(declaration);
    let statement = declaration.rsplit(';').next().unwrap_or_default();
    let declarator = statement.rsplit_once('=').map_or(statement, |(declarator, _)| declarator);
    let declarator = declarator.rsplit_once('[').map_or(declarator, |(name, _)| name);
    let mut words = declarator.rsplit(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    words.find(|word| !word.is_empty()).unwrap_or_default().to_owned()
}
