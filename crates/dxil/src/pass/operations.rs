//! What a DXIL operation gives, where its operands tell. These are the operations that DXC folds.

use smallvec::SmallVec;

use super::exact;
use crate::operation::{Call, Operation as Op};
use crate::{Constant, Instruction, Module, TypeId, Value, op};

/// `ty` is that of the result.
pub(super) fn evaluate(module: &mut Module, instruction: &Instruction, ty: TypeId, is_precise: bool) -> Option<Value> {
    let call = Call::of(module, instruction)?;
    let result = if let Some(op::MakeDouble { lo, hi }) = call.view() {
        let bits = module.unsigned(lo).zip(module.unsigned(hi)).map(|(low, high)| high << 32 | low);
        bits.map(|bits| module.add_constant(ty, Constant::Float { bits, high: 0 }))
    } else if module[ty].is_float() {
        let numbers: Option<SmallVec<[f64; 8]>> = call.arguments.iter().map(|&it| exact::number(module, it)).collect();
        let result = numbers.and_then(|numbers| of_floats(call.operation, ty, &numbers));
        result.and_then(|number| exact::constant(module, ty, number))
    } else if module[ty].is_integer() {
        of_integers(module, call).map(|number| module.add_integer(ty, number))
    } else {
        None
    };
    result.or_else(|| identity(module, call, is_precise))
}

fn of_floats(operation: Op, ty: TypeId, operands: &[f64]) -> Option<f64> {
    match (operation, operands) {
        (_, &[zero]) if zero.to_bits() == 0 && operation.at_zero().is_some() => operation.at_zero().map(f64::from),
        (Op::FABS, &[x]) => Some(x.abs()),
        (Op::SATURATE, &[x]) if x.to_bits() != (-0.0f64).to_bits() => Some(x.clamp(0.0, 1.0)),
        (Op::ROUND_NE, &[x]) => Some(x.round_ties_even()),
        (Op::ROUND_NI, &[x]) => Some(x.floor()),
        (Op::ROUND_PI, &[x]) => Some(x.ceil()),
        (Op::ROUND_Z, &[x]) => Some(x.trunc()),
        (Op::FRC, &[x]) => exact::sum(x, -x.floor()),
        // A GPU approximates these on the fraction alone, and a power of two has none.
        (Op::EXP, &[x]) => exact::power(x),
        (Op::LOG, &[x]) => exact::logarithm(x).map(f64::from),
        (Op::SQRT, &[x]) => exact::power(f64::from(exact::logarithm(x)?) / 2.0),
        (Op::RSQRT, &[x]) => exact::power(f64::from(-exact::logarithm(x)?) / 2.0),
        // Either zero may win against the other.
        (Op::FMIN | Op::FMAX, &[a, b]) if a == b => (a.to_bits() == b.to_bits()).then_some(a),
        (Op::FMIN, &[a, b]) => Some(a.min(b)),
        (Op::FMAX, &[a, b]) => Some(a.max(b)),
        (Op::FMAD | Op::FMA, &[a, b, c]) => exact::total(ty, &[exact::product(a, b)?, c]),
        (Op::DOT2 | Op::DOT3 | Op::DOT4, _) if operands.len() == operation.operands().len() => {
            let (left, right) = operands.split_at(operands.len() / 2);
            let products = left.iter().zip(right).map(|(&a, &b)| exact::product(a, b));
            exact::total(ty, &products.collect::<Option<SmallVec<[f64; 4]>>>()?)
        }
        _ => None,
    }
}

fn of_integers(module: &Module, call: Call<'_>) -> Option<i64> {
    let both = |&value: &Value| module.signed(value).zip(module.unsigned(value));
    let operands: SmallVec<[(i64, u64); 4]> = call.arguments.iter().map(both).collect::<Option<_>>()?;
    let bits = module[module.type_of(*call.arguments.first()?)].bits()?;
    let first_from_top = |word: u64| if word == 0 { -1 } else { (word.leading_zeros() - (64 - bits)).into() };
    let field = |width: u64, offset: u64| ((1u64 << (width % 32)) - 1) << (offset % 32) & 0xFFFF_FFFF;
    Some(match (call.operation, &operands[..]) {
        (Op::IMIN, &[(a, _), (b, _)]) => a.min(b),
        (Op::IMAX, &[(a, _), (b, _)]) => a.max(b),
        (Op::UMIN, &[(_, a), (_, b)]) => a.min(b) as i64,
        (Op::UMAX, &[(_, a), (_, b)]) => a.max(b) as i64,
        (Op::IMAD | Op::UMAD, &[(a, _), (b, _), (c, _)]) => a.wrapping_mul(b).wrapping_add(c),
        // An `i16` of minimum precision may have more bits.
        _ if bits < 32 => return None,
        (Op::BFREV, &[(_, x)]) => (x.reverse_bits() >> (64 - bits)) as i64,
        (Op::COUNTBITS, &[(_, x)]) => x.count_ones().into(),
        (Op::FIRSTBIT_LO, &[(_, 0)]) => -1,
        (Op::FIRSTBIT_LO, &[(_, x)]) => x.trailing_zeros().into(),
        (Op::FIRSTBIT_HI, &[(_, x)]) => first_from_top(x),
        (Op::FIRSTBIT_SHI, &[(x, _)]) => first_from_top(if x < 0 { !x } else { x } as u64),
        (Op::UBFE, &[(_, width), (_, offset), (_, x)]) => ((x & field(width, offset)) >> (offset % 32)) as i64,
        (Op::IBFE, &[(_, width), (_, offset), (x, _)]) => match width % 32 {
            0 => 0,
            width => (x >> (offset % 32)) << (64 - width) >> (64 - width),
        },
        (Op::BFI, &[(_, width), (_, offset), (_, new), (_, old)]) => {
            (new << (offset % 32) & field(width, offset) | old & !field(width, offset)) as i64
        }
        _ => return None,
    })
}

/// The operand that a call gives whatever the others are.
fn identity(module: &Module, call: Call<'_>, is_precise: bool) -> Option<Value> {
    let is_zero = |value| module.signed(value) == Some(0) || module.float(value) == Some(0.0);
    match (call.operation, call.arguments) {
        (Op::FMAD, _) if is_precise => None,
        (Op::FMAD | Op::IMAD | Op::UMAD, &[a, b, c]) if is_zero(a) || is_zero(b) => Some(c),
        (Op::UMIN, &[zero, _] | &[_, zero]) if is_zero(zero) => Some(zero),
        (Op::UMAX, &[zero, other] | &[other, zero]) if is_zero(zero) => Some(other),
        _ => None,
    }
}
