//! Arithmetic on floats that gives an answer only if every GPU gives the same.
//!
//! GPUs differ in how they round, in whether they fuse or reorder, in what they do with denormals and in the bits of a
//! NaN. None of that shows in a result that needs no rounding.

use crate::{Constant, Module, TypeId, Value, float};

/// A number, if the type holds it exactly and it is neither a denormal nor NaN there.
pub(super) fn within(ty: TypeId, number: f64) -> Option<f64> {
    let least = match ty {
        TypeId::HALF => 1.0 / 16384.0,
        TypeId::FLOAT => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    };
    let is_plain = number == 0.0 || number.abs() >= least;
    float::narrow(ty, number.to_bits()).filter(|_| is_plain).map(|_| number)
}

/// The same of a constant.
pub(super) fn number(module: &Module, value: Value) -> Option<f64> {
    within(module.type_of(value), module.float(value)?)
}

pub(super) fn constant(module: &mut Module, ty: TypeId, number: f64) -> Option<Value> {
    let bits = float::narrow(ty, within(ty, number)?.to_bits())?;
    Some(module.add_constant(ty, Constant::Float { bits, high: 0 }))
}

pub(super) fn sum(a: f64, b: f64) -> Option<f64> {
    // Taking the larger term away again is always exact, and so shows any error.
    Some(a + b).filter(|sum| sum - a == b && sum - b == a)
}

pub(super) fn product(a: f64, b: f64) -> Option<f64> {
    /// Below this, the error of a product may itself be too small for a double.
    const TINY: f64 = 1e-250;
    Some(a * b).filter(|product| a.mul_add(b, -product) == 0.0 && (product.abs() > TINY || a == 0.0 || b == 0.0))
}

/// The sum of a few terms, if the type holds every partial sum, in whatever order they are added.
pub(super) fn total(ty: TypeId, terms: &[f64]) -> Option<f64> {
    let partial = |subset: u32| {
        let mut chosen = terms.iter().zip(0..).filter(|(_, bit)| subset >> bit & 1 == 1).map(|(&term, _)| term);
        let first = within(ty, chosen.next()?)?;
        chosen.try_fold(first, |before, term| within(ty, sum(before, term)?))
    };
    // The last subset is the whole.
    (1..1 << terms.len()).try_fold(0.0, |_, subset| partial(subset))
}

/// The exponent of a power of two.
pub(super) fn logarithm(number: f64) -> Option<i32> {
    let is_power = number.is_normal() && number > 0.0 && number.to_bits() << 12 == 0;
    is_power.then(|| (number.to_bits() >> 52) as i32 - 1023)
}

/// Two to a whole power, if a double holds that.
pub(super) fn power(exponent: f64) -> Option<f64> {
    (exponent.fract() == 0.0 && exponent.abs() < 1023.0).then(|| f64::from_bits(((exponent + 1023.0) as u64) << 52))
}
