//! Passes what functions need on to their callers.

/// Merges each function's needs into those of its callers, until nothing changes.
///
/// A function is revisited only when it gains a need, and there are a few dozen of those. So the time is linear in the
/// number of calls, however long or cyclic their chains are.
pub(super) fn propagate<T: Copy + PartialEq, I: Iterator<Item = usize>>(
    needs: &mut [T],
    callers: impl Fn(usize) -> I,
    merge: impl Fn(T, T) -> T,
) {
    let mut pending: Vec<usize> = (0..needs.len()).collect();
    while let Some(callee) = pending.pop() {
        for caller in callers(callee) {
            let merged = merge(needs[caller], needs[callee]);
            if std::mem::replace(&mut needs[caller], merged) != merged {
                pending.push(caller);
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
