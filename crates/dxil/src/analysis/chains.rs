//! Follows links to their end, in a module that may make them long, shared or cyclic.

use std::cell::RefCell;
use std::collections::BTreeMap;

/// Remembers where chains of one kind end, so that no link is followed twice.
#[derive(Debug)]
pub struct Chains<T>(RefCell<BTreeMap<T, T>>);

impl<T> Default for Chains<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Copy + Ord> Chains<T> {
    /// The first item from `start` on that has no `next`. A cycle ends in one of its items, which has.
    pub fn end(&self, start: T, next: impl Fn(T) -> Option<T>) -> T {
        let Some(mut item) = next(start) else { return start };
        let (mut ends, mut path) = (self.0.borrow_mut(), Vec::new());
        while let Some(following) = next(item) {
            if let Some(&end) = ends.get(&item) {
                item = end;
                break;
            }
            ends.insert(item, item);
            path.push(std::mem::replace(&mut item, following));
        }
        ends.extend(path.into_iter().map(|step| (step, item)));
        item
    }
}
