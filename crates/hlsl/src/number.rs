//! The values of constant expressions, and HLSL's arithmetic on them.

use dxschema_layout::cbuffer::Scalar;

/// The type of an integer. Mixing two gives the later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Bool,
    /// A literal without a suffix takes the type of whatever it meets.
    Literal,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
}

impl Width {
    pub fn of(scalar: Scalar) -> Option<Self> {
        Some(match scalar.native() {
            Scalar::Bool => Self::Bool,
            Scalar::Int16 => Self::I16,
            Scalar::Uint16 => Self::U16,
            Scalar::Int => Self::I32,
            Scalar::Uint => Self::U32,
            Scalar::Int64 => Self::I64,
            Scalar::Uint64 => Self::U64,
            _ => return None,
        })
    }

    /// `value` converted to this type.
    pub fn wrap(self, value: i128) -> Integer {
        let value = match self {
            Self::Bool => (value != 0).into(),
            Self::I16 => (value as i16).into(),
            Self::U16 => (value as u16).into(),
            Self::I32 => (value as i32).into(),
            Self::U32 => (value as u32).into(),
            Self::I64 | Self::Literal => (value as i64).into(),
            Self::U64 => (value as u64).into(),
        };
        Integer { value, width: self }
    }

    /// HLSL uses only as many bits of a shift count as the type needs.
    fn shift_mask(self) -> i128 {
        match self {
            Self::I16 | Self::U16 => 15,
            Self::I32 | Self::U32 => 31,
            _ => 63,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Integer {
    pub value: i128,
    pub width: Width,
}

/// The type of a floating-point value. Mixing two gives the later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    /// A literal without a suffix is a `double` until it meets a type.
    Literal,
    Single,
    Double,
}

impl Precision {
    fn round(self, value: f64) -> Number {
        Number::Float(if self == Self::Single { (value as f32).into() } else { value }, self)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Integer(Integer),
    Float(f64, Precision),
}

impl From<Integer> for Number {
    fn from(integer: Integer) -> Self {
        Self::Integer(integer)
    }
}

impl From<bool> for Number {
    fn from(value: bool) -> Self {
        Width::Bool.wrap(value.into()).into()
    }
}

impl Number {
    /// The value of a literal. `is_typed` gives one without a suffix the type that it has in C.
    pub fn literal(text: &str, is_typed: bool) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        if text.starts_with("0x") || !text.contains(['.', 'e']) {
            return integer(&text, is_typed).map(Self::Integer);
        }
        let digits = text.trim_end_matches(['f', 'l']);
        let precision = match &text[digits.len()..] {
            "" if !is_typed => Precision::Literal,
            "" | "f" => Precision::Single,
            "l" => Precision::Double,
            _ => return None,
        };
        Some(precision.round(digits.parse().ok()?))
    }

    pub fn is_true(self) -> bool {
        self.as_float() != 0.0
    }

    fn as_float(self) -> f64 {
        match self {
            Self::Integer(integer) => integer.value as f64,
            Self::Float(value, _) => value,
        }
    }

    /// This value as a `scalar`, unless that is a small float, or an integer that cannot hold it.
    pub fn to(self, scalar: Scalar) -> Option<Self> {
        match (self, Width::of(scalar)) {
            (_, Some(Width::Bool)) => Some(self.is_true().into()),
            (Self::Integer(integer), Some(width)) => Some(width.wrap(integer.value).into()),
            (Self::Float(value, _), Some(width)) => {
                let whole = width.wrap(value as i128);
                (whole.value as f64 == value.trunc()).then_some(whole.into())
            }
            _ if scalar == Scalar::Float => Some(Precision::Single.round(self.as_float())),
            _ => (scalar == Scalar::Double).then(|| Precision::Double.round(self.as_float())),
        }
    }

    /// Both values in the type that an operation on them has.
    pub fn in_common(self, other: Self) -> (Self, Self) {
        if let (Self::Integer(left), Self::Integer(right)) = (self, other) {
            let width = left.width.max(right.width).max(Width::Literal);
            return (width.wrap(left.value).into(), width.wrap(right.value).into());
        }
        let precision = |number| match number {
            Self::Float(_, precision) => precision,
            Self::Integer(Integer { width: Width::Literal, .. }) => Precision::Literal,
            Self::Integer(_) => Precision::Single,
        };
        let precision = precision(self).max(precision(other));
        (precision.round(self.as_float()), precision.round(other.as_float()))
    }

    /// `+`, `-`, `~` or `!` of this value, unless its type has no such operation.
    pub fn unary(self, symbol: &str) -> Option<Self> {
        let promoted = |integer: Integer, value| Some(integer.width.max(Width::Literal).wrap(value).into());
        match (symbol, self) {
            ("!", _) => Some((!self.is_true()).into()),
            ("-", Self::Integer(integer)) => promoted(integer, -integer.value),
            ("~", Self::Integer(integer)) => promoted(integer, !integer.value),
            (_, Self::Integer(integer)) => promoted(integer, integer.value),
            ("-", Self::Float(value, precision)) => Some(Self::Float(-value, precision)),
            _ => (symbol == "+").then_some(self),
        }
    }

    /// An operator, `min` or `max`, unless the types have no such operation or it divides an integer by zero.
    pub fn binary(self, symbol: &str, other: Self) -> Option<Self> {
        if let ("<<" | ">>", Self::Integer(left), Self::Integer(right)) = (symbol, self, other) {
            let width = left.width.max(Width::Literal);
            let count = right.value & width.shift_mask();
            return Some(width.wrap(if symbol == "<<" { left.value << count } else { left.value >> count }).into());
        }
        let (left, right) = self.in_common(other);
        let order = match (left, right) {
            (Self::Integer(left), Self::Integer(right)) => left.value.cmp(&right.value),
            _ => left.as_float().partial_cmp(&right.as_float())?,
        };
        Some(match (symbol, left, right) {
            ("==", ..) => order.is_eq().into(),
            ("!=", ..) => order.is_ne().into(),
            ("<", ..) => order.is_lt().into(),
            (">", ..) => order.is_gt().into(),
            ("<=", ..) => order.is_le().into(),
            (">=", ..) => order.is_ge().into(),
            ("min" | "max", ..) if order.is_lt() == (symbol == "min") => left,
            ("min" | "max", ..) => right,
            (_, Self::Integer(left), Self::Integer(right)) => {
                left.width.wrap(on_integers(symbol, left.value, right.value)?).into()
            }
            (_, Self::Float(left, precision), _) => precision.round(on_floats(symbol, left, right.as_float())?),
            _ => return None,
        })
    }
}

fn on_integers(symbol: &str, left: i128, right: i128) -> Option<i128> {
    match symbol {
        "+" => Some(left + right),
        "-" => Some(left - right),
        "*" => Some(left.wrapping_mul(right)),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "&" => Some(left & right),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        _ => None,
    }
}

fn on_floats(symbol: &str, left: f64, right: f64) -> Option<f64> {
    match symbol {
        "+" => Some(left + right),
        "-" => Some(left - right),
        "*" => Some(left * right),
        "/" => Some(left / right),
        _ => None,
    }
}

fn integer(text: &str, is_typed: bool) -> Option<Integer> {
    let digits = text.trim_end_matches(['u', 'l']);
    let value = match (digits.strip_prefix("0x"), digits.strip_prefix("0b")) {
        (Some(hex), _) => u64::from_str_radix(hex, 16),
        (_, Some(binary)) => u64::from_str_radix(binary, 2),
        _ => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }),
    }
    .ok()?;
    let width = match &text[digits.len()..] {
        "" if is_typed && i32::try_from(value).is_ok() => Width::I32,
        "" if is_typed && digits.starts_with('0') && u32::try_from(value).is_ok() => Width::U32,
        "" if i64::try_from(value).is_ok() => Width::Literal,
        "u" if u32::try_from(value).is_ok() => Width::U32,
        "l" | "ll" => Width::I64,
        "" | "u" | "ul" | "lu" | "ull" | "llu" => Width::U64,
        _ => return None,
    };
    Some(width.wrap(value.into()))
}
