//! Which findings an edit answers for, and which of those stop it.

use std::collections::{HashMap, HashSet};

use dxschema_runtime::{Finding, Tag};

/// What stops an edit. Findings that its input had never do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strictness {
    /// Nothing. The result is signed although it has errors, so Direct3D will trust a shader that it should not.
    AllowInvalid,
    /// An error.
    #[default]
    Normal,
    /// An error or a warning.
    Strict,
}

impl Strictness {
    /// Whether a new finding stops an edit.
    pub fn refuses(self, finding: &Finding) -> bool {
        match self {
            Self::AllowInvalid => false,
            Self::Normal => finding.is_error(),
            Self::Strict => true,
        }
    }
}

/// What there is to say about an edit that was made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EditNotes {
    /// What it has made wrong: warnings, and with [`Strictness::AllowInvalid`] also errors.
    pub findings: Vec<Finding>,
    /// What is wrong with the result, and was with the input too.
    pub inherited: Vec<Finding>,
    /// The parts that were left out because they describe a program that was replaced.
    pub dropped: Vec<Tag>,
}

/// Splits `found` into what is new and what is inherited from an input that broke each of `rules` so many times.
///
/// An edit changes the names and numbers in messages, so only the count for each rule decides. `known` has the input's
/// findings if they are at hand, and tells which of several is the new one.
pub(crate) fn split<'a>(
    found: Vec<Finding>,
    rules: impl Iterator<Item = (&'a str, usize)>,
    known: &[Finding],
) -> [Vec<Finding>; 2] {
    let mut allowance: HashMap<&str, usize> = HashMap::new();
    rules.for_each(|(rule, count)| *allowance.entry(rule).or_default() += count);
    let known: HashSet<(&str, &str)> = known.iter().map(|finding| (finding.rule, &*finding.message)).collect();
    let (same, changed): (Vec<Finding>, Vec<Finding>) =
        found.into_iter().partition(|finding| known.contains(&(finding.rule, &*finding.message)));
    let (inherited, new) = same.into_iter().chain(changed).partition(|finding| {
        allowance.get_mut(finding.rule).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    });
    [new, inherited]
}
