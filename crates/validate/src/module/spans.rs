//! Runs of registers or bytes that must not overlap.

use std::collections::BTreeMap;

/// Disjoint runs, each with its owner.
pub(super) struct Spans<T>(BTreeMap<u64, (u64, T)>);

impl<T> Default for Spans<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Copy> Spans<T> {
    /// Takes `first..=last`, or else gives the owner of a run in the way.
    pub fn claim(&mut self, first: u64, last: u64, owner: T) -> Result<(), T> {
        match self.0.range(..=last).next_back() {
            Some((_, &(end, other))) if end >= first => return Err(other),
            _ if first <= last => drop(self.0.insert(first, (last, owner))),
            _ => {}
        }
        Ok(())
    }
}
