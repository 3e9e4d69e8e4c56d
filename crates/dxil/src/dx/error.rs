//! What can be wrong with `dx.*` metadata.

use std::fmt;

use crate::{BitcodeError, MetadataId};

/// A node that is not what DXIL puts in its place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Error(pub(super) Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Details {
    pub node: Option<MetadataId>,
    pub bit: u64,
    pub message: String,
    pub is_unknown_tag: bool,
}

impl Error {
    /// The node, unless the fault is in a named node or in one that is missing.
    pub fn node(&self) -> Option<MetadataId> {
        self.0.node
    }

    /// Whether the node has a good shape, but a tag that is not known there.
    pub fn is_unknown_tag(&self) -> bool {
        self.0.is_unknown_tag
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl From<Error> for BitcodeError {
    fn from(error: Error) -> Self {
        Self::at(error.0.bit, error.0.message)
    }
}
