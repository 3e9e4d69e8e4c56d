//! What a part's model remembers about where its contents were.

use alloc::vec::Vec;

use crate::coding::{Checksum, settle_checksums};
use crate::{__visit_record as visit_record, Name, Result};

/// Where the contents of a decoded part were. Encoding puts them there again if they still fit exactly, and otherwise
/// lays the part out afresh. The default remembers nothing.
///
/// All layouts are equal, so that `==` on models compares their meaning.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Layout {
    /// The size of the part's data.
    pub size: u32,
    /// Every stored offset, in the order of the model's fields, each followed by those in what it points to. The stride
    /// of an empty list counts as one.
    pub offsets: Vec<u64>,
    /// The pools that are not empty.
    pub pools: Vec<PoolSize>,
    /// The kinds of the sections, in the order of the directory.
    pub sections: Vec<u32>,
    /// The bytes that no field claims: padding, and strings that nothing points to.
    pub filler: Vec<Filler>,
    /// The zlib streams and the other content with a codec, as it was stored.
    pub streams: Vec<Vec<u8>>,
    /// The numbers that were not spelt as their codec would. Each is `at` its position among all numbers with a codec.
    pub spellings: Vec<Filler>,
    /// The checksums that were wrong.
    pub checksums: Vec<WrongChecksum>,
}

impl PartialEq for Layout {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Layout {}

impl core::hash::Hash for Layout {
    fn hash<H: core::hash::Hasher>(&self, _: &mut H) {}
}

/// A pool's name, and the bytes of some entries for it.
pub type PoolEntries<'a> = (&'a str, Vec<Vec<u8>>);

/// The size of a pool, in a [`Layout`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolSize {
    /// The pool's name in the schema.
    pub name: Name,
    /// Its size in bytes.
    pub size: u32,
}

impl PoolSize {
    /// The pool `name`, of `size` bytes.
    pub fn new(name: &str, size: u32) -> Self {
        Self { name: name.into(), size }
    }
}

/// Bytes that no field claims, in a [`Layout`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filler {
    /// Their offset in the part's data.
    pub at: u32,
    /// The bytes.
    pub bytes: Vec<u8>,
}

impl Filler {
    /// `bytes` at the offset `at`.
    pub fn new(at: u32, bytes: Vec<u8>) -> Self {
        Self { at, bytes }
    }
}

/// A checksum that does not match what it covers, in a [`Layout`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongChecksum {
    /// Its position among all checksums.
    pub index: u32,
    /// The path to its field.
    pub field: Name,
    /// What it is.
    pub stored: u64,
    /// What it should be.
    pub right: u64,
}

impl WrongChecksum {
    /// Those of `all` that are wrong in `bytes`. `field` gives the path of each.
    #[doc(hidden)]
    pub fn find<'f>(bytes: &[u8], all: &[Checksum], field: impl Fn(usize) -> &'f str) -> Result<Vec<Self>> {
        let mut found: Vec<Self> = Vec::new();
        settle_checksums(&mut bytes.to_vec(), all, |index, right| {
            let stored = all[index].slot.load(bytes);
            found.extend((stored != right).then(|| Self {
                index: index as u32,
                field: field(index).into(),
                stored,
                right,
            }));
            stored
        })?;
        found.sort_by_key(|wrong| wrong.index);
        Ok(found)
    }
}

/// A section of a part that no field describes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Section {
    /// Its kind.
    pub kind: u32,
    /// Its content.
    pub data: Vec<u8>,
}

impl Section {
    /// A section of a kind.
    pub fn new(kind: u32, data: Vec<u8>) -> Self {
        Self { kind, data }
    }
}

visit_record!(Layout: #[quiet] size, #[quiet] offsets, #[quiet] pools, #[quiet] sections, #[quiet] filler, #[quiet] streams,
    #[quiet] spellings, #[quiet] checksums);
visit_record!(WrongChecksum: index, field, stored, right);
visit_record!(PoolSize: name, size);
visit_record!(Filler: at, bytes);
visit_record!(Section: kind, data);
