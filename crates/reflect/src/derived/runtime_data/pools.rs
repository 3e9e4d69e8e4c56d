//! Remembers the order in which strings and lists are first used, which is the order that DXC stores them in.

use std::collections::BTreeMap;

use dxschema_runtime::Name;
use dxschema_runtime::subobjects::RuntimeName;

use crate::derived::model;

#[derive(Default)]
struct Pool {
    entries: Vec<Vec<u8>>,
    offsets: BTreeMap<Vec<u8>, u32>,
    size: u32,
}

impl Pool {
    fn add(&mut self, entry: Vec<u8>) -> u32 {
        *self.offsets.entry(entry).or_insert_with_key(|entry| {
            let offset = self.size;
            self.size = offset.saturating_add(entry.len() as u32);
            self.entries.push(entry.clone());
            offset
        })
    }
}

/// Each method notes its argument, and hands it back as the model holds it.
pub(super) struct Pools {
    strings: Pool,
    lists: Pool,
    blobs: Pool,
}

impl Pools {
    pub fn new() -> Self {
        let mut pools = Self { strings: Pool::default(), lists: Pool::default(), blobs: Pool::default() };
        // The empty string and the empty blob have the offset 0.
        pools.string(b"");
        pools.blob(b"");
        pools
    }

    pub fn string(&mut self, text: &[u8]) -> Name {
        self.offset_of(text);
        Name(text.to_vec())
    }

    fn offset_of(&mut self, text: &[u8]) -> u32 {
        self.strings.add([text, &[0]].concat())
    }

    pub fn list(&mut self, numbers: Vec<u32>) -> Vec<u32> {
        let words = std::iter::once(numbers.len() as u32).chain(numbers.iter().copied());
        self.lists.add(words.flat_map(u32::to_le_bytes).collect());
        numbers
    }

    pub fn names(&mut self, names: Vec<Name>) -> Vec<RuntimeName> {
        let offsets = names.iter().map(|name| self.offset_of(name.as_bytes())).collect();
        self.list(offsets);
        names.into_iter().map(|name| model!(RuntimeName { name })).collect()
    }

    pub fn blob(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.blobs.add(bytes.to_vec());
        bytes.to_vec()
    }

    /// The entries of each pool, under its name in the schema.
    pub fn into_entries(self) -> [(&'static str, Vec<Vec<u8>>); 3] {
        [("strings", self.strings.entries), ("index_lists", self.lists.entries), ("blobs", self.blobs.entries)]
    }
}
