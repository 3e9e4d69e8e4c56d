//! TOML values that know where they stand, and report a wrong type or an unknown key themselves.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::keys::Keys;
use crate::mistakes::{Mistakes, Span};

/// A TOML value that does not borrow its text.
pub enum Value {
    String(String),
    Integer(i128),
    Float(f64),
    Bool(bool),
    Array(Vec<(Value, Span)>),
    Table(Vec<Entry>),
    /// Something that no key takes, described for a message.
    Other(&'static str),
}

/// A key of a table, with its value.
pub struct Entry {
    key: String,
    key_span: Span,
    value: Value,
    span: Span,
}

impl Value {
    pub fn table(table: &DeTable<'_>, file: usize) -> Self {
        let entry = |(key, value): (&Spanned<toml::de::DeString<'_>>, &Spanned<DeValue<'_>>)| Entry {
            key: key.get_ref().to_string(),
            key_span: span_of(key, file),
            value: Self::new(value.get_ref(), file),
            span: span_of(value, file),
        };
        Self::Table(table.iter().map(entry).collect())
    }

    // The parser bounds the depth.
    fn new(value: &DeValue<'_>, file: usize) -> Self {
        match value {
            DeValue::String(text) => Self::String(text.to_string()),
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
                .map_or(Self::Other("a number wider than 128 bits"), Self::Integer),
            DeValue::Float(float) => float.as_str().parse().map_or(Self::Other("a malformed number"), Self::Float),
            DeValue::Boolean(yes) => Self::Bool(*yes),
            DeValue::Datetime(_) => Self::Other("a date"),
            DeValue::Array(array) => {
                Self::Array(array.iter().map(|item| (Self::new(item.get_ref(), file), span_of(item, file))).collect())
            }
            DeValue::Table(table) => Self::table(table, file),
        }
    }

    fn description(&self) -> &'static str {
        match self {
            Self::String(_) => "a string",
            Self::Integer(_) => "an integer",
            Self::Float(_) => "a fraction",
            Self::Bool(_) => "`true` or `false`",
            Self::Array(_) => "a list",
            Self::Table(_) => "a table",
            Self::Other(description) => description,
        }
    }
}

fn span_of<T>(spanned: &Spanned<T>, file: usize) -> Span {
    Span { file, start: spanned.span().start, end: spanned.span().end }
}

/// A value in a schema. An accessor that returns `None` has reported why, except for `get`.
#[derive(Clone, Copy)]
pub struct Node<'t> {
    pub value: &'t Value,
    pub span: Span,
    /// The key that holds it; empty for an element of a list.
    pub key: &'t str,
    pub key_span: Span,
    pub mistakes: &'t Mistakes,
}

impl<'t> Node<'t> {
    pub fn root(value: &'t Value, file: usize, mistakes: &'t Mistakes) -> Self {
        let span = Span { file, start: 0, end: 0 };
        Self { value, span, key: "", key_span: span, mistakes }
    }

    pub fn expected<T>(self, what: &str) -> Option<T> {
        self.mistakes.report(self.span, format!("expected {what}, found {}", self.value.description())).none()
    }

    fn child(self, entry: &'t Entry) -> Self {
        Self { value: &entry.value, span: entry.span, key: &entry.key, key_span: entry.key_span, ..self }
    }

    /// The value of an optional key.
    pub fn get(self, key: &str) -> Option<Self> {
        let Value::Table(entries) = self.value else { return None };
        entries.iter().find(|entry| entry.key == key).map(|entry| self.child(entry))
    }

    /// The value of a key that must be there.
    pub fn require(self, key: &str) -> Option<Self> {
        self.get(key).or_else(|| self.mistakes.report(self.key_span, format!("`{key}` is missing")).none())
    }

    /// Whether an optional key is `true`.
    pub fn switch(self, key: &str) -> bool {
        self.get(key).and_then(Self::boolean).unwrap_or(false)
    }

    /// The `doc` key, or nothing.
    pub fn doc(self) -> String {
        self.get("doc").and_then(Self::string).unwrap_or_default().to_owned()
    }

    /// This value as a table of one of the language's kinds.
    pub fn table_of(self, keys: &Keys) -> Option<Self> {
        self.table(&keys.names())
    }

    /// This value as a table with no keys but `known`.
    pub fn table(self, known: &[&str]) -> Option<Self> {
        if !matches!(self.value, Value::Table(_)) {
            return self.expected("a table");
        }
        for entry in self.entries().iter().filter(|entry| !known.contains(&entry.key)) {
            self.mistakes.unknown(entry.key_span, "key", entry.key, known.iter().copied());
        }
        Some(self)
    }

    /// The values of a table whose keys are the user's to choose.
    pub fn entries(self) -> Vec<Self> {
        match self.value {
            Value::Table(entries) => entries.iter().map(|entry| self.child(entry)).collect(),
            _ => self.expected("a table").unwrap_or_default(),
        }
    }

    pub fn elements(self) -> Vec<Self> {
        let element = |(value, span): &'t (Value, Span)| Self { value, span: *span, key: "", key_span: *span, ..self };
        match self.value {
            Value::Array(elements) => elements.iter().map(element).collect(),
            _ => self.expected("a list").unwrap_or_default(),
        }
    }

    pub fn string(self) -> Option<&'t str> {
        if let Value::String(text) = self.value { Some(text) } else { self.expected("a string") }
    }

    pub fn boolean(self) -> Option<bool> {
        if let Value::Bool(yes) = self.value { Some(*yes) } else { self.expected("`true` or `false`") }
    }

    /// An integer within `range`.
    pub fn integer(self, range: std::ops::RangeInclusive<i128>) -> Option<i128> {
        let &Value::Integer(value) = self.value else { return self.expected("an integer") };
        if range.contains(&value) {
            return Some(value);
        }
        let message = format!("{value} does not fit: the range is {} to {}", range.start(), range.end());
        self.mistakes.report(self.span, message).none()
    }

    /// A size, count or position in bytes.
    pub fn size(self) -> Option<usize> {
        self.integer(0..=i128::from(i32::MAX)).map(|size| size as usize)
    }

    /// The texts around the braces in this string, and what stands in each pair. Doubled braces are text.
    pub fn split_at_braces(self) -> Option<(Vec<String>, Vec<std::ops::Range<usize>>)> {
        let text = self.string()?;
        let (mut pieces, mut inside, mut piece, mut at) = (Vec::new(), Vec::new(), String::new(), 0);
        while let Some(next) = text[at..].chars().next() {
            let is_doubled = text[at..].starts_with("{{") || text[at..].starts_with("}}");
            at += next.len_utf8() + usize::from(is_doubled);
            if next != '{' || is_doubled {
                piece.push(next);
                continue;
            }
            let Some(length) = text[at..].find('}') else {
                return self.mistakes.report(self.span, "a `{` is not closed").help("write `{{` for a brace").none();
            };
            inside.push(at..at + length);
            pieces.push(std::mem::take(&mut piece));
            at += length + 1;
        }
        pieces.push(piece);
        Some((pieces, inside))
    }

    /// Four ASCII characters.
    pub fn tag(self) -> Option<[u8; 4]> {
        let text = self.string()?;
        let tag = text.as_bytes().try_into().ok().filter(|_| text.is_ascii());
        tag.or_else(|| self.mistakes.report(self.span, format!("`{text}` is not four ASCII characters")).none())
    }

    /// One of the strings `choices`.
    pub fn choice(self, what: &str, choices: &[&str]) -> Option<&'t str> {
        let text = self.string()?;
        if choices.contains(&text) {
            return Some(text);
        }
        self.mistakes.unknown(self.span, what, text, choices.iter().copied()).none()
    }

    /// This value's key, as the name of what it declares.
    pub fn key_name(self) -> Option<&'t str> {
        self.identifier(self.key, self.key_span)
    }

    /// This string, as the name of something declared.
    pub fn name(self) -> Option<&'t str> {
        self.identifier(self.string()?, self.span)
    }

    fn identifier(self, text: &'t str, span: Span) -> Option<&'t str> {
        if crate::names::is_identifier(text) {
            return Some(text);
        }
        let help = "a name is an ASCII letter followed by letters, digits and underscores";
        self.mistakes.report(span, format!("`{text}` cannot be a name")).help(help).none()
    }
}
