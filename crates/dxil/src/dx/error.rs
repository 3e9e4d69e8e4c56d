//! What can be wrong with `dx.*` metadata.

use dxschema_runtime::ErrorKind;

use crate::{BitcodeError, MetadataId};

/// A node that is not what DXIL puts in its place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(pub(super) Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Details {
    pub node: Option<MetadataId>,
    pub bit: u64,
    pub message: String,
    pub is_unknown_tag: bool,
    pub kind: ErrorKind,
}

impl Error {
    /// The node, unless the fault is in a named node or in one that is missing.
    pub fn node(&self) -> Option<MetadataId> {
        self.0.node
    }

    /// Whether the metadata is malformed, or passes a limit.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The same error, about metadata that passes a limit.
    #[must_use]
    pub fn past_limit(mut self) -> Self {
        self.0.kind = ErrorKind::Limit;
        self
    }

    /// Whether the node has a good shape, but a tag that is not known there.
    pub fn is_unknown_tag(&self) -> bool {
        self.0.is_unknown_tag
    }
}

impl From<Error> for BitcodeError {
    fn from(error: Error) -> Self {
        Self::at(error.0.bit, error.0.message).of_kind(error.0.kind)
    }
}
