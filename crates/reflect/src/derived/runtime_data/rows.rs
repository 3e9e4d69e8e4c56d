//! The rows of the tables that records refer to. DXC stores equal rows once.

use std::any::TypeId;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

/// The positions of the rows that have one type and hash, so that a row is compared with few others.
#[derive(Default)]
pub(super) struct Rows(HashMap<(TypeId, u64), Vec<u32>>);

impl Rows {
    /// The position of `row` in `table`, to which it is added if it is new. Each type has one table.
    pub fn add<T: Eq + Hash + 'static>(&mut self, table: &mut Vec<T>, row: T) -> u32 {
        let key = (TypeId::of::<T>(), self.0.hasher().hash_one(&row));
        let alike = self.0.entry(key).or_default();
        alike.iter().copied().find(|&position| table[position as usize] == row).unwrap_or_else(|| {
            alike.push(table.len() as u32);
            table.push(row);
            table.len() as u32 - 1
        })
    }
}
