//! Steps through the bytes of a packed value.

use super::Packed;
use super::bits::{BitField, Unit};
use super::error::{Fault, Problem};

/// Reads fields one after another.
pub struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn new(bytes: &'a [u8], size: usize) -> Self {
        Self { bytes: bytes.get(..size).unwrap_or(bytes), offset: 0 }
    }

    #[inline]
    pub(super) fn take<const SIZE: usize>(&mut self) -> Result<[u8; SIZE], Fault> {
        let Some(taken) = self.bytes[self.offset..].first_chunk() else {
            return Err(Fault::new(self.offset, Problem::TooFewBytes(self.bytes.len())));
        };
        self.offset += SIZE;
        Ok(*taken)
    }

    /// Reads a number that is split into bit fields, which between them have the bits `used`.
    #[inline]
    pub fn unit<Word: Packed + Into<u64>>(&mut self, used: u64) -> Result<Unit, Fault> {
        let offset = self.offset;
        let word = Word::__read(self)?.into();
        match word & !used {
            0 => Ok(Unit { word, offset }),
            stray => Err(Fault::new(offset, Problem::StrayBits(stray))),
        }
    }
}

/// Writes fields one after another.
pub struct Writer<'a> {
    bytes: &'a mut [u8],
    offset: usize,
}

impl<'a> Writer<'a> {
    #[inline]
    pub(super) fn new(bytes: &'a mut [u8], size: usize) -> Self {
        let size = size.min(bytes.len());
        Self { bytes: &mut bytes[..size], offset: 0 }
    }

    #[inline]
    pub(super) fn put(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        let Some(target) = self.bytes[self.offset..].get_mut(..bytes.len()) else {
            return Err(Fault::new(self.offset, Problem::TooFewBytes(self.bytes.len())));
        };
        target.copy_from_slice(bytes);
        self.offset += bytes.len();
        Ok(())
    }

    /// A number to put bit fields into.
    #[inline]
    pub fn new_unit(&self) -> Unit {
        Unit { word: 0, offset: self.offset }
    }

    /// Writes that number.
    #[inline]
    pub fn unit<Word: Packed>(&mut self, unit: Unit) -> Result<(), Fault> {
        self.put(&unit.word.to_le_bytes()[..Word::SIZE])
    }
}

/// Reads a value that is stored as a `Repr`.
#[inline]
pub fn read_enum<T: BitField, Repr: Packed + BitField>(reader: &mut Reader<'_>) -> Result<T, Fault> {
    let offset = reader.offset;
    let number = Repr::__read(reader)?.to_number();
    T::from_number(number).ok_or_else(|| Fault::new(offset, Problem::no_such_value::<T>(number)))
}

/// Writes a value that is stored as a `Repr`.
#[inline]
pub fn write_enum<T: BitField, Repr: Packed>(value: &T, writer: &mut Writer<'_>) -> Result<(), Fault> {
    writer.put(&value.to_number().to_le_bytes()[..Repr::SIZE])
}
