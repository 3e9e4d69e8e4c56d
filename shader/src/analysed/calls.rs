//! Passes what functions need on to their callers.

/// For each function, those that call it. `callees` gives each function's callees in turn.
pub(crate) fn callers<'a>(callees: impl ExactSizeIterator<Item = &'a [usize]>) -> Vec<Vec<usize>> {
    let mut callers = vec![Vec::new(); callees.len()];
    for (caller, callees) in callees.enumerate() {
        for &callee in callees {
            callers[callee].push(caller);
        }
    }
    callers
}

/// Merges each function's needs into those of its callers, until nothing changes.
///
/// A function is revisited only when it gains a need, and there are a few dozen of those. So the time is linear in the
/// number of calls, however long or cyclic their chains are.
pub(super) fn propagate<T: Copy + PartialEq>(needs: &mut [T], callers: &[Vec<usize>], merge: impl Fn(T, T) -> T) {
    let mut pending: Vec<usize> = (0..needs.len()).filter(|&function| !callers[function].is_empty()).collect();
    while let Some(callee) = pending.pop() {
        for &caller in &callers[callee] {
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

    fn combined(own: &[u8], callees: &[Vec<usize>]) -> Vec<u8> {
        let mut needs = own.to_vec();
        propagate(&mut needs, &callers(callees.iter().map(Vec::as_slice)), |left, right| left | right);
        needs
    }

    #[test]
    fn a_cycle_shares_its_needs_with_its_callers_only() {
        let callees = [vec![1], vec![2], vec![1, 2, 3], vec![], vec![]];
        assert_eq!(combined(&[1, 2, 4, 8, 16], &callees), [15, 14, 14, 8, 16]);
    }

    #[test]
    fn a_long_chain_needs_no_stack() {
        let length = 200_000;
        let callees: Vec<Vec<usize>> =
            (0..length).map(|caller: usize| caller.checked_sub(1).into_iter().collect()).collect();
        let own: Vec<u8> = (0..length).map(|function| u8::from(function == 0)).collect();
        assert_eq!(combined(&own, &callees), vec![1; length]);
    }
}
