//! Passes sets along the edges of a graph: what functions need to their callers, and what values depend on to their users.

use std::collections::VecDeque;

/// Merges the set of each node into those of its `heirs`, until nothing changes.
///
/// A node is revisited only when its set grows, and sets are small. So the time is linear in the number of edges,
/// however long or cyclic their chains are.
pub(crate) fn propagate<T: Copy + PartialEq, I: Iterator<Item = usize>>(
    sets: &mut [T],
    heirs: impl Fn(usize) -> I,
    merge: impl Fn(T, T) -> T,
) {
    let (mut pending, mut is_pending) = (VecDeque::from_iter(0..sets.len()), vec![true; sets.len()]);
    while let Some(node) = pending.pop_front() {
        is_pending[node] = false;
        for heir in heirs(node) {
            let merged = merge(sets[heir], sets[node]);
            if std::mem::replace(&mut sets[heir], merged) != merged && !std::mem::replace(&mut is_pending[heir], true) {
                pending.push_back(heir);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_shares_its_needs_with_its_callers_only() {
        let (callers, mut needs) = ([&[][..], &[0, 2], &[1, 2], &[2], &[]], [1, 2, 4, 8, 16]);
        propagate(&mut needs, |callee| callers[callee].iter().copied(), |left, right| left | right);
        assert_eq!(needs, [15, 14, 14, 8, 16]);
    }

    #[test]
    fn a_long_chain_needs_no_stack() {
        let length = 200_000;
        let mut needs: Vec<bool> = (0..length).map(|function| function == 0).collect();
        propagate(&mut needs, |callee| (callee + 1..length).take(1), |left, right| left | right);
        assert_eq!(needs, vec![true; length]);
    }
}
