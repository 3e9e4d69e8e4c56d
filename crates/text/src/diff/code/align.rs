//! Finds the lines that two versions of a function share, whatever numbers their values have.
//!
//! Lines are paired without the names of values. That is ambiguous, since many lines then read `fmul %, %`, so those
//! whose operands and users look alike too are paired first. A pair is unchanged if its operands are defined by pairs as well.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// A line of a listing.
#[derive(Default)]
pub struct Line<'a> {
    pub text: &'a str,
    /// A hash of all that it says, but for the names of values and blocks.
    pub shape: u64,
    /// A hash of its operation alone.
    pub operation: u64,
    pub is_label: bool,
    pub defines: Vec<&'a str>,
    pub uses: Vec<&'a str>,
}

/// What a line is known by, from the most telling to the least.
type Keys = [u64; 8];

/// The positions of a line in the two versions.
pub type Pair = (usize, usize);

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The lines that did not change, in order.
pub fn kept(old: &[Line<'_>], new: &[Line<'_>]) -> Vec<Pair> {
    let (old_places, new_places) = (definitions(old), definitions(new));
    let mut pairs = Vec::new();
    pair_up([&keys(old, &old_places), &keys(new, &new_places)], [0..old.len(), 0..new.len()], 0, &mut pairs);

    // A line that is edited in place still stands for the same value, so its users have not changed.
    let partners: HashMap<usize, usize> = pairs.iter().copied().collect();
    let is_same_value = |(before, after): (&&str, &&str)| match (old_places.get(before), new_places.get(after)) {
        (Some((line, position)), Some(&place)) => partners.get(line).map(|&line| (line, *position)) == Some(place),
        (None, None) => before == after,
        _ => false,
    };
    pairs.retain(|&(before, after)| {
        old[before].shape == new[after].shape && old[before].uses.iter().zip(&new[after].uses).all(is_same_value)
    });
    pairs
}

/// For each name, the line that defines it and its position among the names there.
type Places<'a> = HashMap<&'a str, (usize, usize)>;

fn definitions<'a>(lines: &[Line<'a>]) -> Places<'a> {
    let mut places = Places::new();
    for (at, line) in lines.iter().enumerate() {
        places.extend(line.defines.iter().enumerate().map(|(position, &name)| (name, (at, position))));
    }
    places
}

fn keys(lines: &[Line<'_>], places: &Places<'_>) -> Vec<Keys> {
    // All labels have one shape, so each goes by the lines of its block.
    let mut own: Vec<u64> = Vec::with_capacity(lines.len());
    for block in lines.chunk_by(|_, next| !next.is_label) {
        let whole = hash(block.iter().map(|line| line.shape).collect::<Vec<_>>());
        own.extend(block.iter().map(|line| if line.is_label { whole } else { line.shape }));
    }
    let mut users = vec![0_u64; lines.len()];
    for line in lines {
        line.uses
            .iter()
            .filter_map(|name| places.get(name))
            .for_each(|&(at, _)| users[at] = hash((users[at], line.shape)));
    }
    let mut keys: Vec<Keys> = Vec::with_capacity(lines.len());
    for (at, line) in lines.iter().enumerate() {
        let with_operands = |key: &dyn Fn(usize) -> u64| {
            let operands = line.uses.iter().map(|name| places.get(name).map(|&(line, position)| (key(line), position)));
            hash((own[at], operands.collect::<Vec<_>>()))
        };
        // Branches and loops refer to later lines, whose ancestry is not known yet.
        let ancestry = with_operands(&|line| keys.get(line).map_or(own[line], |keys| keys[1]));
        let near = with_operands(&|line| own[line]);
        let kind = hash((line.is_label, line.defines.is_empty()));
        let [used_ancestry, used_near, used_shape] = [ancestry, near, line.shape].map(|key| hash((key, users[at])));
        keys.push([used_ancestry, ancestry, used_near, near, used_shape, line.shape, line.operation, kind]);
    }
    keys
}

/// Pairs the lines in two ranges by their keys of one level, and those that are left between by the next.
fn pair_up(keys: [&[Keys]; 2], [old, new]: [Range<usize>; 2], level: usize, pairs: &mut Vec<Pair>) {
    if old.is_empty() || new.is_empty() || level == Keys::default().len() {
        return;
    }
    let mut input = InternedInput::default();
    input.update_before(keys[0][old.clone()].iter().map(|keys| keys[level]));
    input.update_after(keys[1][new.clone()].iter().map(|keys| keys[level]));
    let mut next = (old.start, new.start);
    for hunk in Diff::compute(Algorithm::Myers, &input).hunks() {
        let moved = |range: Range<u32>, by: usize| by + range.start as usize..by + range.end as usize;
        let (removed, added) = (moved(hunk.before, old.start), moved(hunk.after, new.start));
        pairs.extend((next.0..removed.start).zip(next.1..));
        next = (removed.end, added.end);
        pair_up(keys, [removed, added], level + 1, pairs);
    }
    pairs.extend((next.0..old.end).zip(next.1..));
}
