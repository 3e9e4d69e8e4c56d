//! Why FXC's program cannot be listed, assembled or edited.

use std::fmt;
use std::ops::Range;

use dxschema_fxc::ParseError;

/// Why FXC's program cannot be listed, assembled or edited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FxcError {
    message: String,
    span: Option<Range<usize>>,
    help: Option<String>,
}

impl FxcError {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), span: None, help: None }
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The bytes of the listing that it is about, unless it is about the container.
    pub fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    /// What may mend it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}

impl From<ParseError> for FxcError {
    fn from(error: ParseError) -> Self {
        Self { span: Some(error.span()), help: error.help().map(str::to_owned), ..Self::new(error) }
    }
}

impl From<dxschema::Error> for FxcError {
    fn from(error: dxschema::Error) -> Self {
        Self::new(error)
    }
}

impl From<dxschema_fxc::Error> for FxcError {
    fn from(error: dxschema_fxc::Error) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for FxcError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for FxcError {}
