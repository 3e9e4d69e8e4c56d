//! The trait of Rust types that mirror the element of a structured buffer.

use alloc::vec;
use alloc::vec::Vec;

use super::{Layout, Packing, TooShort};

/// A struct with the layout of a structured buffer's element, a ray payload or a node record. Derive it; see the
/// derive macro for an example.
///
/// No item shares its name with one of [`ConstantBuffer`](super::ConstantBuffer), so a type can be both.
pub trait Structured: Sized {
    /// The name, offset, size and type of each member.
    const ELEMENT_LAYOUT: Layout;

    /// The bytes from one element to the next: a view's `StructureByteStride`.
    const ELEMENT_STRIDE: usize = Self::ELEMENT_LAYOUT.size as usize;

    /// Writes the element at `index` of a buffer, which may have any alignment. Padding becomes zero.
    #[inline]
    fn write_element(&self, buffer: &mut [u8], index: usize) -> Result<(), TooShort> {
        let range = range_of::<Self>(index, buffer.len())?;
        self.store_element(&mut buffer[range]);
        Ok(())
    }

    /// Reads the element at `index` of a buffer, which may have any alignment.
    #[inline]
    fn read_element(buffer: &[u8], index: usize) -> Result<Self, TooShort> {
        Ok(Self::load_element(&buffer[range_of::<Self>(index, buffer.len())?]))
    }

    /// Writes `elements` at the start of a buffer, or nothing if it is too short for them all.
    #[inline]
    fn write_elements(elements: &[Self], buffer: &mut [u8]) -> Result<(), TooShort> {
        elements.len().checked_sub(1).map(|last| range_of::<Self>(last, buffer.len())).transpose()?;
        elements.iter().enumerate().try_for_each(|(index, element)| element.write_element(buffer, index))
    }

    /// The bytes of a buffer that holds `elements`.
    fn elements_to_vec(elements: &[Self]) -> Vec<u8> {
        let mut buffer = vec![0; elements.len() * Self::ELEMENT_STRIDE];
        Self::write_elements(elements, &mut buffer).expect("the buffer has room for them");
        buffer
    }

    /// Writes exactly `ELEMENT_STRIDE` bytes.
    #[doc(hidden)]
    fn store_element(&self, bytes: &mut [u8]);

    /// Reads exactly `ELEMENT_STRIDE` bytes.
    #[doc(hidden)]
    fn load_element(bytes: &[u8]) -> Self;
}

/// Where the element at `index` lies, if a buffer of `found` bytes holds it.
#[inline]
fn range_of<T: Structured>(index: usize, found: usize) -> Result<core::ops::Range<usize>, TooShort> {
    let needed = index.saturating_add(1).saturating_mul(T::ELEMENT_STRIDE);
    if needed <= found {
        Ok(needed - T::ELEMENT_STRIDE..needed)
    } else {
        Err(TooShort::new(Packing::Structured, needed, found))
    }
}
