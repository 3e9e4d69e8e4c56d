//! The container inside a `.pdb` file written by DXC.
//!
//! Such a file is in Microsoft's multi-stream format (MSF): a header, then blocks of one size. A *stream* is a list of
//! blocks. The directory, which is stored like a stream, gives the size and blocks of each.

use alloc::vec::Vec;
use core::fmt;

use crate::{Error, ErrorKind};

const MAGIC: &[u8] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const BLOCK_SIZE_AT: u64 = 32;
const BLOCK_COUNT_AT: u64 = 40;
const DIRECTORY_SIZE_AT: u64 = 44;
const DIRECTORY_MAP_AT: u64 = 52;
const CONTAINER_STREAM: usize = 5;
/// The size of a stream that was deleted.
const ABSENT: u64 = u32::MAX as u64;

/// Whether `bytes` start as a PDB file does.
pub fn has_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// The container in a PDB file, or `None` if `file` is not a PDB. The result is never larger than `file`.
///
/// ```
/// let file = b"DXBC and so on".to_vec();
/// let container = dxschema_runtime::pdb::container(&file)?.unwrap_or(file);
/// # assert!(container.starts_with(b"DXBC"));
/// # Ok::<(), dxschema_runtime::pdb::PdbError>(())
/// ```
pub fn container(file: &[u8]) -> Result<Option<Vec<u8>>, PdbError> {
    if !has_magic(file) {
        return Ok(None);
    }
    let stream = streams(file, |stream| stream == CONTAINER_STREAM)?.into_iter().nth(CONTAINER_STREAM);
    stream.filter(|stream| stream.starts_with(b"DXBC")).map(Some).ok_or(Problem::NoContainer.into())
}

/// Each stream of a PDB file. Those that are not `wanted` are empty, and all together are never larger than `file`.
pub fn streams(file: &[u8], wanted: impl Fn(usize) -> bool) -> Result<Vec<Vec<u8>>, PdbError> {
    let header = |at| word(file, at).ok_or(Problem::HeaderCutShort { size: file.len() });
    let block_size = header(BLOCK_SIZE_AT)?;
    if !block_size.is_power_of_two() || block_size < 512 {
        return Err(Problem::BlockSize(block_size).into());
    }
    // DXC leaves the blocks that list the directory out of this count, so it is only a lower bound.
    let stated = header(BLOCK_COUNT_AT)? * block_size;
    if stated > file.len() as u64 {
        return Err(Problem::CutShort { size: file.len(), stated }.into());
    }
    let blocks = Blocks { file, block_size };

    let map = header(DIRECTORY_MAP_AT)? * block_size;
    let directory = blocks.gather("the directory", header(DIRECTORY_SIZE_AT)?, |index| word(file, map + 4 * index))?;
    let entry = |index: u64| word(&directory, 4 * index);
    let stream_count = entry(0).ok_or(Problem::DirectoryCutShort)?;
    let (mut streams, mut first_entry, mut total) = (Vec::new(), 1 + stream_count, 0);
    for stream in 0..stream_count as usize {
        let size = entry(1 + stream as u64).ok_or(Problem::DirectoryCutShort)?;
        let (size, what) =
            (if size == ABSENT { 0 } else { size }, if stream == CONTAINER_STREAM { "stream 5" } else { "a stream" });
        streams.push(blocks.gather(what, if wanted(stream) { size } else { 0 }, |index| entry(first_entry + index))?);
        (first_entry, total) = (first_entry + size.div_ceil(block_size), total + streams[stream].len());
        if total > file.len() {
            return Err(Problem::TooLarge { what: "the content", size: total as u64 }.into());
        }
    }
    Ok(streams)
}

fn slice(bytes: &[u8], offset: u64, size: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(size).ok()?)
}

/// The `u32` at `offset`, widened so that sums and products of two cannot overflow.
fn word(bytes: &[u8], offset: u64) -> Option<u64> {
    Some(u32::from_le_bytes(slice(bytes, offset, 4)?.try_into().ok()?).into())
}

struct Blocks<'a> {
    file: &'a [u8],
    block_size: u64,
}

impl Blocks<'_> {
    /// Joins `size` bytes from the blocks that `listed` gives for 0, 1 and so on.
    fn gather(&self, what: &'static str, size: u64, listed: impl Fn(u64) -> Option<u64>) -> Result<Vec<u8>, Problem> {
        // Only a list that repeats blocks can hold more than the file does.
        if size > self.file.len() as u64 {
            return Err(Problem::TooLarge { what, size });
        }
        let mut bytes = Vec::with_capacity(size as usize);
        for index in 0..size.div_ceil(self.block_size) {
            let block = listed(index).ok_or(Problem::ListCutShort { what })?;
            let offset = block * self.block_size;
            let data = slice(self.file, offset, self.block_size).ok_or(Problem::Outside { what, block, offset })?;
            bytes.extend_from_slice(&data[..data.len().min(size as usize - bytes.len())]);
        }
        Ok(bytes)
    }
}

/// Why a PDB file gave no container.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PdbError(Problem);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Problem {
    HeaderCutShort { size: usize },
    BlockSize(u64),
    CutShort { size: usize, stated: u64 },
    DirectoryCutShort,
    TooLarge { what: &'static str, size: u64 },
    ListCutShort { what: &'static str },
    Outside { what: &'static str, block: u64, offset: u64 },
    NoContainer,
}

impl From<Problem> for PdbError {
    fn from(problem: Problem) -> Self {
        Self(problem)
    }
}

impl fmt::Display for PdbError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Problem::HeaderCutShort { size } => write!(formatter, "the PDB ends at offset {size}, inside its header"),
            Problem::BlockSize(size) => write!(
                formatter,
                "the PDB's block size at offset {BLOCK_SIZE_AT} is {size}, but must be a power of two from 512 up"
            ),
            Problem::CutShort { size, stated } => {
                write!(formatter, "the PDB is cut short: it has {size} bytes, but its header states {stated}")
            }
            Problem::DirectoryCutShort => formatter.write_str("the PDB's directory ends inside its list of streams"),
            Problem::TooLarge { what, size } => {
                write!(formatter, "{what} of the PDB is said to have {size} bytes, more than the whole file")
            }
            Problem::ListCutShort { what } => {
                write!(formatter, "the list of blocks for {what} of the PDB is cut short")
            }
            Problem::Outside { what, block, offset } => {
                write!(formatter, "{what} of the PDB uses block {block} at offset {offset}, past the end of the file")
            }
            Problem::NoContainer => formatter.write_str("the PDB has no shader in stream 5, so DXC did not write it"),
        }
    }
}

impl core::error::Error for PdbError {}

impl From<PdbError> for Error {
    fn from(error: PdbError) -> Self {
        let kind = match error.0 {
            Problem::HeaderCutShort { .. } | Problem::CutShort { .. } => ErrorKind::Truncated,
            Problem::NoContainer => ErrorKind::Unsupported,
            _ => ErrorKind::Malformed,
        };
        Self::wrap(kind, error)
    }
}
