//! Asking about constants, and making them in the one form that LLVM gives each.

use super::{Constant, ConstantId, Module, Type, TypeId, Value};

/// `value` with its bits past the first `bits` made copies of the last.
#[inline]
const fn sign_extend(value: i64, bits: u32) -> i64 {
    let unused = 64u32.saturating_sub(bits);
    value.wrapping_shl(unused).wrapping_shr(unused)
}

#[inline]
const fn zero_extend(value: i64, bits: u32) -> u64 {
    value as u64 & u64::MAX.wrapping_shr(64u32.saturating_sub(bits))
}

impl Constant {
    /// Calls `visit` with each value that it is made of.
    pub fn for_each_value(&self, mut visit: impl FnMut(Value)) {
        match self {
            Self::Aggregate { elements } => elements.iter().copied().for_each(visit),
            Self::Expression { instruction } => instruction.for_each_value(visit),
            Self::BlockAddress { function, .. } => visit(Value::Function(*function)),
            _ => {}
        }
    }

    /// Whether all of its bits are zero.
    pub fn is_zero(&self) -> bool {
        match self {
            Self::Null | Self::Integer { value: 0 } | Self::Float { bits: 0, high: 0 } => true,
            Self::WideInteger { words } => words == &[0],
            _ => false,
        }
    }
}

impl TypeId {
    /// Whether an array or vector of it is [`Constant::Data`].
    pub(crate) fn is_data_element(self) -> bool {
        [Self::I8, Self::I16, Self::I32, Self::I64, Self::FLOAT, Self::DOUBLE].contains(&self)
    }
}

impl Module {
    /// One more than the highest [`ConstantId::index`], for sizing a table.
    pub fn constant_count(&self) -> usize {
        self.constants.len()
    }

    /// The constant that a value is, if it is one. The address of a global is not.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<&Constant> {
        match value {
            Value::Constant(id) => Some(&self[id]),
            _ => None,
        }
    }

    /// Whether a value is `undef`.
    #[inline]
    pub fn is_undef(&self, value: Value) -> bool {
        matches!(self.constant(value), Some(Constant::Undef))
    }

    /// An integer constant of up to 64 bits, sign-extended.
    #[inline]
    pub fn signed(&self, value: Value) -> Option<i64> {
        match self.constant(value)? {
            Constant::Integer { value } => Some(*value),
            _ => None,
        }
    }

    /// An integer constant of up to 64 bits, zero-extended.
    #[inline]
    pub fn unsigned(&self, value: Value) -> Option<u64> {
        let Value::Constant(id) = value else { return None };
        let (ty, Constant::Integer { value }) = &self.constants[id.index()] else { return None };
        let Type::Integer { bits } = self[*ty] else { return None };
        Some(zero_extend(*value, bits))
    }

    /// A `half`, `float` or `double` constant.
    pub fn float(&self, value: Value) -> Option<f64> {
        let Constant::Float { bits, .. } = *self.constant(value)? else { return None };
        crate::float::widen(self.type_of(value), bits).map(f64::from_bits)
    }

    /// An integer constant, cut to the width of its type.
    #[inline]
    pub fn add_integer(&mut self, ty: TypeId, value: impl Into<i64>) -> Value {
        self.add_constant(ty, Constant::Integer { value: value.into() })
    }

    /// A `float` constant.
    pub fn add_float(&mut self, value: f32) -> Value {
        self.add_constant(TypeId::FLOAT, Constant::Float { bits: value.to_bits().into(), high: 0 })
    }

    /// The value of a constant, which is added if the module lacks it.
    ///
    /// It takes the form that LLVM would give it: an aggregate of zeros is `Null`, an array of numbers is `Data`, and
    /// an expression on numbers is its result. One that does not fit its type is kept as it is, and
    /// [`write`](Self::write) refuses a module that uses it.
    #[inline(always)]
    pub fn add_constant(&mut self, ty: TypeId, constant: Constant) -> Value {
        match constant {
            Constant::Integer { value } => self.add_number(ty, value),
            Constant::Float { bits: ..=0xFFFF_FFFF, high: 0 } if ty == TypeId::FLOAT => {
                self.store_constant(ty, constant)
            }
            other => self.add_any_constant(ty, other),
        }
    }

    /// Most constants are integers, which are hashed and compared here without a look at their variant.
    fn add_number(&mut self, ty: TypeId, value: i64) -> Value {
        match self[ty] {
            Type::Integer { bits: bits @ ..=64 } => {
                self.store_inlined(ty, Constant::Integer { value: sign_extend(value, bits) })
            }
            _ => self.add_any_constant(ty, Constant::Integer { value }),
        }
    }

    fn add_any_constant(&mut self, ty: TypeId, constant: Constant) -> Value {
        let constant = match constant {
            Constant::Undef => Constant::Undef,
            constant if !self.is_partial && self.check_constant(ty, &constant).is_err() => constant,
            Constant::Expression { instruction } => return self.fold(ty, instruction),
            constant => self.normal_form(ty, constant),
        };
        self.store_constant(ty, constant)
    }

    pub(super) fn store_constant(&mut self, ty: TypeId, constant: Constant) -> Value {
        self.store_inlined(ty, constant)
    }

    #[inline(always)]
    fn store_inlined(&mut self, ty: TypeId, constant: Constant) -> Value {
        let entry = (ty, constant);
        let index = if self.is_partial { self.constants.push(entry) } else { self.constants.intern(entry) };
        Value::Constant(ConstantId::new(index))
    }

    fn normal_form(&self, ty: TypeId, constant: Constant) -> Constant {
        match (constant, &self[ty]) {
            (Constant::Null, &Type::Integer { bits }) => wide_integer(vec![0], bits),
            (Constant::Null, ty) if ty.is_float() => Constant::Float { bits: 0, high: 0 },
            (Constant::Integer { value }, &Type::Integer { bits }) => wide_integer(vec![value as u64], bits),
            (Constant::WideInteger { words }, &Type::Integer { bits }) => wide_integer(words, bits),
            (Constant::Float { bits, high }, ty) => {
                let width = ty.bits().unwrap_or(64);
                let high = if width > 64 { zero_extend(high as i64, width - 64) } else { 0 };
                Constant::Float { bits: zero_extend(bits as i64, width), high }
            }
            (Constant::Data { mut elements }, ty) => {
                let width = ty.member(0).and_then(|element| self[element].bits()).unwrap_or(64);
                elements.iter_mut().for_each(|element| *element = zero_extend(*element as i64, width));
                if elements.iter().all(|&element| element == 0) { Constant::Null } else { Constant::Data { elements } }
            }
            (Constant::Aggregate { elements }, ty) => {
                let all = |test: fn(&Constant) -> bool| elements.iter().all(|&e| self.constant(e).is_some_and(test));
                let holds_data =
                    !matches!(ty, Type::Struct { .. }) && ty.member(0).is_some_and(TypeId::is_data_element);
                if all(Constant::is_zero) {
                    Constant::Null
                } else if all(|element| matches!(element, Constant::Undef)) {
                    Constant::Undef
                } else if holds_data && let Some(elements) = elements.iter().map(|&e| self.number_bits(e)).collect() {
                    Constant::Data { elements }
                } else {
                    Constant::Aggregate { elements }
                }
            }
            (constant, _) => constant,
        }
    }

    /// The bits of an integer or float constant.
    pub(crate) fn number_bits(&self, value: Value) -> Option<u64> {
        match self.constant(value)? {
            Constant::Float { bits, high: 0 } => Some(*bits),
            _ => self.unsigned(value),
        }
    }
}

impl Constant {
    /// Whether an integer of this width can hold a number, with or without a sign.
    pub(crate) const fn fits(number: i64, bits: u32) -> bool {
        sign_extend(number, bits) == number || zero_extend(number, bits) == number as u64
    }

    /// The same for an `Integer` or `WideInteger`.
    pub(crate) fn fits_in(&self, bits: u32) -> bool {
        match self {
            Self::Integer { value } => Self::fits(*value, bits),
            Self::WideInteger { words } => {
                let sign = words.last().map_or(0, |&last| (last as i64 >> 63) as u64);
                let top = words.iter().rposition(|&word| word != sign);
                let needed =
                    top.map_or(0, |top| 64 * (top as u64 + 1) - u64::from((words[top] ^ sign).leading_zeros()));
                needed + (sign & 1) <= bits.into()
            }
            _ => true,
        }
    }

    /// The integer or float of this type that has these bits.
    pub(crate) const fn number(ty: &Type, bits: u64) -> Self {
        match *ty {
            Type::Integer { bits: width } => Self::Integer { value: sign_extend(bits as i64, width) },
            _ => Self::Float { bits, high: 0 },
        }
    }
}

/// The integer of `bits` bits, in as few words as hold it.
fn wide_integer(mut words: Vec<u64>, bits: u32) -> Constant {
    let most = bits.div_ceil(64) as usize;
    words.truncate(most);
    if let Some(last) = words.get_mut(most.wrapping_sub(1)) {
        *last = sign_extend(*last as i64, (bits - 1) % 64 + 1) as u64;
    }
    while let [.., before, last] = words[..]
        && last as i64 == (before as i64) >> 63
    {
        words.pop();
    }
    match words[..] {
        [] => wide_integer(vec![0], bits.max(1)),
        [word] if bits <= 64 => Constant::Integer { value: word as i64 },
        _ => Constant::WideInteger { words },
    }
}
