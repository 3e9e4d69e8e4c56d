//! Computes the checksums in finished bytes, each after those that it covers.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::Slot;
use crate::{Error, Result};

/// How often the checksums may cover a file between them, which keeps their cost linear.
const MAX_COVERINGS: usize = 256;

/// Where the right value of a checksum comes from.
#[derive(Clone, Copy, Debug)]
pub enum Sum {
    /// This function of the bytes that it covers.
    Of(fn(&[u8]) -> u64),
    /// It repeats the number that it covers.
    Copied,
    /// It is of content that is stored in another form.
    Known(u64),
}

/// A checksum whose place and range count from the start of the part or file.
#[derive(Clone, Debug)]
pub struct Checksum {
    /// Where it is stored.
    pub slot: Slot,
    /// The bytes that it covers.
    pub over: Range<usize>,
    /// How it follows from those.
    pub sum: Sum,
}

/// Stores in `bytes` what `choose` makes of each checksum's position in `all` and its right value. A checksum counts
/// as zero for itself, and for a narrower one if the two cover each other.
pub fn settle_checksums(bytes: &mut [u8], all: &[Checksum], mut choose: impl FnMut(usize, u64) -> u64) -> Result<()> {
    if all.iter().map(|it| it.over.len() as u64).sum::<u64>() > (MAX_COVERINGS as u64) * bytes.len() as u64 {
        return Err(Error::limit(format_args!("its checksums cover it more than the limit of {MAX_COVERINGS} times")));
    }
    all.iter().for_each(|it| it.slot.store(bytes, 0));
    let mut by_place: Vec<usize> = (0..all.len()).collect();
    by_place.sort_by_key(|&index| all[index].slot.at);
    let mut stack: Vec<(usize, bool)> = (0..all.len()).rev().map(|index| (index, false)).collect();
    stack.sort_by_key(|&(index, _)| usize::MAX - all[index].over.len());
    let mut is_begun = vec![false; all.len()];
    while let Some((index, is_ready)) = stack.pop() {
        let Checksum { slot, over, sum } = &all[index];
        if is_ready {
            let right = match *sum {
                Sum::Of(function) => function(&bytes[over.clone()]),
                Sum::Copied if over.len() == slot.width.into() => slot.moved_to(over.start).load(bytes),
                Sum::Copied => 0,
                Sum::Known(value) => value,
            };
            slot.store(bytes, choose(index, right & slot.highest()) & slot.highest());
        } else if !core::mem::replace(&mut is_begun[index], true) {
            let [first, end] = [over.start, over.end].map(|at| by_place.partition_point(|&it| all[it].slot.at < at));
            let inner = by_place[first..end].iter().filter(|&&it| !is_begun[it] && !all[it].over.contains(&slot.at));
            stack.extend([(index, true)].into_iter().chain(inner.map(|&it| (it, false))));
        }
    }
    Ok(())
}
