//! Just enough of C++ to read lists of names and numbers.

use std::path::Path;

use anyhow::{Context, Result};

pub fn read(checkout: &Path, file: &str) -> Result<String> {
    let bytes = std::fs::read(checkout.join(file)).with_context(|| format!("cannot read {file} in the checkout"))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The text without its comments, and with one space for each run of spaces and line ends.
pub fn code(text: &str) -> String {
    let lines = text.lines().map(|line| line.split("//").next().unwrap_or(line));
    let joined = lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let mut pieces = joined.split("/*");
    let first = pieces.next().unwrap_or_default();
    pieces.fold(first.to_owned(), |code, piece| code + piece.split_once("*/").map_or("", |(_, after)| after))
}

/// What follows each occurrence of `start` that does not lie in the middle of a word.
pub fn after<'t>(text: &'t str, start: &str) -> Vec<&'t str> {
    let places = text.match_indices(start).filter(|&(at, _)| !text[..at].ends_with(is_letter));
    places.map(|(at, _)| &text[at + start.len()..]).collect()
}

/// What comes before the first `end`, or all.
pub fn until<'t>(text: &'t str, end: &str) -> &'t str {
    text.split(end).next().unwrap_or(text)
}

fn is_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The name or number that the text starts with.
pub fn word(text: &str) -> &str {
    text.trim_start().split(|letter| !is_letter(letter)).next().unwrap_or_default()
}

/// A literal, or one shifted by another.
pub fn number(text: &str) -> Option<u64> {
    if let Some((base, shift)) = text.split_once("<<") {
        return number(base)?.checked_shl(number(shift)?.try_into().ok()?);
    }
    let digits = text.trim_matches([' ', '(', ')']).trim_end_matches(['u', 'U', 'l', 'L']);
    digits.strip_prefix("0x").map_or(digits.parse().ok(), |digits| u64::from_str_radix(digits, 16).ok())
}

/// The members of an `enum class`, but for those that are computed from others.
pub fn enumeration(code: &str, name: &str) -> Vec<(String, u64)> {
    let own = after(code, "enum class ").into_iter().find(|rest| word(rest) == name);
    let body = own.and_then(|rest| until(rest, "}").split_once('{')).map_or("", |(_, body)| body);
    let mut next = Some(0);
    let member = |member: &str| {
        let value = member.split_once('=').map_or(next, |(_, value)| number(value));
        next = value.and_then(|value| value.checked_add(1));
        Some((word(member).to_owned(), value?))
    };
    body.split(',').filter(|member| !member.trim().is_empty()).filter_map(member).collect()
}

/// The number that four characters spell.
pub fn tag(letters: &str) -> Option<u64> {
    Some(u32::from_le_bytes(letters.as_bytes().try_into().ok()?).into())
}
