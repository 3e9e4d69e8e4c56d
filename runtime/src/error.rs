//! The error of reading and writing.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

use crate::Tag;

/// The result of reading or writing.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why bytes could not be located, or a model could not be written, and where.
///
/// A value that is merely odd is no error but a [`Finding`](crate::Finding).
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Detail>);

#[derive(Clone, PartialEq, Eq)]
struct Detail {
    part: Option<Tag>,
    field: String,
    offset: Option<usize>,
    reason: String,
}

impl Error {
    #[cold]
    pub(crate) fn new(reason: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Detail { part: None, field: String::new(), offset: None, reason: reason.to_string() }))
    }

    pub(crate) fn at(mut self, offset: usize) -> Self {
        self.0.offset = Some(offset);
        self
    }

    pub(crate) fn in_part(mut self, part: Option<Tag>) -> Self {
        self.0.part = self.0.part.or(part);
        self
    }

    /// Puts the field that holds the faulty one in front of the path.
    #[cold]
    pub(crate) fn within(mut self, field: &str) -> Self {
        let dot = if field.is_empty() || self.0.field.is_empty() { "" } else { "." };
        self.0.field = format!("{field}{dot}{}", self.0.field);
        self
    }

    #[cold]
    pub(crate) fn within_element(self, list: &str, index: usize) -> Self {
        self.within(&format!("{list}[{index}]"))
    }

    /// The part, unless the fault is in the container around it.
    pub fn part(&self) -> Option<Tag> {
        self.0.part
    }

    /// The path to the field, such as `elements[2].name`. It may be empty.
    pub fn field(&self) -> &str {
        &self.0.field
    }

    /// For an error in reading, the offset in the part's data, or in the file if there is no part.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// What is wrong, without the place.
    pub fn reason(&self) -> &str {
        &self.0.reason
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = [
            self.part().map(|part| format!("part {part}")),
            (!self.field().is_empty()).then(|| format!("field {}", self.field())),
            self.offset().map(|offset| format!("offset {offset}")),
        ];
        let mut places = places.iter().flatten().peekable();
        while let Some(place) = places.next() {
            write!(formatter, "{place}{}", if places.peek().is_some() { ", " } else { ": " })?;
        }
        formatter.write_str(self.reason())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Error({self})")
    }
}

impl core::error::Error for Error {}
