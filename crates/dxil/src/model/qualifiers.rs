//! How records store the words that qualify an instruction.

use crate::generated::dwarf::DwarfOperation;
use crate::generated::qualifiers::{ArithmeticFlags, BinaryOperator, Convention, Ordering, Predicate};

/// In bytes.
pub(crate) const MAX_ALIGNMENT: u32 = 1 << 29;
/// In the alignment of an `alloca`: it is for a call's arguments.
pub(crate) const FOR_ARGUMENTS: u64 = 1 << 5;
/// In the alignment of an `alloca`: its type is what it holds, and not the pointer.
pub(crate) const EXPLICIT_ALLOCATION: u64 = 1 << 6;

impl crate::Opcode {
    /// Where the convention lies in its number, and the bit which says that the callee's type follows.
    pub(crate) const fn convention_layout(self) -> (u32, u64) {
        if matches!(self, Self::CALL) { (1, 1 << 15) } else { (0, 1 << 13) }
    }
}

impl Convention {
    /// The highest number, which is also a mask.
    pub(crate) const MAX: u32 = 1023;
}

impl BinaryOperator {
    /// What sets the operators on floats apart from those that share their number in a record.
    pub(crate) const FLOAT_BIT: u32 = 16;

    /// The flags that it takes.
    pub const fn allowed_flags(self) -> ArithmeticFlags {
        if self.is_float() {
            ArithmeticFlags::FAST_MATH
        } else if self.may_wrap() {
            ArithmeticFlags::NO_UNSIGNED_WRAP.union(ArithmeticFlags::NO_SIGNED_WRAP)
        } else if self.may_be_exact() {
            ArithmeticFlags::EXACT
        } else {
            ArithmeticFlags::empty()
        }
    }
}

impl Predicate {
    /// The flags that it takes.
    pub const fn allowed_flags(self) -> ArithmeticFlags {
        if self.float_name().is_some() { ArithmeticFlags::FAST_MATH } else { ArithmeticFlags::empty() }
    }
}

impl ArithmeticFlags {
    /// `FAST` and the flags that it implies.
    pub const FAST_MATH: Self = Self(0b1_1111);

    /// A record numbers the flags that an instruction takes from bit 0.
    #[inline]
    pub(crate) fn decode(stored: u64, allowed: Self) -> Self {
        Self((stored as u8).wrapping_shl(allowed.0.trailing_zeros()) & allowed.0).with_implied()
    }

    #[inline]
    pub(crate) fn encode(self, allowed: Self) -> u64 {
        (self.0 & allowed.0).wrapping_shr(allowed.0.trailing_zeros()).into()
    }

    #[inline]
    pub(crate) fn with_implied(self) -> Self {
        if self.contains(Self::FAST) { self | Self::FAST_MATH } else { self }
    }
}

impl super::Instruction {
    /// The flags that it takes.
    pub(crate) const fn allowed_flags(&self) -> ArithmeticFlags {
        match self {
            Self::Binary { operator, .. } => operator.allowed_flags(),
            Self::Compare { predicate, .. } => predicate.allowed_flags(),
            _ => ArithmeticFlags::empty(),
        }
    }

    /// Whether its ordering is one that LLVM reads for its kind. True if it has none.
    pub(crate) fn has_valid_ordering(&self) -> bool {
        use Ordering as O;
        match *self {
            Self::AtomicLoad { ordering, alignment, .. } => {
                alignment != 0 && !matches!(ordering, O::NOT_ATOMIC | O::RELEASE | O::ACQUIRE_RELEASE)
            }
            Self::AtomicStore { ordering, alignment, .. } => {
                alignment != 0 && !matches!(ordering, O::NOT_ATOMIC | O::ACQUIRE | O::ACQUIRE_RELEASE)
            }
            Self::AtomicUpdate { ordering, .. } | Self::CompareExchange { ordering, .. } => ordering >= O::MONOTONIC,
            Self::Fence { ordering, .. } => ordering >= O::ACQUIRE,
            _ => true,
        }
    }
}

impl Ordering {
    /// The strongest ordering for a failed exchange, if this is the one for success.
    pub(crate) const fn on_failure(self) -> Self {
        match self {
            Self::RELEASE => Self::MONOTONIC,
            Self::ACQUIRE_RELEASE => Self::ACQUIRE,
            other => other,
        }
    }
}

impl DwarfOperation {
    /// Whether the steps of an expression are operations that LLVM allows, with their arguments, and a piece is last.
    pub fn are_valid(mut steps: &[u64]) -> bool {
        while let Some(&step) = steps.split_off_first() {
            let operation = Self(step.try_into().unwrap_or(0));
            let arguments = operation.arguments().and_then(|count| steps.split_off(..count.into()));
            if arguments.is_none() || operation == Self::BIT_PIECE && !steps.is_empty() {
                return false;
            }
        }
        true
    }
}
