//! How a listing spells the numbers in literals.

use std::fmt::Write;

use crate::generated::opcodes::Opcode;
use crate::generated::slots::NumberType;

/// How much of a program its listing keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// The text of FXC 10.1, which rounds floats to six decimals and leaves out padding.
    #[default]
    Fxc,
    /// The same wherever that loses nothing. Assembling it gives back every bit.
    Exact,
}

/// How the literals of an instruction are read. FXC decides this once for all its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Literals {
    Floats,
    Integers,
    /// Floats if their bits are those of a normal one, and otherwise integers.
    Guessed,
}

/// FXC prints integers of a greater magnitude in hexadecimal.
const LARGEST_DECIMAL: u32 = 10_000;

/// How Microsoft's `printf` spells what is not finite, with the bits that a float then usually has.
const NOT_FINITE: [(&str, u32); 5] = [
    ("1.#INF00", 0x7F80_0000),
    ("-1.#INF00", 0xFF80_0000),
    ("1.#QNAN0", 0x7FC0_0000),
    ("-1.#IND00", 0xFFC0_0000),
    ("-1.#QNAN0", 0xFFFF_FFFF),
];

impl Literals {
    pub fn of(opcode: Opcode) -> Self {
        let sources =
            opcode.slots().iter().map(|slot| slot.kind).filter(|kind| !kind.usage().unwrap_or_default().has_mask());
        let types = || sources.clone().filter_map(|kind| kind.numbers());
        if opcode.is_data() || types().any(|own| own == NumberType::UNTYPED) {
            Self::Guessed
        } else if types().all(|own| own == NumberType::FLOAT) {
            Self::Floats
        } else {
            Self::Integers
        }
    }

    pub fn print(self, out: &mut String, bits: u32, style: Style) {
        let float = f32::from_bits(bits);
        let is_float = match self {
            Self::Floats => true,
            Self::Integers => false,
            Self::Guessed => float.is_normal() || bits == (-0.0f32).to_bits(),
        };
        if is_float {
            let usual = decimals(float.into());
            let _ = match style {
                Style::Exact if !float.is_finite() => write!(out, "{bits:#010x}"),
                Style::Exact if usual.parse() != Ok(float) => write!(out, "{float:?}"),
                _ => out.write_str(&usual),
            };
        } else if bits.cast_signed().unsigned_abs() <= LARGEST_DECIMAL {
            let _ = write!(out, "{}", bits.cast_signed());
        } else {
            let _ = write!(out, "{bits:#010x}");
        }
    }

    /// Hexadecimal is always the bits. A whole number is a float only where no integer can stand.
    pub fn parse(self, text: &str) -> Option<u32> {
        if let Some(bits) = parse_not_finite(text) {
            return Some(bits);
        }
        let is_whole = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-' || byte == b'+');
        if hexadecimal(text.trim_start_matches(['-', '+'])).is_some() || (is_whole && self != Self::Floats) {
            return integer(text);
        }
        let float: f32 = text.strip_suffix(['f', 'F']).unwrap_or(text).parse().ok()?;
        float.is_finite().then(|| float.to_bits())
    }
}

pub(super) fn print_double(out: &mut String, bits: u64, style: Style) {
    let (double, usual) = (f64::from_bits(bits), decimals(f64::from_bits(bits)));
    let _ = match style {
        Style::Exact if !double.is_finite() => write!(out, "{bits:#018x}"),
        Style::Exact if usual.parse() != Ok(double) => write!(out, "{double:?}l"),
        _ => write!(out, "{usual}l"),
    };
}

pub(super) fn parse_double(text: &str) -> Option<u64> {
    if let Some(digits) = hexadecimal(text) {
        return u64::from_str_radix(digits, 16).ok();
    }
    let text = text.strip_suffix(['l', 'L']).unwrap_or(text);
    match parse_not_finite(text) {
        Some(bits) => Some(f64::from(f32::from_bits(bits)).to_bits()),
        None => text.parse().ok().filter(|double: &f64| double.is_finite()).map(f64::to_bits),
    }
}

/// `printf` fills such a word up with zeros, to as many decimals as it was asked for.
fn parse_not_finite(text: &str) -> Option<u32> {
    let is_it = |word: &str| word.trim_end_matches('0').eq_ignore_ascii_case(text.trim_end_matches('0'));
    NOT_FINITE.iter().find(|(word, _)| is_it(word)).map(|&(_, bits)| bits)
}

/// A signed or unsigned integer of 32 bits.
pub(super) fn integer(text: &str) -> Option<u32> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let magnitude =
        hexadecimal(digits).map_or_else(|| digits.parse(), |digits| u32::from_str_radix(digits, 16)).ok()?;
    if text.starts_with('-') { 0i32.checked_sub_unsigned(magnitude).map(i32::cast_unsigned) } else { Some(magnitude) }
}

fn hexadecimal(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

/// Microsoft's `%f`.
fn decimals(value: f64) -> String {
    not_finite(value).map_or_else(|| format!("{value:.6}"), str::to_owned)
}

pub(crate) fn not_finite(value: f64) -> Option<&'static str> {
    let is_like = |bits: u32| {
        let own = f32::from_bits(bits);
        own.is_nan() == value.is_nan() && own.is_sign_negative() == value.is_sign_negative()
    };
    // The first negative NaN stands only for itself.
    let is_indefinite = value.to_bits() == 0xFFF8 << 48;
    let mut like = NOT_FINITE.iter().filter(|&&(_, bits)| !value.is_finite() && is_like(bits)).map(|&(word, _)| word);
    if is_indefinite { like.next() } else { like.next_back() }
}
