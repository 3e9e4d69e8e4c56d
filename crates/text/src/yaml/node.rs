//! A YAML value that knows its place in the text.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::mistake::{Mistake, Place, Result};

#[derive(Clone, Debug)]
pub struct Node {
    pub place: Place,
    pub content: Content,
}

/// Collections are shared, so that an alias costs nothing until it is read.
#[derive(Clone, Debug)]
pub enum Content {
    /// A scalar without quotes. What it means depends on the field that it is given to.
    Plain(String),
    Quoted(String),
    List(Rc<Vec<Node>>),
    /// A list of numbers that was read ahead of the parser.
    Bytes(Rc<Vec<u8>>),
    /// Keys, which are scalars and differ, with their values.
    Mapping(Rc<Vec<(Node, Node)>>),
}

impl Node {
    pub fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.place, message)
    }

    /// The mistake of not being `what`.
    pub fn expected(&self, what: &str) -> Mistake {
        let found = match &self.content {
            Content::Plain(text) if text.is_empty() => "nothing".to_owned(),
            Content::Plain(text) | Content::Quoted(text) => format!("`{text:.80}`"),
            Content::List(_) | Content::Bytes(_) => "a list".to_owned(),
            Content::Mapping(_) => "a mapping".to_owned(),
        };
        self.mistake(format!("expected {what}, found {found}"))
    }

    /// The mistake of being a key that is not among `keys`.
    pub fn unknown_key(&self, keys: &[&str]) -> Mistake {
        let key = self.scalar().unwrap_or_default();
        self.mistake(format!("unknown key `{key:.80}`")).with_choices(key, keys)
    }

    /// The mistake of being none of `names`.
    pub fn unknown_name(&self, names: &[&str]) -> Mistake {
        match self.scalar().filter(|name| !name.is_empty()) {
            Some(name) => self.mistake(format!("unknown name `{name:.80}`")).with_choices(name, names),
            None => self.expected("a name").with_choices("", names),
        }
    }

    pub fn scalar(&self) -> Option<&str> {
        match &self.content {
            Content::Plain(text) | Content::Quoted(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(&self.content, Content::Plain(text) if matches!(&**text, "" | "~" | "null" | "Null" | "NULL"))
    }

    pub fn text(&self) -> Result<&str> {
        self.scalar().ok_or_else(|| self.expected("text"))
    }

    /// Its elements. A null has none.
    pub fn list(&self) -> Result<&[Node]> {
        match &self.content {
            Content::List(elements) => Ok(elements),
            _ if self.is_null() => Ok(&[]),
            _ => Err(self.expected("a list")),
        }
    }

    /// Its keys and values. A null has none.
    pub fn entries(&self) -> Result<&[(Node, Node)]> {
        match &self.content {
            Content::Mapping(entries) => Ok(entries),
            _ if self.is_null() => Ok(&[]),
            _ => Err(self.expected("keys with values")),
        }
    }

    /// The key and the value under `key`, if it is a mapping that has one.
    pub fn entry(&self, key: &str) -> Option<&(Node, Node)> {
        let Content::Mapping(entries) = &self.content else { return None };
        entries.iter().find(|(found, _)| found.scalar() == Some(key))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|(_, value)| value)
    }

    /// The value of each of `keys`, which are the only ones that it may have.
    pub fn values<const N: usize>(&self, keys: [&str; N]) -> Result<[Option<&Node>; N]> {
        match self.entries()?.iter().find(|(key, _)| !keys.contains(&key.scalar().unwrap_or_default())) {
            Some((key, _)) => Err(key.unknown_key(&keys)),
            None => Ok(keys.map(|key| self.get(key))),
        }
    }

    /// The place nearest to a path such as `elements[2].name`. Steps that the document lacks, because they are left
    /// out or only group fields in the schema, are passed over.
    pub fn place_of(&self, path: &str) -> Place {
        let (mut node, mut place) = (self, self.place);
        for step in path.split(['.', '[']) {
            if let Some((key, value)) = node.entry(step) {
                (node, place) = (value, if value.scalar().is_some() { value.place } else { key.place });
            } else if let Some(index) = step.strip_suffix(']').and_then(|index| index.parse::<usize>().ok())
                && let Some(element) = node.list().ok().and_then(|list| list.get(index))
            {
                (node, place) = (element, element.place);
            }
        }
        place
    }

    /// An integer in decimal, or after `0x`, `0o` or `0b`. As in C, a leading zero also means octal.
    pub fn integer(&self, range: RangeInclusive<i128>) -> Result<i128> {
        let text = self.scalar().unwrap_or_default();
        let (sign, unsigned) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        let (radix, digits) = match unsigned.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
            [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
            [b'0', b'o', ..] => (8, &unsigned[2..]),
            [b'0', _, ..] => (8, unsigned),
            _ => (10, unsigned),
        };
        let value = u64::from_str_radix(digits, radix).map(|value| sign * i128::from(value));
        let value = value.ok().filter(|value| range.contains(value));
        value.ok_or_else(|| self.expected(&format!("a whole number from {} to {}", range.start(), range.end())))
    }

    /// A truth value in any spelling of YAML 1.1.
    pub fn boolean(&self) -> Result<bool> {
        let is_among = |words: [&str; 4]| {
            words.iter().any(|word| self.scalar().is_some_and(|text| word.eq_ignore_ascii_case(text)))
        };
        match (is_among(["true", "yes", "on", "y"]), is_among(["false", "no", "off", "n"])) {
            (false, false) => Err(self.expected("`true` or `false`")),
            (value, _) => Ok(value),
        }
    }

    /// A number with a fraction. Infinity and NaN may be spelt as in YAML or as in C.
    pub fn float<T: std::str::FromStr>(&self) -> Result<T> {
        let text = self.scalar().unwrap_or_default().to_ascii_lowercase();
        text.replace(".inf", "inf").replace(".nan", "nan").parse().map_err(|_| self.expected("a number"))
    }
}
