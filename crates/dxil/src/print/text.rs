//! The growing text, and how words, numbers and names are spelled in it.

use std::ops::Range;

use super::TooLong;
use super::numbers::Numbers;
use crate::{FunctionId, Module};

pub(super) struct Text<'p> {
    pub module: &'p Module,
    pub numbers: &'p Numbers,
    /// The function whose blocks are meant.
    pub function: Option<FunctionId>,
    pub out: Vec<u8>,
    /// Once the text is longer, types, names and constants print as nothing, so that the rest ends quickly.
    limit: usize,
    /// Where each type, constant and function's name was first printed.
    caches: [Vec<Range<u32>>; 3],
}

/// What the text keeps a cache for.
#[derive(Clone, Copy)]
pub(super) enum Cached {
    Type,
    Constant,
    Function,
}

/// Whether a name needs no quotes for this byte.
const fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_')
}

impl<'p> Text<'p> {
    pub fn new(module: &'p Module, numbers: &'p Numbers, limit: usize, capacity: usize) -> Self {
        Self {
            module,
            numbers,
            function: None,
            out: Vec::with_capacity(capacity.min(limit)),
            limit,
            caches: Default::default(),
        }
    }

    /// For a text long enough that tables as large as the module pay.
    pub fn with_caches(mut self) -> Self {
        let module = self.module;
        self.caches =
            [module.types.len(), module.constants.len(), module.functions.len()].map(|count| vec![0..0; count]);
        self
    }

    pub fn finish(self) -> Result<String, TooLong> {
        if self.is_full() { Err(TooLong) } else { Ok(into_string(self.out)) }
    }

    pub fn finish_cut(mut self) -> String {
        if self.is_full() {
            self.out.truncate(self.limit);
            self.put("...");
        }
        into_string(self.out)
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.out.len() > self.limit
    }

    /// Prints something, or copies it from where it was printed before.
    #[inline]
    pub fn cached(&mut self, cache: Cached, index: usize, print: impl FnOnce(&mut Self)) {
        match self.caches[cache as usize].get(index) {
            _ if self.is_full() => {}
            Some(earlier) if earlier.end > 0 => {
                self.out.extend_from_within(earlier.start as usize..earlier.end as usize)
            }
            _ => {
                let start = self.out.len() as u32;
                print(self);
                if let Some(entry) = self.caches[cache as usize].get_mut(index) {
                    *entry = start..self.out.len() as u32;
                }
            }
        }
    }

    #[inline(always)]
    pub fn put(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// A space and a word, if there is one.
    #[inline]
    pub fn word_after(&mut self, word: Option<&str>) {
        if let Some(word) = word {
            self.put(" ");
            self.put(word);
        }
    }

    /// A word and a space, if there is one.
    #[inline]
    pub fn word_before(&mut self, word: Option<&str>) {
        if let Some(word) = word {
            self.put(word);
            self.put(" ");
        }
    }

    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer) {
        itoa::Buffer::new().format(number).bytes().for_each(|digit| self.out.push(digit));
    }

    /// The number that something without a name has.
    #[inline]
    pub fn slot(&mut self, sigil: &str, slot: Option<u32>) {
        match slot {
            Some(slot) => {
                self.put(sigil);
                self.number(slot);
            }
            None => self.put("<badref>"),
        }
    }

    /// The last `digits` hexadecimal digits of a number.
    pub fn hexadecimal(&mut self, number: u64, digits: u32) {
        self.out.extend((0..digits).rev().map(|digit| b"0123456789ABCDEF"[(number >> (digit * 4) & 15) as usize]));
    }

    /// Prints the items of a list with commas between them.
    #[inline]
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.put(", ");
            }
            print(self, item);
        }
    }

    /// Bytes, of which those that `keep` refuses become a backslash and two digits.
    #[inline]
    fn escaped(&mut self, bytes: &[u8], keep: impl Fn(u8) -> bool) {
        let mut rest = if self.is_full() { &[] } else { bytes };
        while let Some(at) = rest.iter().position(|&byte| !keep(byte)) {
            self.out.extend_from_slice(&rest[..at]);
            self.put("\\");
            self.hexadecimal(rest[at].into(), 2);
            rest = &rest[at + 1..];
        }
        self.out.extend_from_slice(rest);
    }

    pub fn quoted(&mut self, bytes: &[u8]) {
        self.put("\"");
        self.escaped(bytes, |byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\');
        self.put("\"");
    }

    /// The name of a value, block, structure or comdat, after its sigil.
    pub fn name(&mut self, sigil: &str, name: &[u8]) {
        const PLAIN: [bool; 256] = crate::byte_set!(is_plain);
        self.put(sigil);
        if self.is_full() {
        } else if name.first().is_some_and(|first| !first.is_ascii_digit())
            && name.iter().all(|&byte| PLAIN[usize::from(byte)])
        {
            self.out.extend_from_slice(name);
        } else {
            self.quoted(name);
        }
    }

    /// The name of a root or of a kind of attachment, which is never quoted.
    pub fn metadata_name(&mut self, name: &[u8]) {
        let Some((first, rest)) = name.split_at_checked(1) else { return self.put("!<empty name> ") };
        self.put("!");
        self.escaped(first, |byte| !byte.is_ascii_digit() && (is_plain(byte) || byte == b'$'));
        self.escaped(rest, |byte| is_plain(byte) || byte == b'$');
    }
}

/// Only a cut can leave half a character.
fn into_string(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
