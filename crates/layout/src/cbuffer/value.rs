//! The Rust types that can be members of a constant buffer.
//!
//! Everything here is inlined into the derived code, where offsets and strides are constants. What remains is the
//! stores that a hand-padded struct would need.

use super::access::Steps;
use super::{Element, Half, Numeric, Order, Scalar, Type};

/// A type that can be a field of a [`ConstantBuffer`](super::ConstantBuffer).
///
/// The derive implements it for structs. For any other type of your own, implement [`StoredAs`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a member of a constant buffer",
    label = "HLSL has no such type",
    note = "use `f32`, `f64`, `bool`, an integer of 16 to 64 bits, an array, or a struct that derives `ConstantBuffer` and has no `packoffset`"
)]
pub trait Value: Sized {
    /// The type in HLSL, with each Rust array taken as an array.
    const TYPE: Type;

    /// Fills all of `bytes`, with zeros after the value.
    #[doc(hidden)]
    fn store(&self, steps: Steps<'_>, bytes: &mut [u8]);

    #[doc(hidden)]
    fn load(steps: Steps<'_>, bytes: &[u8]) -> Self;

    #[doc(hidden)]
    #[inline(always)]
    fn store_all(elements: &[Self], steps: Steps<'_>, bytes: &mut [u8]) {
        store_each(elements, steps, bytes);
    }

    /// A value to load over, for scalars and arrays of them. `array::from_fn` would do without, but where LLVM does
    /// not inline it, the strides are no longer constants.
    #[doc(hidden)]
    #[inline(always)]
    fn blank() -> Option<Self> {
        None
    }

    #[doc(hidden)]
    #[inline(always)]
    fn load_over(&mut self, steps: Steps<'_>, bytes: &[u8]) {
        *self = Self::load(steps, bytes);
    }

    #[doc(hidden)]
    #[inline(always)]
    fn load_all(elements: &mut [Self], steps: Steps<'_>, bytes: &[u8]) {
        load_each(elements, steps, bytes);
    }
}

#[inline(always)]
fn load_each<T: Value>(elements: &mut [T], steps: Steps<'_>, bytes: &[u8]) {
    let (stride, used, inner) = steps.descend();
    for (index, element) in elements.iter_mut().enumerate() {
        element.load_over(inner, &bytes[index * stride..][..used]);
    }
}

#[inline(always)]
fn store_each<T: Value>(elements: &[T], steps: Steps<'_>, bytes: &mut [u8]) {
    let (stride, _, inner) = steps.descend();
    // The last element takes what is left. It stays in the loop if that is one stride, so that a dense loop is one copy.
    let is_even = bytes.len() == elements.len() * stride;
    let (whole, last) = elements.split_at(elements.len().saturating_sub(usize::from(!is_even)));
    let (front, back) = bytes.split_at_mut(whole.len() * stride);
    for (index, element) in whole.iter().enumerate() {
        element.store(inner, &mut front[index * stride..][..stride]);
    }
    if let [last] = last {
        last.store(inner, back);
    }
}

/// Writes a scalar and the zeros after it.
#[inline(always)]
fn store_scalar<const N: usize>(scalar: [u8; N], bytes: &mut [u8]) {
    // Widening the `x` of `float[n]` or the `z` of `float3[n]` makes its row two stores, not three.
    if let (Ok(word), true) = (<[u8; 4]>::try_from(&scalar[..]), bytes.len().is_multiple_of(8)) {
        bytes[..8].copy_from_slice(&u64::from(u32::from_le_bytes(word)).to_le_bytes());
        bytes[8..].fill(0);
    } else {
        bytes[..N].copy_from_slice(&scalar);
        bytes[N..].fill(0);
    }
}

/// Makes a type a [`Value`] by converting it to one.
///
/// ```
/// use dxschema::cbuffer::{StoredAs, Vector};
///
/// struct Rgb(f32, f32, f32);
///
/// impl StoredAs for Rgb {
///     type Stored = Vector<f32, 3>;
///
///     fn to_stored(&self) -> Self::Stored {
///         Vector([self.0, self.1, self.2])
///     }
///
///     fn from_stored(Vector([r, g, b]): Self::Stored) -> Self {
///         Self(r, g, b)
///     }
/// }
/// ```
pub trait StoredAs {
    /// What the buffer holds.
    type Stored: Value;

    /// Converts for writing.
    fn to_stored(&self) -> Self::Stored;

    /// Converts after reading.
    fn from_stored(stored: Self::Stored) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: StoredAs> Value for T {
    const TYPE: Type = T::Stored::TYPE;

    #[inline(always)]
    fn store(&self, steps: Steps<'_>, bytes: &mut [u8]) {
        self.to_stored().store(steps, bytes);
    }

    #[inline(always)]
    fn load(steps: Steps<'_>, bytes: &[u8]) -> Self {
        Self::from_stored(Value::load(steps, bytes))
    }
}

/// A scalar, which can be a component of a [`Vector`] or [`Matrix`].
pub trait Component: Value + Copy {
    /// The type in HLSL.
    const SCALAR: Scalar;
}

macro_rules! components {
    ($($rust:ty: $scalar:ident as $raw:ty, $encode:expr, $decode:expr;)*) => {$(
        impl Component for $rust {
            const SCALAR: Scalar = Scalar::$scalar;
        }

        #[diagnostic::do_not_recommend]
        impl Value for $rust {
            const TYPE: Type = Type::new(Element::Numeric(Numeric::scalar(Scalar::$scalar)));

            #[inline(always)]
            fn store(&self, _: Steps<'_>, bytes: &mut [u8]) {
                store_scalar(<$raw>::to_le_bytes($encode(*self)), bytes);
            }

            #[inline(always)]
            fn load(_: Steps<'_>, bytes: &[u8]) -> Self {
                let mut raw = [0; size_of::<$raw>()];
                raw.copy_from_slice(&bytes[..size_of::<$raw>()]);
                $decode(<$raw>::from_le_bytes(raw))
            }

            #[inline(always)]
            fn blank() -> Option<Self> {
                Some($decode(<$raw>::default()))
            }
        }
    )*};
}

components! {
    bool: Bool as u32, u32::from, |raw| raw != 0;
    i16: Int16 as u16, i16::cast_unsigned, u16::cast_signed;
    i32: Int as u32, i32::cast_unsigned, u32::cast_signed;
    i64: Int64 as u64, i64::cast_unsigned, u64::cast_signed;
    u16: Uint16 as u16, u16::from, u16::from;
    u32: Uint as u32, u32::from, u32::from;
    u64: Uint64 as u64, u64::from, u64::from;
    Half: Float16 as u16, Half::to_bits, Half::from_bits;
    f32: Float as f32, f32::from, f32::from;
    f64: Double as f64, f64::from, f64::from;
}

#[diagnostic::do_not_recommend]
impl<T: Value, const N: usize> Value for [T; N] {
    const TYPE: Type = T::TYPE.array(N);

    #[inline(always)]
    fn store(&self, steps: Steps<'_>, bytes: &mut [u8]) {
        T::store_all(self, steps, bytes);
    }

    /// Arrays of arrays without padding become one loop, which LLVM turns into one copy.
    #[inline(always)]
    fn store_all(elements: &[Self], steps: Steps<'_>, bytes: &mut [u8]) {
        match steps.flattened(N) {
            Some(inner) => T::store_all(elements.as_flattened(), inner, bytes),
            None => store_each(elements, steps, bytes),
        }
    }

    #[inline(always)]
    fn load(steps: Steps<'_>, bytes: &[u8]) -> Self {
        if let Some(mut array) = Self::blank() {
            array.load_over(steps, bytes);
            return array;
        }
        let (stride, _, inner) = steps.descend();
        core::array::from_fn(|index| T::load(inner, &bytes[index * stride..]))
    }

    #[inline(always)]
    fn blank() -> Option<Self> {
        T::blank()?;
        Some(core::array::from_fn(|_| T::blank().expect("one has been made")))
    }

    #[inline(always)]
    fn load_over(&mut self, steps: Steps<'_>, bytes: &[u8]) {
        T::load_all(self, steps, bytes);
    }

    #[inline(always)]
    fn load_all(elements: &mut [Self], steps: Steps<'_>, bytes: &[u8]) {
        match steps.flattened(N) {
            Some(inner) => T::load_all(elements.as_flattened_mut(), inner, bytes),
            None => load_each(elements, steps, bytes),
        }
    }
}

/// A vector of one to four components, even where a plain array would be taken as something else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector<T, const N: usize>(pub [T; N]);

#[diagnostic::do_not_recommend]
impl<T: Component, const N: usize> Value for Vector<T, N> {
    const TYPE: Type = Type::new(Element::Numeric(Numeric::vector(T::SCALAR, side(N))));

    #[inline(always)]
    fn store(&self, steps: Steps<'_>, bytes: &mut [u8]) {
        self.0.store(steps, bytes);
    }

    #[inline(always)]
    fn load(steps: Steps<'_>, bytes: &[u8]) -> Self {
        Self(Value::load(steps, bytes))
    }
}

/// A matrix, given as its columns. The shader sees the same matrix whether the member is row-major or column-major.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix<T, const ROWS: usize, const COLUMNS: usize>(pub [[T; ROWS]; COLUMNS]);

impl<T: Copy, const ROWS: usize, const COLUMNS: usize> Matrix<T, ROWS, COLUMNS> {
    /// The matrix with these rows.
    #[inline(always)]
    pub fn from_rows(rows: [[T; COLUMNS]; ROWS]) -> Self {
        Self(Matrix(rows).rows())
    }

    /// Its rows.
    #[inline(always)]
    pub fn rows(&self) -> [[T; COLUMNS]; ROWS] {
        core::array::from_fn(|row| core::array::from_fn(|column| self.0[column][row]))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Component, const ROWS: usize, const COLUMNS: usize> Value for Matrix<T, ROWS, COLUMNS> {
    const TYPE: Type =
        Type::new(Element::Numeric(Numeric::matrix(T::SCALAR, side(ROWS), side(COLUMNS), Order::ColumnMajor)));

    #[inline(always)]
    fn store(&self, steps: Steps<'_>, bytes: &mut [u8]) {
        match steps.order() {
            Order::ColumnMajor => self.0.store(steps, bytes),
            Order::RowMajor => self.rows().store(steps, bytes),
        }
    }

    #[inline(always)]
    fn load(steps: Steps<'_>, bytes: &[u8]) -> Self {
        match steps.order() {
            Order::ColumnMajor => Self(Value::load(steps, bytes)),
            Order::RowMajor => Self::from_rows(Value::load(steps, bytes)),
        }
    }
}

const fn side(length: usize) -> u8 {
    assert!(matches!(length, 1..=4), "a vector or a side of a matrix has one to four components");
    length as u8
}
