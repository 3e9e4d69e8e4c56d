//! Checksums.

/// A number that follows from some bytes. A field keeps as many of its low bits as it has room for.
pub trait Checksum {
    /// The checksum of `bytes`.
    fn of(bytes: &[u8]) -> u64;
}

/// `crc32`: the CRC of PNG, ZIP and Ethernet.
#[derive(Debug)]
pub struct Crc32;

impl Checksum for Crc32 {
    fn of(bytes: &[u8]) -> u64 {
        crc32fast::hash(bytes).into()
    }
}

/// `adler32`: the checksum of zlib.
#[derive(Debug)]
pub struct Adler32;

impl Checksum for Adler32 {
    fn of(bytes: &[u8]) -> u64 {
        adler2::adler32_slice(bytes).into()
    }
}

/// `sum8`: the sum of the bytes.
#[derive(Debug)]
pub struct Sum8;

impl Checksum for Sum8 {
    fn of(bytes: &[u8]) -> u64 {
        bytes.iter().map(|&byte| u64::from(byte)).sum()
    }
}

/// `sum32be`: the sum of big-endian words, the last filled up with zeros, as in TrueType.
#[derive(Debug)]
pub struct Sum32Be;

impl Checksum for Sum32Be {
    fn of(bytes: &[u8]) -> u64 {
        let placed = bytes.iter().zip([24, 16, 8, 0].into_iter().cycle());
        placed.fold(0_u32, |sum, (&byte, shift)| sum.wrapping_add(u32::from(byte) << shift)).into()
    }
}
