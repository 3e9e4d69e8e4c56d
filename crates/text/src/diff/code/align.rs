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
    /// The line of the source that it comes from, with its text.
    pub source: Option<String>,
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

/// A version of a function, with what its lines are compared by.
pub struct Version<'a> {
    pub lines: &'a [Line<'a>],
    /// For each use in each line, the line that defines it and its position among the names there.
    pub operands: Vec<Vec<Option<(usize, usize)>>>,
    keys: Vec<Keys>,
}

impl<'a> Version<'a> {
    pub fn new(lines: &'a [Line<'a>]) -> Self {
        let places = definitions(lines);
        let operands =
            lines.iter().map(|line| line.uses.iter().map(|name| places.get(name).copied()).collect()).collect();
        Self { lines, operands, keys: keys(lines, &places) }
    }
}

/// Pairs the lines in two ranges that stand for each other, changed or not.
pub fn pairs([old, new]: [&Version<'_>; 2], ranges: [Range<usize>; 2]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    pair_up([&old.keys, &new.keys], ranges, 0, &mut pairs);
    pairs
}

/// The pairs that did not change. A line that is edited in place still stands for the same value, so its users have not.
pub fn unchanged([old, new]: [&Version<'_>; 2], mut pairs: Vec<Pair>) -> Vec<Pair> {
    let partners: HashMap<usize, usize> = pairs.iter().copied().collect();
    pairs.retain(|&pair| is_same([old, new], pair, |before, after| partners.get(&before) == Some(&after)));
    pairs
}

/// Whether two lines say the same, given which lines that define their operands stand for each other.
pub fn is_same(
    [old, new]: [&Version<'_>; 2],
    (before, after): Pair,
    are_partners: impl Fn(usize, usize) -> bool,
) -> bool {
    let is_same_value = |at: usize| match (old.operands[before][at], new.operands[after][at]) {
        (Some(one), Some(other)) => one.1 == other.1 && are_partners(one.0, other.0),
        (None, None) => old.lines[before].uses[at] == new.lines[after].uses[at],
        _ => false,
    };
    old.lines[before].shape == new.lines[after].shape
        && (0..old.operands[before].len().min(new.operands[after].len())).all(is_same_value)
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
