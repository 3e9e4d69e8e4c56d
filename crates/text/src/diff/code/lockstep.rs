//! Walks two versions of a function side by side, in linear time.
//!
//! In unrolled code many lines read alike, and the shortest edit of their text may pair each with a neighbour of its
//! true partner. Following the values from line to line does not drift like that, but needs changes to be local.

use super::align::{self, Line, Pair, Version};

/// How many lines must agree again for a change to have ended.
const AGREEMENT: usize = 4;
/// How many lines of each version a local change may take.
const REACH: usize = 16;
/// How many lines are first looked at to get past a larger one. It doubles as needed.
const WINDOW: usize = 256;
/// Up to this many lines, pairing all of them by their keys is tried too.
const SHORT: usize = 10_000;

/// The lines that did not change, in order.
pub fn kept(old: &[Line<'_>], new: &[Line<'_>]) -> Vec<Pair> {
    let versions = [&Version::new(old), &Version::new(new)];
    let walked = Walk { versions, at: (0, 0), partners: vec![None; old.len()] }.pairs();
    let whole = (old.len().max(new.len()) <= SHORT).then(|| align::pairs(versions, [0..old.len(), 0..new.len()]));
    let choices = [walked].into_iter().chain(whole).map(|pairs| align::unchanged(versions, pairs));
    choices.max_by_key(Vec::len).unwrap_or_default()
}

struct Walk<'a> {
    versions: [&'a Version<'a>; 2],
    /// The first lines that are not behind it.
    at: Pair,
    /// For each earlier line, the later one that stands for it.
    partners: Vec<Option<usize>>,
}

impl Walk<'_> {
    fn pairs(mut self) -> Vec<Pair> {
        while self.left().0 > 0 && self.left().1 > 0 {
            let (pairs, end) = match self.agrees((0, 0), 0) {
                true => (vec![self.at], (self.at.0 + 1, self.at.1 + 1)),
                false => self.local_change().map_or_else(|| self.large_change(), |gap| self.pair(gap)),
            };
            pairs.into_iter().for_each(|(before, after)| self.partners[before] = Some(after));
            self.at = end;
        }
        self.partners.into_iter().enumerate().filter_map(|(before, after)| Some((before, after?))).collect()
    }

    fn left(&self) -> Pair {
        (self.versions[0].lines.len() - self.at.0, self.versions[1].lines.len() - self.at.1)
    }

    /// The pairs among the next lines of each version, and where those end.
    fn pair(&self, gap: Pair) -> (Vec<Pair>, Pair) {
        let end = (self.at.0 + gap.0, self.at.1 + gap.1);
        (align::pairs(self.versions, [self.at.0..end.0, self.at.1..end.1]), end)
    }

    /// Whether the lines agree that come `offset` after a gap. Values from inside the gap may stand for each other.
    fn agrees(&self, gap: Pair, offset: usize) -> bool {
        let (at, end) = (self.at, (self.at.0 + gap.0, self.at.1 + gap.1));
        let are_partners = |before: usize, after: usize| match before {
            _ if before < at.0 => self.partners[before] == Some(after),
            _ if before < end.0 => (at.1..end.1).contains(&after),
            _ if before < end.0 + offset => after + end.0 == before + end.1,
            // Branches and loops refer to lines that are still to come.
            _ => after >= end.1 + offset,
        };
        align::is_same(self.versions, (end.0 + offset, end.1 + offset), are_partners)
    }

    /// The smallest gap after which the versions agree. Of several, the one that leaves them most alike in length.
    fn local_change(&self) -> Option<Pair> {
        let left = self.left();
        let ends_change = |&gap: &Pair| {
            let Some(rest) = left.0.checked_sub(gap.0).zip(left.1.checked_sub(gap.1)) else { return false };
            let count = AGREEMENT.min(rest.0).min(rest.1);
            (count == AGREEMENT || rest.0 == rest.1) && (0..count).all(|offset| self.agrees(gap, offset))
        };
        (1..=REACH).find_map(|size| {
            let gaps = (0..=size).flat_map(|other| [(size, other), (other, size)]);
            gaps.filter(ends_change).min_by_key(|gap| (left.0 - gap.0).abs_diff(left.1 - gap.1))
        })
    }

    /// The pairs up to the end of the first run of lines that read alike.
    fn large_change(&self) -> (Vec<Pair>, Pair) {
        let (left, [old, new], mut window) = (self.left(), self.versions, WINDOW);
        loop {
            let gap = (window.min(left.0), window.min(left.1));
            let (mut pairs, end) = self.pair(gap);
            let is_run = |run: &[Pair]| {
                let (first, last) = (run[0], run[REACH - 1]);
                (last.0 - first.0, last.1 - first.1) == (REACH - 1, REACH - 1)
                    && run.iter().all(|&(before, after)| old.lines[before].shape == new.lines[after].shape)
            };
            // All pairs before the last run in the first half are safe from where the window was cut.
            let is_early = |run: &[Pair]| run[0].0 - self.at.0 <= window / 2 && run[0].1 - self.at.1 <= window / 2;
            if gap == left {
                return (pairs, end);
            }
            if let Some(start) = pairs.windows(REACH).rposition(|run| is_early(run) && is_run(run)) {
                pairs.truncate(start + REACH);
                let last = pairs[start + REACH - 1];
                return (pairs, (last.0 + 1, last.1 + 1));
            }
            window *= 2;
        }
    }
}
