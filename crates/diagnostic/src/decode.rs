//! The one way from a file's bytes to its text.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// A file that has bytes which are no character of its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} is neither UTF-8 nor UTF-16; save the file in one of those")]
pub struct NotText {
    /// The line of the first, from 1.
    pub line: usize,
}

/// The text of a file in UTF-8 or UTF-16, without its byte-order mark and the NUL that ends a saved blob.
///
/// ```
/// use dxschema_diagnostic::{NotText, decode};
///
/// for saved in [&b"a\n"[..], b"\xEF\xBB\xBFa\n", b"\xFF\xFEa\0\n\0", b"a\0\n\0", b"\0a\0\n", b"a\n\0"] {
///     assert_eq!(decode(saved).as_deref(), Ok("a\n"));
/// }
/// assert_eq!(decode(b"a\ncaf\xE9"), Err(NotText { line: 2 }));
/// ```
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    match decoded(bytes) {
        (text, false) => Ok(text),
        (text, true) => {
            Err(NotText { line: text.split('\n').take_while(|line| !line.contains('\u{fffd}')).count() + 1 })
        }
    }
}

/// Like [`decode`], with U+FFFD for what is no character. It suits source code, whose comments may be in any code page.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    decoded(bytes).0
}

fn decoded(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    // A byte-order mark overrides this. Without one, UTF-16 shows in the zeros beside its first characters.
    let encoding = match bytes {
        [1..=0x7F, 0, 1..=0x7F, 0, ..] => UTF_16LE,
        [0, 1..=0x7F, 0, 1..=0x7F, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (mut text, _, has_errors) = encoding.decode(bytes);
    match &mut text {
        Cow::Borrowed(text) => *text = text.trim_end_matches('\0'),
        Cow::Owned(text) => text.truncate(text.trim_end_matches('\0').len()),
    }
    (text, has_errors)
}
