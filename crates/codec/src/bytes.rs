//! Codecs of bytes and text.

use alloc::vec::Vec;

use dxschema_runtime::support::Packer;
use dxschema_runtime::{Error, Result};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

/// Turns all the stored bytes of a field into its content, and back.
///
/// A view has the stored bytes, so only decoding calls this. Content that has not changed keeps its stored bytes.
pub trait BytesCodec {
    /// The content. Fail with [`Error::limit`] before it grows past `limit` bytes.
    fn decode(stored: &[u8], limit: usize) -> Result<Vec<u8>>;

    /// The bytes to store.
    fn encode(content: &[u8]) -> Result<Vec<u8>>;
}

/// `zlib`: a deflate stream with a header and a checksum.
#[derive(Debug)]
pub struct Zlib;

impl BytesCodec for Zlib {
    fn decode(stored: &[u8], limit: usize) -> Result<Vec<u8>> {
        (Packer::ZLIB.unpack)(stored, limit)
    }

    fn encode(content: &[u8]) -> Result<Vec<u8>> {
        (Packer::ZLIB.pack)(content)
    }
}

/// `deflate`: a bare stream, as in ZIP.
#[derive(Debug)]
pub struct Deflate;

impl BytesCodec for Deflate {
    fn decode(stored: &[u8], limit: usize) -> Result<Vec<u8>> {
        Packer::inflated(decompress_to_vec_with_limit(stored, limit), limit)
    }

    fn encode(content: &[u8]) -> Result<Vec<u8>> {
        Ok(compress_to_vec(content, 6))
    }
}

/// `utf16`: text that a model holds as UTF-8. Half of a surrogate pair becomes three bytes, so that it is not lost.
#[derive(Debug)]
pub struct Utf16<const IS_BIG_ENDIAN: bool>;

impl<const IS_BIG_ENDIAN: bool> BytesCodec for Utf16<IS_BIG_ENDIAN> {
    fn decode(stored: &[u8], limit: usize) -> Result<Vec<u8>> {
        let (pairs, []) = stored.as_chunks() else {
            return Err(Error::malformed("UTF-16 has an even number of bytes"));
        };
        let unit = if IS_BIG_ENDIAN { u16::from_be_bytes } else { u16::from_le_bytes };
        let mut text = Vec::with_capacity(pairs.len());
        for letter in char::decode_utf16(pairs.iter().copied().map(unit)) {
            match letter.map_err(|error| error.unpaired_surrogate()) {
                Ok(letter) => text.extend(letter.encode_utf8(&mut [0; 4]).bytes()),
                Err(half) => text.extend([0xED, 0x80 | (half >> 6 & 63) as u8, 0x80 | (half & 63) as u8]),
            }
        }
        if text.len() > limit {
            Err(Error::limit(format_args!("the text is past the limit of {limit} bytes")))
        } else {
            Ok(text)
        }
    }

    fn encode(mut text: &[u8]) -> Result<Vec<u8>> {
        let mut units: Vec<u16> = Vec::with_capacity(text.len());
        while let Some(chunk) = text.utf8_chunks().next() {
            units.extend(chunk.valid().encode_utf16());
            text = match &text[chunk.valid().len()..] {
                [] => break,
                [0xED, high @ 0xA0..=0xBF, low @ 0x80..=0xBF, rest @ ..] => {
                    units.push(0xD000 | u16::from(high & 63) << 6 | u16::from(low & 63));
                    rest
                }
                _ => return Err(Error::invalid("the text is not UTF-8")),
            };
        }
        Ok(units.into_iter().flat_map(if IS_BIG_ENDIAN { u16::to_be_bytes } else { u16::to_le_bytes }).collect())
    }
}
