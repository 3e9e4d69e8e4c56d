//! Where a count, size, stride or offset comes from.

use super::{Integer, Num, num};

/// Where a count, size, stride or offset comes from.
#[derive(Clone, Copy, Debug)]
pub struct Measure(pub(crate) Origin);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    Nowhere,
    Given(Num),
    Prefix { width: u8, inclusive: bool },
    Earlier(Slot),
}

/// The room left for a number that is known only once later content is written. The default has no bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    pub(crate) object: usize,
    pub(crate) at: usize,
    pub(crate) width: u8,
}

impl Slot {
    pub(crate) fn holds(self, value: u64) -> bool {
        value.checked_shr(u32::from(self.width) * 8).unwrap_or(0) == 0
    }

    /// Stores `value` in the bytes of the slot's object.
    pub(crate) fn store(self, object: &mut [u8], value: u64) {
        let width = usize::from(self.width);
        object[self.at..][..width].copy_from_slice(&value.to_le_bytes()[..width]);
    }
}

/// The unsigned integer in up to eight bytes.
#[inline]
pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    let mut all = [0; 8];
    all[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(all)
}

impl Measure {
    /// There is none.
    pub const NONE: Self = Self(Origin::Nowhere);
    /// A `u8` stored right here.
    pub const U8: Self = Self::prefix(1);
    /// A `u16` stored right here.
    pub const U16: Self = Self::prefix(2);
    /// A `u32` stored right here.
    pub const U32: Self = Self::prefix(4);
    /// A `u64` stored right here.
    pub const U64: Self = Self::prefix(8);

    const fn prefix(width: u8) -> Self {
        Self(Origin::Prefix { width, inclusive: false })
    }

    /// The same prefix, counting its own bytes too.
    #[inline]
    pub const fn inclusive(self) -> Self {
        match self.0 {
            Origin::Prefix { width, .. } => Self(Origin::Prefix { width, inclusive: true }),
            _ => self,
        }
    }

    /// It is known already. A writer verifies it.
    #[inline]
    pub fn is(value: impl Integer) -> Self {
        Self(Origin::Given(num(value)))
    }

    /// A writer stores it in an earlier field.
    #[inline]
    pub fn into_slot(slot: Slot) -> Self {
        Self(Origin::Earlier(slot))
    }
}
