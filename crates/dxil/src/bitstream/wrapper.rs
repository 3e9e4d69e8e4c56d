//! Finds the bitstream in a file, which may start with LLVM's wrapper header.

use std::ops::Range;

use super::{Result, malformed};

pub(super) const MAGIC: &[u8] = b"BC\xC0\xDE";
const WRAPPER_MAGIC: &[u8] = &0x0B17_C0DE_u32.to_le_bytes();

/// Keeps every bit position, and so the number of records, within 32 bits.
const MAX_BYTES: usize = 256 << 20;

/// Whether a file starts as LLVM bitcode does, wrapped or not.
pub fn is_bitcode(file: &[u8]) -> bool {
    file.starts_with(MAGIC) || file.starts_with(WRAPPER_MAGIC)
}

/// The bitcode without LLVM's wrapper, if it has one.
///
/// # Errors
/// If it is no bitcode, or the wrapper points outside the file.
pub fn unwrap_bitcode(file: &[u8]) -> std::result::Result<&[u8], super::BitcodeError> {
    Ok(&file[stream_range(file)?])
}

pub(super) fn stream_range(file: &[u8]) -> Result<Range<usize>> {
    let mut range = 0..file.len();
    if file.starts_with(WRAPPER_MAGIC) {
        let ([_, _, offset, size, ..], _) = file.as_chunks::<4>() else {
            return Err(malformed!(Truncated: 0, "the bitcode's wrapper is cut short"));
        };
        let (offset, size) = (u32::from_le_bytes(*offset) as usize, u32::from_le_bytes(*size) as usize);
        range = offset..offset.saturating_add(size);
    }
    match file.get(range.clone()) {
        None => {
            let size = file.len();
            Err(malformed!(Truncated: 64, "the wrapper puts the bitcode at bytes {range:?}, but there are {size}"))
        }
        Some(stream) if !stream.starts_with(MAGIC) => {
            Err(malformed!(0, "this is not LLVM bitcode, which starts with the bytes 42 43 C0 DE"))
        }
        Some(stream) if stream.len() > MAX_BYTES => {
            Err(malformed!(Limit: 0, "the bitcode is larger than the limit of {} MiB", MAX_BYTES >> 20))
        }
        Some(_) => Ok(range),
    }
}
