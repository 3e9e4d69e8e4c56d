//! Lists that may be stored as a zlib stream.

use alloc::vec::Vec;
use core::fmt;

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::{List, Reader};
use crate::support::{Codec, Integer, Measure, Num, num};
use crate::{ErrorKind, Result};

/// A list that may be compressed, in a view. Decode the part to get at its elements.
pub struct Compressed<'a, T: Codec> {
    reader: Reader<'a>,
    /// The size before compression, if it is compressed.
    plain_size: Option<Num>,
    count: Measure,
    params: T::Params,
}

impl<'a> Reader<'a> {
    /// Takes all that is left as a list, which was `plain_size` bytes before it was compressed, if it was.
    pub fn compressed<T: Codec>(
        &mut self,
        is_compressed: bool,
        plain_size: impl Integer,
        count: Measure,
        params: T::Params,
    ) -> Compressed<'a, T> {
        let reader = *self;
        self.bytes();
        Compressed { reader, plain_size: is_compressed.then_some(num(plain_size)), count, params }
    }
}

impl<'a, T: Codec<Pools = ()>> Compressed<'a, T> {
    /// The bytes as they are stored.
    pub fn stored(&self) -> &'a [u8] {
        self.reader.rest
    }

    /// Whether those are a zlib stream.
    pub fn is_compressed(&self) -> bool {
        self.plain_size.is_some()
    }

    /// The content of the stream, if there is one. It may not be larger than `limit`.
    pub(crate) fn inflate(&self, limit: usize) -> Result<Option<Vec<u8>>> {
        let Some(stated) = self.plain_size else { return Ok(None) };
        let Some(size) = usize::try_from(stated.0).ok().filter(|&size| size <= limit) else {
            return Err(self
                .reader
                .error(format_args!("it inflates to {stated} bytes, past the limit of {limit}"))
                .of_kind(ErrorKind::Limit));
        };
        match decompress_to_vec_zlib_with_limit(self.stored(), size + 1) {
            Ok(plain) if plain.len() == size => Ok(Some(plain)),
            _ => Err(self.reader.error(format_args!("it is no zlib stream of the stated {size} bytes"))),
        }
    }

    /// The list, in `plain` if that is what the stream held.
    pub(crate) fn list<'p>(&self, plain: Option<&'p [u8]>) -> Result<List<'p, T>>
    where
        'a: 'p,
    {
        let mut reader = plain.map_or(self.reader, |part| Reader { part, rest: part, start: 0, ..self.reader });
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
