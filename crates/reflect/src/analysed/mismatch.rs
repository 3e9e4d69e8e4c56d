//! Stored flags against computed ones.

use std::fmt;

use dxschema_runtime::shader_flags::{FeatureFlags, ModuleFlags};

use super::{Analysed, Cause, cause_of};

/// A single flag, in the numbering of the place that stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// In the module's metadata.
    Module(ModuleFlags),
    /// In `SFI0`.
    Feature(FeatureFlags),
}

/// A flag that is stored but not called for, or the reverse.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The flag.
    pub flag: Flag,
    /// Whether it is stored.
    pub is_stored: bool,
    /// What calls for it. `SFI0` has to repeat some flags of the metadata, right or wrong, and then this may be `None`
    /// for one that is missing, or `Some` for one that is stored.
    pub cause: Option<Cause>,
}

/// A sentence without its full stop. It quotes names from the file as they are.
impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (place, flag): (_, &dyn fmt::Display) = match &self.flag {
            Flag::Module(flag) => ("the module's metadata", flag),
            Flag::Feature(flag) => ("SFI0", flag),
        };
        match (self.is_stored, &self.cause) {
            (false, Some(cause)) => write!(formatter, "{place} lacks {flag}, which {cause} calls for"),
            (true, None) => write!(formatter, "{place} has {flag}, which nothing calls for"),
            _ => write!(formatter, "{place} differs from the module's metadata in {flag}"),
        }
    }
}

impl Analysed<'_> {
    /// Where the flags in the module's metadata are wrong.
    pub fn module_mismatches(&self) -> impl Iterator<Item = Mismatch> {
        let stored = self.metadata.flags;
        bits(stored.0 ^ self.flags().0).map(ModuleFlags).map(move |flag| Mismatch {
            flag: Flag::Module(flag),
            is_stored: stored.contains(flag),
            cause: self.survey.causes.iter().find(|cause| cause.flag == flag).cloned(),
        })
    }

    /// Where the features of an `SFI0` part are wrong.
    pub fn feature_mismatches(&self, stored: FeatureFlags) -> impl Iterator<Item = Mismatch> {
        bits(stored.0 ^ self.features().0).map(FeatureFlags).map(move |flag| Mismatch {
            flag: Flag::Feature(flag),
            is_stored: stored.contains(flag),
            cause: cause_of(flag, self.survey.flags, &self.survey.causes).cloned(),
        })
    }
}

/// Each bit of `flags` on its own, known or not.
fn bits(flags: u64) -> impl Iterator<Item = u64> {
    (0..u64::BITS - flags.leading_zeros()).map(move |bit| flags & 1 << bit).filter(|&bit| bit != 0)
}
