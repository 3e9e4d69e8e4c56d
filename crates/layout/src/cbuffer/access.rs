//! Tells each level of a Rust value where its parts go.

use crate::cbuffer::types::MAX_RANK;
use crate::cbuffer::{Bits, Element, Footprint, Order, Packing, Rules, Shape, Type};

/// How the elements of one level lie: an array's elements, a matrix's vectors or a vector's components.
#[derive(Clone, Copy)]
struct Step {
    stride: u32,
    /// The bytes of each stride that the element writes.
    used: u32,
}

/// The steps of one member, outermost first.
#[derive(Clone, Copy)]
pub(super) struct Access {
    steps: [Step; MAX_RANK + 2],
    order: Order,
    /// The bytes that the value writes, which for a 16-bit matrix are fewer than its size.
    pub used: u32,
}

impl Access {
    pub const NONE: Self =
        Self { steps: [Step { stride: 0, used: 0 }; MAX_RANK + 2], order: Order::ColumnMajor, used: 0 };

    pub const fn new(ty: &Type, rules: Rules, packing: Packing) -> (Self, Footprint) {
        let (mut access, mut level) = (Self::NONE, ty.dimensions().len());
        let mut footprint = match ty.element {
            Element::Struct(layout) => {
                access.used = layout.size;
                layout.footprint.expect("only a struct layout is the type of a member")
            }
            Element::Numeric(numeric) => {
                access.used = numeric.scalar.size();
                if let Shape::Matrix { order, .. } = numeric.shape {
                    access.order = order;
                    access.repeat(level + 1, numeric.vector_length(), access.used);
                    access.repeat(level, numeric.vector_count(), packing.stride(access.used));
                } else {
                    access.repeat(level, numeric.vector_length(), access.used);
                }
                Footprint::numeric(numeric, rules)
            }
        };
        while level > 0 {
            level -= 1;
            let size = if matches!(packing, Packing::Structured) { footprint.structured() } else { footprint }.size();
            access.repeat(level, ty.dimensions()[level], packing.stride(size));
            footprint = footprint.array(ty.dimensions()[level]);
        }
        (access, footprint)
    }

    const fn repeat(&mut self, level: usize, count: u32, stride: u32) {
        self.steps[level] = Step { stride, used: self.used };
        self.used = stride.saturating_mul(count - 1).saturating_add(self.used);
    }

    #[inline(always)]
    pub fn steps(&self) -> Steps<'_> {
        Steps { access: self, level: 0 }
    }
}

/// The steps from some level of a member inwards.
#[derive(Clone, Copy)]
pub struct Steps<'a> {
    access: &'a Access,
    level: usize,
}

impl Steps<'_> {
    /// The stride of this level, the bytes of it that an element writes, and the steps of an element.
    #[inline(always)]
    pub(crate) fn descend(self) -> (usize, usize, Self) {
        let Step { stride, used } = self.access.steps[self.level];
        (stride as usize, used as usize, Self { level: self.level + 1, ..self })
    }

    /// The steps of an element, if each is an array of `length` whose own elements lie evenly throughout this level.
    #[inline(always)]
    pub(crate) fn flattened(self, length: usize) -> Option<Self> {
        let (stride, used, inner) = self.descend();
        (used == stride && stride == length * inner.descend().0).then_some(inner)
    }

    #[inline(always)]
    pub(crate) fn order(self) -> Order {
        self.access.order
    }
}

/// A type that can be a bit field.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be a bit field", label = "not an integer or `bool`")]
pub trait BitField: Copy {
    /// The value in the low bits.
    fn widen(self) -> u64;

    /// The value that the top `width` bits of `bits` hold.
    fn narrow(bits: u64, width: u32) -> Self;
}

macro_rules! bit_fields {
    ($($rust:ty: $wide:ty),*) => {$(
        impl BitField for $rust {
            #[inline(always)]
            fn widen(self) -> u64 {
                self as u64
            }

            #[inline(always)]
            fn narrow(bits: u64, width: u32) -> Self {
                (bits as $wide >> (64 - width)) as Self
            }
        }
    )*};
}

bit_fields!(i16: i64, i32: i64, i64: i64, u16: u64, u32: u64, u64: u64);

impl BitField for bool {
    #[inline(always)]
    fn widen(self) -> u64 {
        self.into()
    }

    #[inline(always)]
    fn narrow(bits: u64, width: u32) -> Self {
        u64::narrow(bits, width) != 0
    }
}

#[inline(always)]
fn read_unit(unit: &[u8]) -> u64 {
    unit.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// Bit fields are stored in order, so the first of a unit clears it and the others add to it.
#[inline(always)]
pub(super) fn store_bits(value: impl BitField, bits: Bits, unit: &mut [u8]) {
    let earlier = if bits.offset == 0 { 0 } else { read_unit(unit) };
    let merged = earlier | (value.widen() & u64::MAX >> (64 - bits.width)) << bits.offset;
    unit.copy_from_slice(&merged.to_le_bytes()[..unit.len()]);
}

#[inline(always)]
pub(super) fn load_bits<T: BitField>(bits: Bits, unit: &[u8]) -> T {
    T::narrow(read_unit(unit) << (64 - bits.offset - bits.width), bits.width)
}
