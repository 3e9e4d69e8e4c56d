//! What a part's model remembers about where its contents were.

use alloc::vec::Vec;

use crate::Name;
use crate::support::visit_record;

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
    /// The zlib streams as they were stored.
    pub streams: Vec<Vec<u8>>,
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

visit_record!(Layout: #[quiet] size, #[quiet] offsets, #[quiet] pools, #[quiet] sections, #[quiet] filler, #[quiet] streams);
visit_record!(PoolSize: name, size);
visit_record!(Filler: at, bytes);
visit_record!(Section: kind, data);
