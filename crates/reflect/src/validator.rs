//! The validator version that a module is meant for, on which flags, parts and rules depend.

use dxschema_runtime::Version;

pub use crate::generated::validator::Behaviour;

/// A module's validator version. As everywhere in DXC, 0.0 is newer than all others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Validator(pub Version);

impl Validator {
    /// Whether it is 0.0, which binds the module to no released validator.
    pub fn is_unbound(self) -> bool {
        self.0.major == 0
    }

    /// Whether it is `version` or newer. For a version from a table; any other gets a row in [`Behaviour`].
    pub fn reaches(self, version: Version) -> bool {
        self.is_unbound() || self.0 >= version
    }

    #[inline]
    pub fn has(self, behaviour: Behaviour) -> bool {
        behaviour.since().is_none_or(|first| self.reaches(first))
            && !behaviour.until().is_some_and(|end| self.reaches(end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_behaviour_holds_from_one_version_until_another() {
        let has = |minor| Validator(Version::new(1, minor)).has(Behaviour::SUBOBJECTS_SET_TIER);
        assert_eq!([4, 5, 7, 8].map(has), [false, true, true, false]);
    }

    #[test]
    fn version_zero_is_the_newest() {
        for &behaviour in Behaviour::values() {
            assert_eq!(Validator(Version::new(0, 0)).has(behaviour), behaviour.until().is_none(), "{behaviour}");
        }
    }
}
