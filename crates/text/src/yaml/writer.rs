//! Writes YAML. Whatever comes from a file is an [`Item::Text`], which reads back as the same text in any YAML reader.

use std::fmt::Write;

use crate::terminal::printable;
use crate::words::hex_digits;

/// A value to write.
pub enum Item {
    /// A number or a name of our own, written as it is.
    Word(String),
    Text(String),
    /// Bytes: a string of hexadecimal digits, or for LLVM a list of numbers.
    Bytes(Vec<u8>),
    /// Words in brackets.
    Row(Vec<String>),
    List(Vec<Item>),
    Mapping(Vec<(&'static str, Item)>),
}

impl Item {
    pub fn word(value: impl ToString) -> Self {
        Self::Word(value.to_string())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Own,
    /// As obj2yaml, down to the spaces and line breaks, so that tests written for its output still match.
    Llvm,
}

const LLVM_KEY_WIDTH: usize = 16;
const LLVM_WRAP_COLUMN: usize = 70;
const WRAP_COLUMN: usize = 100;
const BYTES_PER_LINE: usize = 32;

/// Appends the value of a document, at the left margin.
pub fn write(out: &mut String, style: Style, item: &Item) {
    let indent = if matches!(item, Item::Mapping(_) | Item::List(_)) { 0 } else { 2 };
    Writer { out, style }.item(item, indent);
    out.push('\n');
}

struct Writer<'a> {
    out: &'a mut String,
    style: Style,
}

impl Writer<'_> {
    fn pad(&mut self, count: usize) {
        self.out.extend(std::iter::repeat_n(' ', count));
    }

    fn new_line(&mut self, indent: usize) {
        self.out.push('\n');
        self.pad(indent);
    }

    fn mapping(&mut self, entries: &[(&'static str, Item)], indent: usize) {
        for (position, (key, item)) in entries.iter().enumerate() {
            if position > 0 {
                self.new_line(indent);
            }
            self.out.push_str(key);
            self.out.push(':');
            match item {
                Item::List(items) if !items.is_empty() => self.new_line(indent + 2),
                Item::Mapping(entries) if !entries.is_empty() => self.new_line(indent + 2),
                _ if self.style == Style::Llvm => self.pad(LLVM_KEY_WIDTH.saturating_sub(key.len()).max(1)),
                _ => self.pad(1),
            }
            self.item(item, indent + 2);
        }
    }

    /// Writes `item` from where the text ends, and its further lines at `indent`.
    fn item(&mut self, item: &Item, indent: usize) {
        match item {
            Item::Word(word) => self.out.push_str(word),
            Item::Text(text) => self.text(text, indent),
            Item::Bytes(bytes) if self.style == Style::Own => self.hex_string(bytes, indent),
            Item::Bytes(bytes) => self.row(bytes, indent, |out, &byte| {
                out.push_str("0x");
                out.extend(
                    hex_digits(byte).into_iter().skip(usize::from(byte < 16)).map(|digit| digit.to_ascii_uppercase()),
                );
            }),
            Item::Row(words) => self.row(words, indent, |out, word| out.push_str(word)),
            Item::List(items) if items.is_empty() => self.out.push_str("[]"),
            Item::List(items) => {
                for (position, item) in items.iter().enumerate() {
                    if position > 0 {
                        self.new_line(indent);
                    }
                    self.out.push_str("- ");
                    self.item(item, indent + 2);
                }
            }
            Item::Mapping(entries) if entries.is_empty() => self.out.push_str("{}"),
            Item::Mapping(entries) => self.mapping(entries, indent),
        }
    }

    fn row<T>(&mut self, elements: &[T], indent: usize, write: impl Fn(&mut String, &T)) {
        let mut line_start = self.out.rfind('\n').map_or(0, |at| at + 1);
        let (open, close, wrap_column, indent) = match self.style {
            Style::Own => ("[", "]", WRAP_COLUMN.max(indent + 40), indent),
            Style::Llvm => ("[ ", " ]", LLVM_WRAP_COLUMN, self.out.len() - line_start + 2),
        };
        self.out.push_str(open);
        for (position, element) in elements.iter().enumerate() {
            if position > 0 {
                self.out.push_str(", ");
                if self.out.len() - line_start > wrap_column {
                    if self.style == Style::Own {
                        self.out.pop();
                    }
                    line_start = self.out.len() + 1;
                    self.new_line(indent);
                }
            }
            write(self.out, element);
        }
        self.out.push_str(close);
    }

    fn hex_string(&mut self, bytes: &[u8], indent: usize) {
        let is_short = bytes.len() <= BYTES_PER_LINE;
        self.out.push(if is_short { '\'' } else { '|' });
        for (position, &byte) in bytes.iter().enumerate() {
            if !is_short && position % BYTES_PER_LINE == 0 {
                self.new_line(indent);
            } else if !is_short && position % 4 == 0 {
                self.out.push(' ');
            }
            self.out.extend(hex_digits(byte));
        }
        if is_short {
            self.out.push('\'');
        }
    }

    fn text(&mut self, text: &str, indent: usize) {
        if can_be_plain(text) {
            self.out.push_str(text);
        } else if text.chars().all(is_visible) && !text.contains("[[") {
            let _ = write!(self.out, "'{}'", text.replace('\'', "''"));
        } else if self.style == Style::Own && can_be_block(text) {
            self.out.push_str(if text.ends_with('\n') { "|" } else { "|-" });
            for line in text.lines() {
                self.new_line(if line.is_empty() { 0 } else { indent });
                self.out.push_str(line);
            }
        } else {
            self.escaped(text);
        }
    }

    fn escaped(&mut self, text: &str) {
        self.out.push('"');
        for character in text.chars() {
            let _ = match character {
                '"' | '\\' | '\n' | '\r' | '\t' => write!(self.out, "{}", character.escape_default()),
                // yaml2obj takes `[[` for the start of a macro, even in quotes.
                '[' if self.out.ends_with('[') => self.out.write_str("\\x5b"),
                _ if is_visible(character) => self.out.write_char(character),
                '\0'..='\u{ffff}' => write!(self.out, "\\u{:04x}", u32::from(character)),
                _ => write!(self.out, "\\U{:08x}", u32::from(character)),
            };
        }
        self.out.push('"');
    }
}

fn is_visible(character: char) -> bool {
    let is_printable = || printable(character.encode_utf8(&mut [0; 4])).starts_with(character);
    matches!(character, ' '..='~') || !matches!(character, '\u{feff}' | '\u{fffe}' | '\u{ffff}') && is_printable()
}

/// Whether no version of YAML takes it for anything but text.
fn can_be_plain(text: &str) -> bool {
    const SPECIAL: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
        && !SPECIAL.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether it can stand line by line, and survive an editor that trims lines or changes their ends.
fn can_be_block(text: &str) -> bool {
    let is_safe = |line: &str| line.chars().all(|it| it == '\t' || is_visible(it)) && line.trim_end() == line;
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with("\n\n")
        && text.split('\n').all(is_safe)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::yaml::parse::Documents;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn text_reads_back_as_it_was(text in r#"(a|y|0|null|---|[-:#'"\\\[\]{}&*!|>~ \t\r\x00\x1b\x85é\u{2028}\u{feff}]|\n|\na|.){0,8}"#) {
            for style in [Style::Own, Style::Llvm] {
                let (mut out, item) = (String::new(), || Item::Text(text.clone()));
                write(&mut out, style, &Item::Mapping(vec![("one", item()), ("list", Item::List(vec![item(), item()]))]));
                let root = Documents::new(&out).unwrap().numbered(1).unwrap().root;
                let list = root.get("list").unwrap().list().unwrap();
                for node in [root.get("one").unwrap(), &list[0], &list[1]] {
                    prop_assert_eq!((node.scalar(), node.is_null()), (Some(&*text), false), "{}", out);
                }
            }
        }
    }
}
