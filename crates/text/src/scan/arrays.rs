//! Reads the arrays of numbers in C source.

use encoding_rs::{Encoding, UTF_8};

/// How far before its brace an array's name is looked for.
const LONGEST_DECLARATION: usize = 512;
/// No array that is shorter than a container's header matters.
const SHORTEST: usize = 32;

/// The name and bytes of each array. One with a number above 255 holds 32-bit words.
///
/// Nothing between the arrays is read as C: the compilers put a listing there, under `#if 0`, and an archive anything.
pub fn read(file: &[u8]) -> Vec<(String, Vec<u8>)> {
    // Only UTF-16 needs decoding, and a large archive is better not copied.
    let decoded = Encoding::for_bom(file).map(|_| UTF_8.decode(file).0);
    let text = decoded.as_deref().map_or(file, str::as_bytes);
    let (mut arrays, mut rest) = (Vec::new(), text);
    while let Some(brace) = rest.iter().position(|&byte| byte == b'{') {
        let before = &text[..text.len() - rest.len() + brace];
        rest = &rest[brace + 1..];
        if let Some(bytes) = elements(&mut rest).filter(|bytes| bytes.len() >= SHORTEST) {
            arrays.push((name_at_end(&before[before.len().saturating_sub(LONGEST_DECLARATION)..]), bytes));
        }
    }
    arrays
}

/// Reads up to the closing brace, or to whatever is no element.
fn elements(text: &mut &[u8]) -> Option<Vec<u8>> {
    let (mut bytes, mut width) = (Vec::new(), 1);
    loop {
        skip_blanks(text);
        if text.starts_with(b"}") {
            return Some(bytes);
        }
        let number = number(text)?;
        if width == 1 && !(-128..=255).contains(&number) {
            width = 4;
            bytes = bytes.into_iter().flat_map(|earlier| u32::from(earlier).to_le_bytes()).collect();
        }
        bytes.extend_from_slice(&number.to_le_bytes()[..width]);
        skip_blanks(text);
        *text = text.strip_prefix(b",").or(text.starts_with(b"}").then_some(*text))?;
    }
}

fn number(text: &mut &[u8]) -> Option<i64> {
    let (sign, unsigned) = text.strip_prefix(b"-").map_or((1, *text), |rest| (-1, rest));
    let (word, rest) = unsigned.split_at(unsigned.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count());
    *text = rest;
    let word = str::from_utf8(word).ok()?.trim_end_matches(['u', 'U', 'l', 'L']);
    let (radix, digits) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &word[2..]),
        [b'0', ..] => (8, word),
        _ => (10, word),
    };
    u32::from_str_radix(digits, radix).ok().map(|number| sign * i64::from(number))
}

/// Skips white space, comments, and the backslashes that continue a macro.
fn skip_blanks(text: &mut &[u8]) {
    let after = |text: &[u8], end: &[u8]| text.windows(end.len()).position(|it| it == end).map(|at| at + end.len());
    loop {
        let skipped = match text {
            [b'/', b'/', rest @ ..] => rest.iter().position(|byte| b"\r\n".contains(byte)).map(|length| 2 + length),
            [b'/', b'*', rest @ ..] => after(rest, b"*/").map(|length| 2 + length),
            [first, ..] if first.is_ascii_whitespace() || *first == b'\\' => Some(1),
            _ => return,
        };
        *text = &text[skipped.unwrap_or(text.len())..];
    }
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
