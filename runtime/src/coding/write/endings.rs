//! Writes lists whose elements say where they end.

use alloc::vec::Vec;

use super::Writer;
use crate::Result;
use crate::coding::Codec;

impl Writer<'_> {
    /// Appends a list and the `marker` that ends it.
    pub fn list_before<T: Codec>(&mut self, models: &[T::Model], marker: &[u8], params: T::Params) -> Result<()> {
        let mut starts = Vec::with_capacity(models.len());
        self.elements::<T>(models, None, params, |_, _, start| starts.push(start))?;
        self.bytes(marker)?;
        match starts.into_iter().position(|start| self.out()[start..].starts_with(marker)) {
            Some(index) => {
                Err(self.error(format_args!("its element {index} would be read as the marker that ends it")))
            }
            None => Ok(()),
        }
    }

    /// Appends a list of which just the last element `is_last`.
    pub fn list_until<T: Codec>(
        &mut self,
        models: &[T::Model],
        is_last: impl Fn(&T::Model) -> bool,
        params: T::Params,
    ) -> Result<()> {
        match models.iter().position(is_last) {
            Some(last) if last + 1 == models.len() => self.elements::<T>(models, None, params, |_, _, _| {}),
            Some(last) => Err(self.error(format_args!("its element {last} ends it, but more follow"))),
            None => Err(self.error(format_args!("it has no element that ends it"))),
        }
    }

    /// Appends a list, with the bit `mask` set in the byte `at` of every element but the last.
    pub fn list_while<T: Codec>(&mut self, models: &[T::Model], at: usize, mask: u8, params: T::Params) -> Result<()> {
        if models.is_empty() {
            return Err(self.error(format_args!("it needs at least one element")));
        }
        self.elements::<T>(models, None, params, |w, index, start| {
            let byte = &mut w.out()[start + at];
            *byte = if index + 1 < models.len() { *byte | mask } else { *byte & !mask };
        })
    }
}
