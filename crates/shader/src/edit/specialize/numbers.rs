//! The bits that a buffer would hold for a value.

use dxschema_dxil::operation::Input;
use dxschema_dxil::{Constant, Module, TypeId};
use dxschema_hlsl::buffer::Scalar;
use dxschema_runtime::{Error, Result};

use super::members::Slot;

/// A decimal or hexadecimal integer, or `true` or `false`.
pub(super) fn integer(text: &str) -> Option<i128> {
    match text.to_ascii_lowercase().as_str() {
        "true" => Some(1),
        "false" => Some(0),
        other => other
            .strip_prefix("0x")
            .map_or(other.parse().ok(), |digits| u64::from_str_radix(digits, 16).ok().map(i128::from)),
    }
}

/// HLSL's `1.5f` is taken too.
fn float<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.parse().ok().or_else(|| text.strip_suffix(['f', 'F'])?.parse().ok())
}

/// Refuses what no type could hold.
pub(super) fn check_any(text: &str) -> Result<()> {
    let is_number = integer(text).is_some() || float::<f64>(text).is_some();
    if is_number { Ok(()) } else { Err(Error::invalid(format_args!("`{text}` is not a number"))) }
}

/// A hexadecimal number is the bits themselves, whatever the type.
pub(super) fn bits(module: &mut Module, text: &str, slot: Slot) -> Result<u64> {
    let (scalar, stored) = (slot.scalar, slot.field.map_or(8 * slot.scalar.size(), |field| field.width).clamp(1, 64));
    let is_raw = text.starts_with("0x") || text.starts_with("0X");
    let misfit = |kind: &str| Error::invalid(format_args!("`{text}` is not {kind}"));
    if scalar.is_float() && !is_raw {
        return float_bits(module, text, scalar)
            .ok_or_else(|| misfit(&format!("a number that a `{}` holds", scalar.name())));
    }
    let width = if scalar.is_min_precision() && !is_raw { 16 } else { stored };
    let (count, is_signed) = (
        1i128 << width,
        [Scalar::Int, Scalar::Int16, Scalar::Int64, Scalar::Min16Int, Scalar::Min12Int].contains(&scalar),
    );
    let range = match scalar {
        Scalar::Bool => 0..=1,
        _ if slot.is_inferred && !is_raw => -count / 2..=count - 1,
        _ if is_signed && !is_raw => -count / 2..=count / 2 - 1,
        _ => 0..=count - 1,
    };
    let number = integer(text).filter(|number| range.contains(number));
    let number = number.ok_or_else(|| misfit(&format!("an integer from {} to {}", range.start(), range.end())))?;
    Ok(number as u64 & u64::MAX >> (64 - stored))
}

/// The nearest number of the type, unless that would turn a finite one into infinity.
fn float_bits(module: &mut Module, text: &str, scalar: Scalar) -> Option<u64> {
    let (ty, number) = match scalar.size() {
        2 => (TypeId::HALF, float(text)?),
        // Going by way of a double would round twice.
        4 => (TypeId::FLOAT, float::<f32>(text)?.into()),
        _ => (TypeId::DOUBLE, float(text)?),
    };
    let value = Input::Float(number).to_value(module, ty)?;
    let overflows = module.float(value)?.is_infinite() && text.contains(|letter: char| letter.is_ascii_digit());
    if let Constant::Float { bits, .. } = *module.constant(value).filter(|_| !overflows)? { Some(bits) } else { None }
}
