//! Reads bitcode ahead of the parser. LLVM's form lists it byte by byte, which makes it nearly all of a document.

use std::collections::BTreeMap;

/// The bytes of each list that was taken out of a text, by its line.
pub type ByteLists = BTreeMap<u32, Vec<u8>>;

const KEY: &str = " DXIL:";

/// `text` with the bitcode lists emptied and every line in its place, if it has any.
///
/// What looks like such a list may be inside a string, so the parser must confirm each.
pub fn take_out(text: &str) -> Option<(String, ByteLists)> {
    let (mut shortened, mut lists, mut line) = (String::new(), ByteLists::new(), 1);
    let count_lines = |text: &str| text.bytes().filter(|&byte| byte == b'\n').count();
    let mut rest = text;
    while let Some(at) = rest.find(KEY) {
        let (before, after) = rest.split_at(at + KEY.len());
        let is_first_on_line = before[..at].trim_end_matches(' ').ends_with('\n');
        shortened.push_str(before);
        line += count_lines(before);
        rest = after;
        if let Some((bytes, length)) = read_list(after).filter(|_| is_first_on_line) {
            let breaks = count_lines(&after[..length]);
            lists.insert(line as u32, bytes);
            shortened.push_str(" []");
            shortened.extend(std::iter::repeat_n('\n', breaks));
            (line, rest) = (line + breaks, &after[length..]);
        }
    }
    (!lists.is_empty()).then(|| (shortened + rest, lists))
}

/// The bytes of a list such as `[ 0x42, 0xC ]` that starts `text` and ends a line, and the length of its text.
fn read_list(text: &str) -> Option<(Vec<u8>, usize)> {
    let digit = |character: &u8| char::from(*character).to_digit(16).map(|digit| digit as u8);
    let mut rest = text.strip_prefix(' ')?.trim_start_matches(' ').strip_prefix('[')?.as_bytes().trim_ascii_start();
    let mut bytes = Vec::new();
    while let [b'0', b'x', first, after @ ..] = rest {
        let (byte, after) = match after.first().and_then(digit) {
            Some(second) => (digit(first)? << 4 | second, &after[1..]),
            None => (digit(first)?, after),
        };
        bytes.push(byte);
        rest = match after.trim_ascii_start() {
            [b',', next @ ..] => next.trim_ascii_start(),
            end @ [b']', ..] => end,
            _ => return None,
        };
    }
    matches!(rest, [b']'] | [b']', b'\n', ..]).then(|| (bytes, text.len() - rest.len() + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_lists_of_bytes_are_taken_out() {
        let (text, lists) = take_out("a:\n  DXIL:  [ 0x42,\n    0xc, ]\nb:\n  DXIL: [0x0]").unwrap();
        assert_eq!(text, "a:\n  DXIL: []\n\nb:\n  DXIL: []");
        assert_eq!(lists, [(2, vec![0x42, 0xC]), (5, vec![0])].into());
        for list in ["[ 0x100 ]", "[ 0x1 0x2 ]", "[ 1 ]", "[ 0x1,, ]", "[ 0x1 ] x", "[ 0x1", "[ 0x1, # c\n ]"] {
            assert_eq!(take_out(&format!("a:\n  DXIL: {list}\n")), None, "{list}");
        }
    }
}
