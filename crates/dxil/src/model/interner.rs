//! A list in which equal items have one index.

use std::hash::{BuildHasher, Hash};
use std::ops::Deref;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

/// Items may also be pushed unseen, which costs no hashing until something is interned.
#[derive(Clone, Debug)]
pub(crate) struct Interner<T> {
    items: Vec<T>,
    table: HashTable<u32>,
    /// How many items the table has seen.
    indexed: usize,
    hasher: RandomState,
}

impl<T: Hash + Eq> Interner<T> {
    pub fn starting_with(first: impl IntoIterator<Item = T>, capacity: usize) -> Self {
        let mut items = Vec::with_capacity(capacity);
        items.extend(first);
        Self { items, table: HashTable::new(), indexed: 0, hasher: RandomState::default() }
    }

    pub fn reserve(&mut self, more: usize) {
        self.items.reserve(more);
    }

    #[inline]
    pub fn push(&mut self, item: T) -> usize {
        self.items.push(item);
        self.items.len() - 1
    }

    #[inline]
    pub fn intern(&mut self, item: T) -> usize {
        if self.indexed < self.items.len() || self.indexed == 0 {
            self.catch_up();
        }
        let Self { items, table, hasher, indexed } = self;
        let rehash = |&index: &u32| hasher.hash_one(&items[index as usize]);
        match table.entry(hasher.hash_one(&item), |&index| items[index as usize] == item, rehash) {
            Entry::Occupied(entry) => *entry.get() as usize,
            Entry::Vacant(entry) => {
                entry.insert(items.len() as u32);
                items.push(item);
                *indexed += 1;
                items.len() - 1
            }
        }
    }

    /// Changes an item that nothing will look for, such as a structure that equals no other.
    pub fn unshared_mut(&mut self, index: usize) -> &mut T {
        &mut self.items[index]
    }

    /// Changes any items. Those that become equal keep their own indices.
    pub fn change_all(&mut self) -> &mut [T] {
        self.table.clear();
        self.indexed = 0;
        &mut self.items
    }

    #[inline(never)]
    fn catch_up(&mut self) {
        let Self { items, table, hasher, indexed } = self;
        let hash = |&index: &u32| hasher.hash_one(&items[index as usize]);
        table.reserve(items.capacity() - table.len(), hash);
        for index in *indexed as u32..items.len() as u32 {
            table.entry(hash(&index), |&other| items[other as usize] == items[index as usize], hash).or_insert(index);
        }
        *indexed = items.len();
    }
}

impl<T> Deref for Interner<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}
