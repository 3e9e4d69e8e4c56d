//! Keeps JSON safe for a terminal. JSON itself escapes only the controls of ASCII.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};

use serde_json::Value;

/// One document on one line.
pub fn line(value: &Value) -> String {
    escaped(&format!("{value}\n")).into_owned()
}

/// Passes on what `serde_json` writes, which comes in whole characters.
pub struct Escaping<W>(pub W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(escaped(str::from_utf8(bytes).map_err(io::Error::other)?).as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// What is not ASCII can only stand in a string, where an escape means the same.
fn escaped(json: &str) -> Cow<'_, str> {
    if json.is_ascii() {
        return json.into();
    }
    let mut safe = String::with_capacity(json.len());
    for character in json.chars() {
        if character.is_ascii() || character.escape_debug().len() == 1 {
            safe.push(character);
        } else {
            character.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(safe, "\\u{unit:04x}"));
        }
    }
    safe.into()
}
