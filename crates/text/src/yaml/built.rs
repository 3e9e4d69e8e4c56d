//! What a conversion gives.

use std::collections::BTreeMap;

use dxschema_runtime::{DigestKind, Finding};

/// The result of a conversion.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted<T> {
    /// The text or the container.
    pub output: T,
    /// What was lost or looks unintended.
    pub warnings: Vec<String>,
    /// What validation finds in a container that was built, and did not find in the one that the text was made from.
    pub findings: Vec<Finding>,
}

impl<T> Converted<T> {
    pub(super) fn new(output: T, warnings: Vec<String>) -> Self {
        Self { output, warnings, findings: Vec::new() }
    }
}

/// A container as a document describes it, which has not been validated.
#[cfg_attr(not(feature = "shader"), expect(dead_code, reason = "nothing validates it"))]
pub struct Built {
    pub converted: Converted<Vec<u8>>,
    /// The kind that the document asks for. One that it gives as bytes counts as wrong.
    pub digest: DigestKind,
    pub input: Input,
}

/// What a document says of the container that it was made from.
#[cfg_attr(not(feature = "shader"), expect(dead_code, reason = "nothing validates it"))]
pub enum Input {
    /// It was written by hand.
    None,
    /// It has a version but no `input`, as `to-yaml` wrote before it validated. Whether it was edited cannot be told.
    Stored,
    /// The kind of its digest, and how many findings it had of each rule.
    Described { digest: DigestKind, findings: BTreeMap<String, usize> },
}
