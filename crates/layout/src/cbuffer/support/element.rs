//! The Rust types that can be members of a structured buffer's element.
//!
//! Numbers are stored as in a constant buffer, with other steps. Only a struct has a second layout, which is why this
//! is a trait of its own.

use super::Steps;
use crate::cbuffer::{Component, Half, Matrix, StoredAs, Type, Value, Vector};

/// [`Value`], for a field of a type that derives `Structured`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a member of a structured buffer's element",
    label = "HLSL has no such type",
    note = "use `f32`, `f64`, `bool`, an integer of 16 to 64 bits, an array, or a struct that derives `Structured`"
)]
pub trait ElementValue: Sized {
    /// The type in HLSL, with each Rust array taken as an array.
    const TYPE: Type;

    /// Fills all of `bytes`, with zeros after the value.
    fn store(&self, steps: Steps<'_>, bytes: &mut [u8]);

    /// Reads the start of `bytes`.
    fn load(steps: Steps<'_>, bytes: &[u8]) -> Self;
}

macro_rules! like_values {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> ElementValue for $ty {
            const TYPE: Type = <Self as Value>::TYPE;

            #[inline(always)]
            fn store(&self, steps: Steps<'_>, bytes: &mut [u8]) {
                Value::store(self, steps, bytes);
            }

            #[inline(always)]
            fn load(steps: Steps<'_>, bytes: &[u8]) -> Self {
                Value::load(steps, bytes)
            }
        }
    )*};
}

like_values! {
    [] bool, [] i16, [] i32, [] i64, [] u16, [] u32, [] u64, [] Half, [] f32, [] f64,
    [T: Component, const N: usize] Vector<T, N>,
    [T: Component, const ROWS: usize, const COLUMNS: usize] Matrix<T, ROWS, COLUMNS>
}

#[diagnostic::do_not_recommend]
impl<T: StoredAs<Stored: ElementValue>> ElementValue for T {
    const TYPE: Type = <T::Stored as ElementValue>::TYPE;

    #[inline(always)]
    fn store(&self, steps: Steps<'_>, bytes: &mut [u8]) {
        ElementValue::store(&self.to_stored(), steps, bytes);
    }

    #[inline(always)]
    fn load(steps: Steps<'_>, bytes: &[u8]) -> Self {
        Self::from_stored(ElementValue::load(steps, bytes))
    }
}

#[diagnostic::do_not_recommend]
impl<T: ElementValue, const N: usize> ElementValue for [T; N] {
    const TYPE: Type = T::TYPE.array(N);

    #[inline(always)]
    fn store(&self, steps: Steps<'_>, bytes: &mut [u8]) {
        let (stride, _, inner) = steps.descend();
        for (index, element) in self.iter().enumerate() {
            element.store(inner, &mut bytes[index * stride..][..stride]);
        }
        bytes[N * stride..].fill(0);
    }

    #[inline(always)]
    fn load(steps: Steps<'_>, bytes: &[u8]) -> Self {
        let (stride, _, inner) = steps.descend();
        core::array::from_fn(|index| T::load(inner, &bytes[index * stride..][..stride]))
    }
}
