//! The bits of `half` and `float` as those of a `double`, which is how a listing spells them.

use crate::TypeId;

const DOUBLE_FRACTION: u32 = 52;
const DOUBLE_INFINITY: u64 = 0x7FF << DOUBLE_FRACTION;

/// The widths of a narrow type's exponent and fraction.
fn widths(ty: TypeId) -> Option<(u32, u32)> {
    match ty {
        TypeId::HALF => Some((5, 10)),
        TypeId::FLOAT => Some((8, 23)),
        _ => None,
    }
}

/// The double that equals a `half`, `float` or `double`. Unlike a cast, it leaves a signalling NaN as it is.
pub(crate) fn widen(ty: TypeId, bits: u64) -> Option<u64> {
    let Some((exponent_width, fraction_width)) = widths(ty) else { return (ty == TypeId::DOUBLE).then_some(bits) };
    let highest = (1 << exponent_width) - 1;
    let (exponent, fraction) = (bits >> fraction_width & highest, bits & ((1 << fraction_width) - 1));
    let moved = fraction << (DOUBLE_FRACTION - fraction_width);
    let magnitude = match exponent {
        0 => (fraction as f64 * smallest(exponent_width, fraction_width)).to_bits(),
        _ if exponent == highest => DOUBLE_INFINITY | moved,
        _ => (exponent + 1023 - highest / 2) << DOUBLE_FRACTION | moved,
    };
    Some((bits >> (exponent_width + fraction_width) & 1) << 63 | magnitude)
}

/// The `half`, `float` or `double` that equals a double exactly, if there is one.
pub(crate) fn narrow(ty: TypeId, double: u64) -> Option<u64> {
    let Some((exponent_width, fraction_width)) = widths(ty) else { return (ty == TypeId::DOUBLE).then_some(double) };
    let highest: u64 = (1 << exponent_width) - 1;
    let exponent = double >> DOUBLE_FRACTION & 0x7FF;
    let fraction = (double & ((1 << DOUBLE_FRACTION) - 1)) >> (DOUBLE_FRACTION - fraction_width);
    let magnitude = match (exponent + highest / 2).saturating_sub(1023) {
        0 => (f64::from_bits(double).abs() / smallest(exponent_width, fraction_width)) as u64,
        exponent => exponent.min(highest) << fraction_width | fraction,
    };
    let bits = double >> 63 << (exponent_width + fraction_width) | magnitude;
    (widen(ty, bits) == Some(double)).then_some(bits)
}

/// The `half`, `float` or `double` that is nearest to a double, with ties to even.
pub(crate) fn nearest(ty: TypeId, number: f64) -> Option<u64> {
    if ty == TypeId::FLOAT && !number.is_nan() {
        return Some((number as f32).to_bits().into());
    }
    let Some((exponent_width, fraction_width)) = widths(ty) else { return narrow(ty, number.to_bits()) };
    if !number.is_finite() {
        return narrow(ty, if number.is_nan() { f64::NAN } else { number }.to_bits());
    }
    let power = f64::from_bits(number.to_bits() & DOUBLE_INFINITY);
    let step = (power / f64::from(1 << fraction_width)).max(smallest(exponent_width, fraction_width));
    let rounded = (number / step).round_ties_even() * step;
    narrow(ty, rounded.to_bits()).or_else(|| narrow(ty, f64::INFINITY.copysign(number).to_bits()))
}

/// The smallest number above zero.
fn smallest(exponent_width: u32, fraction_width: u32) -> f64 {
    let power = (1 << (exponent_width - 1)) - 2 + u64::from(fraction_width);
    f64::from_bits((1023 - power) << DOUBLE_FRACTION)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_comes_back() {
        for bits in 0..=0xFFFF {
            assert_eq!(narrow(TypeId::HALF, widen(TypeId::HALF, bits).unwrap()), Some(bits));
        }
        assert_eq!(widen(TypeId::HALF, 0xC100), Some((-2.5f64).to_bits()));
    }

    #[test]
    fn the_nearest_number_has_ties_to_even_and_overflows_to_infinity() {
        for (number, bits) in [
            (0.1, 0x3DCC_CCCD),
            (-1e-46, 0x8000_0000),
            (1e-45, 0x0000_0001),
            (7e-46, 0x0000_0000),
            (16_777_217.0, 0x4B80_0000),
            (16_777_219.0, 0x4B80_0002),
            (3.402_823_6e38, 0x7F80_0000),
            (-1e300, 0xFF80_0000),
            (f64::MAX, 0x7F80_0000),
            (-f64::NAN, 0x7FC0_0000),
        ] {
            assert_eq!(nearest(TypeId::FLOAT, number), Some(bits), "{number}");
        }
        for (number, bits) in [(-1e-9, 0x8000), (3e-8, 0x0001), (2.9e-8, 0x0000), (f64::MAX, 0x7C00)] {
            assert_eq!(nearest(TypeId::HALF, number), Some(bits), "{number}");
        }
        for (number, bits) in [(0.1, 0x2E66), (2049.0, 0x6800), (2051.0, 0x6802), (65519.0, 0x7BFF), (65520.0, 0x7C00)]
        {
            assert_eq!(nearest(TypeId::HALF, number), Some(bits), "{number}");
        }
    }

    #[test]
    fn floats_widen_as_a_cast_does_and_only_exact_ones_narrow() {
        for float in [0.0, -0.0, 0.1, f32::MAX, f32::MIN_POSITIVE, 1e-45, f32::NEG_INFINITY] {
            assert_eq!(widen(TypeId::FLOAT, float.to_bits().into()), Some(f64::from(float).to_bits()));
            assert_eq!(narrow(TypeId::FLOAT, f64::from(float).to_bits()), Some(float.to_bits().into()));
        }
        for double in [0.1f64, 1e39, 1e-46] {
            assert_eq!(narrow(TypeId::FLOAT, double.to_bits()), None);
        }
    }
}
