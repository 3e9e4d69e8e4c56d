//! Formats text during constant evaluation, for `panic!("{}", message.as_str())` in generated code.

use core::fmt;

const CAPACITY: usize = 1024;

/// Text that is built in a `const fn`. What does not fit in 1,024 bytes is cut off.
#[derive(Clone, Copy)]
#[must_use]
pub struct Message {
    bytes: [u8; CAPACITY],
    length: usize,
}

impl Message {
    /// A message that starts with `text`.
    pub const fn new(text: &str) -> Self {
        Self { bytes: [0; CAPACITY], length: 0 }.text(text)
    }

    /// Appends text.
    pub const fn text(mut self, text: &str) -> Self {
        let room = CAPACITY - self.length;
        let mut length = if text.len() < room { text.len() } else { room };
        while !text.is_char_boundary(length) {
            length -= 1;
        }
        let free = self.bytes.split_at_mut(self.length).1;
        free.split_at_mut(length).0.copy_from_slice(text.as_bytes().split_at(length).0);
        self.length += length;
        self
    }

    /// Appends a name in backticks. A long one is shortened, so that the rest of the message still fits.
    pub const fn name(self, name: &str) -> Self {
        let mut length = 200;
        if name.len() <= length {
            return self.text("`").text(name).text("`");
        }
        while !name.is_char_boundary(length) {
            length -= 1;
        }
        self.text("`").text(name.split_at(length).0).text("...`")
    }

    /// Appends a number in decimal.
    pub const fn number(self, number: u64) -> Self {
        let leading = if number < 10 { self } else { self.number(number / 10) };
        leading.text("0123456789".split_at((number % 10) as usize).1.split_at(1).0)
    }

    /// The text so far.
    pub const fn as_str(&self) -> &str {
        match core::str::from_utf8(self.bytes.split_at(self.length).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}
