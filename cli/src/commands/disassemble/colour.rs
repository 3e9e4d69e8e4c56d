//! Colours a listing of either compiler.

use anstyle::{AnsiColor, Style};

use crate::text::{FAINT, GOOD, HEADING, NAME, paint};

const NUMBER: Style = AnsiColor::Magenta.on_default();

pub fn painted(listing: &str) -> String {
    let mut painted = String::with_capacity(2 * listing.len());
    for line in listing.split_inclusive('\n') {
        let (mut rest, mut is_first_word) = (line.trim_end_matches('\n'), true);
        while !rest.is_empty() {
            let (length, style) = token(rest, is_first_word);
            let (text, after) = rest.split_at(length);
            is_first_word &= style != Some(HEADING);
            painted += &style.map_or_else(|| text.to_owned(), |style| paint(style, text));
            rest = after;
        }
        painted.extend(line.ends_with('\n').then_some('\n'));
    }
    painted
}

/// The length and style of what `text` starts with. The first word of a line is its instruction or keyword.
fn token(text: &str, is_first_word: bool) -> (usize, Option<Style>) {
    let word = |from: usize| {
        let is_inside = |letter: char| letter.is_ascii_alphanumeric() || "._$".contains(letter);
        match text[from..].strip_prefix('"') {
            Some(quoted) => quoted.find('"').map_or(text.len(), |end| from + end + 2),
            None => text[from..].find(|letter| !is_inside(letter)).map_or(text.len(), |end| from + end),
        }
    };
    match text.as_bytes() {
        [b';', ..] | [b'/', b'/', ..] => (text.len(), Some(FAINT)),
        [b'@', ..] => (word(1), Some(NAME)),
        [b'"', ..] => (word(0), Some(GOOD)),
        [b'!', b'"', ..] => (word(1), Some(GOOD)),
        [b'%' | b'!' | b'#', ..] => (word(1), None),
        [b'0'..=b'9', ..] => (word(0), Some(NUMBER)),
        [b'a'..=b'z' | b'A'..=b'Z', ..] => (word(0), is_first_word.then_some(HEADING)),
        _ => (text.chars().next().map_or(0, char::len_utf8), None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_colour_is_added() {
        let line = "  %1 = call i32 @\"a;é\"(i32 7)  ; Load(é)\nret\n";
        let painted = painted(line);
        assert_eq!(crate::text::unstyled(&painted), line);
        for (style, text) in
            [(HEADING, "call"), (NAME, "@\"a;é\""), (NUMBER, "7"), (FAINT, "; Load(é)"), (HEADING, "ret")]
        {
            assert!(painted.contains(&paint(style, text)), "{text} in {painted:?}");
        }
    }
}
