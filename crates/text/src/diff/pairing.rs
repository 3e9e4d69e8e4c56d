//! Matches the elements of two lists.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

/// For each of `old`, the position of its partner in `new`. Each round pairs those that are left and have equal keys.
pub struct Pairing {
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairing {
    pub fn new(old: usize, new: usize) -> Self {
        Self { partners: vec![None; old], is_taken: vec![false; new] }
    }

    pub fn by<'a, T, K: Hash + Eq>(mut self, old: &'a [T], new: &'a [T], key: impl Fn(&'a T) -> Option<K>) -> Self {
        let mut free: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (at, key) in self.added().filter_map(|at| Some((at, key(&new[at])?))) {
            free.entry(key).or_default().push_back(at);
        }
        for (item, partner) in old.iter().zip(&mut self.partners).filter(|(_, partner)| partner.is_none()) {
            *partner = key(item).and_then(|key| free.get_mut(&key)?.pop_front());
            partner.iter().for_each(|&at| self.is_taken[at] = true);
        }
        self
    }

    pub fn partners(&self) -> &[Option<usize>] {
        &self.partners
    }

    /// The positions in `new` that have no partner.
    pub fn added(&self) -> impl Iterator<Item = usize> {
        (0..self.is_taken.len()).filter(|&at| !self.is_taken[at])
    }
}
