//! Rules, and what checking them finds.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt;

use crate::Tag;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Odd, but it works.
    Warning,
    /// Direct3D or its validator would refuse it.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// Something that is checked. Each `rule` table of a schema gives a constant of this type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    /// A name that never changes, such as `root-range-empty`.
    pub id: &'static str,
    /// How much a breach matters.
    pub severity: Severity,
    /// What the rule demands.
    pub doc: &'static str,
    /// What Microsoft's validator calls it, such as `Instr.OperandRange`.
    pub dxv: Option<&'static str>,
    /// Why no input can break it, if that is so.
    pub unreachable: Option<&'static str>,
}

impl Rule {
    /// A rule whose findings are errors.
    pub const fn error(id: &'static str, doc: &'static str) -> Self {
        Self { id, severity: Severity::Error, doc, dxv: None, unreachable: None }
    }

    /// A rule whose findings are warnings.
    pub const fn warning(id: &'static str, doc: &'static str) -> Self {
        Self { severity: Severity::Warning, ..Self::error(id, doc) }
    }

    /// The same rule, with the name that Microsoft's validator has for it.
    #[must_use]
    pub const fn with_dxv(self, name: &'static str) -> Self {
        Self { dxv: Some(name), ..self }
    }

    /// The same rule, with the reason why no input can break it.
    #[must_use]
    pub const fn with_unreachable(self, why: &'static str) -> Self {
        Self { unreachable: Some(why), ..self }
    }

    /// A breach of this rule, with no location yet.
    pub fn finding(self, message: impl Into<String>) -> Finding {
        Finding {
            rule: self.id,
            dxv: self.dxv,
            severity: self.severity,
            part: None,
            field: String::new(),
            message: message.into(),
            place: None,
        }
    }
}

/// A breach of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The [`Rule::id`].
    pub rule: &'static str,
    /// The [`Rule::dxv`].
    pub dxv: Option<&'static str>,
    /// How much it matters.
    pub severity: Severity,
    /// The part that it is in.
    pub part: Option<Tag>,
    /// The path to the field, such as `elements[2].columns`. Empty for a whole part.
    pub field: String,
    /// What is wrong. It may quote names from the file as they are.
    pub message: String,
    /// Where it is in a program's code.
    pub place: Option<Box<Place>>,
}

/// The code that a [`Finding`] is about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The name of the function.
    pub function: Option<String>,
    /// The instruction, as the listing prints it.
    pub instruction: Option<String>,
    /// The source file, if there is debug information.
    pub file: Option<String>,
    /// The line in that file, from 1.
    pub line: Option<u32>,
    /// The column in that line, from 1.
    pub column: Option<u32>,
}

impl Finding {
    /// The same finding, located in a part.
    #[must_use]
    pub fn in_part(self, tag: impl Into<Tag>) -> Self {
        Self { part: Some(tag.into()), ..self }
    }

    /// The same finding, located at a field.
    #[must_use]
    pub fn at(self, field: impl Into<String>) -> Self {
        Self { field: field.into(), ..self }
    }

    /// Whether its severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The location, if any, and the message.
impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.part, self.field.as_str()) {
            (None, "") => Ok(()),
            (None, field) => write!(formatter, "{field}: "),
            (Some(part), "") => write!(formatter, "{part}: "),
            (Some(part), field) => write!(formatter, "{part} {field}: "),
        }?;
        formatter.write_str(&self.message)
    }
}
