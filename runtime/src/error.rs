//! The one error of reading, writing and editing.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use crate::{Finding, Tag};

/// The result of reading, writing or editing.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// What sort of failure an [`Error`] is. Decide by this, since the wording may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input ends before something that it announces.
    Truncated,
    /// The input is not in the format, or contradicts itself.
    #[default]
    Malformed,
    /// The input passes a stated limit of size or nesting.
    Limit,
    /// The input may be sound, but this cannot be done with its kind of file.
    Unsupported,
    /// What was asked for would not be valid. A refused edit has [findings](Error::findings).
    Invalid,
}

/// Why something could not be read, written or edited, and where. Its text is complete, and safe to print.
///
/// A value that is merely odd is no error but a [`Finding`].
#[derive(Clone)]
pub struct Error(Box<Detail>);

#[derive(Clone, Default)]
struct Detail {
    kind: ErrorKind,
    context: String,
    part: Option<Tag>,
    field: String,
    offset: Option<usize>,
    reason: String,
    cause: Option<Arc<dyn core::error::Error + Send + Sync>>,
    findings: Vec<Finding>,
}

macro_rules! constructors {
    ($($name:ident => $kind:ident),*) => {$(
        #[doc = concat!("An error of the kind [`ErrorKind::", stringify!($kind), "`].")]
        pub fn $name(reason: impl fmt::Display) -> Self {
            Self::new(format_args!("{reason}")).of_kind(ErrorKind::$kind)
        }
    )*};
}

impl Error {
    constructors!(truncated => Truncated, malformed => Malformed, limit => Limit, unsupported => Unsupported, invalid => Invalid);

    #[cold]
    pub(crate) fn new(reason: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Detail { reason: escaped(reason), ..Detail::default() }))
    }

    /// An error that says what `cause` says, and keeps it.
    pub fn wrap(kind: ErrorKind, cause: impl core::error::Error + Send + Sync + 'static) -> Self {
        Self::malformed(&cause).of_kind(kind).caused_by(cause)
    }

    /// The same error, of another kind.
    #[must_use]
    pub fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// The same error, with the one that led to it.
    #[must_use]
    pub fn caused_by(mut self, cause: impl core::error::Error + Send + Sync + 'static) -> Self {
        self.0.cause = Some(Arc::new(cause));
        self
    }

    /// The same error, with the findings behind it.
    #[must_use]
    pub fn with_findings(mut self, findings: Vec<Finding>) -> Self {
        self.0.findings = findings;
        self
    }

    /// The same error, with a wider place such as `in shader 3` in front.
    #[must_use]
    pub fn context(mut self, place: impl fmt::Display) -> Self {
        self.0.context = escaped(format_args!("{place}: {}", self.0.context));
        self
    }

    pub(crate) fn at(mut self, offset: usize) -> Self {
        self.0.offset = Some(offset);
        self
    }

    /// The same error, located in a part unless it already is.
    #[must_use]
    pub fn in_part(mut self, part: impl Into<Tag>) -> Self {
        self.0.part.get_or_insert(part.into());
        self
    }

    /// Puts the field that holds the faulty one in front of the path.
    #[cold]
    #[doc(hidden)]
    pub fn within(mut self, field: &str) -> Self {
        let dot = if field.is_empty() || self.0.field.is_empty() { "" } else { "." };
        self.0.field = format!("{field}{dot}{}", self.0.field);
        self
    }

    #[cold]
    #[doc(hidden)]
    pub fn within_element(self, list: &str, index: usize) -> Self {
        self.within(&format!("{list}[{index}]"))
    }

    /// What sort of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The first of its causes that is a `T`, such as a listing's `ParseError` with the place of the mistake.
    pub fn cause<T: core::error::Error + 'static>(&self) -> Option<&T> {
        core::iter::successors(core::error::Error::source(self), |cause| cause.source())
            .find_map(|it| it.downcast_ref())
    }

    /// What validation found in the result of an edit that was refused.
    pub fn findings(&self) -> &[Finding] {
        &self.0.findings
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
        formatter.write_str(&self.0.context)?;
        let mut places = places.iter().flatten().peekable();
        while let Some(place) = places.next() {
            write!(formatter, "{place}{}", if places.peek().is_some() { ", " } else { ": " })?;
        }
        formatter.write_str(self.reason())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}({self})", self.kind())
    }
}

/// Two errors are equal if they are of one kind and say the same.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.kind(), self.findings(), self.to_string()) == (other.kind(), other.findings(), other.to_string())
    }
}

impl Eq for Error {}

impl core::error::Error for Error {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        Some(self.0.cause.as_deref()?)
    }
}

/// A reason may quote names from a file, which a terminal must not obey.
fn escaped(text: fmt::Arguments<'_>) -> String {
    let mut safe = String::new();
    for character in text.to_string().chars() {
        if matches!(character, ' '..='~') { safe.push(character) } else { safe.extend(character.escape_debug()) }
    }
    safe
}
