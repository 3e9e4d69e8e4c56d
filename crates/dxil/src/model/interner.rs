//! A list in which equal items have one index.

use std::hash::{BuildHasher, Hash};
use std::ops::Deref;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{Attributes, Constant, Type, TypeId};

/// What an [`Interner`] can hold.
pub(crate) trait Interned: Hash + Eq {
    #[inline]
    fn hashed(&self, hasher: &RandomState) -> u64 {
        hasher.hash_one(self)
    }

    #[inline]
    fn is_same(&self, other: &Self) -> bool {
        self == other
    }
}

impl Interned for Type {}

impl Interned for Attributes {}

/// Most constants are numbers, which take no call this way.
impl Interned for (TypeId, Constant) {
    #[inline(always)]
    fn hashed(&self, hasher: &RandomState) -> u64 {
        match *self {
            (ty, Constant::Integer { value }) => hasher.hash_one(value ^ (ty.index() as i64) << 32),
            (ty, Constant::Float { bits, high: 0 }) => hasher.hash_one(bits ^ (ty.index() as u64) << 32),
            _ => hasher.hash_one(self),
        }
    }

    #[inline(always)]
    fn is_same(&self, other: &Self) -> bool {
        match (&self.1, &other.1) {
            (Constant::Integer { value }, Constant::Integer { value: others }) => (self.0, value) == (other.0, others),
            _ => self == other,
        }
    }
}

/// Items may also be pushed unseen, which costs no hashing until something is interned.
#[derive(Clone, Debug)]
pub(crate) struct Interner<T> {
    items: Vec<T>,
    table: HashTable<u32>,
    /// How many items the table has seen.
    indexed: usize,
    hasher: RandomState,
}

impl<T: Interned> Interner<T> {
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

    #[inline(always)]
    pub fn intern(&mut self, item: T) -> usize {
        if self.indexed < self.items.len() || self.indexed == 0 {
            self.catch_up();
        }
        let hash = item.hashed(&self.hasher);
        match self.table.find(hash, |&index| self.items[index as usize].is_same(&item)) {
            Some(&index) => index as usize,
            None => self.add(hash, item),
        }
    }

    #[inline(never)]
    fn add(&mut self, hash: u64, item: T) -> usize {
        let Self { items, table, hasher, indexed } = self;
        table.insert_unique(hash, items.len() as u32, |&index| items[index as usize].hashed(hasher));
        *indexed += 1;
        self.push(item)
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
        let hash = |&index: &u32| items[index as usize].hashed(hasher);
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
