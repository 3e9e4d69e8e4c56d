//! What dxschema's messages share: names that are safe to print, suggestions for misspellings, errors and excerpts.

#[cfg(feature = "decode")]
mod decode;
mod errors;
#[cfg(feature = "excerpt")]
mod excerpt;

#[cfg(feature = "decode")]
pub use decode::{NotText, decode, decode_lossy};
pub use errors::ParseError;
#[cfg(feature = "excerpt")]
#[doc(hidden)]
pub use excerpt::{Excerpt, Place};

/// `text` with all that a terminal would obey or hide escaped. Every name from a file passes through here.
///
/// ```
/// assert_eq!(dxschema_diagnostic::printable("it's \u{1b}[2J\u{202e}é"), r"it's \u{1b}[2J\u{202e}é");
/// ```
#[doc(hidden)]
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            ' '..='~' => safe.push(character),
            _ => safe.extend(character.escape_debug()),
        }
    }
    safe
}

/// The line that a byte of `text` is on, from 1.
///
/// ```
/// assert_eq!([0, 1, 2, 9].map(|at| dxschema_diagnostic::line_at("a\nb", at)), [1, 1, 2, 2]);
/// ```
#[doc(hidden)]
pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// `name` in backquotes. A long one is cut, since many messages may repeat it.
///
/// ```
/// assert_eq!(dxschema_diagnostic::quoted("Frame"), "`Frame`");
/// assert!(dxschema_diagnostic::quoted("a".repeat(99)).ends_with("a…`"));
/// ```
#[doc(hidden)]
pub fn quoted(name: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 80;
    let name = name.as_ref();
    // No character has more than four bytes.
    let start = String::from_utf8_lossy(&name[..name.len().min(4 * LONGEST + 1)]);
    match start.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}…`", &start[..end]),
        None => format!("`{start}`"),
    }
}

/// The choice that `found` may be a misspelling of, or its start or end, whatever its case.
///
/// ```
/// use dxschema_diagnostic::nearest;
///
/// assert_eq!(nearest("doubels", ["Doubles", "WaveOps"]), Some("Doubles"));
/// assert_eq!(nearest("raytrac", ["Raytracing_Tier_1_1", "WaveOps"]), Some("Raytracing_Tier_1_1"));
/// assert_eq!(nearest("mesh", ["Doubles", "WaveOps"]), None);
/// assert_eq!(nearest("q", ["x", "y"]), None);
/// ```
#[doc(hidden)]
pub fn nearest<'c>(found: &str, choices: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    // Comparing is quadratic, and nobody misspells a longer name.
    const LONGEST: usize = 100;
    const SHORTEST_PIECE: usize = 4;
    if found.len() > LONGEST {
        return None;
    }
    let found = found.to_lowercase();
    let most_edits = found.len().div_ceil(3).min(found.len().saturating_sub(1));
    let distance = |choice: &'c str| {
        let lowercase = choice.to_lowercase();
        let edits = strsim::osa_distance(&found, &lowercase);
        let is_piece = found.len() >= SHORTEST_PIECE && (lowercase.starts_with(&found) || lowercase.ends_with(&found));
        (edits <= most_edits || is_piece).then_some((edits, choice))
    };
    choices
        .into_iter()
        .filter(|choice| choice.len() <= 2 * LONGEST)
        .filter_map(distance)
        .min()
        .map(|(_, choice)| choice)
}

/// `A`, `A or B`, `A, B or C`.
#[doc(hidden)]
pub fn one_of(choices: impl IntoIterator<Item = impl ToString>) -> String {
    let mut choices: Vec<String> = choices.into_iter().map(|choice| choice.to_string()).collect();
    let last = choices.pop().unwrap_or_default();
    if choices.is_empty() { last } else { format!("{} or {last}", choices.join(", ")) }
}

/// The help for a misspelling: "did you mean `x`?", with the [`nearest`] choice.
#[doc(hidden)]
pub fn did_you_mean<'c>(found: &str, choices: impl IntoIterator<Item = &'c str>) -> Option<String> {
    nearest(found, choices).map(|choice| format!("did you mean `{choice}`?"))
}
