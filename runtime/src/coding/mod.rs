//! Reads, decodes, writes and checks records of any type.
//!
//! A field is read and written by the same chain: find its place (`follow` and `link`), bound it (`sized`), then take
//! its content. Loops and bounds checks live here, once.

mod check;
mod checksums;
mod codec;
mod decode;
mod layout;
mod measure;
mod names;
mod number;
pub(crate) mod read;
mod record;
mod visit;
pub(crate) mod write;

pub use check::{Checker, Path, path_to};
pub use checksums::{Checksum, Sum, settle_checksums};
pub use codec::{As, BigEndian, Codec, Packer, Plain};
pub use decode::Decoder;
pub use layout::{Filler, Layout, PoolEntries, PoolSize, Section, WrongChecksum};
pub use measure::{Measure, Slot, Speller};
pub use names::{any_case, fmt_flags, same_case};
pub use number::{Integer, Num, Shown, bits, element, is_any, max, min, named, narrow, num, revision, revision_at};
pub use read::{Compressed, Directory, Lazy, List, Pool, Reader, Source};
pub use record::Record;
pub use write::{Mark, Opened, PoolShape, Span, Target, Writer, widest};

/// How deep offsets may lead and lists may nest, in reading and in writing.
pub const MAX_DEPTH: usize = 64;

#[cold]
fn too_deep() -> crate::Error {
    crate::Error::limit(format_args!("it nests deeper than the limit of {MAX_DEPTH}"))
}
