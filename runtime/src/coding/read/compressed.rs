//! Lists that a codec may have compressed or recoded.

use alloc::vec::Vec;
use core::fmt;

use super::{List, Reader};
use crate::coding::{Codec, Measure, Packer};
use crate::{Error, ErrorKind, Result};

/// A list, bytes or text that a codec may store, in a view. Decode the model to get at the content.
pub struct Compressed<'a, T: Codec> {
    reader: Reader<'a>,
    packer: Option<Packer>,
    plain_size: Measure,
    count: Measure,
    params: T::Params,
}

/// The codec that applies to a field, if any does. A `bool` says whether that is zlib.
pub trait Packing {
    fn packer(self) -> Option<Packer>;
}

impl Packing for bool {
    fn packer(self) -> Option<Packer> {
        self.then_some(Packer::ZLIB)
    }
}

impl Packing for Option<Packer> {
    fn packer(self) -> Self {
        self
    }
}

impl<'a> Reader<'a> {
    /// Takes all that is left as a list, which was `plain_size` bytes before `packing`.
    pub fn compressed<T: Codec>(
        &mut self,
        packing: impl Packing,
        plain_size: impl Into<Measure>,
        count: Measure,
        params: T::Params,
    ) -> Compressed<'a, T> {
        let reader = *self;
        self.bytes();
        Compressed { reader, packer: packing.packer(), plain_size: plain_size.into(), count, params }
    }

    /// A reader for the `content` that a codec has made of this one's bytes.
    pub fn over(self, content: &'a [u8]) -> Self {
        Self { part: content, rest: content, start: 0, ..self }
    }

    /// The content of all that is left, which must be `plain_size` bytes and at most `limit`.
    pub fn unpacked(mut self, packer: Packer, plain_size: Measure, limit: usize) -> Result<Vec<u8>> {
        let Some(stated) = self.measure(plain_size)? else {
            return (packer.unpack)(self.rest, limit).map_err(|error| self.locate(error));
        };
        let Some(size) = usize::try_from(stated.0).ok().filter(|&size| size <= limit) else {
            return Err(
                self.locate(Error::limit(format_args!("it inflates to {stated} bytes, past the limit of {limit}")))
            );
        };
        match (packer.unpack)(self.rest, size + 1) {
            Ok(plain) if plain.len() == size => Ok(plain),
            Err(error) if error.kind() != ErrorKind::Limit => Err(self.locate(error)),
            _ => Err(self.error(format_args!("its content does not have the stated {size} bytes"))),
        }
    }
}

impl<'a, T: Codec<Pools = ()>> Compressed<'a, T> {
    /// The bytes as they are stored.
    pub fn stored(&self) -> &'a [u8] {
        self.reader.rest
    }

    /// Whether those differ from the content.
    pub fn is_compressed(&self) -> bool {
        self.packer.is_some()
    }

    /// The content, if a codec applies. It may not be larger than `limit`.
    pub(crate) fn inflate(&self, limit: usize) -> Result<Option<Vec<u8>>> {
        self.packer.map(|packer| self.reader.unpacked(packer, self.plain_size, limit)).transpose()
    }

    /// The list, in `plain` if that is what the stream held.
    pub(crate) fn list<'p>(&self, plain: Option<&'p [u8]>) -> Result<List<'p, T>>
    where
        'a: 'p,
    {
        let mut reader = plain.map_or(self.reader, |content| self.reader.over(content));
        let list = reader.list(self.count, Measure::NONE, self.params, ())?;
        match reader.rest.len() {
            0 => Ok(list),
            left => Err(reader.error(format_args!("{left} bytes follow its last element"))),
        }
    }
}

impl<T: Codec> Copy for Compressed<'_, T> {}

impl<T: Codec> Clone for Compressed<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Codec> fmt::Debug for Compressed<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Compressed({} bytes)", self.reader.rest.len())
    }
}
