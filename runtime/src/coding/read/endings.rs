//! Lists whose elements say where they end.

use super::{Bound, List, Reader};
use crate::Result;
use crate::coding::Codec;

impl<'a> Reader<'a> {
    /// Takes a list and the `marker` that follows it.
    pub fn list_before<T: Codec>(&mut self, marker: &[u8], params: T::Params, pools: T::Pools) -> Result<List<'a, T>> {
        if self.bound == Bound::Absent {
            return Ok(self.no_list(params, pools));
        }
        let list =
            self.step_over(params, pools, |_, rest, _| rest.len() >= marker.len() && !rest.starts_with(marker))?;
        let unended = || self.error(format_args!("the list has no marker to end it"));
        self.rest = self.rest.strip_prefix(marker).ok_or_else(unended)?;
        Ok(list)
    }

    /// Takes a list up to and with the first element that `is_last`.
    #[inline]
    pub fn list_until<T: Codec>(
        &mut self,
        is_last: impl Fn(&T::View<'a>) -> bool,
        params: T::Params,
        pools: T::Pools,
    ) -> Result<List<'a, T>> {
        self.step_over(params, pools, |_, _, latest| latest.is_none_or(|(view, _)| !is_last(view)))
    }

    /// Takes a list up to and with the first element in whose byte `at` the bit `mask` is clear.
    #[inline]
    pub fn list_while<T: Codec>(
        &mut self,
        at: usize,
        mask: u8,
        params: T::Params,
        pools: T::Pools,
    ) -> Result<List<'a, T>> {
        let is_set = |bytes: &[u8]| bytes.get(at).is_some_and(|byte| byte & mask != 0);
        self.step_over(params, pools, |_, _, latest| latest.is_none_or(|(_, bytes)| is_set(bytes)))
    }
}
