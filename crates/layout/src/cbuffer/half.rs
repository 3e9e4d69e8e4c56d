//! A 16-bit float, which stable Rust lacks.

use dxschema_runtime::Packed;
use dxschema_runtime::packed::derived::{Fault, Reader, Shape, Writer};

use core::fmt;

/// An IEEE 754 half-precision number: `float16_t`, or `half` with `-enable-16bit-types`. It compares by its bits.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Half(u16);

impl Half {
    /// The number with these bits.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// Its bits.
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The nearest number, with ties going to the even one. What is too large becomes infinite.
    #[cfg(feature = "half")]
    pub const fn from_f32(value: f32) -> Self {
        Self(half::f16::from_f32_const(value).to_bits())
    }

    /// The same number, exactly.
    #[cfg(feature = "half")]
    pub const fn to_f32(self) -> f32 {
        half::f16::from_bits(self.0).to_f32_const()
    }
}

impl fmt::Debug for Half {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(feature = "half")]
        return self.to_f32().fmt(formatter);
        #[cfg(not(feature = "half"))]
        write!(formatter, "Half({:#06x})", self.0)
    }
}

impl Packed for Half {
    const SIZE: usize = u16::SIZE;
    const __SHAPE: &'static Shape = u16::__SHAPE;

    #[inline]
    fn __read(reader: &mut Reader<'_>) -> Result<Self, Fault> {
        u16::__read(reader).map(Self::from_bits)
    }

    #[inline]
    fn __write(&self, writer: &mut Writer<'_>) -> Result<(), Fault> {
        self.to_bits().__write(writer)
    }
}

#[cfg(all(test, feature = "half"))]
mod tests {
    use super::*;

    const SIGN: u16 = 0x8000;
    const INFINITY: u16 = 0x7c00;

    #[test]
    fn known_values() {
        for (value, bits) in
            [(1.0, 0x3c00), (-2.5, 0xc100), (65_504.0, 0x7bff), (1e9, INFINITY), (6e-8, 1), (-0.0, SIGN)]
        {
            assert_eq!(Half::from_f32(value).to_bits(), bits, "{value}");
        }
        assert!(Half::from_f32(f32::NAN).to_f32().is_nan());
    }

    #[test]
    fn every_number_converts_back_and_ties_go_to_even() {
        for bits in 0..INFINITY - 1 {
            let (low, high) = (Half(bits).to_f32(), Half(bits + 1).to_f32());
            let middle = (low + high) / 2.0;
            let rounded = [low, middle.next_down(), middle, middle.next_up()].map(|value| Half::from_f32(value).0);
            assert_eq!(rounded, [bits, bits, bits + bits % 2, bits + 1]);
        }
    }
}
